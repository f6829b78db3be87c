// Wet ground with full shading: darker, glossy, and with puddles where it is level.
#if HAS_GROUND_WEATHER && QUALITY_TERRAIN_FULL_SHADING

// Return the `light` that leaves dry ground, after rain. `grain` is the material's relief.
vec3 apply_rain(vec3 light, Ground ground, vec2 gradient, float grain) {
    float land = clamp_unit(ground.shore_m);
    float wetness = compute_ground_wetness(position.z) * land;
    float depth = wetness * 0.2 - 0.3 - ground.medium.r - ground.broad.r * 0.3
                  - length(gradient) * 1.2;
#ifdef STRIP
    // Water collects in a strip's ruts.
    float rut_m = abs(abs(strip_coords.y + ground.broad.r * 0.5) - 1.1);
    depth += clamp_unit(1.0 - rut_m * 1.6) * 0.17 * step(compute_strip_distance_m(strip_coords), 0.0);
#endif
    float puddle = smoothstep(0.0, 0.035, depth - grain * 0.05) * clamp_unit(wetness * 4.0)
                   * ground.near_weight * clamp_unit(2.0 - distance_m / 120.0);
    float margin = smoothstep(-0.06, 0.01, depth) * wetness * ground.near_weight;
    light *= mix(1.0, compute_wet_darkening(position.z), land) * (1.0 - 0.35 * margin);
    light += compute_wet_sheen(position) * (land * max(1.0 + 3.5 * grain, 0.0));

    // Raindrops ruffle the surface.
    vec2 ruffle = sample_ground(position.xy / 4.0 + floor(TIME_S * 12.0) * vec2(0.37, 0.21),
                                WATER_PATTERN_LAYER, 0.0).xy;
    vec3 ray = normalize(position - CAMERA_POSITION);
    vec4 reflection =
        compute_calm_reflection(normalize(ray + vec3(0.0, 0.0, ruffle.x * 0.04)), 0.0, 0.0);
    return mix(light, mix(light * 0.6, reflection.rgb, reflection.a * 0.8 + 0.06), puddle);
}
#endif
