#include "glow.glsl"
in vec2 offset;
flat in vec3 colour;
#ifdef BEAM
in float ground_clearance;
#endif
out vec4 frag_colour;

void main() {
    float squared_radius = dot(offset, offset), window = max(1.0 - squared_radius, 0.0);
    window *= window;
#if defined(POOL)
    float profile = window / (1.0 + 9.0 * squared_radius);
#elif defined(BEAM)
    float profile = window * clamp(ground_clearance, 0.0, 1.0);
#else
    // The core is wider than a pixel at the smallest size, so that a moving lamp does not shimmer.
    float core = 1.0 / (1.0 + 13.0 * squared_radius);
    float profile = window * (0.9 * core * core + 0.1 * core);
#endif
    frag_colour = encode_glow(colour * profile);
}
