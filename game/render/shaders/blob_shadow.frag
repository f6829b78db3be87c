in vec2 uv;
in vec3 darkening;
out vec4 frag_colour; // multiplied with the framebuffer

void main() {
    vec3 edge_fades = clamp(vec3(2.4 - 2.4 * abs(uv.x), 8.0 * uv.y, 4.0 - 4.0 * uv.y), 0.0, 1.0);
    frag_colour = vec4(1.0 - darkening * (edge_fades.x * edge_fades.y * edge_fades.z), 1.0);
}
