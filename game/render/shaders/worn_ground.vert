// A decal of bare soil, for paths and yards.
#include "light.glsl"
#include "ground_weather.glsl"
#include "palette.glsl"
#include "vertex_lighting.glsl"
uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ViewProjectionMatrix;
in vec4 p3d_Vertex;
in vec2 wear;     // from 0 at the edge to 1 where no grass is left; and ambient occlusion
in vec2 sediment; // the cover of gravel and of sand
out vec4 soil_data; // uv, wear and opacity

const vec3 SOIL = vec3(0.61, 0.54, 0.41), TRAMPLED_SILT = vec3(0.6, 0.58, 0.53);
const vec3 TRAMPLED_SNOW = vec3(0.73, 0.80, 0.89);
const vec3 TRAMPLED_SAND = vec3(0.66, 0.6, 0.48);
const float SOIL_TILE_M = 7.0;

void main() {
    vec3 position = (p3d_ModelMatrix * p3d_Vertex).xyz;
    float distance_m = distance(position, CAMERA_POSITION);
    float range_m =
        min(PATH_RANGE_PER_HEIGHT * (abs(CAMERA_POSITION.z - position.z) + 1.0), PATH_RANGE_M);
    vec2 cover = smoothstep(0.3, 0.6, sediment);
    vec3 albedo = mix(mix(SOIL, TRAMPLED_SILT, cover.x), TRAMPLED_SAND, cover.y);
    albedo = QUALITY_WINTER == 1 ? TRAMPLED_SNOW : albedo * compute_wet_darkening(position.z);
    albedo *= wear.y;
    shade_solid(position, vec3(0.0, 0.0, 1.0), albedo);
    soil_data = vec4(p3d_Vertex.xy / SOIL_TILE_M, wear.x,
                     clamp(3.0 - 3.0 * distance_m / range_m, 0.0, 0.92 - 0.15 * cover.x));
    // Moving toward the camera keeps the screen position, and clears the coarser terrain mesh.
    position.z += 0.015 + distance_m * 0.0006;
    gl_Position = p3d_ViewProjectionMatrix
                  * vec4(mix(position, CAMERA_POSITION, 0.002 + distance_m * 4e-6), 1.0);
}
