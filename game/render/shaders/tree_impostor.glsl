// What the textured and the solid impostors share.
#include "forest.glsl"

// The fraction of the sorted batch's range at which solid impostors start to grow.
const float SOLID_TRANSITION_START = 0.8;

// Density falls with distance. Trees shrink away in order of rank.
float compute_thinning_scale(float distance_m, float rank) {
    float density = min(FULL_DENSITY_M * FULL_DENSITY_M / (distance_m * distance_m), 2.0)
                    * clamp(3.0 - 3.0 * distance_m / IMPOSTOR_END_M, 0.0, 1.0);
    return clamp((1.3 * density - rank) / (0.3 * density + 1e-5), 0.0, 1.0);
}

// The remaining trees widen to compensate.
float compute_widening(float distance_m) {
    return clamp(distance_m / FULL_DENSITY_M, 1.0, 1.7);
}

// Return 0 while a tree is only a textured impostor, and 1 once it is only a solid one.
float compute_solid_transition(float distance_m) {
    return clamp((distance_m / SORTED_END_M - SOLID_TRANSITION_START)
        / (1.0 - SOLID_TRANSITION_START), 0.0, 1.0);
}

// Return the offset from the trunk, in crown radii, of the point `across` and `up` an impostor.
// Seen from above, an impostor tilts until the crown is as deep as it is wide.
vec3 compute_impostor_offset(mat3 axes, float across, float up) {
    return axes[0] * across + axes[1] * (axes[2].z * abs(axes[2].z) * (up - 0.38) * 2.1);
}

vec3 compute_impostor_normal(mat3 axes, float across, float up) {
    return normalize(axes[0] * across * 0.9 + axes[2] * 0.62 + vec3(0.0, 0.0, 0.05 + up * 0.6));
}
