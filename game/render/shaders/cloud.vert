// Distant cumulus, low on the horizon: billboards, at most one in each cell of a drifting grid. The
// grid moves with the camera, so that they cannot be approached and taken for the weather's cloud.
#include "light.glsl"
uniform mat4 p3d_ViewProjectionMatrix;
in vec4 p3d_Vertex; // xy: the cell, relative to the camera's
in vec2 corner;     // 0..1, right and up
out vec2 uv;
out vec3 haze;
flat out vec4 sun_weights; // of the atlas's three lights, and of the light through thin edges
flat out vec4 sun_and_erosion;
flat out vec4 ambient_and_opacity;

const float DRIFT_MPS = 5.0;
const float BASE_ALTITUDE_M = 3100.0;
const float MIN_RANGE_M = 11000.0;
const float BASE_V = 0.133; // of a cell of the atlas
const float CELL_COUNT = 3.14159 * (CLOUD_RANGE_M / CLOUD_CELL_M) * (CLOUD_RANGE_M / CLOUD_CELL_M);
const float EARTH_DIAMETER_M = 12.7e6;

// Return four uniform random values, 0..1.
vec4 hash_cell(vec2 cell, uint seed) {
    uvec2 index = uvec2(cell + 1e5);
    uint hash = index.x * 747796405u + index.y * 2891336453u + seed * 277803737u;
    hash = (hash ^ (hash >> 16u)) * 2246822519u;
    hash = (hash ^ (hash >> 13u)) * 3266489917u;
    return vec4((uvec4(hash) >> uvec4(0u, 8u, 16u, 24u)) & 255u) / 256.0;
}

void main() {
    vec2 camera_xy = vec2(-DRIFT_MPS * TIME_S, 0.0);
    vec2 cell = floor(camera_xy / CLOUD_CELL_M) + p3d_Vertex.xy;
    vec4 placement = hash_cell(cell, 1u), shape = hash_cell(cell, 2u);
    vec2 offset = (cell + 0.1 + 0.8 * placement.xy) * CLOUD_CELL_M - camera_xy;
    float range_m = length(offset);
    // Clouds gather in fields with clear sky between them, and are largest in a field's centre.
    float field = 1.0 + sin(dot(cell, vec2(0.9, 0.35))) * sin(dot(cell, vec2(-0.3, 0.75)) + 1.0);
    float width_m = 2000.0 + 3400.0 * shape.x * shape.x * field;
    float nearness = 1.0 - smoothstep(MIN_RANGE_M, MIN_RANGE_M + 800.0, range_m - width_m);
    float opacity = 1.0 - smoothstep(0.7, 1.0, range_m / CLOUD_RANGE_M);
    bool is_drawn = placement.z * CELL_COUNT < field * float(QUALITY_CUMULUS_COUNT)
                    && nearness < 1.0 && opacity > 0.0;

    float altitude_m = BASE_ALTITUDE_M + 160.0 * placement.w - range_m * range_m / EARTH_DIAMETER_M;
    vec3 to_base = vec3(offset + 0.01, altitude_m - CAMERA_POSITION.z);
    vec3 forward = normalize(to_base);
    vec3 right = normalize(vec3(forward.y, -forward.x, 0.0)) * (shape.y < 0.5 ? -1.0 : 1.0);
    vec3 up = normalize(vec3(0.0, 0.0, 1.0) - forward * (forward.z * 0.9));
    // The atlas is ordered by height, and the quad omits the empty top of the cell.
    float variant = floor((0.65 * shape.z + 0.35 * shape.x) * 8.0);
    vec2 cell_uv = corner * vec2(1.0, CLOUD_MIN_HEIGHT + CLOUD_HEIGHT_STEP * variant);
    vec3 ray = to_base + (right * (cell_uv.x - 0.5) + up * (cell_uv.y - BASE_V) * (0.42 + 0.14 * shape.w)) * width_m;
    const vec2 ATLAS_SIZE = vec2(CLOUD_ATLAS_COLUMNS, CLOUD_ATLAS_ROWS);
    uv = (vec2(mod(variant, ATLAS_SIZE.x), floor(variant / ATLAS_SIZE.x)) + cell_uv) / ATLAS_SIZE;
    gl_Position = is_drawn ? p3d_ViewProjectionMatrix * vec4(CAMERA_POSITION + ray, 1.0)
                           : vec4(0.0, 0.0, 2.0, 1.0);

    float side = dot(SUN_DIRECTION, right), behind = dot(SUN_DIRECTION, forward);
    float front = max(-behind, 0.0), back = max(behind, 0.0);
    vec2 sides = max(vec2(-side, side), 0.0);
    sun_weights = vec4(sides * sides + 0.42 * front * front + 0.04 * back,
                       0.6 * max(SUN_DIRECTION.z, 0.0), back * back * (0.55 + 1.8 * pow(back, 10.0)));
    float transmittance = exp(-range_m * HAZE_PER_M * 0.3);
    sun_and_erosion = vec4(CUMULUS_SUN_COLOUR * (0.72 * transmittance), nearness * nearness);
    ambient_and_opacity = vec4(mix(SKY_LIGHT, HORIZON_COLOUR, 0.15) * 0.9 * transmittance, opacity * min(2.5 - 2.5 * nearness, 1.0));
    ambient_and_opacity.a *= compute_sky_transmittance(normalize(ray));
    haze = compute_sky_colour(normalize(ray)) * (1.0 - transmittance);
}
