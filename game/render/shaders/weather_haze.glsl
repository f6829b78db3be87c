// Haze, precipitation, fog and cloud along a ray from the camera, for light.glsl. A haze is the
// in-scattered light (rgb) and the transmittance (a).
uniform sampler2D shower_table; // from weather/showers.py

// With volumetric clouds, their pass adds all but the air to whatever was drawn before it.
#if QUALITY_VOLUMETRIC_CLOUD_ROWS && !defined AFTER_CLOUD_PASS
#define HAS_ANALYTIC_CLOUD 0
#else
#define HAS_ANALYTIC_CLOUD 1
#endif

const float NEAR_CLOUD_RANGE_M = 400.0;

// Return the haze of a uniform medium.
vec4 make_haze(vec3 colour, float transmittance) {
    return vec4(colour * (1.0 - transmittance), transmittance);
}

vec4 combine_haze(vec4 near, vec4 far) {
    return vec4(near.rgb + far.rgb * near.a, near.a * far.a);
}

// Return the fraction of a segment that is inside a half-space, from the depths of its two ends.
float compute_inside_fraction(float start_m, float end_m) {
    return (max(start_m, 0.0) + max(end_m, 0.0)) / (abs(start_m) + abs(end_m) + 0.01);
}

// Return a factor for the optical depth that keeps the aircraft visible from the chase camera. It
// reaches 1 at half of the visibility.
float thin_near_haze(float distance_m, float extinction_per_m) {
    return min(distance_m * extinction_per_m * (2.0 / VISIBILITY_OPTICAL_DEPTH), 1.0);
}

// In good visibility, nearby haze is thinned as on a clear day. It is exact at the visibility.
float compute_air_optical_depth(float distance_m) {
    float depth = AIR_EXTINCTION_PER_M * distance_m, x = depth / VISIBILITY_OPTICAL_DEPTH;
    return depth * mix(1.0, (x + 0.06) / (x + 0.4) * (1.4 / 1.06), NEAR_HAZE_THINNING);
}

float compute_shower_optical_depth(vec3 ray, float distance_m) {
    float range_m = length(ray.xy) + 0.01, fraction = min(range_m / SHOWER_RANGE_M, 1.0);
    const float ROWS = float(SHOWER_TABLE_ROWS);
    vec2 uv = vec2(atan(ray.y, ray.x + 1e-4) / 6.283185 + 0.5,
                   (sqrt(fraction) * (ROWS - 1.0) + 0.5) / ROWS);
    float depth_m = MEAN_BASE_M + 250.0 - CAMERA_POSITION.z;
    return textureLod(shower_table, uv, 0.0).r * PRECIPITATION_EXTINCTION_PER_M
           * min(distance_m, SHOWER_RANGE_M) * compute_inside_fraction(depth_m, depth_m - ray.z);
}

// `air_scale` multiplies the optical depth of the air. In front of the sky, haze has the horizon's
// colour at any depth.
vec4 compute_air_haze(vec3 ray, float distance_m, float air_scale, bool is_sky) {
    float air = compute_air_optical_depth(distance_m) * air_scale;
    float transmittance = exp(-air) * clamp(1.667 - distance_m * (1.667 / HORIZON_M), 0.0, 1.0);
    vec3 colour = compute_haze_colour(compute_sunward(ray, distance_m), is_sky ? 1.0 : 1.0 - transmittance);
#if HAS_ANALYTIC_CLOUD && QUALITY_PRECIPITATION
    float shower = compute_shower_optical_depth(ray, distance_m);
    // Only the air in front of a shower pales it. Its depth is estimated from the shower's own.
    float front_m = min(distance_m, SHOWER_RANGE_M) / (shower + 2.0);
    vec3 shower_colour = mix(HORIZON_COLOUR, SHOWER_COLOUR, exp(-0.5 * AIR_EXTINCTION_PER_M * front_m));
    return combine_haze(make_haze(shower_colour, exp(-shower)), make_haze(colour, transmittance));
#else
    return make_haze(colour, transmittance);
#endif
}

