#include "night_sky.glsl"
uniform mat4 p3d_ModelMatrix;
in vec4 p3d_Vertex;
in vec2 p3d_MultiTexCoord0;
out vec3 uv_and_brightness;

void main() {
    vec3 direction = mat3(p3d_ModelMatrix) * p3d_Vertex.xyz;
    float contrast = compute_sky_darkness(direction) * smoothstep(-0.05, 0.25, direction.z)
                     * smoothstep(0.1, 0.7, distance(direction, MOON_DIRECTION));
    uv_and_brightness =
        vec3(p3d_MultiTexCoord0, 0.17 * contrast * contrast * compute_glow_transmittance(direction));
    gl_Position = project_direction(direction);
}
