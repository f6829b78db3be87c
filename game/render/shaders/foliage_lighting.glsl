// The light on leaves, which is per pixel with shadow maps and per vertex without.
#include "lamps.glsl"
#include "light.glsl"
#include "palette.glsl"

// Return the light on snow that lies on a crown with the outward `normal`.
vec3 compute_snow_light(vec3 normal, float sun_visibility) {
    return compute_ground_ambient(0.0) * 1.2
           + SUN_COLOUR * (sun_visibility * clamp(dot(normal, SUN_DIRECTION) * 0.5 + 0.14, 0.0, 1.0));
}

// `translucency` is 1 for a leaf and 0 for wood.
vec3 compute_foliage_light(vec3 position, vec3 normal, float sun_visibility, float translucency) {
    float incidence = dot(normal, SUN_DIRECTION);
    // Wrap lighting stands for the spread of the leaves' own normals.
    float diffuse = clamp(mix(incidence, incidence * 0.56 + 0.3, translucency), 0.0, 1.0);
    float backlight = max(dot(normalize(position - CAMERA_POSITION), SUN_DIRECTION), 0.0);
    float transmission = translucency * (0.05 + 0.55 * backlight * backlight * backlight)
                         * (1.0 - diffuse);
    // Light that has scattered between leaves keeps the shade inside a crown warm.
    vec3 scattered = SUN_COLOUR * vec3(0.095, 0.08, 0.04);
    return mix(compute_ambient(normal), SKY_LIGHT, 0.5) * 1.35 + compute_lamp_light(position)
        + scattered * sample_terrain_shadow(position)
           + SUN_COLOUR * sun_visibility * (diffuse + transmission * vec3(1.1, 1.0, 0.5));
}
