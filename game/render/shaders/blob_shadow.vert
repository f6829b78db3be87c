// A blob shadow that conforms to the terrain, for presets without shadow maps.
#include "light.glsl"
#include "terrain.glsl"
#include "placed_object.glsl"
uniform mat4 p3d_ViewProjectionMatrix;
uniform float range_m;
in vec4 p3d_Vertex; // across, along, and the relative width there of a conical object's shadow
out vec2 uv;
out vec3 darkening;

const float MAX_LENGTH_PER_HEIGHT = 2.4;
const float STRENGTH = 0.68; // below 1, so that overlapping shadows do not reach black

void main() {
    PlacedObject object = unpack_object();
    vec2 shadow_direction = -normalize(SUN_DIRECTION.xy);
    vec2 slope_sample = (object.world_position.xy + shadow_direction * CELL_M) / CELL_M;
    float relative_slope = (interpolate_height(slope_sample) - object.world_position.z) / CELL_M
                           + SUN_DIRECTION.z / length(SUN_DIRECTION.xy);
    float length_m = object.height_m / max(relative_slope, 1.0 / MAX_LENGTH_PER_HEIGHT);
    float width_m = object.radius_m * 1.35 * (object.is_broad ? 1.0 : p3d_Vertex.z);
    vec2 offset = shadow_direction * mix(-object.radius_m, length_m + object.radius_m, p3d_Vertex.y)
                  + vec2(shadow_direction.y, -shadow_direction.x) * p3d_Vertex.x * width_m;
    vec2 cells = (object.world_position.xy + offset) / CELL_M;
    vec3 position = to_scene_position(cells, interpolate_height(cells));
    float distance_m = distance(position, CAMERA_POSITION);

    vec3 up = vec3(0.0, 0.0, 1.0);
    vec3 shadow_factor =
        sqrt(compute_lighting(up, 0.0) / compute_lighting(up, sample_terrain_shadow(position)));
    darkening =
        (1.0 - shadow_factor) * STRENGTH
        * clamp(4.0
                    - 4.0 * distance(object.world_position - vec3(ORIGIN, 0.0), CAMERA_POSITION)
                          / range_m,
                0.0, 1.0);
    uv = p3d_Vertex.xy;
    // Moving toward the camera keeps the screen position, and clears the coarser terrain mesh.
    gl_Position =
        p3d_ViewProjectionMatrix
        * vec4(mix(position + up * (0.02 + distance_m * 0.002), CAMERA_POSITION, 0.02), 1.0);
}
