// The layers of scenery/ground_materials.py. A material's rgb multiplies the palette's colour, and
// its alpha multiplies the sunlight. tools/textures/patterns.py lists the patterns' channels.
uniform sampler2DArray ground_materials;

const float GRASS_LAYER = 0.0;
const float TUNDRA_LAYER = 1.0;
const float LITTER_LAYER = 2.0;
const float COBBLE_LAYER = 3.0;
const float GRAVEL_LAYER = 4.0;
const float SCREE_LAYER = 5.0;
const float SAND_LAYER = 6.0;
const float TURF_PATTERN_LAYER = 7.0;
const float STONE_PATTERN_LAYER = 8.0;
const float WATER_PATTERN_LAYER = 9.0;
const float ROCK_LAYER = 10.0;
const float BROAD_PATTERN_LAYER = 11.0; // a copy of broad_pattern, for a read that may select rock

// Each divides the floating origin's step of 512 m, so scene coordinates tile without a jump.
const float MATERIAL_TILE_M = 5.12;
const float LAND_PATTERN_TILE_M = 64.0;
const float WATER_PATTERN_TILE_M = 25.6;
const vec2 DRIFT_TILE_M = vec2(512.0 / 3.0, 64.0);

// The usual mip level follows a pixel's longer side on the surface, which blurs the shorter one.
// Return a bias toward their geometric mean. More than about one level would alias in motion.
float compute_grazing_bias(vec3 normal, vec3 to_camera) {
    return min(abs(dot(normal, to_camera)) * 1.6 - 1.0, 0.0);
}
