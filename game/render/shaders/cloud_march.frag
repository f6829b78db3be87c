// Marches a ray through cloud, fog and precipitation. The output is in-scattered light (rgb) and
// transmittance (a). GEOMETRY rays end at the depth prepass. SKY and REFLECTION rays ignore it.
#include "cloud_lighting.glsl"
#include "planar_reflection.glsl"
in vec2 uv;
out vec4 frag_colour;

const int MAX_STEP_COUNT = 160, AIR_STEP_COUNT = 28;
const float AIR_RANGE_M = 24000.0;
const float CABIN_RADIUS_M = 2.0; // Rays start here, so that the instruments stay clear.
const float MIN_TRANSMITTANCE = 0.008; // under half of the 2% that defines visibility
const float CLOUD_EDGE_M = 10.0, FOG_EDGE_M = 56.0; // over which the density rises from 0

struct Ray {
    vec3 origin, direction;
    float start_m, end_m;
    float jitter; // 0..1
};

struct Medium {
    vec3 light;
    float transmittance;
    float distance_m; // the mean, weighted by opacity
};

// Return the light of `medium` as it arrives through the haze in front of it.
vec3 apply_haze(Medium medium, Ray ray) {
    // The air is thinner on a path that rises, and sunlit cloud outshines more of it than land does.
    float altitude_m = ray.origin.z + 0.5 * ray.direction.z * medium.distance_m;
    float air_scale = 0.6 - 0.32 * smoothstep(1000.0, 3500.0, altitude_m);
    vec4 haze = compute_air_haze(ray.direction * medium.distance_m, medium.distance_m + 0.01, air_scale, false);
    // A distant cloud fades into the sky behind it, which is not the horizon's colour.
    haze.rgb = mix(haze.rgb, compute_sky_colour(ray.direction) * (1.0 - haze.a),
                   (1.0 - haze.a) * smoothstep(0.0, 0.04, ray.direction.z));
    return medium.light * haze.a + haze.rgb * (1.0 - medium.transmittance);
}

void add_segment(inout Medium medium, vec3 light, float optical_depth, float distance_m) {
    float weight = medium.transmittance * (1.0 - exp(-optical_depth));
    medium.light += light * weight;
    medium.transmittance -= weight;
    medium.distance_m +=
        (distance_m - medium.distance_m) * min(weight / max(1.0 - medium.transmittance, 1e-6), 1.0);
}

