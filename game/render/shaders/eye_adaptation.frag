// Meters the image, and blends the target exposure (r, in stops) into a buffer of one pixel.
uniform sampler2D source_texture; // a: luminance
uniform vec4 adaptation_weight[1];
out vec4 frag_colour;

const ivec2 GRID_SIZE = ivec2(24, 14);
const float KEY_LUMINANCE = 0.19; // of a sunlit landscape, which needs no correction
// Adaptation is partial, so that shade and dusk still look darker than day.
const float RESPONSE = 0.45;
const float MIN_STOPS = -0.4, MAX_STOPS = 0.7;

void main() {
    vec2 sum = vec2(0.0);
    for (int y = 0; y < GRID_SIZE.y; y++) {
        for (int x = 0; x < GRID_SIZE.x; x++) {
            vec2 uv = (vec2(x, y) + 0.5) / vec2(GRID_SIZE);
            float luminance = textureLod(source_texture, uv, 0.0).a;
            float weight = exp(-4.0 * dot(uv - 0.5, uv - 0.5));
            sum += vec2(log2(clamp(luminance, 0.01, 2.0)), 1.0) * weight;
        }
    }
    float stops = clamp(RESPONSE * (log2(KEY_LUMINANCE) - sum.x / sum.y), MIN_STOPS, MAX_STOPS);
    frag_colour = vec4(stops, 0.0, 0.0, adaptation_weight[0].x);
}
