// Mud and dust on the airframe. `rest` is a position in body axes, and its normal's up component.
#include "aircraft_noise.glsl"
#include "aircraft_uniforms.glsl"

const vec3 WET_MUD_ALBEDO = vec3(0.062, 0.04, 0.022), DRY_MUD_ALBEDO = vec3(0.17, 0.12, 0.07);
const vec3 DUST_ALBEDO = vec3(0.36, 0.3, 0.22);

// A wheel coats itself, and throws a fan aft and up, which widens and thins with distance.
float compute_wheel_spray(vec3 point, vec4 wheel) {
    vec3 offset = point - wheel.xyz;
    float distance_m = length(offset.yz);
    float across = offset.x / (0.2 + 0.4 * wheel.w + 0.13 * distance_m);
    float aft = smoothstep(-0.45, 0.25, -offset.y / (distance_m + 0.05));
    float tyre = 1.0 - smoothstep(wheel.w, 1.6 * wheel.w, distance_m);
    float tread = smoothstep(0.25 * wheel.w, 0.9 * wheel.w, distance_m);
    float fan = aft / (1.0 + 0.07 * distance_m * distance_m);
    return mix(fan, 0.55 + 0.45 * tread, tyre) / (1.0 + across * across * across * across);
}

// Return the share of the thrown dirt that reaches `rest`, from 0 to 1.
float compute_dirt_exposure(vec4 rest) {
    vec3 point = vec3(abs(rest.x), rest.yz);
    float spray = max(compute_wheel_spray(point, MAIN_WHEEL), compute_wheel_spray(point, STEERED_WHEEL));
    // The slipstream carries spray along the belly to the tail.
    float aft_m = MAIN_WHEEL.y - point.y;
    float slipstream = smoothstep(-1.0, 2.5, aft_m) * (1.0 - smoothstep(0.9, 2.4, point.x));
    float height = smoothstep(0.1, 0.7, point.z - MAIN_WHEEL.z - MAIN_WHEEL.w);
    float facing = mix(1.0, 1.0 - smoothstep(-0.7, 0.6, rest.w), height);
    float is_wheel = step(length(point - STEERED_WHEEL.xyz), 1.2 * STEERED_WHEEL.w);
    return clamp(max(spray, 0.85 * slipstream) * max(facing, is_wheel), 0.0, 1.0);
}

// Mud covers a point where its density exceeds a noise value from 0 to 1.
float compute_mud_density(float exposure) {
    return (0.24 + 0.5 * sqrt(MUD)) * mix(exposure, sqrt(exposure), 0.6) * min(25.0 * MUD, 1.0);
}

float compute_film_opacity(float exposure) {
    return min((0.8 * DUST + 0.4 * MUD) * (0.08 + 0.75 * exposure), 0.65);
}

// Return the mud's coverage for vertex lighting, from the skin's texture coordinates. It has one
// octave, because a software renderer pays for it on every pixel of the aircraft.
float compute_cheap_mud(vec2 uv, float density) {
    float noise = compute_value_noise(mat2(210.0, 90.0, -50.0, 130.0) * uv);
    return clamp(3.5 * (density - 0.1 - 0.6 * noise), 0.0, 0.85);
}

// Return the dirt's albedo multiplied by its coverage (rgb), and that coverage (a).
vec4 compute_dirt(vec4 rest, float pixel_size_m) {
    float exposure = compute_dirt_exposure(rest);
    // Drops are stretched along the airflow. They blend to their mean before they can shimmer.
    vec2 point = vec2(abs(rest.x) + 0.83 * rest.z, 0.3 * rest.y + 0.1 * rest.z + 0.03 * rest.x);
    float drop_weight = 1.0 - smoothstep(0.006, 0.025, pixel_size_m);
    float streaks = compute_value_noise(point * vec2(11.0, 6.0));
    float drops = mix(0.5, compute_value_noise(point * vec2(70.0, 95.0)), drop_weight);
    float excess = compute_mud_density(exposure) - (0.33 * streaks + 0.67 * drops);
    float softness = mix(0.22, 0.035, drop_weight);
    float mud = 0.93 * smoothstep(-softness, softness, excess) * min(30.0 * MUD * exposure, 1.0);
    float film = compute_film_opacity(exposure * (0.6 + 0.8 * streaks));
    vec3 mud_albedo = mix(DRY_MUD_ALBEDO, WET_MUD_ALBEDO, clamp(3.0 * excess - 0.5 * DUST, 0.0, 1.0));
    return mix(vec4(DUST_ALBEDO, 1.0) * film, vec4(mud_albedo, 1.0), mud);
}
