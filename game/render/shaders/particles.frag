uniform sampler2D sprites;
in vec4 vertex_colour;
in vec3 uv_and_height;
out vec4 frag_colour;

void main() {
    // The fade near the ground plane hides the line where the billboard intersects the terrain.
    frag_colour =
        vec4(vertex_colour.rgb, vertex_colour.a * textureLod(sprites, uv_and_height.xy, 0.0).r
                                    * clamp(uv_and_height.z, 0.0, 1.0));
}
