#include "tone_curve.glsl"
in vec3 position;
flat in vec3 normal;
out vec4 frag_colour;

const vec3 DARK_COLOUR = vec3(0.05, 0.11, 0.135);
const vec3 LIT_COLOUR = vec3(0.22, 0.37, 0.41);
const vec3 RIM_COLOUR = vec3(0.96, 0.73, 0.26);
const float TURNTABLE_RADIUS = 0.56;

// Return the coverage of a line about one pixel wide where `value` crosses zero.
float draw_line(float value, float derivative) {
    return 1.0 - smoothstep(0.4, 1.4, abs(value) / max(derivative, 1e-6));
}

void main() {
    bool is_floor = normal.z > 0.5;
    vec2 face_coords =
        is_floor ? position.xy : vec2(abs(normal.x) > 0.5 ? position.y : position.x, position.z);
    vec2 cells = face_coords * 4.0;
    vec2 seam_offset = fract(cells + 0.5) - 0.5;
    float seam =
        max(draw_line(seam_offset.x, fwidth(cells.x)), draw_line(seam_offset.y, fwidth(cells.y)));
    float radius = length(position.xy);
    float glow = exp(-0.55 * dot(position, position));
    vec3 base_colour = mix(DARK_COLOUR, LIT_COLOUR, glow + (is_floor ? 0.04 : 0.1));
    float turntable = is_floor ? step(radius, TURNTABLE_RADIUS) : 0.0;
    base_colour *= 1.0 + 0.22 * seam * (1.0 - turntable) + 0.1 * turntable;
    float rim = draw_line(radius - TURNTABLE_RADIUS, fwidth(radius)) * float(is_floor);
    frag_colour = vec4(convert_display_colour(mix(base_colour, RIM_COLOUR, 0.4 * rim)), 1.0);
}