Medium march_clouds(Ray ray) {
    Medium medium = Medium(vec3(0.0), 1.0, ray.end_m);
    vec3 weights = compute_scattering_weights(ray.direction);
    float distance_m = ray.start_m, skipped_m = 0.0, max_skip_m = 1e6;
    vec3 cloud_light = vec3(0.0);
    int lit_index = -2;
    for (int i = 0; i < MAX_STEP_COUNT && distance_m < ray.end_m; i++) {
        // Steps lengthen as the budget is spent, so that a grazing ray still reaches its end.
        float spent = float(i) / float(MAX_STEP_COUNT);
        float step_m = (3.5 + 0.003 * distance_m) * (1.0 + 40.0 * pow(spent, 4.0))
                       * (2.5 - 1.5 * medium.transmittance);
        step_m = min(step_m, ray.end_m - distance_m + 0.01);
        float sample_m = distance_m + step_m * ray.jitter;
        float footprint_m = max(sample_m * PIXEL_ANGLE_RAD, 0.1);
        vec3 position = ray.origin + ray.direction * sample_m;
        vec3 column = sample_column(position.xy);
        vec2 clearance_m = estimate_clearance(column, position, ray.direction);
        vec2 edges_m = vec2(CLOUD_EDGE_M, FOG_EDGE_M) * compute_displacement_scale(position) + 1.5 * footprint_m;
        vec2 depths_m = vec2(-1e3), shape = vec2(0.0);
        vec3 normal = vec3(0.0, 0.0, 1.0);
        if (clearance_m.x < 60.0) {
            normal = compute_top_normal(column, position);
            shape = compute_cloud_depth(column, position, normal.z, footprint_m);
            depths_m.x = shape.x + 0.5 * edges_m.x;
            clearance_m.x = max(-0.55 * depths_m.x, clearance_m.x);
        }
        if (clearance_m.y < 0.0) {
            depths_m.y = compute_fog_depth(column, position, footprint_m) + 0.5 * edges_m.y;
            clearance_m.y = -1.5 * depths_m.y;
        }
        vec2 densities = smoothstep(vec2(0.0), edges_m, depths_m);
        if (densities == vec2(0.0)) {
            float skip_m = min(min(clearance_m.x, clearance_m.y), min(150.0 + 0.05 * distance_m, max_skip_m));
            skip_m = min(skip_m, ray.end_m - distance_m - step_m);
            skipped_m = skip_m > step_m ? skip_m : 0.0;
            distance_m += max(skip_m, step_m);
            max_skip_m *= 1.5;
            continue;
        }
        if (skipped_m > 1.5 * step_m) { // The skip overshot the surface.
            distance_m -= 0.6 * skipped_m;
            skipped_m *= 0.4;
            max_skip_m = 0.5 * skipped_m;
            continue;
        }
        skipped_m = 0.0;
        if (densities.x > 0.0) {
            // A dim sample reuses the light of the one before it, which halves the cost there.
            bool is_reused = medium.transmittance < 0.4 && lit_index == i - 1;
            if (!is_reused) {
                cloud_light = compute_cloud_light(column, position, normal, shape, footprint_m, weights);
                lit_index = i;
            }
            vec3 light = cloud_light * compute_wisp_shading(position, sample_m);
            add_segment(medium, light, densities.x * CLOUD_EXTINCTION_PER_M * step_m, sample_m);
        }
        if (densities.y > 0.0) {
            float depth_m = depths_m.y - 0.5 * edges_m.y;
            vec3 light = compute_fog_light(column, position, depth_m, footprint_m, weights);
            light *= compute_wisp_shading(position, sample_m);
            add_segment(medium, light, densities.y * FOG_EXTINCTION_PER_M * step_m, sample_m);
        }
        distance_m += step_m;
        if (medium.transmittance < MIN_TRANSMITTANCE) break;
    }
    // The remainder is made opaque continuously, or the sun's disc would show through it.
    float transmittance =
        medium.transmittance * smoothstep(1.0, 2.0, medium.transmittance / MIN_TRANSMITTANCE);
    medium.light *= (1.0 - transmittance) / max(1.0 - medium.transmittance, 1e-6);
    medium.transmittance = transmittance;
    return medium;
}

// Add precipitation, and the shafts of sunlight in the haze, around `clouds`.
vec4 march_air(Ray ray, Medium clouds) {
    float end_m = min(clouds.transmittance > 0.0 ? ray.end_m : clouds.distance_m, AIR_RANGE_M);
    float range_m = max(end_m - ray.start_m, 0.0);
    float phase = compute_phase(dot(ray.direction, SUN_DIRECTION), 0.6);
    vec3 shower_colour = mix(SHOWER_COLOUR, vec3(compute_luminance(SHOWER_COLOUR)), 0.4);
    Medium rain = Medium(vec3(0.0), 1.0, ray.start_m);
    float front_transmittance = 1.0, rain_opacity = 0.0, haze_transmittance = 1.0;
    vec2 haze_weights = vec2(0.0); // sunlit and shadowed
    for (int i = 0; i < AIR_STEP_COUNT * QUALITY_CLOUD; i++) {
        float fraction = (float(i) + ray.jitter) / float(AIR_STEP_COUNT);
        float distance_m = ray.start_m + range_m * fraction * fraction;
        float step_m = range_m * float(2 * i + 1) / float(AIR_STEP_COUNT * AIR_STEP_COUNT);
        vec3 position = ray.origin + ray.direction * distance_m;
        float sunlight = sample_terrain_shadow(position);
        float behind = clamp((distance_m - clouds.distance_m) / max(step_m, 1e-3), 0.0, 1.0);
        float visibility = mix(1.0, clouds.transmittance, behind);

        float end_fraction = float(i + 1) / float(AIR_STEP_COUNT);
        float haze_opacity = haze_transmittance
                             - exp(-compute_air_optical_depth(range_m * end_fraction * end_fraction));
        haze_transmittance -= haze_opacity;
        // Nothing shadows the air above the cloud, so it has no shafts.
        float below = 1.0 - smoothstep(0.0, 600.0, position.z - MEAN_BASE_M);
        haze_weights += vec2(sunlight, 1.0 - sunlight)
                        * (haze_opacity * visibility * rain.transmittance * below);

        float precipitation = QUALITY_PRECIPITATION == 1 ? sample_precipitation(position.xy) : 0.0;
        if (precipitation <= 0.0) continue;
        vec2 layer = sample_cloud_layer(position.xy);
        if (position.z > max(layer.x, layer.y)) continue;
        // Streaks average to 1, and fade out nearby so that the visibility is the simulated one.
        float streak = sample_cloud_noise(vec3(position.xy, 0.08 * position.z), 3400.0, 30.0).g;
        float optical_depth = precipitation * compute_precipitation_extinction(position.z) * step_m
                              * (1.0 + streak * smoothstep(500.0, 2500.0, distance_m));
        vec3 light = shower_colour * (1.0 - 0.25 * streak)
                     + CUMULUS_SUN_COLOUR * (sunlight * (0.06 + 0.08 * phase))
                     + 0.5 * compute_lightning_glow(position);
        rain_opacity += visibility * rain.transmittance * (1.0 - exp(-optical_depth));
        add_segment(rain, light, optical_depth, distance_m);
        front_transmittance *= exp(-optical_depth * (1.0 - behind));
    }
    vec3 light = apply_haze(clouds, ray) * front_transmittance
                 + apply_haze(rain, ray) * (rain_opacity / max(1.0 - rain.transmittance, 1e-6));
    vec4 result = vec4(light, clouds.transmittance * rain.transmittance);
    // compute_haze lights all of the haze evenly, so this is only the contrast.
    // Under a deck its colour is already that of shade.
    result.rgb -= HAZE_COLOUR * (0.5 * haze_weights.y * (1.0 - OVERCAST) * min(phase, 1.0));
    result.rgb += CUMULUS_SUN_COLOUR * (mix(0.06, 0.11, OVERCAST) * phase * haze_weights.x);
    return result;
}

