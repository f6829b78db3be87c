// Drops and flakes repeat through space in cubic cells, and each is drawn in the cell that is in
// front of the camera. See weather/precipitation.py.
#define AFTER_CLOUD_PASS
#include "lamps.glsl"
#include "streak.glsl"
uniform mat4 p3d_ViewMatrix;
uniform vec4 precipitation[3];
uniform mat4 cabin_transform[1]; // from scene coordinates to a cube of -1..1 around the cabin
in vec4 p3d_Vertex;              // xy: quad corner; z: particle index within the instance
flat out vec4 colour;
out vec3 capsule;

#define LATTICE_OFFSET_M precipitation[0].xyz // the air's displacement - the camera's position
#define CLOCK_S precipitation[0].w
#define AIR_VELOCITY_MPS precipitation[1].xyz // relative to the camera
#define PARTICLE_COUNT precipitation[1].w
#define SNOW_FRACTION precipitation[2].x

const float SHUTTER_S = 1.0 / 60.0;
// A preset with more drops draws each fainter.
const float DROP_OPACITY = 0.8 * pow(1400.0 / float(QUALITY_PRECIPITATION_PARTICLE_COUNT), 0.22);
// Each cell size divides PRECIPITATION_PERIOD_M. A particle in a large cell stands for many.
const vec4 CELL_FRACTIONS = 1.0 / vec4(8.0, 4.0, 2.0, 1.0);
const vec4 DROP_RADII_M = vec4(0.0022, 0.0036, 0.0065, 0.012);
const vec4 FLAKE_RADII_M = vec4(0.008, 0.012, 0.02, 0.033);
// Any multiple of these wraps without a jump when CLOCK_S does.
const float SPEED_STEP_MPS = PRECIPITATION_PERIOD_M / PRECIPITATION_PERIOD_S;
const float FREQUENCY_STEP_RAD_S = 6.2831853 / PRECIPITATION_PERIOD_S;

vec4 hash_index(uint index) {
    uvec4 bits = index * uvec4(0x9E3779B1u, 0x85EBCA77u, 0xC2B2AE3Du, 0x27D4EB2Fu) + 0x165667B1u;
    bits = (bits ^ (bits >> 15u)) * 0x2C1B3C6Du;
    bits = (bits ^ (bits >> 13u)) * 0x297A2D39u;
    return vec4(ivec4(bits >> 8u)) / 16777216.0;
}

bool intersects_cabin(vec3 head, vec3 tail) {
    vec3 start = (cabin_transform[0] * vec4(head, 1.0)).xyz;
    vec3 inverse_axis = 1.0 / (mat3(cabin_transform[0]) * (tail - head) + 1e-7);
    vec3 entries = -start * inverse_axis - abs(inverse_axis);
    vec3 exits = -start * inverse_axis + abs(inverse_axis);
    return max(max(entries.x, entries.y), max(entries.z, 0.0))
           < min(min(exits.x, exits.y), min(exits.z, 1.0));
}

// Particles near the landing light also show its stray light, which is too weak for the ground.
vec3 compute_particle_lamp_light(vec3 position) {
#if QUALITY_NIGHT
    vec3 ray = position - LANDING_LIGHT_POSITION;
    float distance_m = length(ray) + 0.01;
    float lobe = smoothstep(0.35, 1.0, dot(ray, LANDING_LIGHT_DIRECTION) / distance_m);
    vec3 on_axis = LANDING_LIGHT_POSITION + LANDING_LIGHT_DIRECTION * (2.5 * distance_m);
    return compute_lamp_light(position) + 0.3 * lobe * compute_lamp_light(on_axis);
#else
    return vec3(0.0);
#endif
}

void main() {
    int index = gl_InstanceID * PRECIPITATION_BATCH_SIZE + int(p3d_Vertex.z);
    vec4 seed = hash_index(uint(index)), traits = fract(seed * 251.0);
    vec4 layer = vec4(equal(ivec4(index & 3), ivec4(0, 1, 2, 3)));
    float cell_m = PRECIPITATION_PERIOD_M * dot(layer, CELL_FRACTIONS);
    float snow = float(seed.w < SNOW_FRACTION), size = traits.x;

    float fall_mps = mix(6.0 + 3.0 * size, 0.8 + 0.7 * size, snow);
    fall_mps = round(fall_mps / SPEED_STEP_MPS) * SPEED_STEP_MPS;
    vec2 frequencies = round((0.9 + 1.8 * traits.yz) / FREQUENCY_STEP_RAD_S) * FREQUENCY_STEP_RAD_S;
    vec2 flutter_m = 0.16 * snow * sin(frequencies * CLOCK_S + 40.0 * seed.xy);
    vec3 lattice_m = LATTICE_OFFSET_M + vec3(flutter_m, -fall_mps * CLOCK_S);

    // A long lens moves the cell away, where it fills the view.
    vec3 forward = -vec3(p3d_ViewMatrix[0].z, p3d_ViewMatrix[1].z, p3d_ViewMatrix[2].z);
    vec3 centre = forward * max(0.44, 0.16 * p3d_ProjectionMatrix[1][1]);
    vec3 in_cell = fract(seed.xyz + lattice_m / cell_m - centre) - 0.5;
    vec3 ray = (centre + in_cell) * cell_m;
    vec3 head = CAMERA_POSITION + ray;
    vec3 tail = head - (AIR_VELOCITY_MPS - vec3(0.0, 0.0, fall_mps)) * (SHUTTER_S * (1.0 - 0.45 * snow));
    float radius_m = dot(layer, mix(DROP_RADII_M, FLAKE_RADII_M, snow)) * (0.55 + 0.7 * size);
    Streak streak = project_streak(head, tail, radius_m, p3d_Vertex.xy);

    in_cell = abs(in_cell);
    float opacity = clamp((0.5 - max(in_cell.x, max(in_cell.y, in_cell.z))) * 12.0, 0.0, 1.0)
                    * clamp(streak.min_depth_m / cell_m * 14.0 - 1.2, 0.0, 1.0)
                    * clamp((PARTICLE_COUNT - float(index)) / 32.0, 0.0, 1.0);
    // Motion blur dims a streak. The square root keeps a fast one visible.
    opacity *= streak.coverage * mix(DROP_OPACITY, 1.0, snow) * (0.6 + 0.4 * traits.w)
               * inversesqrt(1.0 + streak.capsule.z * mix(0.05, 0.09, snow));

    vec3 lamp_light = compute_particle_lamp_light(head) * mix(1.0, 1.6, snow);
    // A drop refracts the sky, and scatters sunlight forward. A flake is diffuse.
    float sunward = 0.5 + 0.5 * dot(normalize(ray), SUN_DIRECTION);
    sunward *= sunward * sunward;
    vec3 light = mix(1.25 * HORIZON_COLOUR + 0.3 * SKY_LIGHT, 0.9 * HORIZON_COLOUR + 0.9 * SKY_LIGHT, snow)
                 + SUN_COLOUR * (precipitation[2].y * (0.05 + 0.3 * snow + 0.7 * sunward * sunward))
                 + lamp_light;
    // A brightly lit streak stays visible through its motion blur.
    colour = vec4(apply_tone_map(light), min(opacity * (1.0 + min(4.0 * lamp_light.g, 1.2)), 1.0));
    capsule = streak.capsule;
    bool is_visible = opacity > 0.02 && streak.min_depth_m > 0.0 && !intersects_cabin(head, tail);
    gl_Position = is_visible ? streak.clip_position : CULLED_POSITION;
}
