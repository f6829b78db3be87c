// One sphere of a cloud, as a billboard. See weather/puff_selection.py for the instance data.
// OCCLUDER draws only the depth of its opaque core.
#include "light.glsl"
#include "instancing.glsl"
#include "lightning.glsl"
#include "cloud_billboard.glsl"
uniform int copies_per_instance;

const float SCALE = 1.33; // the billboard's radius / the sphere's
// Both are in radii. The cores of the atlas's smaller levels are not opaque.
const float FULL_DETAIL_RANGE = 16.0, MAX_CORE_RANGE = 32.0;
// Times the squared range, this is 14 steps of the depth buffer from the cockpit. Interpolation
// can be in error by several.
const float CORE_OFFSET_PER_M = 7e-6;

float sample_sun_gap(vec3 position, float range_m) {
    vec3 point = position + SUN_DIRECTION * range_m;
    vec2 layer = sample_cloud_layer(point.xy);
    return 1.0 - smoothstep(-80.0, 320.0, layer.y - max(point.z, layer.x));
}

void main() {
    int index = gl_InstanceID * copies_per_instance + 2 * int(p3d_Vertex.z);
    vec4 sphere = fetch_instance(index), appearance = fetch_instance(index + 1);
    float radius_m = sphere.w * SCALE, floor_m = appearance.x, seed = appearance.z;
    Billboard axes = face_camera(sphere.xyz);

    // The part below the floor is cut off, unless the view is from above.
    float lift_m = sphere.z - floor_m + 30.0 + radius_m * 1.3 * max(-axes.forward.z, 0.0);
    vec4 corners = fetch_corners(seed);
    vec2 layer = sample_cloud_layer(sphere.xy);
    float range_m = distance(sphere.xyz, CAMERA_POSITION);
    float softness_m = mix(50.0, 170.0, smoothstep(0.0, 100.0, floor_m - layer.x)) + 0.004 * range_m;
    float row_height_m = radius_m * axes.up.z + 1.0;
    bool clears_terrain = sphere.z - radius_m > sample_fog_layer(sphere.xy).y + 350.0;
#ifdef OCCLUDER
    vec2 corner = corners.zw;
    float lowest_row = (softness_m - lift_m) / row_height_m;
    corner.y = max(corner.y, lowest_row);
    bool is_opaque = lowest_row < 0.0 && range_m < min(MAX_CORE_RANGE * radius_m, 12000.0) && clears_terrain;
    // It lies beyond the sphere's centre, so that it cuts no billboard that is drawn later.
    vec3 ray = sphere.xyz - CAMERA_POSITION + (axes.right * corner.x + axes.up * corner.y) * radius_m;
    ray *= 1.001 + CORE_OFFSET_PER_M * range_m;
    gl_Position = is_opaque ? p3d_ViewProjectionMatrix * vec4(CAMERA_POSITION + ray, 1.0)
                            : vec4(0.0, 0.0, 2.0, 1.0);
#else
    vec2 corner = corners.xy;
    // A corner below the floor moves up and outward, so that its edges still enclose the puff.
    float rise = max(min(-lift_m / row_height_m, 0.0) - corner.y, 0.0);
    corner += vec2(sign(corner.x) * min(rise, max(0.84 - abs(corner.x), 0.0)), rise);
    vec3 offset = (axes.right * corner.x + axes.up * corner.y) * radius_m;
    vec3 position = sphere.xyz + offset;
    // Every pixel is nearer than the sphere's centre, by which the billboards are sorted.
    vec3 ray = (position - CAMERA_POSITION) * (range_m / length(vec2(range_m, radius_m)));
    gl_Position = p3d_ViewProjectionMatrix * vec4(CAMERA_POSITION + ray, 1.0);

    // The light is that of a point on the sphere's visible side, so overlapping puffs agree.
    vec3 surface = sphere.xyz + offset * 0.7 - axes.forward * (0.4 * sphere.w);
    float above_base_m = position.z - layer.x + radius_m * max(-axes.forward.z, 0.0);
    float exposure = smoothstep(-80.0, 200.0 + 0.25 * (layer.y - layer.x), above_base_m);
    float sunlight = (0.25 + 0.75 * sample_sun_gap(surface, 0.9 * sphere.w + 120.0))
                     * (0.35 + 0.65 * sample_sun_gap(surface, sphere.w + 900.0));
    vec3 ambient = mix(compute_cloud_colour(compute_cloud_shade(layer), 0.0),
                       CLEAR_SKY_LIGHT * 0.85 + CUMULUS_SUN_COLOUR * 0.05,
                       exposure * (1.0 - 0.75 * OVERCAST));
    vec3 direct = CUMULUS_SUN_COLOUR * (0.76 * sunlight * (0.15 + 0.85 * exposure) * (1.0 - 0.4 * OVERCAST));
    ambient += compute_lightning_glow(surface);
    vec4 haze = compute_cloud_haze(position, mix(0.4, 0.8, OVERCAST));
    shaded_colour = compute_display_colour(ambient, haze);
    colour_range = compute_display_colour(ambient + direct, haze) - shaded_colour;

    float side = dot(SUN_DIRECTION, axes.right) * get_mirroring(seed);
    float above = dot(SUN_DIRECTION, axes.up), behind = dot(SUN_DIRECTION, axes.forward);
    float front = max(-behind, 0.0), back = max(behind, 0.0);
    vec2 sides = max(vec2(-side, side), 0.0);
    light_weights = vec4(sides * sides * 0.95 + 0.42 * front * front + 0.06 * back,
                         0.22 + 0.6 * max(above, 0.0) + 0.25 * front, back * back * (0.5 + back));

    float clearance_m = clears_terrain ? 1e5 : position.z + 0.3 * radius_m - sample_fog_layer(position.xy).y;
    float level = clamp(floor(log2(range_m / (radius_m * FULL_DETAIL_RANGE)) + 1.0), 0.0, 3.0);
    uv_and_fades = vec4(compute_atlas_uv(corner, seed, level),
                        min((lift_m + offset.z) / softness_m, clearance_m / 200.0), appearance.y);
#endif
}