// Return the haze of the cloud that the camera is in or next to.
vec4 compute_near_cloud_haze(vec3 ray, float distance_m) {
    float length_m = min(distance_m, NEAR_CLOUD_RANGE_M);
    vec3 segment = ray * (length_m / distance_m);
    vec2 starts_m = vec2(CAMERA_TOP_DEPTH_M, CAMERA_BASE_DEPTH_M);
    vec2 ends_m = starts_m + vec2(dot(segment, CAMERA_TOP_NORMAL), segment.z);
    float inside_m = length_m * max(compute_inside_fraction(starts_m.x, ends_m.x)
                                    + compute_inside_fraction(starts_m.y, ends_m.y) - 1.0, 0.0);
    // From outside, the cloud's surface is softened, because the planes only approximate it.
    float gap_m = max(-min(starts_m.x, starts_m.y), 0.0);
    float density = CLOUD_EXTINCTION_PER_M * inside_m / (inside_m + gap_m * 25.0 + 0.01);
    return make_haze(compute_cloud_colour(CAMERA_SHADE, CAMERA_HEIGHT_FRACTION),
                     mix(1.0, exp(-density * inside_m * thin_near_haze(distance_m, CLOUD_EXTINCTION_PER_M)), CLOUD_PROXIMITY));
}

// Return the haze of the cloud around `position`, in which distant ridges fade out gradually.
vec4 compute_far_cloud_haze(vec3 position, float distance_m) {
    vec2 layer = sample_cloud_layer(position.xy);
    float margin_m = min(distance_m * 0.07, 150.0);
    vec2 depths_m = vec2(position.z - layer.x, layer.y - position.z);
    // A deck also hides whatever is on its other side.
    vec2 beyond_m = DECK_WEIGHT * 1e4 * vec2(CAMERA_TOP_WEIGHT > 0.5, CAMERA_TOP_WEIGHT <= 0.5);
    depths_m += beyond_m + vec2(margin_m, -0.2 * margin_m);
    float opacity = smoothstep(0.0, 1.15 * margin_m + 1.0, min(depths_m.x, depths_m.y))
                    * smoothstep(0.0, 160.0, layer.y - layer.x) * smoothstep(70.0, 200.0, distance_m);
    float height_fraction =
        mix(clamp((position.z - layer.x) / max(layer.y - layer.x, 50.0), 0.0, 1.0),
            0.88 * CAMERA_TOP_WEIGHT, DECK_WEIGHT);
    return make_haze(compute_cloud_colour(compute_cloud_shade(layer), height_fraction),
                     1.0 - opacity);
}

// Return the light of the fog's surface, with gentle billows that face toward the sun or away.
vec3 compute_fog_colour(vec3 surface, float distance_m) {
    vec2 xy = surface.xy + ORIGIN + TIME_S * 0.6;
    xy += 170.0 * sin(xy.yx * vec2(0.0041, 0.0033));
    vec3 phases = xy * mat3x2(0.0071, 0.0023, -0.0043, 0.0102, 0.0131, -0.0147);
    vec3 waves = cos(phases) * (1.0 - smoothstep(vec3(9e3, 6e3, 3e3), vec3(14e3, 1e4, 6e3),
                                                 vec3(distance_m)));
    vec2 slope = mat3x2(0.95, 0.31, -0.39, 0.92, 0.45, -0.5) * waves;
    float relief = 0.42 * dot(slope, SUN_DIRECTION.xy);
    float sunlight = sample_baked_shadow(surface) * (1.0 + relief) * (1.0 - DECK_WEIGHT);
    vec3 ambient = CLEAR_SKY_LIGHT * vec3(0.8, 0.92, 1.02);
    vec3 sunlit = ambient + (CLOUD_TOP_COLOUR - ambient) * (0.1 + 0.62 * sunlight);
    return mix(sunlit, THIN_BASE_COLOUR * 0.9, smoothstep(-10.0, 30.0, CAMERA_FOG_DEPTH_M));
}

