// The pale rim contrasts with forest, and the darker blue faces contrast with the sky.
#include "tone_curve.glsl"
uniform float opacity;
in vec3 view_position;
out vec4 frag_colour;

const vec3 FACE_COLOUR = vec3(0.16, 0.62, 0.80);
const vec3 RIM_COLOUR = vec3(0.86, 1.0, 1.0);

void main() {
    vec3 normal = normalize(cross(dFdx(view_position), dFdy(view_position)));
    float grazing = 1.0 - abs(dot(normal, normalize(view_position)));
    frag_colour = vec4(convert_display_colour(mix(FACE_COLOUR, RIM_COLOUR, grazing * grazing)),
                       min(opacity * mix(0.75, 1.15, grazing), 1.0));
}
