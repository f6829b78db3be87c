// The one tone-mapping pass of the HDR pipeline: bloom, exposure, the tone curve and dithering.
#include "tone_curve.glsl"
uniform sampler2D scene_texture;
uniform sampler2D bloom_texture;
uniform sampler2D adaptation_texture;
in vec2 uv;
out vec4 frag_colour;

const float BLOOM_STRENGTH = 0.11;

// Return triangular noise of -1..1, fixed to the pixel so that a still image does not flicker.
float compute_dither(uvec2 pixel) {
    uint hash = (pixel.x + 7919u * pixel.y) * 2654435761u;
    hash = (hash ^ (hash >> 15u)) * 2246822519u;
    hash ^= hash >> 13u;
    return float((hash & 65535u) + (hash >> 16u)) / 65535.0 - 1.0;
}

void main() {
    vec3 light = textureLod(scene_texture, to_scene_uv(uv * DRAWN_SIZE_PX), 0.0).rgb
                 + textureLod(bloom_texture, uv, 0.0).rgb * BLOOM_STRENGTH;
    light *= exp2(texelFetch(adaptation_texture, ivec2(0), 0).r);
    frag_colour =
        vec4(apply_tone_curve(light) + compute_dither(uvec2(gl_FragCoord.xy)) / 255.0, 1.0);
}
