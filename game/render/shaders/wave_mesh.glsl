// The part of terrain.vert that displaces still water by the waves.

// The same fades as Water.sample: toward the shore, in a river, and at the edge of the ice.
float sample_wave_scale(vec2 cells) {
    vec2 uv = compute_map_uv(cells);
    float offshore_m = (0.5 - textureLod(light_map, uv, 0.0).a) * SHORE_RANGE_M;
    float scale = clamp((offshore_m - WAVE_START_M) / (WAVE_FULL_M - WAVE_START_M), 0.0, 1.0);
    scale *= max(1.0 - length(sample_current_mps(cells)) / WAVE_CURRENT_LIMIT_MPS, 0.0);
#if QUALITY_WINTER
    scale *= clamp(4.0 - 8.0 * textureLod(cover_map, uv, 0.0).r, 0.0, 1.0);
#endif
    return scale;
}

// A subdivided patch has vertices between those of the usual grid. They merge with that grid where
// there is no displacement, so the patch meets any neighbour without a crack.
vec2 merge_subdivided_vertex(vec2 vertex, vec2 corner_cells, float spacing) {
    vec2 cells = corner_cells + vertex * spacing;
    float range_m = length(vec3(cells * CELL_M - ORIGIN - CAMERA_POSITION.xy, lod_height[0].x));
    float detail = min(clamp(10.0 - 10.0 * range_m / QUALITY_WAVE_MESH_RANGE_M, 0.0, 1.0),
                       sample_wave_scale(cells) * 8.0);
    return mix(floor(vertex), vertex, detail);
}

// Set the varyings of wave_shading.glsl, and return the displacement of the vertex at `point`.
float apply_waves(vec2 cells, vec2 point, float range_m, float tier_fraction) {
    float scale = sample_wave_scale(cells);
    float offset_m = compute_wave_offset_m(point) * scale * compute_displacement_weight(range_m);
    scale *= clamp(2.0 - 2.1 * tier_fraction, 0.0, 1.0);
    for (int set = 0; set < 2; set++) {
        wave_cycles[set] = compute_wave_phases(3 * set, point) / 6.2831853;
        vec3 amplitudes_m = get_wave_amplitudes_m(3 * set) * scale;
        wave_crests[set] = amplitudes_m / (WAVE_HEIGHT_M + 0.05);
#if !QUALITY_PER_PIXEL_WATER_REFLECTIONS
        vec2 view = point - CAMERA_POSITION.xy;
        view = view * inversesqrt(dot(view, view) + 4.0) + SUN_DIRECTION.yx * vec2(0.35, -0.35);
        wave_slopes[set] = amplitudes_m * (view * get_wavenumbers(3 * set));
#endif
    }
#if QUALITY_PER_PIXEL_WATER_REFLECTIONS
    wave_scale = scale;
#endif
    return offset_m;
}
