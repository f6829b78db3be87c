// One quad for each segment of effects/wheel_tracks.py.
#define AFTER_CLOUD_PASS
#include "light.glsl"
#include "instancing.glsl"
uniform mat4 p3d_ViewProjectionMatrix;
uniform int copies_per_instance;
in vec4 p3d_Vertex; // across the track from -1 to 1, and along it from 0 to 1
in float copy_index;
out vec3 track_coords; // across, and the position on the ground
out vec4 rut;          // the change in colour, and in the brightness of the left wall

const float RANGE_M = 160.0;

void main() {
    int row = gl_InstanceID * copies_per_instance + 4 * int(copy_index);
    vec4 start = fetch_instance(row);       // position and half width
    vec4 end = fetch_instance(row + 1);     // position and depth
    vec4 material = fetch_instance(row + 2);
    vec4 ground = fetch_instance(row + 3);  // gradient and opacity
    vec2 right = normalize((end.yx - start.yx) * vec2(1.0, -1.0) + 1e-6);
    vec2 offset = right * (p3d_Vertex.x * start.w);
    vec3 position = (p3d_Vertex.y > 0.5 ? end.xyz : start.xyz) - vec3(ORIGIN, 0.0)
                    + vec3(offset, dot(offset, ground.xy));
    float distance_m = distance(position, CAMERA_POSITION);
    track_coords = vec3(p3d_Vertex.x, position.xy);
    material.a *= dot(right, SUN_DIRECTION.xy) * sample_terrain_shadow(position);
    rut = material * (end.w * ground.z * clamp(2.0 - 2.0 * distance_m / RANGE_M, 0.0, 1.0));
    // Moving toward the camera keeps the screen position, and clears the coarser terrain mesh.
    position.z += 0.008 + distance_m * 0.0006;
    gl_Position = p3d_ViewProjectionMatrix * vec4(mix(position, CAMERA_POSITION, 0.008), 1.0);
}
