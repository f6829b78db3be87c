// Computes a particle's position, size and colour from its spawn record. See effects/particles.py.
#define AFTER_CLOUD_PASS
#include "lamps.glsl"
#include "light.glsl"
uniform mat4 p3d_ViewProjectionMatrix;
uniform mat4 p3d_ViewMatrix;
uniform mat4 p3d_ProjectionMatrix;
uniform sampler2D spawn_data;
uniform float clock_s;
uniform int particles_per_instance;
in vec4 p3d_Vertex; // xy: quad corner; z: pool slot within the instance
out vec4 vertex_colour;
out vec3 uv_and_height; // xy: atlas UV; z: scaled height above the ground plane

const float SPRITE_EXTENT = 0.87; // every sprite is transparent beyond this fraction of its cell
const float SPECKS = 1.0, SHARD = 2.0, GLOW = 3.0, SPRAY = 4.0, SPRITE_COUNT = 5.0;
// Particles are fill-rate bound, so one fades out before it reaches this fraction of the image
// height.
const float MAX_SCREEN_SIZE = QUALITY_MAX_PARTICLE_SIZE;

vec4 fetch_spawn_texel(int texel) {
    int slot = gl_InstanceID * particles_per_instance + int(p3d_Vertex.z);
    return texelFetch(spawn_data, ivec2(texel, slot), 0).bgra;
}

// Integrate a velocity that decays exponentially from `start_velocity` to `drift.xyz`, with the
// time constant `drift.w`.
vec3 compute_displacement(vec3 start_velocity, vec4 drift, float age) {
    float drag_time = drift.w;
    return drift.xyz * age
           + (start_velocity - drift.xyz) * drag_time * (1.0 - exp(-age / drag_time));
}

void main() {
    // spawn: position and time; launch: velocity and lifetime
    vec4 spawn = fetch_spawn_texel(0), launch = fetch_spawn_texel(1);
    float age = clock_s - spawn.w;
    vertex_colour = vec4(0.0);
    uv_and_height = vec3(0.0);
    gl_Position = vec4(0.0, 0.0, 2.0, 1.0);
    if (age < 0.0 || age >= launch.w) return;

    vec4 drift = fetch_spawn_texel(2), base_colour = fetch_spawn_texel(3),
         appearance = fetch_spawn_texel(4), ground_plane = fetch_spawn_texel(5);
    float sprite = appearance.z, seed = appearance.w, age_fraction = age / launch.w;
    vec3 ground_normal = vec3(-ground_plane.yz, 1.0);
    float start_height = spawn.z - ground_plane.x;
    float radius = mix(appearance.x, appearance.y, sqrt(age_fraction));
    vec2 corner = p3d_Vertex.xy * SPRITE_EXTENT;
    float angle = seed * 400.0 + age * (seed - 0.5);
    float opacity =
        base_colour.a * smoothstep(0.0, 0.07, age) * (1.0 - age_fraction) * (1.0 - age_fraction);

    if (sprite == SHARD) {
        // A shard tumbles until it lands, then stops. Bisection finds the landing time.
        float lower = 0.0, upper = age;
        for (int i = 0; i < 12; i++) {
            float midpoint = 0.5 * (lower + upper);
            if (start_height + dot(compute_displacement(launch.xyz, drift, midpoint), ground_normal)
                > 0.0)
                lower = midpoint;
            else upper = midpoint;
        }
        age = upper;
        angle = seed * 400.0 + age * (seed - 0.5) * 24.0;
        corner.x *= 0.6 + 0.4 * cos(age * 11.0 + seed * 90.0);
        opacity = 1.0 - smoothstep(0.9, 1.0, age_fraction);
    }

    vec3 displacement = compute_displacement(launch.xyz, drift, age);
    float height = start_height + dot(displacement, ground_normal);
    // Puffs and shards are kept above the ground plane, so they slide up a slope.
    if (sprite == 0.0 || sprite == SHARD) {
        float lift = max(radius * 0.3 - height, 0.0);
        displacement.z += lift;
        height += lift;
    }
    vec3 centre = spawn.xyz - vec3(ORIGIN, 0.0) + displacement;
    float distance_m = distance(centre, CAMERA_POSITION);
    float screen_size = radius * p3d_ProjectionMatrix[1][1] / distance_m;
    // Specks fade sooner: magnified, they are blurred discs on a mostly empty quad.
    screen_size *= sprite == SPECKS ? 1.8 : 1.0;
    opacity *= (1.0 - smoothstep(MAX_SCREEN_SIZE * 0.5, MAX_SCREEN_SIZE, screen_size))
               * smoothstep(1.5, 3.0, distance_m);
    opacity *= 1.0 - smoothstep(PARTICLE_RANGE_M * 0.75, PARTICLE_RANGE_M, distance_m);
    opacity -= 0.04 * screen_size; // drops a large puff once it is too faint to see
    if (opacity < 0.012) return;

    if (sprite == SPRAY) {
        // Spray is stretched along its motion across the view.
        vec3 velocity = mix(drift.xyz, launch.xyz, exp(-age / drift.w));
        vec3 ray = (centre - CAMERA_POSITION) / distance_m;
        vec2 motion = (mat3(p3d_ViewMatrix) * (velocity - ray * dot(velocity, ray))).xy;
        angle = atan(motion.y, motion.x + 1e-4) + (seed - 0.5) * 0.7;
        corner *= vec2(1.7, seed > 0.5 ? 0.8 : -0.8);
    }
    vec2 rotated = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * corner;
    vec3 outward = vec3(rotated, 0.0) * mat3(p3d_ViewMatrix);
    vec3 position = centre + outward * radius;

    // Shade as a translucent sphere: brighter on the sun's side and when backlit.
    vec3 view_direction = (CAMERA_POSITION - centre) / distance_m;
    float diffuse =
        0.55 + 0.22 * dot(outward, SUN_DIRECTION) + 0.1 * abs(dot(view_direction, SUN_DIRECTION));
    vec3 light = compute_ambient(vec3(0.0, 0.0, 0.5 + 0.35 * outward.z))
                 + SUN_COLOUR * diffuse * sample_terrain_shadow(centre) + compute_lamp_light(centre);
    if (sprite == GLOW) light = vec3(2.2);
    vertex_colour = vec4(compute_display_colour(to_linear(base_colour.rgb) * light
                                                    * (0.75 + 0.5 * fract(seed * 17.0)),
                                                compute_haze(centre)),
                         opacity);

    float softness = sprite == SHARD ? 0.01 : 0.6 * radius;
    vec2 sprite_uv = p3d_Vertex.xy * (0.5 * SPRITE_EXTENT) + 0.5;
    uv_and_height = vec3((sprite + sprite_uv.x) / SPRITE_COUNT, sprite_uv.y,
                         (height + dot(outward, ground_normal) * radius) / softness);
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
