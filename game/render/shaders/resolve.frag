// Finishes the multisample resolve and applies ambient occlusion. The output is linear HDR.
#include "tone_curve.glsl"
uniform sampler2D scene_texture;
uniform sampler2D occlusion_texture;
out vec4 frag_colour;

const float MAX_LIGHT = 48.0;
const ivec2 AXES[4] = ivec2[](ivec2(1, 0), ivec2(0, 1), ivec2(1, 1), ivec2(1, -1));

// One NaN or infinity would spread through the bloom pyramid and stay in the adapted exposure.
vec3 fetch_light(ivec2 pixel) {
    vec3 light = texelFetch(scene_texture, clamp_pixel(pixel), 0).rgb;
    // A bit test, because compilers may optimise isnan() away. It also rejects negative values.
    bvec3 is_valid = lessThanEqual(floatBitsToUint(light), uvec3(0x7f800000u));
    return min(vec3(is_valid.r ? light.r : 0.0, is_valid.g ? light.g : 0.0,
                    is_valid.b ? light.b : 0.0),
               MAX_LIGHT);
}

// An invertible curve with the tone curve's shoulder, from 0..infinity to 0..1.
vec3 compress_light(vec3 light) {
    return light * inversesqrt(TOE / SHOULDER + light * light);
}

vec3 expand_light(vec3 compressed) {
    return compressed * sqrt(TOE / SHOULDER / max(1.0 - compressed * compressed, 1e-4));
}

// The driver averages samples in linear light, so one bright sample saturates an edge pixel.
// Recover the pixel's coverage from its neighbours across the edge, and blend those after
// compression instead.
vec3 resolve_edge(ivec2 pixel) {
    vec3 centre = fetch_light(pixel), first = centre, second = centre;
    float contrast = 0.0;
    for (int i = 0; i < 4; i++) {
        vec3 forward = fetch_light(pixel + AXES[i]), backward = fetch_light(pixel - AXES[i]);
        float difference = compute_luminance(forward - backward);
        if (abs(difference) > abs(contrast)) {
            contrast = difference;
            first = backward;
            second = forward;
        }
    }
    if (abs(contrast) < 0.05) return centre;
    float coverage = clamp(compute_luminance(centre - first) / contrast, 0.0, 1.0);
    vec3 correction = mix(compress_light(first), compress_light(second), coverage)
                      - compress_light(mix(first, second, coverage));
    return min(expand_light(max(compress_light(centre) + correction, 0.0)), centre);
}

float blur_occlusion(ivec2 pixel) {
    float depth_m = texelFetch(occlusion_texture, pixel, 0).g;
    vec2 sum = vec2(0.0);
    for (int y = -2; y < 2; y++) {
        for (int x = -2; x < 2; x++) {
            vec2 texel = texelFetch(occlusion_texture, clamp_pixel(pixel + ivec2(x, y)), 0).rg;
            sum += vec2(texel.r, 1.0) * (1.0 - smoothstep(0.04, 0.12, abs(texel.g / depth_m - 1.0)));
        }
    }
    return sum.x / sum.y;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 light = resolve_edge(pixel);
    // Occlusion applies to sky light only, and a bright pixel is mostly sunlight.
    float ambient_fraction = 1.0 - 0.75 * smoothstep(0.08, 0.6, compute_luminance(light));
    // The volumetric clouds multiply the scene's alpha by their transmittance.
    ambient_fraction *= clamp(1.3 * texelFetch(scene_texture, pixel, 0).a, 0.0, 1.0);
    frag_colour = vec4(light * mix(1.0, blur_occlusion(pixel), ambient_fraction), 1.0);
}