// Return whether the composite's filter can read `texel` for a pixel that has no geometry.
bool is_near_sky(ivec2 texel) {
    ivec2 last = textureSize(cloud_depth, 0) - 1;
    for (int i = 0; i < 9; i++) {
        ivec2 neighbour = clamp(texel + 2 * ivec2(i % 3, i / 3) - 2, ivec2(0), last);
        if (fetch_depth_m(neighbour) == SKY_DEPTH_M) return true;
    }
    return false;
}

void main() {
    frag_colour = vec4(0.0, 0.0, 0.0, 1.0);
    Ray ray = Ray(CAMERA_POSITION, compute_view_ray(uv), CABIN_RADIUS_M, HORIZON_M, 0.0);
#ifdef GEOMETRY
    float depth_m = fetch_depth_m(ivec2(gl_FragCoord.xy));
    if (depth_m == SKY_DEPTH_M) return;
    ray.end_m = min(depth_m * length(ray.direction), HORIZON_M);
#elif defined(REFLECTION)
    if (reflection_plane[0].y == 0.0) return;
    ray.origin.z = 2.0 * reflection_plane[0].x - ray.origin.z;
    ray.direction = compute_mirrored_ray(uv);
#endif
    ray.direction = normalize(ray.direction);
#ifdef REFLECTION
    if (ray.direction.z < -0.05) return;
    ray.start_m = (reflection_plane[0].x - ray.origin.z) / max(ray.direction.z, 0.01);
#elif defined(SKY)
    // Below the horizon, the sky shows only where the hidden terrain has been culled.
    if (ray.direction.z < -0.02) {
        if (!is_near_sky(ivec2(gl_FragCoord.xy))) return;
        ray.end_m = min(max(ray.origin.z, 1.0) / -ray.direction.z, HORIZON_M);
    }
#endif
    // Clip the ray to below the highest cloud.
    float headroom_m = WEATHER_CEILING_M + BILLOW_M + DISTANT_BILLOW_M + TOWER_BILLOW_M - ray.origin.z;
    float crossing_m = headroom_m / (abs(ray.direction.z) < 1e-5 ? 1e-5 : ray.direction.z);
    if (ray.direction.z > -1e-5) ray.end_m = min(ray.end_m, crossing_m);
    else ray.start_m = max(ray.start_m, crossing_m);
    if (ray.start_m >= ray.end_m) return;

    // Interleaved gradient noise. It is fixed to the pixel, so that nothing flickers.
    ray.jitter = fract(52.98292 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
    frag_colour = march_air(ray, march_clouds(ray));
}
