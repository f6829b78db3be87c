uniform sampler2D foam_pattern;
#define VARYING in
#include "wake_varyings.glsl"
out vec4 frag_colour; // premultiplied

const float FOAM_TILE_M = 8.0; // divides the floating origin's step

void main() {
    vec2 pattern = texture(foam_pattern, foam_point.xy / FOAM_TILE_M).rg - 0.5; // lace and noise
    float age_s = foam_point.w;
#ifdef RING
    float radius_m = length(vec2(shape.x, max(abs(shape.y) - shape.z, 0.0)));
    float inside_m = shape.w - radius_m;
    float cycles = inside_m / (0.3 + 0.1 * shape.w);
    float envelope = clamp(inside_m * 4.0 + 1.0, 0.0, 1.0) * max(1.0 - cycles * 0.4, 0.0);
#else
    // Each arm of the V is an echelon of short crests, which are steeper than the arm itself.
    float radius_m = abs(shape.x), inside_m = shape.w - radius_m;
    float cycles = (shape.y * 0.5 + inside_m) * 0.85;
    float envelope = clamp(inside_m * 2.5 + 1.0, 0.0, 1.0)
                     * clamp(1.0 - inside_m / (0.5 + 0.45 * shape.w), 0.0, 1.0);
#endif
    float phase = 0.5 - fract(cycles + pattern.y * 0.6);
    float wave = phase * (8.0 - 16.0 * abs(phase)) * clamp(1.3 - 2.6 * fwidth(cycles), 0.0, 1.0);
    wave = (wave + 0.15) * (1.0 + 1.5 * pattern.y) * envelope * strengths.y;

    // The foam thins to a lace, and the young wave's crest breaks.
    float core = clamp((1.0 - radius_m / foam_point.z) * 1.1 + 0.45 + pattern.y * 0.9, 0.0, 1.0);
    float crest = envelope * max(1.0 - 0.7 * age_s, 0.0) * (0.8 + 0.4 * wave);
    float amount = strengths.x * max(core, crest) * clamp(inside_m * 2.5 + 1.0, 0.0, 1.0);
    float foam = clamp((amount + pattern.x * 1.0 - 0.42) * 1.5, 0.22, 1.0) * min(amount * 2.2, 0.92);

    float highlight = clamp(wave * 0.42, 0.0, 0.6), shade = clamp(wave * -0.42, 0.0, 0.5);
    frag_colour = mix(vec4(sky_colour * highlight, highlight + shade), vec4(foam_colour, 1.0), foam);
}
