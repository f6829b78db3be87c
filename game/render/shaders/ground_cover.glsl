// The land covers of terrain.frag, each applied over the earlier ones.

// The patterns at a pixel, centred on 0.
struct Ground {
    vec4 broad;
    vec4 medium;       // edge noise, brightness, coarseness of debris, sunlight
    float near_weight; // of `medium`, which is already multiplied by it
    vec4 ripples;
    vec4 rock;
    vec2 rock_uv;      // of ROCK_BLOCK_TILE_M, without full shading
    float rock_weight; // where the rock face may show
    float shore_m;     // negative over water
    float open_water_m; // the same, but positive on ice
    float shrubs;
    float edge_noise;
    float edge_sharpness;
    float dryness;
};

struct Surface {
    vec3 albedo;
    float bumps;    // the relief toward the sun
    float layer;    // the material, of which each pixel has only one
    float contrast; // of the material
    float mottling; // the medium pattern's effect on the brightness
    float forest;
    float rock; // the fraction that is a bare face
};

float clamp_unit(float value) {
    return clamp(value, 0.0, 1.0);
}

// Cover the fraction `mask` of `surface`. The material changes along a ragged line.
void cover_surface(inout Surface surface, Ground ground, float mask, vec3 albedo, float layer) {
    surface.albedo = mix(surface.albedo, albedo, mask);
    surface.layer = mask > 0.5 - 0.9 * ground.medium.g ? layer : surface.layer;
}

// Return the fraction of the ground that flowers cover. They grow where `noise` is highest.
float compute_bloom(Ground ground, float noise) {
    return clamp_unit((noise - BLOOM_THRESHOLD) * 9.0)
           * (0.3 - 0.22 * ground.near_weight + ground.shrubs * 0.8);
}

Surface make_meadow(Ground ground) {
    vec3 albedo = mix(mix_meadow_colour(ground.dryness - 0.08), MEADOW_SHRUB, ground.shrubs * 0.6);
#if QUALITY_SUMMER
    albedo = mix(albedo, FIREWEED_BLOOM, compute_bloom(ground, ground.broad.r));
#endif
    return Surface(albedo, ground.broad.g * 0.4 + ground.medium.a * 0.6, GRASS_LAYER, 0.8,
                   ground.medium.g * 0.22, 0.0, 0.0);
}

void add_upland(inout Surface surface, Ground ground, vec4 upland, float rock_relief) {
    vec4 medium = ground.medium, rock = ground.rock;
    // Convex blocks emerge first from the scree, and ledges hold the snow.
    float protrusion = rock.b * 1.3 - rock.y * 0.8;
    float noise = ground.edge_noise;
    vec4 masks = (upland - 0.5
                  + vec4(noise * 1.6, medium.g * 0.25 - noise * 1.4, protrusion,
                         noise - protrusion))
                     * ground.edge_sharpness * vec4(0.3, 0.8, 1.0, 1.4)
                 + 0.5;
    masks = clamp(min(masks, upland * 5.0 - 0.05), 0.0, 1.0);
    masks.z = min(masks.z, ground.rock_weight * 2.0);

    vec3 tundra = mix_tundra_colour(ground.dryness + ground.broad.a * 0.2);
    tundra = mix(tundra, TUNDRA_SHRUB, ground.shrubs * 0.7);
#if QUALITY_SUMMER
    tundra = mix(tundra, COTTON_GRASS_BLOOM, compute_bloom(ground, -ground.broad.r));
#endif
    // The tundra material has autumn's red leaves.
    cover_surface(surface, ground, masks.x, tundra,
                  QUALITY_SUMMER == 1 ? GRASS_LAYER : TUNDRA_LAYER);
    vec3 face = mix_rock_colour(rock, ground.dryness * 0.5 + 0.2);
#if !QUALITY_TERRAIN_SIMPLE_SHADING
    // Plants root on the ledges, up to the altitude where there is little soil.
    float soil = ground.broad.r * 0.4 + medium.r * 0.3 + medium.g * 0.15 - position.z * 0.00016;
    float ledge = clamp_unit((rock.y - 0.15 + soil) * 12.0);
    face = mix(face, LEDGE_PLANTS * (1.0 + medium.g), ledge * 0.85);
#endif
    vec3 scree = SCREE * (1.0 - noise * 0.4 + medium.g * 0.35 - medium.b * 0.25);
    cover_surface(surface, ground, masks.y, mix(scree, face, masks.z), SCREE_LAYER);
    cover_surface(surface, ground, masks.w, SNOW, SAND_LAYER);
    float smoothness = max(masks.z * masks.y, masks.w * 0.15);
    // The broad pattern's tree crowns serve as distant boulders.
    float debris =
        medium.a * 0.9 + rock_relief * 0.35 + ground.broad.b * (0.8 - 0.8 * ground.near_weight);
    surface.rock = ground.rock_weight * (1.0 - masks.w);
    surface.contrast *= 1.0 - 0.85 * smoothness;
    surface.mottling *= 1.0 - max(masks.z, masks.w);
    surface.bumps = mix(surface.bumps + debris * masks.y, rock_relief, smoothness);
    // The offset keeps sunlit snow below the tone curve's shoulder, where drifts would vanish.
    float drifts = ground.broad.g * 0.7 + medium.r * 0.9 - 0.16;
    surface.bumps = mix(surface.bumps, drifts, masks.w * 0.85);
}

