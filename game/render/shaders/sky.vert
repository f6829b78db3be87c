// The sky dome. With SUN, a small quad around the sun instead.
#include "lamps.glsl"
#include "light.glsl"
uniform mat4 p3d_ViewProjectionMatrix;
in vec4 p3d_Vertex;
#if defined(SUN) || QUALITY_HDR
out vec3 ray;
#endif
#ifdef SUN
flat out float sun_opacity;
#else
out vec3 clear_sky;
out vec4 cirrus_colour; // a: opacity
out vec2 uv;
#endif

void main() {
#ifdef SUN
    vec3 right = normalize(cross(SUN_DIRECTION, vec3(0.0, 0.0, 1.0)));
    vec3 direction =
        SUN_DIRECTION + (right * p3d_Vertex.x + cross(right, SUN_DIRECTION) * p3d_Vertex.y) * 0.14;
    // After dusk, SUN_DIRECTION points to the moon.
    sun_opacity = step(DARKNESS, 0.5) * compute_sky_transmittance(SUN_DIRECTION);
#else
    vec3 direction = p3d_Vertex.xyz;
    vec3 sun_offset = direction - SUN_DIRECTION;
    vec3 cirrus_light = SKY_LIGHT * 0.8
                        + CIRRUS_SUN_COLOUR * (0.24 + 0.09 / (dot(sun_offset, sun_offset) + 0.16));
    clear_sky = apply_tone_map(compute_misted_sky_colour(direction));
    cirrus_colour = vec4(apply_tone_map(cirrus_light), clamp(direction.z * 7.0, 0.0, 1.0) * 0.5);
    cirrus_colour.a *= compute_sky_transmittance(direction);
    uv = direction.xy / (max(direction.z, 0.0) + 0.16) * mat2(0.05, 0.10, -0.035, 0.17)
         + vec2(TIME_S * 0.0002, 0.0);
#endif
#if defined(SUN) || QUALITY_HDR
    ray = direction;
#endif
    // z = w puts the vertex on the far plane, behind all other geometry.
    gl_Position = (p3d_ViewProjectionMatrix * vec4(direction, 0.0)).xyww;
}
