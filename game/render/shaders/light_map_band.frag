// Copies a band of sunlight into the light map: see scenery/light_map_writer.py.
uniform sampler2D band;
in vec2 uv;
out vec4 frag_colour;

void main() {
    frag_colour = texelFetch(band, ivec2(uv * vec2(textureSize(band, 0))), 0);
}
