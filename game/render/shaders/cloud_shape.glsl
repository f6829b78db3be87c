// The surfaces of the volumetric cloud and fog: those of the weather map, displaced by noise.
// A "depth" is the distance inside a surface, in metres. It is negative outside.
#include "light.glsl"
#include "cloud_view.glsl"
#include "weather_column.glsl"
uniform sampler3D cloud_noise; // r: billows; g: wisps. From tools/cloud_noise.py

// The greatest displacements. They are small, so that what is drawn is what is simulated.
const float BILLOW_M = 60.0, DETAIL_M = 17.0, BASE_RELIEF_M = 26.0, FOG_WISP_M = 34.0;
// Distant billows are larger, most of all on a storm tower. The excess shrinks to nothing as the
// camera approaches.
const float DISTANT_BILLOW_M = 45.0, TOWER_BILLOW_M = 260.0;
const float BILLOW_TILE_M = 2100.0, DETAIL_TILE_M = 470.0, WISP_TILE_M = 131.0, TOWER_TILE_M = 6100.0;
// Hides the noise's period, which would otherwise show along the axes of a flat layer.
const mat3 NOISE_ROTATION = mat3(0.80, 0.36, -0.48, -0.60, 0.48, -0.64, 0.0, 0.80, 0.60);

// Return the altitudes of the cloud's base, its top and the fog's top. Absent layers cost no read.
vec3 sample_column(vec2 xy) {
    return vec3(QUALITY_CLOUD == 1 ? sample_cloud_layer(xy) : vec2(0.0, -1e5),
                QUALITY_FOG == 1 ? sample_fog_layer(xy).x : -1e5);
}

// Return the noise (-1..1) for a period of `tile_m`, filtered over `footprint_m`.
vec2 sample_cloud_noise(vec3 position, float tile_m, float footprint_m) {
    vec3 point = position + NOISE_OFFSET_M;
    float lod = log2(footprint_m * float(textureSize(cloud_noise, 0).x) / tile_m);
    return textureLod(cloud_noise, NOISE_ROTATION * point / tile_m, lod).rg * 2.0 - 1.0;
}

// The displacements shrink around the camera, so that it enters cloud where the simulation does.
float compute_displacement_scale(vec3 position) {
    return mix(0.06, 1.0, smoothstep(40.0, 320.0, distance(position, CAMERA_POSITION)));
}

float compute_billow_amplitude(vec3 position) {
    return BILLOW_M + DISTANT_BILLOW_M * smoothstep(200.0, 1400.0, distance(position, CAMERA_POSITION));
}

float compute_tower_amplitude(vec3 column, vec3 position) {
    return TOWER_BILLOW_M * smoothstep(500.0, 1800.0, position.z - column.x)
           * smoothstep(300.0, 4000.0, distance(position, CAMERA_POSITION));
}

// Return the upward unit normal of the cloud's top.
vec3 compute_top_normal(vec3 column, vec3 position) {
    const float SPAN_M = 96.0;
    vec2 tops_m = vec2(sample_cloud_layer(position.xy + vec2(SPAN_M, 0.0)).y,
                       sample_cloud_layer(position.xy + vec2(0.0, SPAN_M)).y);
    return normalize(vec3(column.y - tops_m, SPAN_M));
}

// Return the cloud's depth (x), and the noise (y, -1 in a crease and 1 on a bulge). `normal_z`
// converts a height below the top to a distance from it.
vec2 compute_cloud_depth(vec3 column, vec3 position, float normal_z, float footprint_m) {
    vec2 coarse = sample_cloud_noise(position, BILLOW_TILE_M, footprint_m);
    vec2 fine = footprint_m < 45.0 ? sample_cloud_noise(position, DETAIL_TILE_M, footprint_m)
                                   : vec2(0.0);
    if (footprint_m < 2.0)
        fine += sample_cloud_noise(position, WISP_TILE_M, footprint_m) * (0.36 - 0.18 * footprint_m);
    float height_m = position.z - column.x, tower_m = compute_tower_amplitude(column, position);
    // Rising air makes billows. Near the base, and in thin cloud, the edges are ragged instead.
    float billowing = smoothstep(0.0, 160.0, height_m);
    // A steep slope does not continue far above the top. Extrapolating it would make spikes.
    normal_z = mix(normal_z, 0.75, smoothstep(0.0, 260.0 + 2.0 * tower_m, position.z - column.y));
    float displacement_m =
        compute_billow_amplitude(position) * mix(0.6 * (coarse.r + coarse.g), coarse.r, billowing)
        + DETAIL_M * mix(1.6 * fine.g, fine.r, billowing);
    float scale = compute_displacement_scale(position);
    float top_depth_m = (column.y - position.z) * normal_z + scale * displacement_m;
    float relief = 0.7 * coarse.r + 0.5 * fine.r;
    if (tower_m > 0.0) {
        float tower = sample_cloud_noise(position, TOWER_TILE_M, footprint_m).r;
        top_depth_m += tower_m * tower;
        relief += 0.6 * tower * tower_m / TOWER_BILLOW_M;
    }
    float base_relief = 0.55 * (coarse.r + coarse.g) + 0.45 * fine.g;
    float base_depth_m = 0.5 * (height_m + scale * BASE_RELIEF_M * base_relief);
    return vec2(min(base_depth_m, top_depth_m), mix(0.8 * base_relief, relief, billowing));
}

float compute_fog_depth(vec3 column, vec3 position, float footprint_m) {
    vec2 coarse = sample_cloud_noise(position, 0.6 * BILLOW_TILE_M, footprint_m);
    float fine = sample_cloud_noise(position, 0.6 * DETAIL_TILE_M, footprint_m).g;
    float amplitude_m = FOG_WISP_M * compute_displacement_scale(position);
    return column.z - position.z + amplitude_m * (0.6 * coarse.g + 0.45 * coarse.r + 0.35 * fine);
}

// Return how far a ray can go without meeting a displaced surface, given typical slopes. It is
// negative near a surface or inside it. x is for the cloud and y is for the fog.
vec2 estimate_clearance(vec3 column, vec3 position, vec3 direction) {
    const float BASE_SLOPE = 0.25, TOP_SLOPE = 2.2, FOG_SLOPE = 0.3;
    float margin_m = compute_billow_amplitude(position) + DETAIL_M + compute_tower_amplitude(column, position);
    float below_m = (column.x - position.z - 1.5 * BASE_RELIEF_M)
                    / (max(direction.z, 0.0) + BASE_SLOPE);
    float above_m = (position.z - column.y) / TOP_SLOPE - 1.5 * margin_m;
    float fog_m = (position.z - column.z - 1.5 * FOG_WISP_M) / (max(-direction.z, 0.0) + FOG_SLOPE);
    return vec2(max(below_m, above_m), fog_m);
}
