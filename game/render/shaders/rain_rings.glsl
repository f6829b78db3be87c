// The rings that raindrops make on water near the camera.
#if QUALITY_PRECIPITATION && QUALITY_PER_PIXEL_WATER_REFLECTIONS
#include "weather_column.glsl"

const float RING_CELL_M = 0.8, RING_RATE_HZ = 1.25; // The cell divides the origin's step.

// Return the east and north slopes. Three offset grids each have at most one ring in a cell.
vec2 compute_rain_ring_slope(vec3 position) {
    float pixel_m = length(fwidth(position.xy));
    float rain = sample_precipitation(position.xy) * step(position.z, SNOW_LEVEL_M);
    vec2 slope = vec2(0.0);
    for (float grid = 0.0; grid < 3.0; grid++) {
        vec2 point = position.xy / RING_CELL_M + grid * vec2(0.37, 0.61);
        vec2 cell = mod(floor(point), 64.0) + 71.0 * grid;
        float cycles = TIME_S * RING_RATE_HZ + fract(sin(dot(cell, vec2(1.29, 7.82))) * 437.5);
        vec3 seed = fract(sin(mat3(1.7, 9.2, 4.1, 8.3, 2.8, 5.7, 3.1, 6.4, 7.9)
                              * vec3(cell, mod(floor(cycles), 64.0))) * 437.5);
        vec2 offset = fract(point) - 0.33 - 0.34 * seed.xy;
        float age = fract(cycles), radius = length(offset) + 1e-4;
        float phase = (radius - 0.26 * age) / 0.07;
        float envelope = max(1.0 - phase * phase, 0.0) * (1.0 - age) * step(seed.z, 1.5 * rain);
        slope += offset / radius * (sin(5.0 * phase) * envelope);
    }
    return slope * (0.4 * (1.0 - smoothstep(0.06, 0.22, pixel_m)));
}
#else
#define compute_rain_ring_slope(position) vec2(0.0)
#endif
