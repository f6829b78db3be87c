#include "light.glsl"
out vec4 frag_colour;
#if defined(SUN) || QUALITY_HDR
in vec3 ray;
#endif

#ifdef SUN
flat in float sun_opacity;

void main() {
    vec3 sun_offset = ray - SUN_DIRECTION;
    float squared_offset = dot(sun_offset, sun_offset);
    float halo = max(0.0012 / (squared_offset + 0.0012) - 0.06, 0.0);
    float disc = clamp((0.00017 - squared_offset) * 30000.0, 0.0, 1.0);
    // Dense haze hides the sun.
    float opacity = max(disc, halo * 0.8) * clamp(ray.z * 200.0, 0.0, 1.0)
                    * min(0.001 / HAZE_PER_M * max(ray.z, 0.12), 1.0);
    opacity *= sun_opacity;
    vec3 light = GLOW_COLOUR * 0.5 + SUN_COLOUR * (0.6 + halo + disc * 14.0);
    frag_colour = vec4(apply_tone_map(light), opacity);
}
#else
uniform sampler2D cirrus_map;
in vec3 clear_sky;
in vec4 cirrus_colour;
in vec2 uv;

void main() {
#if QUALITY_HDR
    vec3 colour = compute_misted_sky_colour(normalize(ray));
#else
    vec3 colour = clear_sky;
#endif
#if QUALITY_CIRRUS_CLOUDS
    colour = mix(colour, cirrus_colour.rgb, texture(cirrus_map, uv).r * cirrus_colour.a);
#endif
    frag_colour = vec4(colour, 1.0);
}
#endif
