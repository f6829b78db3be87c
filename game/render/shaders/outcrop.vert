// Rock outcrops, or with TALUS fallen blocks, draped on the terrain.
#include "light.glsl"
#include "terrain.glsl"
#include "ground_weather.glsl"
#include "surface_feature.glsl"
uniform mat4 p3d_ViewProjectionMatrix;
in vec4 p3d_Vertex;
out vec3 position;
CENTROID out vec4 haze;
CENTROID out vec4 exposure; // to the sun, the sky, plants and snow

float sample_height(vec2 cells) {
    return textureLod(heights, compute_map_uv(cells), 0.0).r;
}

void main() {
    SurfaceFeature feature = unpack_feature();
    vec3 variates = feature.variates;
    mat2 rotation = orient_feature(feature.gradient, 0.0);
    vec2 centre = feature.cells + (variates.xy - 0.5) * 0.5;
#ifdef TALUS
    vec3 vertex = p3d_Vertex.xyz * (0.7 + 0.4 * variates.z);
    vec2 cells = centre + rotation * vertex.xy / CELL_M;
    vec3 base = to_scene_position(cells, interpolate_height(cells));
#else
    float slope = length(feature.gradient);
    float root_slope = sqrt(slope);
    vec3 vertex =
        p3d_Vertex.xyz * vec3(1.0, 1.0 / root_slope, root_slope) * (0.6 + 0.65 * variates.z);
    vec2 cells = centre + rotation * vertex.xy / CELL_M;
    // One Newton step bends the mesh along the contours, which keeps the ledges level.
    float error_m = sample_height(centre) + vertex.y * slope - sample_height(cells);
    cells += rotation[1] * clamp(error_m / slope, -6.0, 6.0) / CELL_M;
    vec3 base = to_scene_position(cells, sample_height(cells));
#endif
    // Small instances sink first, so that no line of change is visible.
    float burial = compute_burial(base, 0.65 + 0.35 * variates.z);
    position = base;
    position.z += vertex.z - burial * (max(vertex.z, 0.0) + range_m * 0.006);

    vec4 baked = textureLod(light_map, compute_map_uv(cells), 0.0);
    vec4 upland = unpack_upland(textureLod(cover_map, compute_map_uv(cells), 0.0));
    exposure = vec4(clamp(baked.r * 3.5, 0.0, 1.0) * sample_cloud_shadow(position), baked.g * 1.35,
                    clamp(1.6 - position.z / 800.0, 0.0, 1.0), clamp(upland.w * 3.0, 0.0, 1.0));
    exposure.w = max(exposure.w, compute_dusting(position.z));
    haze = compute_haze(position);
    haze.a *= compute_wet_darkening(position.z);
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
