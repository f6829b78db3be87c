#version 330 core

uniform sampler2D p3d_Texture0;
uniform vec4 p3d_TexAlphaOnly;  // (1, 1, 1, 0) for alpha-only glyph textures, otherwise 0.

in vec4 vertex_colour;
in vec2 uv;

out vec4 frag_colour;

void main() {
    frag_colour = vertex_colour * min(texture(p3d_Texture0, uv) + p3d_TexAlphaOnly, 1.0);
}
