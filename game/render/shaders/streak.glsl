// Projects a moving drop to a capsule on the screen, for a vertex shader.
#include "light.glsl"
uniform mat4 p3d_ViewProjectionMatrix;
uniform mat4 p3d_ProjectionMatrix;

const vec4 CULLED_POSITION = vec4(0.0, 0.0, 2.0, 1.0);
const float MIN_RADIUS_PX = 0.9; // A thinner capsule would flicker between pixels.

struct Streak {
    vec4 clip_position;
    vec3 capsule;   // in radii: x from the head toward the tail, y across, and z the length
    vec2 direction; // on the screen, from the head to the tail
    float coverage; // the true radius / the drawn radius
    float min_depth_m;
};

// Each component of `corner` is -1 or 1, and an x of -1 is at the `head`.
Streak project_streak(vec3 head, vec3 tail, float radius_m, vec2 corner) {
    vec4 head_clip = p3d_ViewProjectionMatrix * vec4(head, 1.0);
    vec4 tail_clip = p3d_ViewProjectionMatrix * vec4(tail, 1.0);
    vec3 head_ndc = head_clip.xyz / head_clip.w, tail_ndc = tail_clip.xyz / tail_clip.w;
    vec2 half_size_px = 0.5 * DRAWN_SIZE_PX;
    vec2 axis_px = (tail_ndc.xy - head_ndc.xy) * half_size_px + vec2(0.0, 1e-3);
    float length_px = length(axis_px);
    float true_radius_px = radius_m * p3d_ProjectionMatrix[1][1] * DRAWN_SIZE_PX.y
                           / (head_clip.w + tail_clip.w);
    float radius_px = max(true_radius_px, MIN_RADIUS_PX);
    vec2 direction = axis_px / length_px;
    vec3 ndc = corner.x < 0.0 ? head_ndc : tail_ndc;
    ndc.xy += mat2(direction, -direction.y, direction.x) * corner * radius_px / half_size_px;
    float length_radii = length_px / radius_px;
    return Streak(vec4(ndc, 1.0),
                  vec3(corner.x + max(corner.x, 0.0) * length_radii, corner.y, length_radii),
                  direction, true_radius_px / radius_px, min(head_clip.w, tail_clip.w));
}
