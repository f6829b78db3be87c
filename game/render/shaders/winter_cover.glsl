// The land covers of terrain.frag in winter. The medium pattern is the water's, enlarged to drifts:
// the east and north slopes, a lace of cracks, and the sunlight.
#include "ground_cover.glsl"

// `packing` is the cover map's weight of packed snow.
Surface make_snow(Ground ground, float packing) {
    vec4 broad = ground.broad, medium = ground.medium;
    float packed_mask = clamp_unit((packing - 0.5 + medium.b * 0.12 + broad.r * 0.2) * 7.0 + 0.5);
    // The wind leaves some areas smooth, and carves others.
    float exposure = clamp_unit(0.6 + broad.r * 2.2);
    float drifts = broad.g * 0.3 + medium.a * (0.35 + 0.75 * exposure);
    return Surface(mix(SNOW, PACKED_SNOW * 1.05, packed_mask), drifts * (1.0 - 0.7 * packed_mask),
                   SAND_LAYER, clamp(0.22 + medium.r * 1.1 + 0.25 * exposure, 0.12, 0.6),
                   medium.b * 0.1 * packed_mask, 0.0, 0.0);
}

// Snow slides off steep rock, and stays on its ledges and in its gullies.
void add_bare_rock(inout Surface surface, Ground ground, vec2 gradient, float rock_relief) {
    vec4 rock = ground.rock;
    float steepness = min((length(gradient) - MIN_BARE_ROCK_GRADIENT) * 0.55, 0.1);
    float mask = (steepness - rock.y * 1.1 + rock.b * 0.5 - (1.0 - ground.rock_weight) * 0.4)
                 * ground.edge_sharpness * 1.6;
    mask = clamp_unit(mask + 0.5) * clamp_unit(ground.rock_weight * 3.0);
    surface.albedo = mix(surface.albedo, mix_rock_colour(rock, 0.4) * BARE_ROCK_SHADE, mask);
    surface.bumps = mix(surface.bumps, rock_relief, ground.rock_weight * (0.45 + 0.55 * mask));
    surface.contrast *= 1.0 - 0.7 * ground.rock_weight;
    surface.rock = mask;
}

// Nearby forest shows its floor. With distance, a `canopy` texture replaces the thinning trees.
void add_winter_forest(inout Surface surface, Ground ground, vec4 lowland, float canopy) {
    vec4 broad = ground.broad;
    float mask = compute_forest_mask(ground, lowland);
    float birch = compute_birch_fraction(ground, lowland);
    vec3 crowns = mix(SPRUCE_DARK, BIRCH_DISTANT, birch);
    float snow = clamp_unit(0.2 + 0.14 * birch - broad.b * 0.75 + broad.r * 0.25);
    surface.albedo = mix(surface.albedo, mix(crowns, SNOW, snow), mask * canopy);
    surface.bumps = mix(surface.bumps, broad.g * 0.3 + broad.b * 0.7, mask * canopy);
    surface.forest = mask;
}

// Cover the fraction `mask` of `surface` with a frozen lake, and return the fraction of bare ice.
// `lushness` is the light map's noise, which varies over hundreds of metres.
float add_lake_ice(inout Surface surface, Ground ground, float mask, vec2 world_xy,
                   float lushness) {
    vec4 broad = ground.broad, medium = ground.medium;
    // The wind sweeps the open lake, and banks the snow along its shore.
    vec2 phases = dot(world_xy, vec2(0.35, 0.94)) / vec2(137.0, 41.0) + lushness * vec2(1.3, 2.8);
    vec2 streaks = abs(fract(phases + broad.r * vec2(0.4, 1.1)) - 0.5) - 0.25;
    streaks *= clamp(ground.edge_sharpness * vec2(0.2, 0.1) - vec2(0.6, 0.45), 0.0, 0.36);
    float sweep = (lushness - 0.47) * 0.7 + streaks.x + streaks.y + broad.r * 0.3 + medium.g * 0.3
                  - medium.b * 0.12
                  - clamp_unit(1.0 + ground.shore_m / 36.0) * 0.5;
    float bare = clamp_unit(sweep * (ground.edge_sharpness * ground.edge_sharpness * 0.05 + 3.0) + 0.5);
    float cracks = clamp_unit(medium.b * 9.0 - 1.7);
    vec3 ice = mix(mix(MILKY_ICE, CLEAR_ICE, clamp_unit(sweep * 2.2)), SNOW, cracks * 0.3);
    surface.albedo = mix(surface.albedo, mix(SNOW * 0.96, ice, bare), mask);
    bare *= mask;
    surface.bumps *= (1.0 - 0.6 * mask) * (1.0 - bare);
    surface.layer = bare > 0.5 ? WATER_PATTERN_LAYER : surface.layer;
    surface.contrast *= max(1.0 - 2.0 * bare, 0.0);
    return bare;
}

// A strip is rolled flat and grey, with grooves along it. The plough's bank casts a blue line.
void add_winter_strip(inout Surface surface, Ground ground, vec4 coords, float distance_m) {
    vec4 medium = ground.medium;
    float outside_m = compute_strip_distance_m(coords) - PACKED_MARGIN_M + medium.g * 1.2;
    float visibility = clamp_unit(4.0 - distance_m * (4.0 / STRIP_RANGE_M));
    float mask = clamp_unit(0.5 - outside_m * 0.6) * visibility;
    // The contrast grows with distance, where the strip is only a few pixels wide.
    vec3 albedo = PACKED_SNOW * (1.0 - vec3(0.22, 0.18, 0.11) * clamp_unit(distance_m / 900.0));
#ifdef NEAR
    float offset_m = abs(coords.y + ground.broad.r * 0.6);
    float rut = clamp_unit((0.4 - abs(offset_m - 1.1) + medium.r * 0.5) * 4.0);
    vec2 passes = abs(fract(coords.y * vec2(0.21, 0.83) + ground.broad.r * 0.5) - 0.5) - 0.25;
    float groove = passes.x * 0.14 + passes.y * 0.16 * clamp_unit(1.0 - distance_m / 90.0);
    albedo *= 1.0 + (groove + medium.b * 0.08) * ground.near_weight
              - vec3(0.1, 0.08, 0.04) * (rut * ground.near_weight);
#endif
    float bank = clamp_unit(1.0 - abs(outside_m - 0.5) * 0.55) * visibility;
    cover_surface(surface, ground, mask, albedo, GRAVEL_LAYER);
    surface.albedo *= 1.0 - vec3(0.2, 0.15, 0.06) * bank;
    surface.bumps = surface.bumps * (1.0 - 0.8 * mask) + bank * (medium.b * 1.2 - 0.3);
    surface.contrast = mix(surface.contrast, 0.1, mask);
    surface.forest *= 1.0 - mask;
}

// Return the extra sunlight from a crystal's facet. Each glints over a short range of distances, so
// the snow sparkles only while the camera moves. The cells double in size with the distance.
float compute_sparkle(vec2 point, float distance_m) {
    float level = log2(distance_m);
    vec2 cells = point * exp2(6.0 - floor(level));
    vec2 hash = fract(floor(cells) * vec2(0.1031, 0.0973));
    hash += dot(hash, hash.yx + 33.33);
    float phase = fract((hash.x + hash.y) * hash.x);
    vec2 offset = fract(cells) - 0.5;
    float glint = clamp_unit(1.0 - abs(phase - 0.485 - 0.03 * fract(level)) * 120.0);
    return glint * clamp_unit(1.0 - dot(offset, offset) * 9.0)
           * clamp_unit(2.0 - abs(fract(level) - 0.5) * 4.0);
}
