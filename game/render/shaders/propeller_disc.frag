#include "propeller_disc.glsl"
uniform sampler2D p3d_Texture0;
CENTROID in vec4 vertex_colour;
#ifdef TEXTURED
in vec2 uv;
#endif
#if QUALITY_PER_PIXEL_AIRCRAFT_LIGHTING
in vec2 disc_point;
in vec3 position, radial, axis;
#endif
out vec4 frag_colour;

void main() {
#if QUALITY_PER_PIXEL_AIRCRAFT_LIGHTING
    frag_colour = shade_disc(vertex_colour, disc_point, position, radial, axis);
#else
    frag_colour = vertex_colour;
#endif
#ifdef TEXTURED
    vec4 texel = texture(p3d_Texture0, uv);
    frag_colour *= vec4(QUALITY_HDR != 0 ? to_linear(texel.rgb) : texel.rgb, texel.a);
#endif
}
