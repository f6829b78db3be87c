// Screen-space ambient occlusion from depth. Writes the visibility (r) and the view depth (g).
// The sample pattern repeats every 4 x 4 pixels, and resolve.frag averages exactly that block.
#include "viewport.glsl"
uniform sampler2D depth_texture;
uniform mat4 p3d_ProjectionMatrixInverse;
uniform mat4 p3d_ProjectionMatrix;
out vec4 frag_colour;

const int SAMPLE_COUNT = 12;
const float GOLDEN_ANGLE = 2.39996;
const float FADE_START_M = 250.0, FADE_END_M = 700.0;
const float MIN_SINE = 0.14; // ignores the creases between the triangles of a smooth surface
const float STRENGTH = 2.3;
const int BAYER[16] = int[](0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5);

vec3 fetch_view_position(ivec2 pixel) {
    // The limit keeps w above 0 at the far plane, despite rounding.
    float depth = min(texelFetch(depth_texture, clamp_pixel(pixel), 0).r, 0.99999);
    vec3 clip = vec3((vec2(pixel) + 0.5) / DRAWN_SIZE_PX, depth) * 2.0 - 1.0;
    vec4 position = p3d_ProjectionMatrixInverse * vec4(clip, 1.0);
    return position.xyz / position.w;
}

// Return the shorter one-sided difference along `axis`, which does not cross a silhouette.
vec3 compute_tangent(ivec2 pixel, ivec2 axis, vec3 centre) {
    vec3 forward = fetch_view_position(pixel + axis) - centre;
    vec3 backward = centre - fetch_view_position(pixel - axis);
    return normalize(abs(forward.z) < abs(backward.z) ? forward : backward);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 centre = fetch_view_position(pixel);
    float depth_m = -centre.z;
    frag_colour = vec4(1.0, min(depth_m, 6e4), 0.0, 1.0);
    if (depth_m > FADE_END_M) return;

    vec3 normal = cross(compute_tangent(pixel, ivec2(1, 0), centre),
                        compute_tangent(pixel, ivec2(0, 1), centre));
    normal /= max(length(normal), 1e-6);
    float radius_m = 0.14 * pow(depth_m, 0.75);
    float radius_px = min(radius_m / depth_m * p3d_ProjectionMatrix[1][1], 0.3) * 0.5 * DRAWN_SIZE_PX.y;
    float jitter = (float(BAYER[(pixel.x & 3) + 4 * (pixel.y & 3)]) + 0.5) / 16.0;
    float occlusion = 0.0;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        float angle = float(i) * GOLDEN_ANGLE + jitter * 6.28319;
        float offset_px = 1.5 + radius_px * (float(i) + fract(jitter * 5.0)) / float(SAMPLE_COUNT);
        ivec2 neighbour = pixel + ivec2(round(vec2(cos(angle), sin(angle)) * offset_px));
        vec3 offset = fetch_view_position(neighbour) - centre;
        float distance_m = max(length(offset), 1e-4);
        // A distant occluder has no weight, so a foreground object has no dark halo.
        float weight = 1.0 - smoothstep(0.8, 1.8, distance_m / radius_m);
        if (neighbour == clamp_pixel(neighbour))
            occlusion += weight * max(dot(offset, normal) / distance_m - MIN_SINE, 0.0);
    }
    occlusion *= 1.0 - smoothstep(FADE_START_M, FADE_END_M, depth_m);
    frag_colour.r = 1.0 / (1.0 + STRENGTH * 2.0 * occlusion / float(SAMPLE_COUNT));
}
