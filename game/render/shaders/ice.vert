// Rime, which grows into the airflow, or frost on the WINDSCREEN. Vertices are in body axes.
#include "light.glsl"
#include "lamps.glsl"
uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ModelViewProjectionMatrix;
uniform vec4 ice[1];
in vec4 p3d_Vertex;
in vec3 p3d_Normal;
#ifdef WINDSCREEN
in float frame_distance_m;
#endif
CENTROID out vec4 colour;
out vec3 pattern_and_cover; // xy: metres across the surface; z: positive under the ice

const vec3 ICE_ALBEDO = vec3(0.84, 0.87, 0.9);
const float MAX_THICKNESS_M = 0.06, SURFACE_OFFSET_M = 0.004, MAX_FROST_WIDTH_M = 0.16;

void main() {
    float amount = sqrt(ice[0].x);
    vec3 point = p3d_Vertex.xyz, normal = p3d_Normal;
#ifdef WINDSCREEN
    colour.a = smoothstep(0.2, 0.4, normal.y);
    float cover = amount - frame_distance_m / MAX_FROST_WIDTH_M;
    pattern_and_cover = vec3(point.x, point.z - 0.4 * point.y, cover);
#else
    colour.a = 1.0;
    // The ice starts on the stagnation line, and spreads aft.
    float cover = normal.y - (0.8 - 0.6 * amount);
    pattern_and_cover = vec3(point.x + 0.7 * point.z, 0.5 * point.y + 0.7 * point.z, 2.0 * cover);
    float thickness_m = MAX_THICKNESS_M * ice[0].x * max(cover, 0.0);
    point += normal * (SURFACE_OFFSET_M + 0.5 * thickness_m) + vec3(0.0, 0.6 * thickness_m, 0.0);
#endif
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(point, 1.0);

    vec3 position = (p3d_ModelMatrix * vec4(point, 1.0)).xyz;
    normal = mat3(p3d_ModelMatrix) * normal;
    // Light scatters through ice, so its shaded side is lit too.
    float diffuse = sample_terrain_shadow(position) * (0.36 + 0.34 * dot(normal, SUN_DIRECTION));
    vec3 light = 0.7 * SKY_LIGHT + 0.7 * compute_ambient(normal) + SUN_COLOUR * diffuse
                 + compute_lamp_light(position, normal);
    colour.rgb = compute_display_colour(ICE_ALBEDO * light, compute_haze(position));
}
