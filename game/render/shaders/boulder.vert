// A boulder, shaded like an outcrop.
#include "light.glsl"
#include "terrain.glsl"
#include "ground_weather.glsl"
#include "placed_object.glsl"
uniform mat4 p3d_ViewProjectionMatrix;
uniform float range_m;
in vec4 p3d_Vertex;
out vec3 position;
CENTROID out vec4 haze;
CENTROID out vec4 exposure; // to the sun, the sky, plants and snow

void main() {
    PlacedObject object = unpack_object();
    vec3 base = object.world_position - vec3(ORIGIN, 0.0);
    vec3 variates =
        fract(dot(object.world_position.xy, vec2(0.731, 0.377)) * vec3(97.0, 61.0, 23.0));
    // Each boulder is cut by its own planes, so that no two have the same shape.
    vec3 vertex = p3d_Vertex.xyz;
    for (int i = 0; i < 3; i++) {
        vec3 cut = normalize(fract(variates.yzx * float(3 + 4 * i)) - vec3(0.5, 0.5, 0.3));
        vertex -= cut * max(dot(vertex, cut) - 0.92, 0.0);
    }
    vec2 cos_sin = normalize(variates.xy - 0.4999);
    vertex.xy = mat2(cos_sin, -cos_sin.y, cos_sin.x) * vertex.xy * object.radius_m;
    float scale = clamp(4.0 - 4.0 * distance(base, CAMERA_POSITION) / range_m, 0.0, 1.0);
    position = base + vec3(vertex.xy, vertex.z * object.height_m) * scale;

    vec2 map_uv = compute_map_uv(object.world_position.xy / CELL_M);
    vec4 upland = unpack_upland(textureLod(cover_map, map_uv, 0.0));
    exposure = vec4(sample_terrain_shadow(position), 0.6 + 0.8 * clamp(vertex.z, 0.0, 1.0),
                    clamp(1.4 - position.z / 800.0, 0.0, 0.55), clamp(upland.w * 3.0, 0.0, 1.0));
    exposure.w = max(exposure.w, compute_dusting(position.z));
    haze = compute_haze(position);
    haze.a *= compute_wet_darkening(position.z);
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
