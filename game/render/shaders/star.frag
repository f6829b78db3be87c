#include "glow.glsl"
in vec2 offset;
flat in vec3 colour;
out vec4 frag_colour;

void main() {
    // The profile's sum over the pixels hardly depends on the star's position between them.
    float window = max(1.0 - dot(offset, offset), 0.0);
    frag_colour = encode_glow(colour) * (window * window * window);
}
