// Halves an image of bloom (rgb) and luminance (a). FIRST_LEVEL derives both from the scene.
#include "tone_curve.glsl"
uniform sampler2D source_texture;
in vec2 uv;
out vec4 frag_colour;

const vec2 OFFSETS_PX[6] = vec2[](vec2(0.0), vec2(0.0), vec2(-1.2, -1.2), vec2(1.2, -1.2),
                                  vec2(-1.2, 1.2), vec2(1.2, 1.2));
// Darker light barely blooms, so that shade keeps its contrast.
const float KNEE_LUMINANCE = 1.6;

void main() {
    vec4 sum = vec4(0.0);
    float total_weight = 0.0;
    for (int i = 0; i < OFFSETS_PX.length(); i++) {
#ifdef FIRST_LEVEL
        vec2 source_uv = to_scene_uv(uv * DRAWN_SIZE_PX + OFFSETS_PX[i]);
        vec3 light = textureLod(source_texture, source_uv, 0.0).rgb;
        float luminance = compute_luminance(light);
        vec4 texel = vec4(light * smoothstep(0.2, KNEE_LUMINANCE, luminance), luminance);
        // A glint of one pixel has less weight, or its bloom would flicker.
        float weight = 1.0 / (4.0 + luminance);
#else
        vec2 source_uv = uv + OFFSETS_PX[i] / vec2(textureSize(source_texture, 0));
        vec4 texel = textureLod(source_texture, source_uv, 0.0);
        float weight = 1.0;
#endif
        sum += texel * weight;
        total_weight += weight;
    }
    frag_colour = sum / total_weight;
}