void add_sediment(inout Surface surface, Ground ground, vec4 lowland, vec4 baked) {
    vec4 broad = ground.broad, medium = ground.medium;
    float noise = ground.edge_noise + medium.g * 0.1;
    float mask = clamp_unit(min((lowland.x - 0.5 + noise * 0.6) * ground.edge_sharpness + 0.5,
                                lowland.x * 5.0));
    // An old channel has a silted bed, a cut bank on one side, and a ramp of cobbles on the other.
    float across = compute_channel_phase(baked, broad.r + medium.r * 0.3);
    float visibility = clamp_unit(ground.edge_sharpness * 0.2 - 0.9);
    float depth = (min(across, 12.0 - 12.0 * across) - 0.46) * visibility;
    float silt = clamp_unit((depth - 0.32 - medium.r * 0.45) * 10.0);
    vec3 bar = mix(mix(GRAVEL, SILT, silt), SAND, lowland.y)
               * (1.0 + noise * 0.2 - depth * (0.2 - 0.14 * lowland.y));
    float weeds =
        clamp_unit((noise + medium.g * 0.3 + baked.b * 0.5 + baked.a * 0.4 - 0.84) * 12.0);
    mask *= 1.0 - weeds * 0.6 * (1.0 - lowland.y);
    float layer = silt > 0.5 + medium.g ? GRAVEL_LAYER : COBBLE_LAYER;
    layer = lowland.y + medium.r > 0.5 ? SAND_LAYER : layer;
    cover_surface(surface, ground, mask, bar, layer);
    float smoothness = mask * max(silt, lowland.y);
    surface.bumps *= 1.0 - 0.35 * mask - 0.6 * smoothness;
    surface.mottling *= 1.0 + 0.3 * mask - 1.1 * smoothness;
}

float compute_forest_mask(Ground ground, vec4 lowland) {
    return clamp_unit((lowland.b + ground.broad.b * 0.45 + ground.edge_noise * 0.6 - 0.3) * 3.2)
           * clamp_unit(lowland.b * 8.0);
}

float compute_birch_fraction(Ground ground, vec4 lowland) {
    float excess = lowland.a - 0.5 - ground.broad.a * 0.9 + ground.broad.r * 0.5;
    return clamp_unit(excess * (0.6 + ground.edge_sharpness * 0.35) + 0.5)
           * clamp_unit(lowland.a * 5.0);
}

