#include "glow.glsl"
uniform sampler2D moon_face;
in vec2 offset;
flat in vec4 lighting_and_brightness;
out vec4 frag_colour;

const vec3 DISC_COLOUR = vec3(1.0, 0.94, 0.78), HALO_COLOUR = vec3(0.2, 0.23, 0.26);

void main() {
    float radius = length(offset);
    float coverage = clamp((1.0 - radius) / fwidth(radius) + 0.5, 0.0, 1.0);
    vec3 normal = vec3(offset, sqrt(max(1.0 - radius * radius, 0.0)));
    // Regolith scatters light back, so the disc is evenly bright up to the terminator.
    float sunlight = smoothstep(-0.05, 0.4, dot(normal, lighting_and_brightness.xyz));
    vec3 disc = DISC_COLOUR * (texture(moon_face, offset * 0.5 + 0.5).r * sunlight * coverage);
    float window = max(1.0 - radius / MOON_HALO_RADII, 0.0);
    vec3 halo = HALO_COLOUR * (window * window / (0.75 + 0.25 * max(radius, 1.0)));
    frag_colour = encode_glow((disc * (QUALITY_HDR == 1 ? 1.0 : 0.76) + halo * (1.0 - 0.5 * coverage * sunlight))
                              * lighting_and_brightness.w);
}
