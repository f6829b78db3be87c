// Wind on plants. scenery/vegetation_wind.py sets the uniforms.
uniform vec4 vegetation_wind[2];

#define WIND_MPS vegetation_wind[0].xy
#define WASH_DIRECTION vegetation_wind[0].zw
#define WASH_SOURCE vegetation_wind[1].xyz
#define WASH_STRENGTH vegetation_wind[1].w

// Return a smooth wave between -1 and 1 with a period of 1. It is cheaper than sin in llvmpipe.
vec2 compute_waves(vec2 phases) {
    vec2 ramps = abs(fract(phases) * 2.0 - 1.0);
    return ramps * ramps * (6.0 - 4.0 * ramps) - 1.0;
}

// Return the bend of a plant, of length up to about 1. Gusts cross the land in waves. Their
// frequencies are constant, so a change of wind causes no jump.
vec2 compute_wind_bend(vec2 world_xy, float frequency_hz, float seed) {
    vec2 waves = compute_waves(vec2(dot(world_xy, vec2(0.031, 0.023)) - TIME_S * 0.21,
                                    TIME_S * frequency_hz + seed));
    vec2 load = WIND_MPS / (length(WIND_MPS) + 7.0);
    return load * (0.7 + 0.35 * waves.x + 0.25 * waves.y) + load.yx * vec2(-0.15, 0.15) * waves.y;
}

// Return the bend of a ground plant in the propeller's wash, which is a widening jet.
vec2 compute_wash_bend(vec3 position, float seed) {
    vec2 offset = position.xy - WASH_SOURCE.xy;
    float behind_m = dot(offset, WASH_DIRECTION) + 3.0;
    vec2 lateral = (offset - WASH_DIRECTION * (behind_m - 3.0)) / (2.2 + 0.22 * abs(behind_m));
    float strength = WASH_STRENGTH * clamp(behind_m * 0.5, 0.0, 1.0)
                     * clamp(1.3 - behind_m / 22.0, 0.0, 1.0)
                     * max(1.0 - dot(lateral, lateral), 0.0);
    vec2 waves = compute_waves(vec2(TIME_S * 4.3 - behind_m * 0.3, TIME_S * 5.9 + seed * 7.0));
    return (WASH_DIRECTION + lateral * 0.8) * strength * (1.3 + 0.25 * (waves.x + waves.y));
}
