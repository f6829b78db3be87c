// Terrain height and land cover, from the textures of scenery/terrain_textures.py.

const float BROAD_TILE_M = 768.0;
const float SHORE_NOISE_M = 4.0; // scales the base noise that displaces the shoreline

const float BLOOM_THRESHOLD = 0.15; // of the base noise, beyond which summer flowers grow

uniform sampler2D heights;
uniform vec2 tilt;
uniform sampler2D cover_map;     // see unpack_upland and unpack_lowland
uniform sampler2D light_map;     // sqrt(sunlight), sky visibility (or shallowness), lushness, shore
uniform sampler2D broad_pattern; // base noise, crags, tree crowns, crown id
uniform vec4 strips[3 * MAX_STRIPS];

// `node` and `cells` are in grid cells from the region's centre, which a float represents exactly
// at every vertex.
float fetch_node_height(ivec2 node) {
    return texelFetch(heights,
                      clamp(node + int(CENTRE_NODE), ivec2(0), textureSize(heights, 0) - 1), 0)
        .r;
}

vec4 compute_catmull_rom_weights(float t) {
    float first = -0.5 * t * (1.0 - t) * (1.0 - t);
    float last = -0.5 * t * t * (1.0 - t);
    return vec4(first, 1.0 - t - 2.0 * first + last, t + first - 2.0 * last, last);
}

float interpolate_row_height(ivec2 node, vec4 weights) {
    return dot(weights,
               vec4(fetch_node_height(node + ivec2(-1, 0)), fetch_node_height(node),
                    fetch_node_height(node + ivec2(1, 0)), fetch_node_height(node + ivec2(2, 0))));
}

// The same bicubic surface that the physics uses.
float interpolate_height(vec2 cells) {
    ivec2 node = ivec2(floor(cells));
    vec4 x_weights = compute_catmull_rom_weights(fract(cells.x));
    return dot(compute_catmull_rom_weights(fract(cells.y)),
               vec4(interpolate_row_height(node + ivec2(0, -1), x_weights),
                    interpolate_row_height(node, x_weights),
                    interpolate_row_height(node + ivec2(0, 1), x_weights),
                    interpolate_row_height(node + ivec2(0, 2), x_weights)));
}

vec3 to_scene_position(vec2 cells, float height_m) {
    return vec3(cells * CELL_M - ORIGIN, height_m + dot(tilt, cells * CELL_M));
}

vec2 compute_map_uv(vec2 cells) {
    return (cells + CENTRE_NODE + 0.5) / (2.0 * CENTRE_NODE);
}

// Return the terrain's east and north slopes, over `step_cells` on each side of `cells`.
vec2 compute_gradient(vec2 cells, float step_cells) {
    vec2 uv = compute_map_uv(cells);
    vec2 offset = vec2(step_cells / (2.0 * CENTRE_NODE), 0.0);
    return vec2(textureLod(heights, uv + offset, 0.0).r - textureLod(heights, uv - offset, 0.0).r,
                textureLod(heights, uv + offset.yx, 0.0).r
                    - textureLod(heights, uv - offset.yx, 0.0).r)
           / (2.0 * step_cells * CELL_M);
}

vec2 compute_broad_uv(vec3 position) {
    return (position.xy + ORIGIN) / BROAD_TILE_M;
}

// Return the tundra, scree, rock and snow weights. A cover is present where its weight exceeds 0.5.
vec4 unpack_upland(vec4 cover) {
#if QUALITY_WINTER
    return vec4(0.0, 0.0, cover.g * 2.0 - 1.0, 1.0);
#else
    return cover.rggb * vec4(2.0, 2.0, 2.0, -2.0) + vec4(-1.0, 0.0, -1.0, 1.0);
#endif
}

// Return the sediment (gravel or sand) weight, its sand fraction, the forest weight and its birch
// fraction.
vec4 unpack_lowland(vec4 cover) {
#if QUALITY_WINTER
    return vec4(0.0, 0.0, cover.ba);
#else
    return cover.raba * vec4(-2.0, 1.0, 2.0, 1.0) + vec4(1.0, 0.0, -1.0, 0.0);
#endif
}

// Return the weights of lake ice and of packed snow, from winter's cover map.
vec2 unpack_winter(vec4 cover) {
    return vec2(cover.r, 1.0 - cover.g * 2.0);
}

// Return the position across an old river channel, from 0 to 1. The channels follow the contours of
// the shore distance, bent by the lushness.
float compute_channel_phase(vec4 baked, float noise) {
    return fract(baked.a * 2.1 + baked.b * 4.5 + noise * 0.22);
}

// Return the distances along and to the right of `strip` (xy), and its half length and half width
// (zw).
vec4 compute_strip_coords(int strip, vec2 cells) {
    vec4 centre_and_axis = strips[3 * strip];
    vec2 offset = cells * CELL_M - centre_and_axis.xy;
    return vec4(dot(offset, centre_and_axis.zw),
                dot(offset, vec2(centre_and_axis.w, -centre_and_axis.z)), strips[3 * strip + 1].xy);
}

float compute_strip_distance_m(vec4 strip_coords) {
    vec2 excess = abs(strip_coords.xy) - strip_coords.zw;
    return strip_coords.z > 0.0 ? max(excess.x, excess.y) : 1e4;
}
