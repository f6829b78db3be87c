// The windows from inside: a faint reflection of the cabin, and scratches that light up near the sun.
#include "aircraft_noise.glsl"
#include "aircraft_uniforms.glsl"
#include "light.glsl"
in vec3 position, body_position, normal;
out vec4 frag_colour;

const int SCRATCH_DIRECTION_COUNT = 12;
const float SCRATCH_SPACING_M = 0.016, SCRATCH_LENGTH_M = 0.07, SCRATCH_WIDTH_M = 0.00035;

// A scratch scatters light at right angles to itself, so the lit ones form rings around the sun.
float compute_scratches(vec2 point, vec2 to_sun) {
    float pixel_m = length(fwidth(point)) * 0.7, light = 0.0;
    for (int index = 0; index < SCRATCH_DIRECTION_COUNT; index++) {
        float angle = 3.1416 * (float(index) + 0.3) / float(SCRATCH_DIRECTION_COUNT);
        vec2 along = vec2(cos(angle), sin(angle));
        float row = dot(point, vec2(-along.y, along.x)) / SCRATCH_SPACING_M;
        float row_seed = hash_cell(vec2(floor(row), index * 7));
        float column = dot(point, along) / SCRATCH_LENGTH_M + 9.0 * row_seed;
        float seed = hash_cell(floor(vec2(row, column)) + float(index * 13));
        float centre = 0.5 + (row_seed - 0.5) * 0.6 * sin(3.1416 * fract(column));
        float distance_m = abs(fract(row) - centre) * SCRATCH_SPACING_M;
        float width_m = max(pixel_m, SCRATCH_WIDTH_M);
        float line = max(1.0 - distance_m / width_m, 0.0) * SCRATCH_WIDTH_M / width_m;
        float misalignment = dot(along, to_sun);
        light += line * smoothstep(0.6, 1.0, seed) * sin(3.1416 * fract(column))
                 * exp(-22.0 * misalignment * misalignment);
    }
    return light;
}

void main() {
    vec3 ray = normalize(body_position - BODY_CAMERA_POSITION);
    vec3 face_normal = abs(normalize(cross(dFdx(body_position), dFdy(body_position))));
    vec3 to_sun = BODY_SUN_DIRECTION - ray;
    bool is_side = face_normal.x > 0.7, is_roof = face_normal.z > 0.93;
    mat3x2 to_pane = is_side ? mat3x2(0, 0, 1, 0, 0, 1)
                             : is_roof ? mat3x2(1, 0, 0, 1, 0, 0) : mat3x2(1, 0, 0, -0.6, 0, 0.8);
    vec2 point = to_pane * body_position;
    float scratches = compute_scratches(point, normalize(to_pane * to_sun + 1e-6));
    float smears = compute_value_noise(point * vec2(9.0, 22.0)) * compute_value_noise(point * 5.0);
    float forward_scatter = 1.0 / (1.0 + 14.0 * dot(to_sun, to_sun));
    float sunlight = sample_terrain_shadow(position) * sample_shadow_maps(position, SUN_DIRECTION);
    float scatter = sunlight * forward_scatter * forward_scatter * (0.9 * scratches + 0.05 * smears);

    // The reflected ray sees the lit cabin below the sills, and the dark roof above them.
    vec3 scene_ray = normalize(position - CAMERA_POSITION), unit_normal = normalize(normal);
    float grazing = 1.0 - abs(dot(scene_ray, unit_normal));
    float cabin = 1.0 - smoothstep(-0.6, 0.1, reflect(scene_ray, unit_normal).z);
    float reflectance = 0.02 + 0.2 * grazing * grazing * grazing;
    vec3 reflection = (SKY_LIGHT + 0.15 * SUN_COLOUR) * (0.15 + 0.5 * cabin);
    float opacity = min(reflectance + scatter, 1.0);
    frag_colour =
        vec4(apply_tone_map((reflection * reflectance + 2.5 * SUN_COLOUR * scatter) / opacity), opacity);
}
