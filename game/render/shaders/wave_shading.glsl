// The part of terrain.frag that shades the waves.

struct WaveShape {
    float crest; // the height, as a fraction of the significant height
    vec2 slope;  // east and north; with per-vertex reflections, x is the slope along the view
};

#ifdef HAS_WAVES
// Two parabolas, which cost llvmpipe far less than `sin`.
vec3 approximate_sine(vec3 cycles) {
    vec3 offset = 0.5 - fract(cycles);
    return offset * (8.0 - 16.0 * abs(offset));
}
#endif

// `ripples` roughen the crests, and `noise` divides the waves into groups.
WaveShape compute_wave_shape(vec4 ripples, float noise) {
    WaveShape shape = WaveShape(0.0, vec2(0.0));
#ifdef HAS_WAVES
    // Beyond the displaced mesh, the noise also bends the crests, which would look ruled.
    float bend = noise * clamp(distance_m / QUALITY_WAVE_MESH_RANGE_M - 1.0, 0.0, 2.0);
    for (int set = 0; set < 2; set++) {
        // A wave fades out before it is two pixels long.
        vec3 weights = clamp(1.3 - 3.2 * fwidth(wave_cycles[set]), 0.0, 1.0);
        weights *= 1.0 + noise * vec3(2.4, -1.2, -2.4) * (1.0 - 2.0 * set);
        vec3 cycles = wave_cycles[set] + ripples.xyx * vec3(0.2, 0.2, -0.2)
                      + bend * vec3(1.1, -1.7, 0.7) * (1.0 - 2.0 * set);
        shape.crest += dot(wave_crests[set] * weights, approximate_sine(cycles));
#if QUALITY_PER_PIXEL_WATER_REFLECTIONS
        weights *= get_wave_amplitudes_m(3 * set) * wave_scale;
        shape.slope += get_wavenumbers(3 * set) * (weights * cos(cycles * 6.2831853));
#else
        shape.slope.x += dot(wave_slopes[set] * weights, approximate_sine(cycles + 0.25));
#endif
    }
#endif
    return shape;
}

// The pattern is too fine to drift with the wind, so the waves and the larger ripples stir it.
vec3 compute_fine_ripple_uv(vec2 point, vec4 ripples, WaveShape wave) {
    return vec3((point + ripples.xy * 0.1 + wave.crest * 0.15) / MATERIAL_TILE_M + TIME_S * 0.02,
                WATER_PATTERN_LAYER);
}
