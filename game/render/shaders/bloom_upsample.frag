// Blends one level of the bloom pyramid with the blurred blend of all coarser levels.
uniform sampler2D source_texture;
uniform sampler2D coarser_texture;
in vec2 uv;
out vec4 frag_colour;

const float COARSER_WEIGHT = 0.72;

void main() {
    vec2 texel = 1.0 / vec2(textureSize(coarser_texture, 0));
    vec3 coarser = vec3(0.0);
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            float weight = float((2 - abs(x)) * (2 - abs(y))) / 16.0;
            coarser += weight * textureLod(coarser_texture, uv + vec2(x, y) * texel, 0.0).rgb;
        }
    }
    frag_colour = vec4(mix(textureLod(source_texture, uv, 0.0).rgb, coarser, COARSER_WEIGHT), 1.0);
}