// `depth_m` is that of the ray's end below the fog's top.
vec4 compute_fog_haze(vec3 ray, float distance_m, float depth_m) {
    float fraction = compute_inside_fraction(CAMERA_FOG_DEPTH_M, depth_m);
    // From outside, the fog thins out toward its shore.
    float shore_m = min(distance_m * 0.03, 70.0) * clamp(-CAMERA_FOG_DEPTH_M / 40.0, 0.0, 1.0);
    float thinning = shore_m > 0.0 ? smoothstep(0.0, shore_m + 0.01, depth_m) : 1.0;
    float opacity = (1.0 - exp(-FOG_EXTINCTION_PER_M * distance_m * fraction
                               * thin_near_haze(distance_m, FOG_EXTINCTION_PER_M))) * thinning;
    vec3 surface = CAMERA_POSITION + ray * (1.0 - fraction);
    return make_haze(compute_fog_colour(surface, distance_m), 1.0 - opacity);
}

// Add the fog and the cloud around the camera to the haze of something that is above all fog.
vec4 add_near_haze(vec4 haze, vec3 ray, float distance_m) {
#if HAS_ANALYTIC_CLOUD && QUALITY_FOG
    if (CAMERA_FOG_DEPTH_M > 0.0)
        haze = combine_haze(compute_fog_haze(ray, distance_m, CAMERA_FOG_DEPTH_M - ray.z), haze);
#endif
#if HAS_ANALYTIC_CLOUD && QUALITY_CLOUD
    haze = combine_haze(compute_near_cloud_haze(ray, distance_m), haze);
#endif
    return haze;
}

// Return the haze in front of a cloud's surface. A sunlit one shows through more air than land does.
vec4 compute_cloud_haze(vec3 position, float air_scale) {
    vec3 ray = position - CAMERA_POSITION;
    float distance_m = max(length(ray), 0.01);
    return add_near_haze(compute_air_haze(ray, distance_m, air_scale, false), ray, distance_m);
}

vec4 compute_haze(vec3 position) {
    vec3 ray = position - CAMERA_POSITION;
    float distance_m = max(length(ray), 0.01);
    vec4 haze = compute_air_haze(ray, distance_m, 1.0, false);
#if HAS_ANALYTIC_CLOUD && QUALITY_FOG
    vec4 fog = compute_fog_haze(ray, distance_m, sample_fog_layer(position.xy).x - position.z);
    // Sunlit fog shows through the air as cloud does, and the fog around the camera hides the air.
    haze = mix(combine_haze(haze, fog), combine_haze(fog, haze),
               mix(0.6 * sqrt(haze.a), 1.0, smoothstep(-30.0, 0.0, CAMERA_FOG_DEPTH_M)));
#endif
#if HAS_ANALYTIC_CLOUD && QUALITY_CLOUD
    vec4 cloud = compute_far_cloud_haze(position, distance_m);
    haze = mix(combine_haze(haze, cloud), combine_haze(cloud, haze),
               0.7 * sqrt(haze.a) * CAMERA_TOP_WEIGHT);
    haze = combine_haze(compute_near_cloud_haze(ray, distance_m), haze);
#endif
    return haze;
}

// Return the haze in front of the sky in the unit `direction`, beyond that in the sky's own colour.
vec4 compute_sky_haze(vec3 direction) {
    const float LAYER_DEPTH_M = 900.0, MAX_DISTANCE_M = 0.4 * HORIZON_M;
    float distance_m = LAYER_DEPTH_M / max(direction.z, LAYER_DEPTH_M / MAX_DISTANCE_M);
    float excess = max(1.0 - HAZE_PER_M / AIR_EXTINCTION_PER_M, 0.0);
    vec3 ray = direction * distance_m;
    excess *= 1.0 - 0.85 * sqrt(NEAR_HAZE_THINNING);
    return add_near_haze(compute_air_haze(ray, distance_m, excess, true), ray, distance_m);
}

vec3 compute_misted_sky_colour(vec3 direction) {
    vec4 haze = compute_sky_haze(direction);
    return compute_sky_colour(direction) * haze.a + haze.rgb;
}

float compute_sky_transmittance(vec3 direction) {
    return compute_sky_haze(direction).a;
}
