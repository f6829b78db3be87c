flat in vec4 colour;
in vec3 capsule; // see streak.glsl
out vec4 frag_colour;

void main() {
    // An ellipse that fills the quad: a disc at rest, and a tapered streak in motion.
    vec2 point = vec2((2.0 * capsule.x - capsule.z) / (capsule.z + 2.0), capsule.y);
    frag_colour = vec4(colour.rgb, colour.a * clamp(1.4 - 1.4 * dot(point, point), 0.0, 1.0));
}
