// NEAR draws the LODs that are finer than the region's grid. Their vertices are dense enough to
// sample the cover and light maps, which leaves the fragment shader's texture reads for patterns.
#include "light.glsl"
#include "terrain.glsl"
uniform mat4 p3d_ViewProjectionMatrix;
#include "instancing.glsl"
uniform vec4 morph_ranges[TERRAIN_LOD_COUNT];
uniform vec4 lod_height[1];
in vec4 p3d_Vertex;
#define VARYING out
#include "terrain_varyings.glsl"
#include "palette.glsl"
#include "ground_layers.glsl"
#include "rock.glsl"
#include "water.glsl"
#ifdef HAS_WAVES
#include "wave_mesh.glsl"
#endif

void main() {
    vec4 patch_data = fetch_instance(gl_InstanceID);
    int level = int(patch_data.z);
    float spacing = float(1 << level) / 16.0;
    vec2 vertex = p3d_Vertex.xy;
#if defined(HAS_WAVES) && defined(DETAIL)
    vertex = merge_subdivided_vertex(vertex, patch_data.xy, spacing);
#endif
    vec2 vertex_cells = patch_data.xy + vertex * spacing;
    vec2 even_cells = vertex_cells - mod(vertex, 2.0) * spacing;
    float range_m =
        length(vec3(vertex_cells * CELL_M - ORIGIN - CAMERA_POSITION.xy, lod_height[0].x));
    float morph =
        clamp((range_m - morph_ranges[level].x) / (morph_ranges[level].y - morph_ranges[level].x),
              0.0, 1.0);
    vec2 cells = vertex_cells + (even_cells - vertex_cells) * morph;
#ifdef NEAR
    position = to_scene_position(cells, interpolate_height(cells));
    float lod_distance_m = max(distance(position, CAMERA_POSITION),
                               length(vec3(position.xy - CAMERA_POSITION.xy, lod_height[0].x)));
    tier_fractions =
        lod_distance_m
        / vec2(morph_ranges[3].y, morph_ranges[QUALITY_TERRAIN_FINE_PATTERN_LOD_COUNT - 1].y);
#ifdef HAS_WAVES
    position.z += apply_waves(cells, position.xy, range_m, tier_fractions.x);
#endif
#ifdef SHORE
    current_mps = sample_current_mps(cells);
#endif
#if !QUALITY_TERRAIN_FULL_SHADING
    cover = textureLod(cover_map, compute_map_uv(cells), 0.0);
    baked = textureLod(light_map, compute_map_uv(cells), 0.0);
#endif
#else
    position = to_scene_position(cells, fetch_node_height(ivec2(vertex_cells)) * (1.0 - morph)
                                            + fetch_node_height(ivec2(even_cells)) * morph);
#endif
    distance_m = distance(position, CAMERA_POSITION);
#if !QUALITY_TERRAIN_FULL_SHADING
    vec4 haze = compute_haze(position) * get_vertex_exposure();
    float attenuation = haze.a * compute_wet_darkening(position.z);
    direct_light = SUN_COLOUR * (attenuation * sample_cloud_shadow(position));
    ambient_light =
        (compute_ground_ambient(position.z) + compute_lamp_light(position)) * attenuation;
    haze_light = haze.rgb;
#if HAS_GROUND_WEATHER
    haze_light += compute_wet_sheen(position) * haze.a;
    dusting = compute_dusting(position.z);
#endif
    origin_and_time = vec3(ORIGIN, TIME_S);
#ifdef UPLAND
    gradient = compute_gradient(cells, max(spacing * (1.0 + morph) * 0.5, 1.0));
    face_sun = project_sun_on_face(gradient);
#ifdef NEAR
    lod_bias = compute_grazing_bias(normalize(vec3(-gradient, 1.0)),
                                    (CAMERA_POSITION - position) / distance_m);
#endif
#endif
#endif
#if QUALITY_TERRAIN_SIMPLE_SHADING && defined(NEAR) && defined(DETAIL)
    vec3 broad_uv = vec3(compute_broad_uv(position), BROAD_PATTERN_LAYER);
#ifdef UPLAND
    if (compute_rock_selector(unpack_upland(cover).z, gradient) > 0.0)
        broad_uv = vec3(project_rock(fold_beds(position), gradient) / ROCK_BUTTRESS_TILE_M,
                        ROCK_LAYER);
#endif
    vertex_broad = textureLod(ground_materials, broad_uv, 0.0) - 0.5;
#endif
#ifdef STRIP
    strip_coords = compute_strip_coords(int(patch_data.w), cells);
    strip_material = strips[3 * int(patch_data.w) + 2];
#endif
#if defined(SHORE) && !QUALITY_PER_PIXEL_WATER_REFLECTIONS
    vertex_reflection = compute_vertex_reflection(position) * vec4(haze.aaa, 1.0);
#endif
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
