// The kinds of plant, their colours, and the orientation of their cards.
#include "foliage_lighting.glsl"
#include "vegetation_wind.glsl"

// These match PlantKind, GroundPlant and AtlasCell.
const int BLACK_SPRUCE = 3, SNAG = 5, FIRST_UNDERSTOREY = 13;
const int FERN = 16, FIREWEED = 17, BERRY_SHRUB = 18, WILLOW_SHRUB = 19, DWARF_BIRCH = 20;
const int ROUND_LEAF_CELL = 5, WILLOW_LEAF_CELL = 6, GRASS_CELL = 11, FERN_CELL = 13;
const int COTTON_GRASS_CELL = 3;
const int CARD_GRID_SIZE = 4;
uniform vec4 plant_colours[4 * (DWARF_BIRCH + 1)];

struct PlantColours {
    vec3 leaf;
    vec3 accent_tint;
    vec3 bark;
};

// `variation`, from 0 to 1, selects a leaf colour within the range of `plant`.
PlantColours get_plant_colours(int plant, float variation) {
    return PlantColours(
        mix(plant_colours[4 * plant].rgb, plant_colours[4 * plant + 1].rgb, variation),
        plant_colours[4 * plant + 2].rgb, plant_colours[4 * plant + 3].rgb);
}

// Return the right, up and backward axes of a card at `position` that faces the viewer. They ignore
// the camera's attitude, so that foliage does not turn when the aircraft rolls.
mat3 compute_card_axes(vec3 position) {
    vec3 backward = IS_SHADOW_PASS ? SUN_DIRECTION : normalize(CAMERA_POSITION - position);
    vec3 right = vec3(normalize(vec2(-backward.y, backward.x) + 1e-6), 0.0);
    return mat3(right, cross(backward, right), backward);
}
