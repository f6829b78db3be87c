#include "aircraft_noise.glsl"
#include "alpha_coverage.glsl"
uniform vec4 ice[1];
CENTROID in vec4 colour;
in vec3 pattern_and_cover;
out vec4 frag_colour;

// Return noise centred on 0, which fades out before its cells of `cell_m` can shimmer.
float sample_grain(float cell_m, float pixel_m) {
    float noise = compute_value_noise(mat2(0.8, 0.6, -0.6, 0.8) * pattern_and_cover.xy / cell_m);
    return (noise - 0.5) * clamp(1.5 - 2.0 * pixel_m / cell_m, 0.0, 1.0);
}

void main() {
    float pixel_m = length(fwidth(pattern_and_cover.xy));
    float coarse = sample_grain(0.05, pixel_m), fine = sample_grain(0.008, pixel_m);
    float cover = pattern_and_cover.z + 0.3 * coarse + 0.3 * fine;
    float onset = min(25.0 * ice[0].x, 1.0);
#ifdef WINDSCREEN
    float opacity = colour.a * onset * clamp(2.6 * cover, 0.0, 0.9 + 0.2 * fine);
#else
    float opacity = apply_alpha_cutoff(cover - 1.5 * (1.0 - onset), 0.0);
#endif
    frag_colour = vec4(colour.rgb * (0.94 + 0.14 * coarse + 0.2 * fine), opacity);
}