// Nearby forest shows its floor. With distance, a `canopy` texture replaces the thinning trees.
void add_forest(inout Surface surface, Ground ground, vec4 lowland, float canopy) {
    vec4 broad = ground.broad, medium = ground.medium;
    float mask = compute_forest_mask(ground, lowland);
    vec3 crowns = mix(mix(SPRUCE_DARK, SPRUCE_PALE, clamp_unit(ground.dryness * 0.7)),
                      BIRCH_DISTANT, compute_birch_fraction(ground, lowland));
    // Moss, with drifts of fallen leaves under the birches, and mats of berry shrubs.
    vec3 litter = mix(FOREST_FLOOR, BIRCH_DISTANT * 0.8,
                      clamp_unit(lowland.a * 0.5 + ground.edge_noise * 1.8 - medium.g * 1.2));
    litter = mix(litter, FOREST_SHRUB, ground.shrubs) * (1.0 + medium.g * 0.45);
    cover_surface(surface, ground, mask, mix(litter, crowns * (0.92 + broad.b * 0.62), canopy),
                  LITTER_LAYER);
    surface.bumps = mix(surface.bumps, broad.g * 0.3 + broad.b * 1.1, mask * canopy);
    surface.forest = mask;
}

// Fresh snow covers the fraction `dusting`, and fills the hollows first.
void add_dusting(inout Surface surface, Ground ground, float dusting) {
    float hollow = ground.edge_noise - ground.medium.g * 0.7 + ground.rock.y
                   - ground.broad.b * surface.forest;
    float mask = clamp_unit(dusting * (0.8 + hollow * 2.4) - surface.forest * 0.3);
    surface.albedo = mix(surface.albedo, SNOW, mask);
    surface.contrast *= 1.0 - 0.5 * mask;
}

// A strip is mown or raked, with two wheel ruts along its centreline. Its dark verge outlines it
// on approach. `material` is its colour and its layer.
void add_strip(inout Surface surface, Ground ground, vec4 coords, vec4 material,
               float distance_m) {
    vec4 medium = ground.medium;
    float outside_m = compute_strip_distance_m(coords) + ground.edge_noise * 9.0;
    float visibility = clamp_unit(4.0 - distance_m * (4.0 / STRIP_RANGE_M));
    float mask = clamp_unit(0.85 - outside_m * 0.3) * visibility;
    surface.albedo *= 1.0 - 0.16 * visibility * clamp_unit(1.3 - outside_m * 0.08);
    vec3 albedo = material.rgb * (1.0 + ground.edge_noise * 0.45);
    float layer = material.a;
#ifdef NEAR
    float is_turf = step(layer, TUNDRA_LAYER + 0.5);
    float offset_m = abs(coords.y + ground.broad.r * 0.5);
    float rut = clamp_unit((0.42 - abs(offset_m - 1.1) + medium.g * 0.45 + medium.r * 0.7) * 5.0);
    float wear = clamp_unit(0.9 - offset_m * 0.22 + ground.edge_noise * 2.0) * 0.3 + rut * 0.6;
    float mowing_stripes = clamp(abs(fract(coords.y / 7.0) - 0.5) * 12.0 - 3.0, -1.0, 1.0);
    albedo = mix(albedo * (1.0 + mowing_stripes * 0.045 * is_turf * ground.near_weight),
                 mix(material.rgb * 0.8, DIRT, is_turf), wear * ground.near_weight);
    // Wheels wear through turf, and push cobbles toward the edges.
    layer = rut * is_turf > 0.7 ? GRAVEL_LAYER : layer;
    bool is_coarse = layer == GRAVEL_LAYER && outside_m * 0.05 + medium.r + medium.g * 0.5 > -0.1;
    layer = is_coarse && is_turf == 0.0 ? COBBLE_LAYER : layer;
    surface.contrast *= 1.0 - 0.35 * mask * is_turf;
#endif
    cover_surface(surface, ground, mask, albedo, layer);
    surface.bumps *= 1.0 - 0.7 * mask;
    surface.mottling *= 1.0 - 0.5 * mask;
    surface.forest *= 1.0 - mask;
}
