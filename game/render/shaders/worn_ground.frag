#define main shade_fragment
#include "vertex_lighting_fragment.glsl"
#undef main
uniform sampler2D soil; // the wear at which grass gives way, and the soil's brightness
in vec4 soil_data;

void main() {
    shade_fragment();
    vec2 texel = texture(soil, soil_data.xy).rg;
    float brightness = 1.0 + (QUALITY_WINTER == 1 ? 0.2 : 0.4) * (texel.g - 0.5);
#if QUALITY_HDR
    brightness *= brightness;
#endif
    frag_colour.rgb *= brightness;
    // A faint fringe of flattened grass surrounds the bare soil.
    float bareness = clamp((soil_data.z - texel.r) * 4.0 + 0.35, 0.0, 1.0);
    frag_colour.a = soil_data.w * min(soil_data.z * 4.0, 1.0) * mix(0.18, 1.0, bareness);
}
