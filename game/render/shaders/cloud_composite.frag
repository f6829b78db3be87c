// Upsamples the marched clouds. The output is in-scattered light (rgb) and transmittance (a).
//
// NEAR and FAR split the geometry's texels into two groups at a threshold depth. Both output that
// depth, and their opposite depth tests give each multisample the mean of its own group.
// SKY covers the samples that have no geometry, and also serves the water's reflection.
#include "light.glsl"
#include "cloud_view.glsl"
in vec2 uv;
flat in float mirror_depth_m;
out vec4 frag_colour;

const vec4 NO_CLOUD = vec4(0.0, 0.0, 0.0, 1.0);

#ifdef SKY
uniform sampler2D sky_clouds;
uniform sampler2D reflection_clouds;
uniform mat4 p3d_ViewProjectionMatrix;

// Four bilinear reads average the 3 x 3 texels over which the march's jitter is uniform.
vec4 sample_filtered(sampler2D source) {
    vec2 offset = 0.55 / vec2(textureSize(source, 0));
    return 0.25 * (textureLod(source, uv + offset, 0.0) + textureLod(source, uv - offset, 0.0)
                   + textureLod(source, uv + vec2(offset.x, -offset.y), 0.0)
                   + textureLod(source, uv - vec2(offset.x, -offset.y), 0.0));
}

void main() {
    gl_FragDepth = 1.0;
    if (mirror_depth_m == 0.0) {
        frag_colour = sample_filtered(sky_clouds);
        return;
    }
    // The reflection has no depth prepass, so its clouds cover all that is above their base.
    frag_colour = sample_filtered(reflection_clouds);
    vec3 origin = CAMERA_POSITION - vec3(0.0, 0.0, mirror_depth_m), ray = compute_mirrored_ray(uv);
    vec3 base = origin;
    for (int i = 0; i < 2; i++)
        base = origin + ray * max(sample_cloud_layer(base.xy).x - origin.z, 1.0) / max(ray.z, 0.02);
    vec4 clip = p3d_ViewProjectionMatrix * vec4(base, 1.0);
    gl_FragDepth = clip.z / clip.w * 0.5 + 0.5;
}
#else
uniform sampler2D geometry_clouds;

const float MIN_EDGE_RATIO = 1.2;
const float AIRCRAFT_RANGE_M = 40.0;

void main() {
    ivec2 size = textureSize(geometry_clouds, 0), centre = ivec2(uv * vec2(size));
    float depths_m[9], nearest_m = SKY_DEPTH_M, farthest_m = 0.0;
    for (int i = 0; i < 9; i++) {
        depths_m[i] = fetch_depth_m(clamp(centre + ivec2(i % 3, i / 3) - 1, ivec2(0), size - 1));
        nearest_m = min(nearest_m, depths_m[i]);
        if (depths_m[i] < SKY_DEPTH_M) farthest_m = max(farthest_m, depths_m[i]);
    }
    if (farthest_m == 0.0) discard;
    // Without an edge the near group is empty: a wire that the prepass missed stays clear.
    float threshold_m = farthest_m > MIN_EDGE_RATIO * nearest_m
                            ? sqrt(nearest_m * farthest_m)
                            : min(0.5 * nearest_m, AIRCRAFT_RANGE_M);
    gl_FragDepth = encode_depth(threshold_m);

    vec2 offset = uv * vec2(size) - vec2(centre) - 0.5;
    vec4 sum = vec4(0.0);
    float weight_sum = 0.0;
    for (int i = 0; i < 9; i++) {
#ifdef NEAR
        if (depths_m[i] >= threshold_m) continue;
#else
        if (depths_m[i] < threshold_m || depths_m[i] == SKY_DEPTH_M) continue;
#endif
        ivec2 step = ivec2(i % 3, i / 3) - 1;
        vec2 weights = 1.501 - abs(vec2(step) - offset);
        sum += weights.x * weights.y
               * texelFetch(geometry_clouds, clamp(centre + step, ivec2(0), size - 1), 0);
        weight_sum += weights.x * weights.y;
    }
    frag_colour = weight_sum > 0.0 ? sum / weight_sum : NO_CLOUD;
}
#endif
