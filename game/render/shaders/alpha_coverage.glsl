// Alpha-tested surfaces such as leaves, for fragment shaders. Give the mesh the result of
// make_alpha_coverage_attrib() in shader_loader.py, and output apply_alpha_cutoff() as the alpha.
#include "light.glsl"

// Discard the fragment or return its coverage. Call this outside any non-uniform branch.
float apply_alpha_cutoff(float alpha, float cutoff) {
#if QUALITY_MULTISAMPLE_COUNT
    // The edge is one pixel wide at any magnification. Shadow maps have one sample per pixel.
    float coverage = clamp((alpha - cutoff) / max(fwidth(alpha), 1e-4) + 0.5, 0.0, 1.0);
    if (coverage < (IS_SHADOW_PASS ? 0.5 : 0.01)) discard;
    return coverage;
#else
    if (alpha < cutoff) discard;
    return 1.0;
#endif
}
