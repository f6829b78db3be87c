// Scales a display-encoded scene to the window, with optional edge-directed antialiasing.
#include "viewport.glsl"
uniform sampler2D scene_texture;
in vec2 uv;
out vec4 frag_colour;

vec3 sample_scene(vec2 position_px) {
    return textureLod(scene_texture, to_scene_uv(position_px), 0.0).rgb;
}

void main() {
    vec2 position_px = uv * DRAWN_SIZE_PX;
#if QUALITY_POST_ANTIALIASING
    // Four bilinear reads give the gradient of the 3 x 3 neighbourhood. Two more blur along the
    // edge, further the closer it is to a pixel axis, where its steps are longest.
    const vec3 LUMA = vec3(0.3, 0.6, 0.1);
    float rising = dot(sample_scene(position_px + 0.5) - sample_scene(position_px - 0.5), LUMA);
    float falling = dot(sample_scene(position_px + vec2(0.5, -0.5))
                            - sample_scene(position_px + vec2(-0.5, 0.5)),
                        LUMA);
    vec2 tangent = vec2(falling - rising, falling + rising);
    vec2 magnitude = abs(tangent);
    float edge_weight = smoothstep(0.03, 0.12, max(magnitude.x, magnitude.y));
    float divisor = max(min(magnitude.x, magnitude.y), 0.4 * max(magnitude.x, magnitude.y)) + 1e-4;
    vec2 offset_px = tangent * (0.45 * edge_weight / divisor);
    frag_colour =
        vec4(0.5 * (sample_scene(position_px + offset_px) + sample_scene(position_px - offset_px)),
             1.0);
#else
    frag_colour = vec4(sample_scene(position_px), 1.0);
#endif
}
