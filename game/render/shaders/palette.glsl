// Terrain and vegetation albedos, as display colours.
#if QUALITY_SUMMER
const vec3 MEADOW_LUSH = vec3(0.275, 0.41, 0.22);
const vec3 MEADOW_DRY = vec3(0.45, 0.525, 0.28);
const vec3 MEADOW_SHRUB = vec3(0.22, 0.37, 0.19);
const vec3 TUNDRA_SHRUB = vec3(0.24, 0.36, 0.21);
const vec3 TUNDRA_DRY = vec3(0.44, 0.47, 0.28);
const vec3 TUNDRA_LUSH = vec3(0.32, 0.45, 0.24);
const vec3 LEDGE_PLANTS = vec3(0.25, 0.33, 0.18);
const vec3 FOREST_FLOOR = vec3(0.28, 0.41, 0.23);
const vec3 FOREST_SHRUB = vec3(0.38, 0.53, 0.24);
const vec3 BIRCH_DISTANT = vec3(0.33, 0.46, 0.21);
const vec3 FIREWEED_BLOOM = vec3(0.66, 0.33, 0.56);
const vec3 COTTON_GRASS_BLOOM = vec3(0.74, 0.77, 0.68);
#else
const vec3 MEADOW_LUSH = vec3(0.33, 0.43, 0.22);
const vec3 MEADOW_DRY = vec3(0.59, 0.55, 0.31);
const vec3 MEADOW_SHRUB = vec3(0.30, 0.38, 0.19);
const vec3 TUNDRA_SHRUB = vec3(0.44, 0.24, 0.19);
const vec3 TUNDRA_DRY = vec3(0.47, 0.28, 0.22);
const vec3 TUNDRA_LUSH = vec3(0.48, 0.44, 0.28);
const vec3 LEDGE_PLANTS = vec3(0.30, 0.275, 0.175);
const vec3 FOREST_FLOOR = vec3(0.31, 0.39, 0.25);
const vec3 FOREST_SHRUB = vec3(0.41, 0.30, 0.18);
const vec3 BIRCH_DISTANT = QUALITY_WINTER == 1 ? vec3(0.37, 0.36, 0.39) : vec3(0.60, 0.51, 0.15);
#endif
#if QUALITY_WINTER
const vec3 SPRUCE_DARK = vec3(0.11, 0.19, 0.22);
const vec3 SHALLOW_WATER = vec3(0.11, 0.25, 0.30);
const vec3 DEEP_WATER = vec3(0.04, 0.13, 0.21);
#else
const vec3 SPRUCE_DARK = vec3(0.16, 0.28, 0.24);
const vec3 SHALLOW_WATER = vec3(0.22, 0.62, 0.62);
const vec3 DEEP_WATER = vec3(0.05, 0.24, 0.36);
#endif
const vec3 SPRUCE_PALE = vec3(0.27, 0.38, 0.23);
const vec3 PACKED_SNOW = vec3(0.70, 0.735, 0.79);
const vec3 MILKY_ICE = vec3(0.55, 0.63, 0.71);
const vec3 CLEAR_ICE = vec3(0.28, 0.39, 0.49);
const float BARE_ROCK_SHADE = 0.68; // rock beside snow is damp, and has no pale lichen
const vec3 SCREE = vec3(0.435, 0.43, 0.42);
const vec3 ROCK_COOL = vec3(0.33, 0.355, 0.39);
const vec3 ROCK_WARM = vec3(0.445, 0.42, 0.39);
const vec3 SNOW = vec3(0.80, 0.83, 0.88);
const vec3 GRAVEL = vec3(0.60, 0.60, 0.585);
const vec3 SILT = vec3(0.585, 0.57, 0.525);
const vec3 SAND = vec3(0.72, 0.67, 0.55);
const vec3 DIRT = vec3(0.47, 0.40, 0.28);
const vec3 DRIFTWOOD_DAMP = vec3(0.36, 0.29, 0.23);
const vec3 DRIFTWOOD_BLEACHED = vec3(0.70, 0.65, 0.58);

vec3 mix_meadow_colour(float dryness) {
    return mix(MEADOW_LUSH, MEADOW_DRY, clamp(dryness * 0.8 + 0.2, 0.0, 1.0));
}

vec3 mix_tundra_colour(float dryness) {
    return mix(TUNDRA_LUSH, TUNDRA_DRY, clamp(dryness * 0.9, 0.0, 1.0));
}

#include "lamps.glsl"

// Return the sky light on open ground. At dawn and dusk, the glow around the sun warms it on the
// valley floors, which keeps shaded gravel from turning violet. High ground keeps its cool shade.
vec3 compute_ground_ambient(float altitude_m) {
#if QUALITY_WINTER
    // Snow on the other slopes reflects both the sky and the sun. A blue sky's light is shifted
    // away from violet, and a grey sky's stays grey.
    return SKY_LIGHT * 1.45 + (SKY_LIGHT.b - SKY_LIGHT.r) * vec3(0.0, 0.14, 0.22)
           + SUN_COLOUR * vec3(0.016, 0.022, 0.024);
#else
    vec3 glow = SKY_LIGHT.g * vec3(1.75, 1.48, 1.12);
    float weight = max(0.78 - SUN_DIRECTION.z - altitude_m / 1100.0, 0.0);
    weight *= clamp(2.0 - 3.0 * DARKNESS, 0.0, 1.0); // 0 before the moon becomes the key light
    return mix(SKY_LIGHT, glow, weight);
#endif
}
