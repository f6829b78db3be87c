// A star, as a quad of a fixed size in pixels.
#include "night_sky.glsl"
uniform mat4 p3d_ModelMatrix;
in vec4 p3d_Vertex;
in vec2 corner;
in vec4 p3d_Color; // a: brightness
out vec2 offset;
flat out vec3 colour;

const float RADIUS_PX = 1.9;

void main() {
    vec3 direction = mat3(p3d_ModelMatrix) * p3d_Vertex.xyz;
    // Faint stars vanish first, in twilight, near the horizon and near the moon.
    float contrast = compute_sky_darkness(direction) * smoothstep(-0.1, 0.3, direction.z)
                     * smoothstep(0.03, 0.3, distance(direction, MOON_DIRECTION));
    float brightness = max(p3d_Color.a * contrast - 0.12 * (1.0 - contrast), 0.0)
                       * compute_glow_transmittance(direction);
    float radius_px = RADIUS_PX * sqrt(get_pixel_scale()) * (1.0 + 0.3 * p3d_Color.a);
    colour = p3d_Color.rgb * brightness;
    offset = corner;
    gl_Position = project_direction(direction);
    gl_Position.xy +=
        corner * (2.0 * radius_px * step(0.004, brightness) * gl_Position.w) / DRAWN_SIZE_PX;
}
