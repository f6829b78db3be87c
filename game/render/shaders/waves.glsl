// The wind's effects on water, and the waves of world/waves.py. scenery/water_uniforms.py sets the
// uniforms on the scene root.

uniform vec4 water_wind[2];
#define WIND_DRIFT_MPS water_wind[0].xy
#define RIPPLE_GAIN water_wind[0].z
#define WHITECAPS water_wind[0].w
#define SWELL_OFFSET water_wind[1].xy
#define GLASSINESS water_wind[1].z
#define WAVE_HEIGHT_M water_wind[1].w

uniform vec4 waves[6]; // the east and north wavenumbers, the phase at the origin, the amplitude

// Each of these functions treats the three waves from index `first`.
vec3 compute_wave_phases(int first, vec2 point) {
    return vec3(point, 1.0) * mat3(waves[first].xyz, waves[first + 1].xyz, waves[first + 2].xyz);
}

vec3 get_wave_amplitudes_m(int first) {
    return vec3(waves[first].w, waves[first + 1].w, waves[first + 2].w);
}

mat3x2 get_wavenumbers(int first) {
    return mat3x2(waves[first].xy, waves[first + 1].xy, waves[first + 2].xy);
}

// The same sum as Water.compute_wave_offset_m, in deep water.
float compute_wave_offset_m(vec2 point) {
    return dot(get_wave_amplitudes_m(0), sin(compute_wave_phases(0, point)))
           + dot(get_wave_amplitudes_m(3), sin(compute_wave_phases(3, point)));
}

// Return the fraction of the waves' height that displaces a mesh at `range_m` from the camera.
float compute_displacement_weight(float range_m) {
    return clamp(3.6 - 4.0 * range_m / QUALITY_WAVE_MESH_RANGE_M, 0.0, 1.0);
}
