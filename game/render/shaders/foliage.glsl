// The vertex stage of every plant. Pair it with foliage_fragment.glsl.
#include "plants.glsl"
#define VARYING out
#include "foliage_varyings.glsl"
uniform mat4 p3d_ViewProjectionMatrix;

// Write the varyings and the position. The shadow maps are sampled at `shadow_sample`.
void emit_foliage(vec3 position, vec3 normal, PlantColours colours, float translucency,
                  float sun_visibility, vec3 shadow_sample) {
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
    if (IS_SHADOW_PASS) return;
#if QUALITY_WINTER
    snow_colour = SNOW;
#else
    accent_tint = colours.accent_tint;
#endif
#if QUALITY_SHADOW_MAPS
    haze = compute_haze(position);
    leaf_colour = colours.leaf;
    bark_colour = colours.bark;
    surface_normal = vec4(normal, translucency);
    shadow_position = vec4(shadow_sample, sun_visibility);
#else
    vec4 haze = compute_haze(position);
    vec3 light = compute_foliage_light(position, normal, sun_visibility, translucency);
    haze_colour = compute_display_colour(vec3(0.0), haze);
    leaf_colour = compute_display_colour(to_linear(colours.leaf) * light, haze) - haze_colour;
    bark_colour = colours.bark * (leaf_colour.g / max(colours.leaf.g, 0.01));
#if QUALITY_WINTER
    vec3 snow_light = compute_snow_light(normal, sun_visibility);
    snow_colour = compute_display_colour(to_linear(SNOW) * snow_light, haze) - haze_colour;
#endif
#endif
}
