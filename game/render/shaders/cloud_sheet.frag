uniform sampler2D shade_map;     // Keyframe.shade and Keyframe.relief, of two keyframes
uniform sampler2D cloud_pattern; // billows: east and north slopes, height; and fractal noise
#define VARYING in
#include "cloud_sheet_varyings.glsl"
out vec4 frag_colour;

const float PATTERN_TILES = 6.0; // across the map

void main() {
    vec4 texel = textureLod(shade_map, uv_and_opacity.xy, 0.0);
#ifdef OCCLUDER
    const vec4 pattern = vec4(-0.5); // the least coverage that the pattern can give
#else
    vec4 pattern = texture(cloud_pattern, uv_and_opacity.xy * PATTERN_TILES) - 0.5;
#endif
#ifdef TOP
    float height = mix(texel.g, texel.a, odd_weight) - 0.5;
    float coverage = clamp(height * 6.0 + 1.8 + pattern.a * 1.6, 0.0, 1.0);
    float light = 0.56 + clamp(height, -0.2, 0.3) * 0.9 * uv_and_opacity.z;
#else
    float shade = mix(texel.r, texel.b, odd_weight);
    float coverage = clamp(shade * (6.5 + 3.0 * (pattern.a + pattern.b)) + min(pattern.a, 0.0) * 0.5 - 0.2, 0.0, 1.0);
    coverage = max(coverage, min((shade - OPAQUE_BASE_SHADE) * 20.0 + 1.0, 1.0)); // for sky_culling.py
    float light = 1.0 - shade;
#endif
    frag_colour = vec4(dark_colour + colour_range * clamp(light + dot(pattern, light_weights), 0.0, 1.1),
                       coverage * uv_and_opacity.z + uv_and_opacity.w);
#ifdef OCCLUDER
    if (frag_colour.a < 0.996) discard;
#endif
}
