in vec3 track_coords;
in vec4 rut;
out vec4 frag_colour; // doubled, and multiplied with the framebuffer

const float PI = 3.14159265;

void main() {
    // Each wave count is whole over the floating origin's step of 512 m.
    vec4 waves = abs(fract(track_coords.yzyz * vec4(1.375, 1.125, 0.375, 0.3125)) - 0.5) - 0.25;
    float across = clamp(track_coords.x * (1.2 + 0.4 * (waves.x + waves.y)), -1.0, 1.0);
    float depth = min(2.4 - 2.4 * abs(across), 1.0) * (1.0 + 0.6 * (waves.z + waves.w));
    float wall = -sin(PI * across * abs(across));
    vec3 factor = 1.0 + rut.rgb * depth + rut.a * wall;
#if QUALITY_HDR
    factor *= factor; // the same change in linear light as in gamma 2
#endif
    frag_colour = vec4(0.5 * factor, 0.5);
}
