#include "light.glsl"
out vec4 frag_colour;
#if QUALITY_SHADOW_MAPS
CENTROID in vec3 shadowed_colour;
CENTROID in vec3 sunlit_colour;
in vec3 shadow_position;

void main() {
    frag_colour = vec4(mix(shadowed_colour, sunlit_colour,
                           sample_shadow_maps(shadow_position, vec3(0.0, 0.0, 1.0))),
                       1.0);
}
#else
in vec3 display_colour;

void main() {
    frag_colour = vec4(display_colour, 1.0);
}
#endif
