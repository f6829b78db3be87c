// Reads the patterns of terrain.frag.
//
// A texture read is llvmpipe's largest cost. Without full shading, each read therefore selects one
// layer per pixel: rock, water or land. A pattern fades out at the selection's edge, where the UV
// jumps.

#if QUALITY_TERRAIN_FULL_SHADING
vec4 sample_rock_scales(vec2 point, float pixel_m, float near_weight) {
    vec4 rock = sample_rock(point, pixel_m, ROCK_BUTTRESS_TILE_M);
#ifdef NEAR
    // Each scale gives way to the next as its texels grow larger than a pixel.
    float nearness = near_weight * (1.0 - smoothstep(0.08, 0.5, pixel_m));
    rock = rock * (1.0 - 0.5 * nearness)
           + sample_rock(point, pixel_m, ROCK_BLOCK_TILE_M) * (0.25 * near_weight + 0.8 * nearness)
           + sample_rock(point, pixel_m, ROCK_CHIP_TILE_M) * clamp(0.42 - pixel_m * 4.0, 0.0, 0.3);
#endif
    // From several kilometres, the buttresses would repeat visibly.
    return mix(rock, sample_rock(point, pixel_m, ROCK_MASSIF_TILE_M),
               0.7 * smoothstep(1000.0, 4000.0, distance_m));
}

// Blend the east-facing and north-facing projections where the face lies between them.
vec4 sample_rock_face(vec3 point, vec2 gradient, float pixel_m, float near_weight) {
    vec4 east = sample_rock_scales(project_rock(point, gradient, 1.0), pixel_m, near_weight);
    vec4 north = sample_rock_scales(project_rock(point, gradient, -1.0), pixel_m, near_weight);
    float eastness = compute_eastness(gradient) / (length(gradient) + 1e-4);
    return mix(north, east, smoothstep(-0.025, 0.025, eastness + (east.b - north.b) * 0.25));
}
#endif

