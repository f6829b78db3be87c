// River currents and water reflections. A reflection is a colour (rgb) and a reflectance (a).
#include "waves.glsl"

uniform sampler2D current_map; // see world/river_currents.py

vec2 sample_current_mps(vec2 cells) {
    return (textureLod(current_map, compute_map_uv(cells), 0.0).rg * 255.0 - 128.0)
           * CURRENT_STEP_MPS;
}

float compute_fresnel(float cosine) {
    float grazing = 1.0 - clamp(cosine, 0.0, 1.0);
    return 0.04 + 0.64 * grazing * grazing * grazing * grazing;
}

// Return the slope by which the terrain at `range_m` along `ray` rises above the reflected ray.
float compute_terrain_occlusion(vec3 start, vec3 ray, float range_m) {
    vec2 cells = (start.xy + ORIGIN + ray.xy * range_m) / CELL_M;
    return (textureLod(heights, compute_map_uv(cells), 0.0).r - start.z) / range_m - abs(ray.z);
}

vec3 compute_reflected_terrain(float range_m) {
    return mix(SKY_LIGHT * 0.07 + SUN_COLOUR * 0.02, HAZE_COLOUR, range_m / 9000.0);
}

// Return GLASSINESS, or 0 where a current ripples the water.
float compute_glassiness(vec2 current_mps) {
    return GLASSINESS * max(1.0 - dot(current_mps, current_mps), 0.0);
}

// A mirror shows more of the sky and less of the water's own colour, which hides the surface.
float compute_reflectance(float cosine, float glassiness) {
    return mix(compute_fresnel(cosine), 0.9 - 0.72 * sqrt(clamp(cosine, 0.0, 1.0)), glassiness);
}

// The visible ripple faces tilt toward the camera on average, so the reflected ray is raised.
vec4 compute_calm_reflection(vec3 ray, float sun_visibility, float glassiness) {
    vec3 reflected_ray = normalize(vec3(ray.xy, abs(ray.z) + 0.14 - 0.13 * glassiness));
    float sun_cosine = max(dot(vec3(ray.xy, -ray.z), SUN_DIRECTION), 0.0);
    float azimuth_cosine = max(dot(normalize(ray.xy + 1e-5), normalize(SUN_DIRECTION.xy)), 0.0);
    vec3 glitter =
        SUN_COLOUR * (0.75 * sun_visibility * pow(sun_cosine, 14.0) * pow(azimuth_cosine, 110.0));
    return vec4(compute_sky_colour(reflected_ray) + glitter, compute_reflectance(-ray.z, glassiness));
}

// The reflection of Low and Medium: the sky, and the mountains at a few ranges.
vec4 compute_vertex_reflection(vec3 position) {
    vec3 ray = normalize(position - CAMERA_POSITION);
    float rise = max(compute_terrain_occlusion(position, ray, 900.0),
                     compute_terrain_occlusion(position, ray, 2600.0));
#ifdef WAVES
    float glassiness = compute_glassiness(sample_current_mps((position.xy + ORIGIN) / CELL_M));
    float near_rise = max(compute_terrain_occlusion(position, ray, 420.0),
                          compute_terrain_occlusion(position, ray, 1550.0));
    rise = mix(rise, max(rise, near_rise), glassiness);
#else
    const float glassiness = 0.0;
#endif
    float occlusion = clamp(rise * (7.0 + 13.0 * glassiness), 0.0, 1.0);
    vec4 reflection = compute_calm_reflection(ray, 1.0 - occlusion, glassiness);
    vec3 slopes = compute_reflected_terrain(4000.0 - 3400.0 * glassiness);
    slopes *= mix(vec3(1.0), QUALITY_WINTER == 1 ? vec3(2.5) : vec3(0.8, 1.0, 0.5), glassiness);
    reflection.rgb = mix(reflection.rgb, slopes, occlusion * (0.75 + 0.22 * glassiness));
    return reflection;
}
