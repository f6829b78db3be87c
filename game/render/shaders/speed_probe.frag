in vec4 seed;
out vec4 frag_colour;

// 256 multiply-adds on four components: 2,048 floating-point operations per pixel.
// The recurrence is quadratic, so a compiler cannot fold it, and it stays bounded.
void main() {
    vec4 value = seed;
    for (int i = 0; i < 32; i++) {
        value = 1.9 - value * value;
        value = 1.9 - value * value;
        value = 1.9 - value * value;
        value = 1.9 - value * value;
        value = 1.9 - value * value;
        value = 1.9 - value * value;
        value = 1.9 - value * value;
        value = 1.9 - value * value;
    }
    frag_colour = value;
}