Ground sample_patterns(vec4 upland, vec4 lowland, vec4 baked, vec2 gradient, float ice) {
    Ground ground;
    ground.medium = ground.ripples = ground.rock = vec4(0.0);
    ground.rock_uv = vec2(0.0);
#if QUALITY_TERRAIN_SIMPLE_SHADING && defined(DETAIL)
    // The fades hardly change within this tier, and a constant removes their code.
    const float fade_distance_m = 38.0;
#else
    float fade_distance_m = distance_m;
#endif
    ground.near_weight = ground.shrubs = ground.rock_weight = 0.0;
#if defined(NEAR) && defined(DETAIL)
    ground.near_weight = 1.0; // This tier ends before the fade begins.
#elif defined(NEAR)
    ground.near_weight = clamp_unit(2.0 - 2.1 * tier_fractions.x);
#endif
    vec3 broad_uv = vec3(compute_broad_uv(position), BROAD_PATTERN_LAYER);
    float land_weight = 1.0;
#if QUALITY_TERRAIN_FULL_SHADING
    float pixel_m = measure_pixel_m(position);
#endif
#ifdef UPLAND
    vec3 rock_point = fold_beds(position);
    float rock_selector = compute_rock_selector(upland.z, gradient);
    ground.rock_weight = max(rock_selector, 0.0);
#if QUALITY_TERRAIN_FULL_SHADING
    if (rock_selector > 0.0)
        ground.rock =
            sample_rock_face(rock_point, gradient, pixel_m, ground.near_weight) * rock_selector;
#else
    // All pixels of a 2 x 2 quad take one axis. Otherwise its mip level would mark the seam.
    float eastness = compute_eastness(gradient);
    eastness -= dot(vec2(dFdx(eastness), dFdy(eastness)), fract(gl_FragCoord.xy * 0.5) * 2.0);
    vec2 rock_uv = project_rock(rock_point, gradient, eastness) / ROCK_BUTTRESS_TILE_M;
    broad_uv = rock_selector > 0.0 ? vec3(rock_uv, ROCK_LAYER) : broad_uv;
    land_weight = max(-rock_selector, 0.0);
#endif
#endif
#if QUALITY_TERRAIN_SIMPLE_SHADING && defined(DETAIL)
    vec4 broad = vertex_broad;
#elif defined(UPLAND) && !QUALITY_TERRAIN_FULL_SHADING
    vec4 broad = texture(ground_materials, broad_uv) - 0.5;
#else
    vec4 broad = texture(broad_pattern, broad_uv.xy) - 0.5;
#endif
    ground.broad = broad * land_weight;
    ground.shore_m = (baked.a - 0.5) * SHORE_RANGE_M + ground.broad.r * SHORE_NOISE_M;
    ground.open_water_m = ground.shore_m;
#if QUALITY_WINTER
    ground.open_water_m = max(ground.shore_m, (ice - 0.5 + ground.broad.r * 0.05) * SHORE_RANGE_M);
#endif

    vec4 medium = vec4(0.0);
#ifdef NEAR
    float is_stony = step(0.5, max(upland.y, lowland.x) + ground.broad.r * 0.4);
#if QUALITY_WINTER
    // The shear turns the drifts off the world's axes.
    vec3 medium_uv = vec3(vec2(position.x, position.y + position.x * 0.375) / DRIFT_TILE_M,
                          WATER_PATTERN_LAYER);
#else
    vec3 medium_uv = vec3(position.xy / LAND_PATTERN_TILE_M, TURF_PATTERN_LAYER + is_stony);
#endif
#if !QUALITY_TERRAIN_FULL_SHADING
#ifdef UPLAND
    ground.rock_uv = rock_uv * (ROCK_BUTTRESS_TILE_M / ROCK_BLOCK_TILE_M);
    medium_uv = rock_selector > 0.0 ? vec3(ground.rock_uv, ROCK_LAYER) : medium_uv;
#endif
#ifdef SHORE
    vec3 advected = advect_ripples(position.xy, current_mps, ground.broad.r * 1.2);
    medium_uv = ground.open_water_m < 0.0 ? vec3(advected.xy, WATER_PATTERN_LAYER) : medium_uv;
    land_weight *= clamp_unit(ground.open_water_m);
#endif
#endif
    medium = sample_ground(medium_uv.xy, medium_uv.z, lod_bias) * ground.near_weight;
#if defined(SHORE) && QUALITY_TERRAIN_FULL_SHADING
    if (ground.open_water_m < 1.0)
        ground.ripples =
            sample_ripples(position.xy, current_mps, broad.r, pixel_m) * ground.near_weight;
#elif defined(SHORE)
    ground.ripples = medium * clamp(min(ground.open_water_m * -3.0, advected.z * 2.5), 0.0, 1.1);
#endif
    ground.medium = medium * land_weight;
    // Without shrubs, the turf pattern's blue channel is 0.
    ground.shrubs = (medium.b + 0.5 * ground.near_weight) * (land_weight - land_weight * is_stony);
#endif
#if defined(UPLAND) && !QUALITY_TERRAIN_FULL_SHADING
    float nearness = clamp_unit(1.25 - fade_distance_m / 130.0) * ground.near_weight;
    ground.rock =
        (broad * (1.0 - 0.5 * nearness) + medium * (0.35 + 0.7 * nearness)) * ground.rock_weight;
#endif

    // Each cover has a sharp, noisy edge, which softens with distance to avoid shimmer.
    ground.edge_sharpness = 2.2 + 12000.0 / (fade_distance_m + 700.0);
    // In the distance, the mountain's own form must dominate the pattern.
    ground.rock *= min(0.24 + ground.edge_sharpness * 0.055, 1.1);
    ground.edge_noise = ground.broad.r * 0.6 + ground.medium.r * 0.4;
    ground.dryness = baked.b * 1.5 + ground.edge_noise * 2.0 - 0.25;
    ground.edge_noise -= ground.rock.b * 0.6; // Plants and snow fill the rock's hollows.
    return ground;
}
