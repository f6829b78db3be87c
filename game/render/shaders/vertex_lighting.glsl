// Per-vertex lighting, which leaves the fragment shader almost no work. Pair it with
// vertex_lighting_fragment.glsl.
#include "lamps.glsl"
#if QUALITY_SHADOW_MAPS
CENTROID out vec3 shadowed_colour;
CENTROID out vec3 sunlit_colour;
out vec3 shadow_position;
#else
out vec3 display_colour;
#endif

// Write the varyings. `direct` adds to `ambient` unless `shadow_sample` is in a shadow map's
// shadow.
void emit_colour(vec3 position, vec3 ambient, vec3 direct, vec3 shadow_sample) {
    if (IS_SHADOW_PASS) return;
    vec4 haze = compute_haze(position);
#if QUALITY_SHADOW_MAPS
    shadowed_colour = compute_display_colour(ambient, haze);
    sunlit_colour = compute_display_colour(ambient + direct, haze);
    shadow_position = shadow_sample;
#else
    display_colour = compute_display_colour(ambient + direct, haze);
#endif
}

void shade_solid(vec3 position, vec3 normal, vec3 albedo) {
    vec3 linear_albedo = to_linear(albedo);
    float diffuse = sample_terrain_shadow(position) * max(dot(normal, SUN_DIRECTION), 0.0);
    vec3 ambient = compute_ambient(normal) + compute_lamp_light(position, normal);
    emit_colour(position, linear_albedo * ambient,
                linear_albedo * SUN_COLOUR * diffuse, position + normal * 0.08);
}
