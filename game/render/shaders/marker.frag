// The orange and its pale core contrast with forest, and the dark edge with snow and sky.
#include "tone_curve.glsl"
in vec4 pattern; // across, along, opacity, highlight
flat in float is_guide;
out vec4 frag_colour;

const vec3 ORANGE = vec3(1.0, 0.47, 0.08);
const vec3 CORE = vec3(1.0, 0.96, 0.72);
const vec3 INACTIVE = vec3(1.0, 0.95, 0.86);
const vec3 TEAL = vec3(0.45, 1.0, 0.90);
const vec3 EDGE = vec3(0.36, 0.09, 0.04);

void main() {
    float across = abs(pattern.x);
    float blur = fwidth(pattern.x) * 0.7;
    float pulse = smoothstep(0.1, 0.45, abs(fract(pattern.y) - 0.5));
    vec3 fill = mix(ORANGE, CORE, (1.0 - smoothstep(0.0, 0.55, across)) * (0.3 + 0.7 * pulse));
    fill = mix(INACTIVE, fill, pattern.w);
    float edge = smoothstep(0.62 - blur, 0.62 + blur, across);
    float alpha = mix(1.0, 0.6, edge) * (1.0 - smoothstep(0.8 - blur, 1.0, across));
    vec3 colour = mix(mix(fill, TEAL, is_guide), mix(EDGE, EDGE.bgr, is_guide), edge);
    frag_colour = vec4(convert_display_colour(colour), clamp(alpha * pattern.z, 0.0, 1.0));
}
