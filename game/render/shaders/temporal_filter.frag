// Blends in the reprojected previous frame, which removes the shimmer of details that are smaller
// than a multisample. The camera is not jittered, so a still image is unchanged.
#include "tone_curve.glsl"
uniform sampler2D source_texture;
uniform sampler2D history_texture;
uniform sampler2D occlusion_texture; // g: view depth
uniform mat4 p3d_ProjectionMatrix;
uniform mat4 reprojection[1]; // camera coordinates (right, forward, up) to the previous clip space
uniform vec4 history[1];      // x: weight; y: the aircraft's distance
out vec4 frag_colour;

const float AIRCRAFT_MARGIN_M = 14.0;

// Catmull-Rom interpolation from 3 x 3 bilinear reads. A linear one would blur more each frame.
vec3 sample_history(vec2 position_px) {
    vec2 base = floor(position_px - 0.5) + 0.5, t = position_px - base;
    vec2 first = -0.5 * t * (1.0 - t) * (1.0 - t), last = -0.5 * t * t * (1.0 - t);
    vec2 middle = 1.0 - first - last;
    vec2 weights[3] = vec2[](first, middle, last);
    vec2 taps[3] = vec2[](base - 1.0, base + (t + first - 2.0 * last) / middle, base + 2.0);
    vec3 sum = vec3(0.0);
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            vec2 uv = to_scene_uv(vec2(taps[x].x, taps[y].y));
            sum += weights[x].x * weights[y].y * textureLod(history_texture, uv, 0.0).rgb;
        }
    }
    return sum;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 current = texelFetch(source_texture, pixel, 0).rgb;
    frag_colour = vec4(current, 1.0);
    if (history[0].x == 0.0) return; // The history may be uninitialised.

    vec3 darkest = current, brightest = current;
    float depth_m = 1e6;
    for (int i = 0; i < 9; i++) {
        ivec2 neighbour = clamp_pixel(pixel + ivec2(i % 3, i / 3) - 1);
        vec3 light = texelFetch(source_texture, neighbour, 0).rgb;
        darkest = min(darkest, light);
        brightest = max(brightest, light);
        depth_m = min(depth_m, texelFetch(occlusion_texture, neighbour, 0).g);
    }
    vec2 slopes = (gl_FragCoord.xy / DRAWN_SIZE_PX * 2.0 - 1.0)
                  / vec2(p3d_ProjectionMatrix[0][0], p3d_ProjectionMatrix[1][1]);
    vec3 position = vec3(slopes.x, 1.0, slopes.y) * depth_m;
    vec4 clip = reprojection[0] * vec4(position, 1.0);
    if (max(abs(clip.x), abs(clip.y)) >= clip.w) return;

    vec2 previous_px = (clip.xy / clip.w * 0.5 + 0.5) * DRAWN_SIZE_PX;
    // The clamp rejects history that shows another surface.
    vec3 previous = clamp(sample_history(previous_px), darkest, brightest);
    // The reprojection assumes a static scene, so it is wrong for the aircraft.
    float weight = history[0].x
                   * smoothstep(0.7, 1.0, abs(length(position) - history[0].y) / AIRCRAFT_MARGIN_M);
    // Dividing by luminance blends as if after tone mapping, so that a glint does not dominate.
    vec2 weights = vec2(1.0 - weight, weight)
                   / (1.0 + vec2(compute_luminance(current), compute_luminance(previous)));
    frag_colour.rgb = (current * weights.x + previous * weights.y) / (weights.x + weights.y);
}
