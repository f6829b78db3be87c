// The haze and the valley mist of a flight with no weather, for light.glsl.
uniform sampler2D mist_tops; // the altitude of the mist's upper surface

const float HAZE_SCALE_HEIGHT_M = 1500.0;
const float MIST_PER_M2 = 1.0 / 6500.0; // extinction per metre, per metre below the surface

// Return the mist's opacity along a ray that ends `height_m` above its surface. The density is
// proportional to the depth, and the depth is linear along the ray.
float compute_mist_opacity(float distance_m, float height_m) {
    float depth_m = max(-height_m, 0.0) + max(-CAMERA_MIST_HEIGHT_M, 0.0);
    float inside_m = distance_m * depth_m / (abs(height_m) + abs(CAMERA_MIST_HEIGHT_M) + 1.0);
    float optical_depth = MIST_DENSITY * MIST_PER_M2 * inside_m * 0.5 * min(depth_m, 150.0)
                          * distance_m / (distance_m + 1500.0);
    return optical_depth / (optical_depth + 1.0);
}

vec3 compute_mist_colour(vec3 horizon_colour, float sun_visibility) {
    return SKY_LIGHT * 0.8 + horizon_colour * (0.12 + 0.24 * sun_visibility)
           + SUN_COLOUR * (0.03 + 0.16 * sun_visibility);
}

vec3 compute_misted_sky_colour(vec3 direction) {
    const float RANGE_M = 6000.0;
    float opacity =
        compute_mist_opacity(RANGE_M, CAMERA_MIST_HEIGHT_M + max(direction.z, 0.0) * RANGE_M);
    vec3 sky = compute_sky_colour(direction);
    return mix(sky, compute_mist_colour(sky, 1.0), opacity);
}

vec4 compute_haze(vec3 position) {
    vec3 ray = position - CAMERA_POSITION;
    float distance_m = max(length(ray), 0.01);
    float mean_height_m = max(mix(position.z, CAMERA_POSITION.z, 0.35), 0.0);
    float density = HAZE_PER_M * (0.2 + 0.8 * exp(-mean_height_m / HAZE_SCALE_HEIGHT_M));
    // The optical depth is reduced at short range, which keeps foreground colours saturated.
    float optical_depth = density * distance_m * (distance_m + 700.0) / (distance_m + 3000.0);
    float transmittance =
        exp(-optical_depth) * clamp(1.667 - distance_m * (1.667 / HORIZON_M), 0.0, 1.0);
    float opacity = 1.0 - transmittance;
    float sunward = compute_sunward(ray, distance_m);
    vec3 horizon = compute_horizon_colour(sunward);
    vec3 haze = compute_haze_colour(sunward, opacity) * opacity;

    float top_m = textureLod(mist_tops, (position.xy + ORIGIN) / SHADOW_SPAN_M + 0.5, 0.0).r;
    float mist = compute_mist_opacity(distance_m, position.z - top_m);
#if QUALITY_SHADOW_MAPS
    float mist_sunlight = mist > 0.0 ? sample_terrain_shadow(vec3(position.xy, top_m)) : 0.0;
#else
    const float mist_sunlight = 0.5;
#endif
    // The mist is behind most of the haze, because it lies around `position`.
    haze += compute_mist_colour(horizon, mist_sunlight) * (mist * transmittance);
    return vec4(haze, transmittance * (1.0 - mist));
}

float compute_sky_transmittance(vec3 direction) {
    return 1.0;
}
