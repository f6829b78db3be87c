// The scene mirrored about the nearest water. scenery/planar_reflection.py sets the uniforms.
#include "light.glsl"
#if QUALITY_PLANAR_REFLECTIONS
uniform sampler2D reflection_map;
uniform mat4 reflection_matrix[1]; // scene coordinates to the mirrored camera's clip space
uniform vec4 reflection_plane[1];  // x: the mirror's altitude; y: its strength, 0..1

// Return the linear light (rgb) that water at `position` with the unit `normal` reflects, without
// the sun's disc, and its validity (a). Blend another reflection in where the validity is below 1.
vec4 sample_planar_reflection(vec3 position, vec3 normal) {
    vec3 ray = position - CAMERA_POSITION;
    float distance_m = max(length(ray), 0.01);
    // Water at another level reflects in a direction that is wrong by about this angle.
    float error_rad = 2.0 * abs(position.z - reflection_plane[0].x) / (distance_m + 10.0);
    float validity = reflection_plane[0].y * (1.0 - smoothstep(0.05, 0.14, error_rad));
    // From high up, waves blur a reflection away. A sharp one of a cloud looks like a stain.
    validity *= 1.0 - smoothstep(500.0, 1300.0, abs(ray.z));
    if (validity <= 0.0) return vec4(0.0);

    // A ripple turns the reflected ray, mostly in the vertical plane. The reflected object is
    // assumed to be half as far from the water as the camera is.
    vec3 deflection = reflect(ray, normal) - vec3(ray.xy, -ray.z);
    deflection.z = max(deflection.z, -0.7 * abs(ray.z)); // never into the water
    vec4 clip = reflection_matrix[0] * vec4(position + deflection * 0.33, 1.0);
    vec2 screen = clip.xy / max(clip.w, 1e-3);
    validity *= 1.0 - smoothstep(1.05, 1.35, max(abs(screen.x), abs(screen.y)));
    vec3 light = textureLod(reflection_map, screen * 0.5 + 0.5, 0.0).rgb;
    return vec4(clamp(light, 0.0, 8.0), validity);
}
#endif
