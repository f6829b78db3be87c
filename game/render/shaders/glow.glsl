// Additive light. A glow is a display colour, as it appears over the night sky.
#include "light.glsl"
#include "lamps.glsl"

const float MOON_HALO_RADII = 9.0; // in radii of the moon's disc

// Return the factor by which the vertex shader applies the exposure to a glow.
float get_glow_exposure() {
    return sqrt(get_vertex_exposure());
}

// Return what to add to the scene buffer. With HDR, this is the tone curve's inverse near black.
vec4 encode_glow(vec3 glow) {
    return vec4(QUALITY_HDR == 1 ? glow * (0.1 + 0.62 * glow) : glow, 0.0);
}

// Return the pixels that one of a 540-line image covers. A point of light is never smaller.
float get_pixel_scale() {
    return max(DRAWN_SIZE_PX.y / 540.0, 1.0);
}
