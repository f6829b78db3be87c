// Loose stones, scattered over a terrain patch of the finest level.
#include "light.glsl"
#include "terrain.glsl"
#include "trodden_ground.glsl"
uniform mat4 p3d_ViewProjectionMatrix;
#include "instancing.glsl"
uniform float max_radius_m;
uniform float range_m;
in vec4 p3d_Vertex;
in vec3 placement;
#include "ground_object.glsl"

const float HEIGHT_PER_RADIUS = 0.62;

void main() {
    vec4 patch_data = fetch_instance(gl_InstanceID);
    vec2 patch_hash = fract(sin(mod(patch_data.xy, 37.0) * mat2(12.9, 78.2, 39.3, 11.1)) * 437.5);
    vec2 cells = patch_data.xy + fract(placement.xy + patch_hash) * 0.5;
    vec3 base = to_scene_position(cells, interpolate_height(cells));
    vec4 cover = textureLod(cover_map, compute_map_uv(cells), 0.0);
    vec4 upland = clamp(unpack_upland(cover), 0.0, 1.0);
    vec4 lowland = clamp(unpack_lowland(cover), 0.0, 1.0);
    vec4 baked = textureLod(light_map, compute_map_uv(cells), 0.0);
    float strip_distance_m =
        compute_strip_distance_m(compute_strip_coords(int(patch_data.w), cells));
    float density = max(upland.y, lowland.x * (1.0 - 0.9 * lowland.y)) + 0.15 * upland.x;
    float base_noise = textureLod(broad_pattern, compute_broad_uv(base), 0.0).r - 0.5;
    float shore_m = (baked.a - 0.5) * SHORE_RANGE_M + base_noise * SHORE_NOISE_M;
    // The silted bed of an old channel has few stones, and a rock face has none.
    density *= 1.0 - 0.9 * lowland.x * step(0.76, compute_channel_phase(baked, base_noise));
    density *= (1.0 - upland.z) * (1.0 - sample_trodden_ground(cells * CELL_M));
    float seed = fract(placement.z + patch_hash.x);
    float radius_m = max_radius_m * (0.3 + 0.7 * seed * seed * seed)
                     * step(fract(seed * 17.0), density) * step(0.5, strip_distance_m)
                     * step(-0.6, shore_m) * step(upland.w, 0.5);
    radius_m *= clamp(3.0 - 3.0 * distance(base, CAMERA_POSITION) / range_m, 0.0, 1.0);
    vec3 position = base + p3d_Vertex.xyz * vec3(1.0, 1.0, HEIGHT_PER_RADIUS) * radius_m;
    vec3 river_stone = GRAVEL * (1.0 + vec3(0.12, 0.0, -0.14) * (fract(seed * 31.0) * 2.0 - 0.9));
    vec3 albedo = mix(SCREE, river_stone, lowland.x) * (0.72 + 0.42 * fract(seed * 7.0));
    float wetness = clamp(1.9 - shore_m * 0.9, 0.0, 1.0);
    albedo *= (1.0 - 0.25 * wetness) * (0.72 + 0.36 * p3d_Vertex.z);
    shade_ground_object(position, normalize(p3d_Vertex.xyz + vec3(0.0, 0.0, 0.25)), albedo, baked);
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
