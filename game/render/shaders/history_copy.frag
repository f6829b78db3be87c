// Keeps the filtered frame for the next one, which cannot sample its own render target.
uniform sampler2D source_texture;
out vec4 frag_colour;

void main() {
    frag_colour = texelFetch(source_texture, ivec2(gl_FragCoord.xy), 0);
}
