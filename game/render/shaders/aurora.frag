#include "glow.glsl"
uniform sampler2D aurora_rays;
in vec4 curtain;
out vec4 frag_colour;

// Oxygen glows green low down and red higher up, and nitrogen adds a pink lower fringe.
const vec3 GREEN = vec3(0.1, 0.62, 0.27), VIOLET = vec3(0.2, 0.045, 0.17);
const vec3 FRINGE = vec3(0.22, 0.02, 0.1);

void main() {
    float up = clamp(curtain.z, 0.0, 1.0), remainder = 1.0 - up;
#if QUALITY_AURORA_LAYER_COUNT > 1
    float rays = texture(aurora_rays, vec2(curtain.x, 0.5)).r
                 * (0.45 + 1.1 * texture(aurora_rays, vec2(curtain.y, 0.5)).r);
    float edge = smoothstep(0.0, 0.075, up - 0.03 * (1.0 - rays));
    float height = up / (0.13 + 0.26 * rays);
    vec3 glow = GREEN * (edge * remainder / (1.0 + height * height))
                + VIOLET * (4.0 * up * remainder * remainder * (0.2 + rays))
                + FRINGE * (4.0 * edge * (1.0 - edge) * rays);
    glow *= 1.35; // The overlapping sheets blur the peaks away.
#else
    float rays = textureLod(aurora_rays, vec2(0.75 * curtain.x, 0.5), 0.0).r;
    float profile = min(up * 7.0, 1.0) * remainder * (remainder + rays * up);
    vec3 glow = mix(GREEN, 2.0 * VIOLET, up * up) * profile;
#endif
    frag_colour = encode_glow(glow * ((0.5 + 0.8 * rays) * curtain.w)) / QUALITY_AURORA_LAYER_COUNT;
}
