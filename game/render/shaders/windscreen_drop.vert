// One drop or flake on the cabin's glass. See weather/windscreen_view.py.
#include "lamps.glsl"
#include "streak.glsl"
uniform mat4 p3d_ModelMatrix;
uniform sampler2D drop_data;
in vec4 p3d_Vertex; // xy: quad corner; z: the drop's index within the instance
flat out vec4 sky_colour;    // a: opacity
flat out vec4 ground_colour; // a: the frozen fraction
flat out vec3 up_and_seed;   // xy: the zenith's direction, in the capsule's axes
out vec3 capsule;

const float FADE_RADIUS_M = 0.0018;

void main() {
    int index = gl_InstanceID * PRECIPITATION_BATCH_SIZE + int(p3d_Vertex.z);
    vec4 drop = texelFetch(drop_data, ivec2(0, index), 0).bgra;  // position and radius
    vec4 trail = texelFetch(drop_data, ivec2(1, index), 0).bgra; // to the tail, and frozen fraction
    vec3 head = (p3d_ModelMatrix * vec4(drop.xyz, 1.0)).xyz;
    vec3 tail = head + mat3(p3d_ModelMatrix) * trail.xyz;
    Streak streak = project_streak(head, tail, drop.w * (1.0 + 0.4 * trail.w), p3d_Vertex.xy);

    // The landing light's backscatter lights the glass.
    vec3 glow = 0.05 * compute_lamp_light(LANDING_LIGHT_POSITION + 10.0 * LANDING_LIGHT_DIRECTION);
    vec3 sky = 1.3 * HORIZON_COLOUR + 0.45 * SKY_LIGHT + glow;
    float opacity = streak.coverage * min(drop.w / FADE_RADIUS_M, 1.0);
    sky_colour = vec4(apply_tone_map(sky * (1.0 + 0.3 * trail.w)), opacity);
    ground_colour = vec4(apply_tone_map(0.3 * GROUND_LIGHT + 0.13 * sky), trail.w);
    vec2 up = normalize(p3d_ViewProjectionMatrix[2].xy * DRAWN_SIZE_PX + vec2(0.0, 1e-3));
    vec2 along = streak.direction;
    up_and_seed = vec3(up * mat2(along, -along.y, along.x), fract(float(index) * 0.618034));
    capsule = streak.capsule;
    gl_Position = drop.w > 0.0 && streak.min_depth_m > 0.05 ? streak.clip_position : CULLED_POSITION;
}
