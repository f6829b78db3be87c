// The light that volumetric cloud and fog scatter toward the camera.
#include "cloud_shape.glsl"
#include "lightning.glsl"

const int SUN_STEP_COUNT = 7, NOISY_SUN_STEP_COUNT = 3;
const float FIRST_SUN_STEP_M = 16.0, SUN_STEP_RATIO = 2.3;
// Below the true extinction, because light that is scattered forward continues with the beam.
const float SUN_EXTINCTION_PER_M = 0.036;

// The Henyey-Greenstein function, scaled so that isotropic scattering is 1.
float compute_phase(float cosine, float anisotropy) {
    float denominator = 1.0 + anisotropy * (anisotropy - 2.0 * cosine);
    return (1.0 - anisotropy * anisotropy) * inversesqrt(denominator) / denominator;
}

// Return the weights of three orders of scattering. Each is more isotropic than the last.
vec3 compute_scattering_weights(vec3 direction) {
    float cosine = dot(direction, SUN_DIRECTION);
    return vec3(0.24 + 0.1 * compute_phase(cosine, 0.8), 0.15 + 0.08 * compute_phase(cosine, 0.5), 0.11);
}

// Return the sunlight behind `optical_depth`. The last order diffuses, and never reaches 0.
float compute_scattered_sunlight(float optical_depth, vec3 weights) {
    return dot(weights, vec3(exp(-optical_depth * vec2(1.0, 0.25)), 1.0 / (1.0 + 0.38 * optical_depth)));
}

// Return the optical depth toward the sun (x), and the cosine between the surface's normal and the
// sun (y). `start_depth_m` is the depth of `position`.
vec2 march_to_sun(vec3 position, float start_depth_m, float normal_z, float footprint_m) {
    float step_m = FIRST_SUN_STEP_M, start_m = 0.0, path_m = 0.0, cosine = 0.0;
    for (int i = 0; i < SUN_STEP_COUNT; i++) {
        vec3 point = position + SUN_DIRECTION * (start_m + 0.5 * step_m);
        vec3 column = vec3(sample_cloud_layer(point.xy), 0.0);
        float depth_m = i < NOISY_SUN_STEP_COUNT
                            ? compute_cloud_depth(column, point, normal_z, footprint_m).x
                            : min(point.z - column.x, 0.6 * (column.y - point.z) - 20.0);
        path_m += step_m * clamp(0.4 + depth_m / (14.0 + 0.25 * step_m), 0.0, 1.0);
        if (i < 2) cosine += 0.5 * (start_depth_m - depth_m) / (start_m + 0.5 * step_m);
        start_m += step_m;
        step_m *= SUN_STEP_RATIO;
    }
    return vec2(path_m * SUN_EXTINCTION_PER_M, cosine);
}

// Return the diffuse light that passes down through `thickness_m` of cloud.
vec3 compute_diffuse_light(float thickness_m) {
    vec3 base = compute_cloud_colour(compute_cloud_shade(vec2(0.0, thickness_m)), 0.0);
    // Under scattered cloud, the blue sky also reaches the base from the sides.
    return mix(CLEAR_SKY_LIGHT, base, mix(0.72, 1.0, OVERCAST) * smoothstep(0.0, 250.0, thickness_m));
}

vec3 compute_cloud_light(vec3 column, vec3 position, vec3 normal, vec2 shape, float footprint_m,
                         vec3 weights) {
    vec2 sun = march_to_sun(position, shape.x, normal.z, footprint_m);
    // Diffusely reflected light falls off on a slope that is turned from the sun, and in a crease.
    weights.yz *= 0.8 + 0.36 * shape.y;
    weights *= 1.0 + (0.36 * clamp(sun.y, -0.3, 1.3) - 0.2) * exp(-0.2 * sun.x);
    vec3 sunlight = CUMULUS_SUN_COLOUR * compute_scattered_sunlight(sun.x, weights)
                    * sample_baked_shadow(position);
    float cover_m = max((column.y - position.z) * mix(normal.z, 1.0, 0.5), 0.0);
    float underside = 1.0 - smoothstep(0.0, 160.0, position.z - column.x);
    // A crease on top sees less sky. On the underside, a bulge has more cloud above it.
    float occlusion = 1.0 + shape.y * mix(0.3, -0.36, underside);
    vec3 ambient = compute_diffuse_light(cover_m) * occlusion * (1.0 - 0.25 * underside * (1.0 - DECK_WEIGHT));
    // The upper side of a billow faces the sky, which gives relief to the cloud's shaded side.
    const float RISE_M = 22.0;
    float raised_depth_m =
        compute_cloud_depth(column, position + vec3(0.0, 0.0, RISE_M), normal.z, footprint_m).x;
    ambient *= 1.0 + 0.3 * (1.0 - underside) * (clamp((shape.x - raised_depth_m) / RISE_M, -0.6, 1.5) - 0.5);
    // Low among tall clouds, their neighbours hide the sky. Sunlit neighbours reflect warmer light.
    float openness = smoothstep(0.0, 1300.0, position.z - column.x);
    ambient *= mix(1.0, 0.55 + 0.45 * openness, OVERCAST * (1.0 - smoothstep(0.0, 250.0, cover_m)));
    ambient += CUMULUS_SUN_COLOUR * (0.03 * (1.0 - underside) * exp(-cover_m / 200.0));
    return sunlight + 0.72 * ambient + compute_lightning_glow(position);
}

vec3 compute_fog_light(vec3 column, vec3 position, float depth_m, float footprint_m, vec3 weights) {
    const float STEP_M = 45.0;
    vec3 point = position + SUN_DIRECTION * STEP_M;
    float next_depth_m = compute_fog_depth(column, point, footprint_m);
    float path_m = STEP_M * smoothstep(-15.0, 20.0, 0.5 * (depth_m + next_depth_m))
                   + max(next_depth_m, 0.0) / max(SUN_DIRECTION.z, 0.15);
    float visibility = sample_terrain_shadow(position);
    float slope_factor = 0.6 + 0.55 * clamp((depth_m - next_depth_m) / STEP_M, -0.6, 1.0);
    float sunlight = compute_scattered_sunlight(0.5 * SUN_EXTINCTION_PER_M * path_m, weights);
    vec3 ambient = mix(CLEAR_SKY_LIGHT, SKY_LIGHT, smoothstep(0.0, 30.0, depth_m));
    return CUMULUS_SUN_COLOUR * (visibility * slope_factor * sunlight)
           + ambient * (0.9 + 0.15 * clamp((position.z - column.z) / FOG_WISP_M, -1.0, 1.0));
}

// Return a factor with a mean of 1. Its wisps stream past a camera that is in the cloud.
float compute_wisp_shading(vec3 position, float distance_m) {
    const float RANGE_M = 110.0;
    if (distance_m >= RANGE_M) return 1.0;
    return 1.0 + 0.3 * (1.0 - distance_m / RANGE_M) * sample_cloud_noise(position, 190.0, 1.0).g;
}
