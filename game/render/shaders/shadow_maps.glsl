// The sun's cascaded shadow maps, for light.glsl. scenery/shadow_maps.py sets the uniforms.
#if QUALITY_SHADOW_MAPS
// An atlas of 2 x 2. Cascade 0 has only the aircraft, and the others have only the scenery.
const int CASCADE_COUNT = 4;
uniform sampler2DShadow shadow_map;
uniform mat4 shadow_matrices[CASCADE_COUNT]; // scene coordinates to each cascade's clip space
uniform vec4 shadow_sizes[CASCADE_COUNT];    // in metres: width, depth and one texel
uniform float is_shadow_pass;
#define IS_SHADOW_PASS (is_shadow_pass > 0.5)

const float SUN_DIAMETER_RAD = 0.0093;

vec3 project_to_cascade(int cascade, vec3 position, vec3 normal) {
    vec3 bias = (normal + SUN_DIRECTION * 0.7) * shadow_sizes[cascade].z;
    return (shadow_matrices[cascade] * vec4(position + bias, 1.0)).xyz;
}

// Average 3 x 3 bilinear comparisons, `spacing_m` apart.
float filter_cascade(int cascade, vec3 clip, float spacing_m) {
    vec2 centre = vec2(cascade % 2, cascade / 2) * 0.5 + 0.25;
    float spacing = 2.0 * spacing_m / shadow_sizes[cascade].x, light = 0.0;
    for (int i = 0; i < 9; i++) {
        vec2 tap = clamp(clip.xy + vec2(i % 3 - 1, i / 3 - 1) * spacing, -0.999, 0.999);
        light += textureLod(shadow_map, vec3(centre + tap * 0.25, clip.z * 0.5 + 0.5), 0.0);
    }
    return light / 9.0;
}

float sample_aircraft_shadow(vec3 position, vec3 normal) {
    vec3 clip = project_to_cascade(0, position, normal);
    if (any(greaterThan(abs(clip), vec3(1.0)))) return 1.0;
    // The penumbra widens with the distance beyond the aircraft, until the shadow fades out.
    vec3 size_m = shadow_sizes[0].xyz;
    float gap_m = max((clip.z * 0.5 + 0.5) * size_m.y - size_m.x * 0.7, 0.0);
    float spacing_m = size_m.z + min(gap_m * SUN_DIAMETER_RAD / 3.0, 0.25);
    return mix(filter_cascade(0, clip, spacing_m), 1.0, smoothstep(-0.5, 1.0, clip.z));
}

// Use the finest cascade that contains `position`, and blend to the next one near its border.
float sample_scenery_shadow(vec3 position, vec3 normal) {
    float light = 0.0, remaining_weight = 1.0;
    for (int cascade = 1; cascade < CASCADE_COUNT && remaining_weight > 0.0; cascade++) {
        vec3 clip = project_to_cascade(cascade, position, normal);
        float border = max(abs(clip.x), max(abs(clip.y), abs(clip.z)));
        float weight = remaining_weight * (1.0 - smoothstep(0.78, 0.99, border));
        if (weight > 0.0) light += weight * filter_cascade(cascade, clip, shadow_sizes[cascade].z);
        remaining_weight -= weight;
    }
    return light + remaining_weight;
}

// Return the fraction of sunlight that trees, buildings and the aircraft do not occlude.
float sample_shadow_maps(vec3 position, vec3 normal) {
    return sample_aircraft_shadow(position, normal) * sample_scenery_shadow(position, normal);
}
#else
#define IS_SHADOW_PASS false

float sample_shadow_maps(vec3 position, vec3 normal) {
    return 1.0;
}
#endif
