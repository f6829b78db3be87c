// A quad around the moon, which holds its disc and its halo.
#include "night_sky.glsl"
in vec4 p3d_Vertex;
out vec2 offset;        // in radii of the disc
flat out vec4 lighting_and_brightness; // xyz: toward the sun, in the disc's axes

const float RADIUS = 0.021; // in radians: several times the real moon's, as it is remembered

void main() {
    vec3 right = normalize(cross(MOON_DIRECTION, vec3(0.0, 0.0, 1.0)));
    mat3 axes = mat3(right, cross(right, MOON_DIRECTION), -MOON_DIRECTION);
    offset = p3d_Vertex.xy * MOON_HALO_RADII;
    lighting_and_brightness =
        vec4(TRUE_SUN_DIRECTION * axes, compute_glow_transmittance(MOON_DIRECTION));
    gl_Position = project_direction(axes * vec3(offset * RADIUS, -1.0));
}
