// Driftwood, lying roughly along the shore.
#include "light.glsl"
#include "terrain.glsl"
#include "trodden_ground.glsl"
#include "surface_feature.glsl"
uniform mat4 p3d_ViewProjectionMatrix;
in vec4 p3d_Vertex;
in vec3 p3d_Normal;
#include "ground_object.glsl"

void main() {
    SurfaceFeature feature = unpack_feature();
    vec3 variates = feature.variates;
    mat2 rotation = orient_feature(feature.gradient, (variates.x - 0.5) * 0.9);
    vec3 vertex = p3d_Vertex.xyz * (0.65 + 0.35 * variates.z);
    vec2 cells =
        feature.cells + rotation * (vertex.xy + vec2(variates.y * 16.0 - 8.0, 0.0)) / CELL_M;
    vec3 position = to_scene_position(cells, interpolate_height(cells));
    position.z += vertex.z - 0.4 * compute_burial(position, 1.0)
                  - 2.0 * sample_trodden_ground(cells * CELL_M);
    // Weathering varies along the grain, and the underside is damp.
    float streak = fract(dot(p3d_Normal, vec3(3.1, 7.7, 5.3)) + p3d_Vertex.x * 0.13);
    vec3 albedo = mix(DRIFTWOOD_DAMP, DRIFTWOOD_BLEACHED,
                      clamp(0.45 * p3d_Normal.z + 0.38 * (streak + variates.x), 0.0, 1.0));
    shade_ground_object(position, vec3(rotation * p3d_Normal.xy, p3d_Normal.z), albedo,
                        textureLod(light_map, compute_map_uv(cells), 0.0));
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
