// Per-vertex lighting that matches the terrain's, for a small object that lies on it.
#include "ground_weather.glsl"
#include "palette.glsl"
#include "vertex_lighting.glsl"

// `baked` is the light map's texel below the object.
void shade_ground_object(vec3 position, vec3 normal, vec3 albedo, vec4 baked) {
    float snow = QUALITY_WINTER == 1 ? 1.0 : compute_dusting(position.z);
    albedo *= sqrt(compute_wet_darkening(position.z));
    albedo = mix(albedo, SNOW, snow * clamp(normal.z * 2.5, 0.0, 1.0));
    vec3 ambient = compute_ground_ambient(position.z) * (0.85 + 0.25 * normal.z)
                   + compute_lamp_light(position, normal);
    float diffuse =
        clamp(baked.r * 3.5, 0.0, 1.0) * max(dot(normal, SUN_DIRECTION) * 0.8 + 0.15, 0.0)
        * sample_cloud_shadow(position);
    emit_colour(position, to_linear(albedo) * ambient * (baked.g * 1.35),
                to_linear(albedo) * SUN_COLOUR * diffuse, position + normal * 0.08);
}
