// The water's ripples, foam and colour. A ripple sample is centred on 0: the east and north slopes,
// a lace of foam, and the sunlight.

const float FLOW_PERIOD_S = 3.0;

// A current ripples the water in any wind.
float compute_ripple_gain(vec2 current_mps) {
    return max(RIPPLE_GAIN, min(dot(current_mps, current_mps), 0.45));
}

// A ripple pattern moves with the current for one period, then jumps back while it is faded out.
// Return its UV (xy) and its weight (z). `phase_offset` desynchronises neighbouring areas.
vec3 advect_ripples(vec2 point, vec2 current_mps, float phase_offset) {
    float cycles = TIME_S / FLOW_PERIOD_S + phase_offset;
    float phase = fract(cycles) - 0.5;
    vec2 displacement_m = (current_mps + WIND_DRIFT_MPS) * (phase * FLOW_PERIOD_S);
    return vec3((point - displacement_m) / WATER_PATTERN_TILE_M + floor(cycles) * vec2(0.37, 0.21),
                1.0 - 2.0 * abs(phase));
}

#if QUALITY_TERRAIN_FULL_SHADING
// Two patterns in opposite phases keep a constant contrast. The current stretches them to streaks.
vec4 sample_ripples(vec2 point, vec2 current_mps, float phase_offset, float pixel_m) {
    float lod = log2(pixel_m * textureSize(ground_materials, 0).x / WATER_PATTERN_TILE_M);
    vec2 streak = current_mps * (0.09 / WATER_PATTERN_TILE_M);
    vec4 sum = vec4(0.0);
    for (float half_cycle = 0.0; half_cycle < 1.0; half_cycle += 0.5) {
        vec3 ripple = advect_ripples(point, current_mps, phase_offset + half_cycle);
        vec3 uv = vec3(ripple.xy + half_cycle, WATER_PATTERN_LAYER);
        vec4 large = textureLod(ground_materials, uv - vec3(streak, 0.0), lod)
                     + textureLod(ground_materials, uv + vec3(streak, 0.0), lod) - 1.0;
        vec4 small = textureLod(ground_materials, uv * vec3(4.0, 4.0, 1.0), lod + 2.0) - 0.5;
        sum += (0.5 * large + 0.55 * small) * sqrt(ripple.z);
    }
    return sum;
}
#endif

// Return the coverage of foam. `shore_m` is negative over water.
float compute_foam(float lace, float shore_m, float riffle, float is_sea, float noise, float crest) {
    float swell = fract(shore_m * 0.13 - TIME_S * 0.12 + noise);
    float surf = max(is_sea + shore_m * 0.055, 0.0) * min(swell * swell, 14.0 - 14.0 * swell);
    float lapping = 0.78 + noise + shore_m * 0.8;
    float whitecap = sqrt(WHITECAPS) * (0.2 + 0.35 * noise + 0.7 * crest);
    float amount = max(max(surf * 1.25, lapping), max(riffle, whitecap));
    return clamp((amount + lace * 1.2 - 0.56) * 2.4, 0.0, 1.0) * clamp(amount * 1.6, 0.0, 0.9);
}

// Return the albedo of `body`-coloured water over the `bed`, of which `clarity` is visible. Water
// absorbs red first.
vec3 mix_water_colour(vec3 bed, vec3 body, float clarity) {
    return mix(body, bed * mix(vec3(0.55, 1.2, 0.95), vec3(0.95, 1.0, 0.92), clarity), clarity);
}

#if QUALITY_PER_PIXEL_WATER_REFLECTIONS
#include "planar_reflection.glsl"

// Return the slope of the long waves, which remain visible after the ripples are filtered out.
vec2 compute_swell_slope(vec3 position) {
    vec2 uv = position.yx / 256.0 - SWELL_OFFSET.yx;
    return (texture(ground_materials, vec3(uv, WATER_PATTERN_LAYER)).rg - 0.5) * (0.045 * RIPPLE_GAIN);
}

// Reflect the sky and the mountains in rippled water, by marching along the reflected ray.
vec4 compute_rippled_reflection(vec3 position, vec3 normal, float sunlight, float glassiness) {
    vec3 ray = normalize(position - CAMERA_POSITION);
    // Waves too small to resolve tilt toward the camera, and so reflect less of a higher sky.
    float roughness = clamp(RIPPLE_GAIN - 0.8, 0.0, 1.0)
                      * smoothstep(20.0, 200.0, distance(position, CAMERA_POSITION));
    normal = normalize(normal - vec3(ray.xy, 0.0) * (0.17 * roughness));
    vec3 reflected_ray = reflect(ray, normal);
    reflected_ray.z = abs(reflected_ray.z);
    vec3 environment = compute_sky_colour(normalize(reflected_ray + vec3(0.0, 0.0, 0.1 - 0.1 * glassiness)));
    float occlusion = 0.0;
    for (float range_m = 4200.0; range_m > 60.0; range_m *= 0.55) {
        float rise = compute_terrain_occlusion(position, reflected_ray, range_m);
        float hit = clamp(rise * 40.0 - 0.2, 0.0, 1.0);
        environment = mix(environment, compute_reflected_terrain(range_m), hit * 0.85);
        occlusion = max(occlusion, hit);
    }
    // Distant ripples average to a flat mirror, which would show a second sun. They give a broad
    // path of glitter instead.
    float sharpness = 1.0 - smoothstep(300.0, 2500.0, distance(position, CAMERA_POSITION));
    environment =
        mix(environment, compute_calm_reflection(ray, sunlight, glassiness).rgb, 0.3 * (1.0 - occlusion));
#if QUALITY_PLANAR_REFLECTIONS
    vec4 mirrored = sample_planar_reflection(position, normal);
    environment = mix(environment, mirrored.rgb, mirrored.a * (1.0 - 0.9 * roughness));
#endif
    float sun_cosine = max(dot(reflected_ray, SUN_DIRECTION), 0.0);
    float azimuth_cosine = max(dot(normalize(ray.xy + 1e-5), normalize(SUN_DIRECTION.xy)), 0.0);
    float highlight = mix(0.5 * pow(sun_cosine, 10.0) * pow(azimuth_cosine, 160.0),
                          9.0 * pow(sun_cosine, 500.0), sharpness);
    vec3 glitter = SUN_COLOUR * (highlight * sunlight * (1.0 - occlusion));
    return vec4(environment + glitter, compute_reflectance(-dot(ray, normal), glassiness));
}
#endif
