#include "glow.glsl"
uniform sampler2D milky_way;
in vec3 uv_and_brightness;
out vec4 frag_colour;

void main() {
    frag_colour =
        encode_glow(textureLod(milky_way, uv_and_brightness.xy, 0.0).rgb * uv_and_brightness.z);
}
