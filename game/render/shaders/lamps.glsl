// The light that the aircraft's lamps cast. night/aircraft_lamps.py sets the uniforms.
uniform vec4 lamps[5];

#define DARKNESS lamps[0].x // 0 by day and 1 at night, from scenery/lighting.py
#define LANDING_LIGHT_POSITION lamps[1].xyz
#define LANDING_LIGHT_INTENSITY lamps[1].w
#define LANDING_LIGHT_DIRECTION lamps[2].xyz
#define FLASH_POSITION lamps[3].xyz // the beacon and the strobes, as one point light
#define FLASH_COLOUR lamps[4].rgb

// Return the light on a surface. `normal` is a unit vector, or zero for a rough surface.
vec3 compute_lamp_light(vec3 position, vec3 normal) {
#if QUALITY_NIGHT
    // The eye adapts to snow, which would otherwise clip.
    const vec3 COLOUR = vec3(1.0, 0.9, 0.76) * (QUALITY_WINTER == 1 ? 0.4 : 1.0);
    // Added to the squared distance, so that the foreground does not clip.
    const float SOFTENING_M2 = 4000.0;
    vec3 ray = position - LANDING_LIGHT_POSITION;
    float squared_distance = dot(ray, ray) + 0.01;
    ray *= inversesqrt(squared_distance);
    float cosine = dot(ray, LANDING_LIGHT_DIRECTION);
    // A spot of about 11 degrees from the axis, inside a spill of about 35 degrees.
    float spot = 1.0 / (1.0 + (1.0 - cosine) * 55.0);
    float beam = (spot * spot + 0.06) * smoothstep(0.78, 0.95, cosine);
    float incidence = max(0.6 - 0.6 * dot(normal, ray) - 0.25 * dot(normal, normal), 0.0);
    vec3 flash_ray = position - FLASH_POSITION;
    float flash_falloff = 1.0 / (1.0 + dot(flash_ray, flash_ray) * 0.02);
    return COLOUR * (LANDING_LIGHT_INTENSITY * beam * incidence / (squared_distance + SOFTENING_M2))
           + FLASH_COLOUR * (flash_falloff * flash_falloff);
#else
    return vec3(0.0);
#endif
}

// Return the light on rough ground, leaves or smoke, which face the light from every direction.
vec3 compute_lamp_light(vec3 position) {
    return compute_lamp_light(position, vec3(0.0));
}
