#include "light.glsl"
#define VARYING in
#include "settlement_varyings.glsl"
uniform sampler2DArray materials; // an overlay's colour (rgb), and the weight of the paint (a)
out vec4 frag_colour;

// The material shows faintly, as the snow's surface follows it.
vec3 apply_snow(vec3 colour, vec4 texel) {
#if QUALITY_WINTER
    return mix(colour, snow_cover.rgb * (0.93 + 0.08 * max(texel.a, texel.g)), snow_cover.a);
#else
    return colour;
#endif
}

void main() {
    vec4 texel = texture(materials, texture_coordinates);
#if QUALITY_SHADOW_MAPS
    if (IS_SHADOW_PASS) return;
    float sun_visibility = sample_shadow_maps(shadow_position, vec3(0.0, 0.0, 1.0));
    vec3 light = to_linear(apply_snow(paint * texel.a + texel.rgb, texel))
                 * (ambient_light + direct_light * sun_visibility);
    frag_colour = vec4(compute_display_colour(light + glass_light * texel.a, haze), 1.0);
#else
    frag_colour = vec4(apply_snow(paint_colour * texel.a + overlay_scale * texel.rgb, texel), 1.0);
#endif
}
