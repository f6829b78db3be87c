// Cards of grass and herbs, or with SHRUB of shrubs' leaves, scattered over a terrain patch.
#include "foliage.glsl"
#include "terrain.glsl"
#include "palette.glsl"
#include "ground_layers.glsl"
#include "ground_weather.glsl"
#include "trodden_ground.glsl"
#include "instancing.glsl"
uniform vec2 clutter_scales; // the range in metres, and the size of the plants
in vec4 p3d_Vertex;          // the card's centre, relative to the plant's base and size
in vec2 corner;
in vec4 placement;           // xy on the patch, a random seed, and the rank

#ifdef SHRUB
const float PATCH_CELLS = 2.0;
#else
const float PATCH_CELLS = 0.5;
#endif

void main() {
    vec4 patch_data = fetch_instance(gl_InstanceID);
    vec2 patch_hash = fract(sin(mod(patch_data.xy, 37.0) * mat2(12.9, 78.2, 39.3, 11.1)) * 437.5);
    vec2 cells = patch_data.xy + fract(placement.xy + patch_hash) * PATCH_CELLS;
    vec3 base = to_scene_position(cells, interpolate_height(cells));
    vec4 cover = textureLod(cover_map, compute_map_uv(cells), 0.0);
    vec4 upland = clamp(unpack_upland(cover), 0.0, 1.0);
    vec4 lowland = clamp(unpack_lowland(cover), 0.0, 1.0);
    vec4 baked = textureLod(light_map, compute_map_uv(cells), 0.0);
    float base_noise = textureLod(broad_pattern, compute_broad_uv(base), 0.0).r - 0.5;

    vec4 strip_coords = compute_strip_coords(int(patch_data.w), cells);
    float strip_distance_m = compute_strip_distance_m(strip_coords);
    float bareness = max(upland.y, max(upland.w, lowland.x));
    float shore_m = (baked.a - 0.5) * SHORE_RANGE_M;
    float seed = fract(placement.z + patch_hash.x);
    vec3 variates = fract(seed * vec3(17.0, 53.0, 131.0));
    vec2 world_xy = cells * CELL_M;
    // Each species grows in colonies a few metres across.
    vec2 waves = compute_waves(world_xy * vec2(0.071, 0.083) + base_noise * 5.0);
    vec2 colonies = compute_waves(world_xy.yx * vec2(0.047, 0.059) + waves * 0.25);
    vec2 thickets = compute_waves(world_xy * 0.017 + waves * 0.08 + base_noise * 2.0);
    float distance_m = distance(base, CAMERA_POSITION);
    // Plants shrink away in order of rank, so that no edge is visible.
    float size_m = clutter_scales.y
                   * clamp(3.5 - 3.5 * distance_m / (clutter_scales.x * (1.0 - 0.5 * placement.w)),
                           0.0, 1.0);
    float trodden = sample_trodden_ground(world_xy);
    mat3 axes = compute_card_axes(base);
    float sun_visibility = clamp(baked.r * 3.0, 0.0, 1.0) * sample_cloud_shadow(base);

#ifdef SHRUB
    float density = base_noise * 2.6 + 0.25 * upland.x + 0.6 * lowland.b - 0.1 - 1.5 * bareness
                    + 0.9 * thickets.x * thickets.y + clamp(1.0 - shore_m / 16.0, 0.0, 1.0);
    size_m *= (0.55 + 0.75 * seed * seed) * step(variates.x, density) * step(3.0, shore_m)
        * step(trodden, 0.05)
              * (1.0 - 0.35 * upland.x) * clamp(strip_distance_m * 0.12 - 0.7, 0.0, 1.0);
    bool is_dwarf_birch = variates.y < upland.x * 0.8 + 0.05 + 0.25 * thickets.y;
    PlantColours colours =
        get_plant_colours(is_dwarf_birch ? DWARF_BIRCH : WILLOW_SHRUB, variates.z * 0.5 + 0.25
            + 0.25 * thickets.x);
    int cell = is_dwarf_birch ? ROUND_LEAF_CELL : WILLOW_LEAF_CELL;
    vec3 extent = p3d_Vertex.xyz + axes * vec3(corner * 0.5, 0.0);
    vec3 normal = normalize(extent + vec3(0.0, 0.0, 0.15));
    colours.leaf *= 0.68 + 0.36 * extent.z;
    float flexibility = 0.2 * extent.z;
#else
    vec4 strip_material = strips[3 * int(patch_data.w) + 2];
    float on_strip = step(strip_distance_m, 0.5);
    float is_wild =
        clamp(strip_distance_m * 0.2 - 0.3, 0.0, 1.0) * clamp(1.0 - 3.0 * trodden, 0.0, 1.0);
    bareness = mix(bareness, step(TUNDRA_LAYER + 0.5, strip_material.a), on_strip);
    size_m *= step(bareness + base_noise * 0.6, 0.25 + 0.4 * seed) * step(1.5, shore_m)
              * (1.0 - smoothstep(0.4, 0.8, trodden));
    // A strip is worn along its centreline, where its wheel ruts must show.
    size_m *= 1.0 - on_strip * clamp(1.5 - abs(strip_coords.y) * 0.3, 0.0, 1.0);

    float woodland = clamp(lowland.b * 1.8, 0.0, 1.0);
    float forest_edge = woodland * (1.0 - lowland.b);
    float drift =
        thickets.x * 0.5 - thickets.y * 0.4 + colonies.x * 0.15 + forest_edge * 0.6 - 0.82;
#if QUALITY_SUMMER
    drift = max(drift + 0.25, (base_noise - BLOOM_THRESHOLD) * 3.0 + colonies.x * 0.08 + 0.05);
#endif
    // The cumulative probabilities of a fern, a berry shrub and fireweed.
    vec3 shares =
        vec3(woodland * (0.22 + 0.5 * colonies.x),
             woodland * 0.12 + (woodland + upland.x) * (0.1 + 0.45 * colonies.y),
                       (1.0 - upland.x) * clamp(drift * 2.5, 0.0, 0.8));
    shares = max(shares, 0.0) * is_wild * QUALITY_HERB_FRACTION;
    shares += vec3(0.0, shares.x, shares.x + shares.y);
    bool is_grass = variates.x >= shares.z;
    int herb = variates.x < shares.x ? FERN : variates.x < shares.y ? BERRY_SHRUB : FIREWEED;
    PlantColours colours = get_plant_colours(herb, variates.z * 0.6 + 0.2 + 0.2 * waves.x);
    int cell = FERN_CELL + herb - FERN;
    vec2 shape = (herb == FERN ? vec2(0.56, 0.8) : herb == FIREWEED ? vec2(0.4, 1.2)
        : vec2(0.42, 0.62)) * (0.6 + 0.6 * variates.y);
    shape *= 1.0 + 0.3 * woodland;
    float up = corner.y * 0.5 + 0.5;
    if (is_grass) {
        // Grass takes the colour of the ground, so that it merges with it at a distance.
        float dryness =
            (baked.b - 0.5) * 1.5 + base_noise * 1.2 + 0.3 + variates.z * 0.3 + waves.y * 0.12;
        vec3 albedo = mix(mix_meadow_colour(dryness), mix_tundra_colour(dryness), upland.x);
        albedo = mix(albedo, mix(FOREST_FLOOR, BIRCH_DISTANT * 0.7, lowland.a * 0.5),
            woodland * 0.7);
        colours.leaf = mix(albedo, strip_material.rgb, on_strip) * 1.1;
        colours.accent_tint = vec3(1.18, 1.08, 1.05);
        cell = GRASS_CELL + int(variates.y * is_wild > 0.93 - 0.1 * waves.x);
        float height = (0.34 + 0.2 * variates.y + 0.09 * colonies.y) * (1.0 - 0.35 * upland.x);
        shape = vec2(mix(0.16, 0.32, is_wild), mix(0.17, height, is_wild));
#if QUALITY_SUMMER
        // Cotton grass grows in damp hollows, and most thickly on the tundra.
        if (variates.z < is_wild * (1.0 - woodland) * QUALITY_HERB_FRACTION
                             * (upland.x * 0.5 - base_noise * 3.0 - 0.3 + colonies.x * 0.15)) {
            cell = COTTON_GRASS_CELL;
            colours.accent_tint = vec3(0.9) / colours.leaf;
            shape = vec2(0.3, 0.44 + 0.16 * variates.y);
        }
#endif
    }
    colours.leaf *= 1.0 + (up - 0.5) * mix(0.1, 0.36, is_wild);
    // Seen from above, a card leans back to keep its area.
    vec3 extent = axes[0] * (corner.x * shape.x)
                  + normalize(axes[1] + vec3(0.0, 0.0, 0.8)) * ((up - 0.06) * shape.y);
    // Like the ground, which is lit by the light map.
    vec3 normal = normalize(vec3(0.0, 0.0, 1.0) + axes[0] * (corner.x * 0.15));
    sun_visibility =
        min(baked.r * baked.r * (1.15 - 0.3 * baked.r) / (SUN_DIRECTION.z * 0.56 + 0.36), 1.3);
    float floor_shade = woodland * QUALITY_FOREST_FLOOR_SHADE;
    sun_visibility *= 1.0 - 0.8 * floor_shade;
    colours.leaf *= 1.0 - 0.12 * floor_shade;
    float flexibility = up * shape.y * (is_grass ? 0.6 : 0.3);
#endif
    colours.leaf *= sqrt(compute_wet_darkening(base.z));
    colours.leaf = mix(colours.leaf, SNOW, compute_dusting(base.z) * 0.3);
    vec2 bend = compute_wind_bend(world_xy * 3.0, 0.9, seed) + compute_wash_bend(base, seed);
    // The tip sinks as it bends, which keeps the plant's length.
    extent += vec3(bend, -0.3 * min(dot(bend, bend), 3.0)) * flexibility;
    vec3 position = base + extent * size_m;
    vec2 cell_uv = corner * vec2(seed < 0.5 ? -0.49 : 0.49, 0.49) + 0.5;
    atlas_uv = (vec2(cell % CARD_GRID_SIZE, cell / CARD_GRID_SIZE) + cell_uv) / CARD_GRID_SIZE;
    emit_foliage(position, normal, colours, 1.0, sun_visibility, position);
}
