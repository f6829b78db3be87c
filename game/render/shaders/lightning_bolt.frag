#include "tone_curve.glsl"
in float side;
in vec3 light;
out vec4 frag_colour;

void main() {
    float core = max(1.0 - abs(side), 0.0);
    frag_colour = vec4(apply_tone_map(clamp(light, 0.0, 5.0) * (core * core * core)), 0.0);
}
