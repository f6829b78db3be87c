// What the stars, the Milky Way, the moon and the aurora share: see night/sky.py.
#include "glow.glsl"
uniform mat4 p3d_ViewProjectionMatrix;
uniform vec4 night_sky[2];

#define MOON_DIRECTION night_sky[0].xyz
#define AURORA_STRENGTH night_sky[0].w
#define TRUE_SUN_DIRECTION night_sky[1].xyz
#define AURORA_TIME_S night_sky[1].w

// Return the fraction of a glow in the unit `direction` that the air and the weather transmit.
float compute_glow_transmittance(vec3 direction) {
    return get_glow_exposure() * DARKNESS * compute_sky_transmittance(direction)
           * smoothstep(0.0, 0.04, direction.z);
}

// Return 1 where the sky is fully dark, and 0 where twilight outshines all but the moon.
float compute_sky_darkness(vec3 direction) {
    float excess = max(sqrt(compute_luminance(compute_sky_colour(direction))) - 0.1, 0.0);
    return max(1.0 - excess * 9.0, 0.0);
}

// z = w puts the vertex on the far plane, behind all other geometry.
vec4 project_direction(vec3 direction) {
    return (p3d_ViewProjectionMatrix * vec4(direction, 0.0)).xyww;
}
