// A grid for each record of effects/wake.py: a segment of a trail, or with RING a ring.
#define AFTER_CLOUD_PASS
#include "light.glsl"
#include "instancing.glsl"
#include "palette.glsl"
#include "waves.glsl"
uniform mat4 p3d_ViewProjectionMatrix;
uniform int copies_per_instance;
uniform float clock_s;
in vec4 p3d_Vertex; // across and along, each from -1 to 1
in float copy_index;
#define VARYING out
#include "wake_varyings.glsl"

const float RANGE_M = 500.0;

void main() {
    int row = gl_InstanceID * copies_per_instance + 8 * int(copy_index);
#ifndef RING
    row += p3d_Vertex.y > 0.0 ? 4 : 0;
#endif
    vec4 origin = fetch_instance(row);       // position and time
    vec4 axes = fetch_instance(row + 1);     // the unit vector to the right, and the current
    vec4 size = fetch_instance(row + 2);     // half width, its rate, length, lifetime
    vec4 strength = fetch_instance(row + 3); // foam, wave, the scale of the wind's waves
    float age_s = clock_s - origin.w, remainder = max(1.0 - age_s / (size.w + 1e-3), 0.0);
    // A wave spreads at a constant speed, and turbulence ever more slowly.
    float wave_radius_m = size.x + size.y * min(age_s, size.w);
    float foam_radius_m = size.x + 0.22 * sqrt(size.y * age_s) * (1.0 + size.y * 0.5);
    float radius_m = wave_radius_m + 0.4;
    vec2 offset = vec2(p3d_Vertex.x * radius_m, 0.0);
#ifdef RING
    offset.y = p3d_Vertex.y * (radius_m + size.z);
    shape = vec4(offset, size.z, wave_radius_m);
#else
    shape = vec4(offset.x, size.z, 0.0, wave_radius_m);
#endif
    vec2 point = origin.xy - ORIGIN + mat2(axes.xy, -axes.y, axes.x) * offset;
    foam_point = vec4(point, foam_radius_m, age_s);
    vec3 position = vec3(point + axes.zw * age_s, origin.z);
    float distance_m = distance(position, CAMERA_POSITION);
    position.z +=
        compute_wave_offset_m(position.xy) * strength.z * compute_displacement_weight(distance_m);

    vec4 haze = compute_haze(position);
    float fade = clamp(2.0 - 2.0 * distance_m / RANGE_M, 0.0, 1.0);
    strengths = strength.xy * fade * remainder * vec2(remainder, inversesqrt(1.0 + 0.4 * age_s));
    float sunlight = sample_terrain_shadow(position) * (0.25 + 0.6 * max(SUN_DIRECTION.z, 0.0));
    vec3 light = SKY_LIGHT * 1.3 + SUN_COLOUR * sunlight + compute_lamp_light(position);
    foam_colour = compute_display_colour(to_linear(SNOW) * light * 1.15, haze);
    vec3 sky_ray = normalize(vec3(normalize(position.xy - CAMERA_POSITION.xy + 1e-4), 0.15));
    sky_colour = compute_display_colour(compute_sky_colour(sky_ray), haze);
    // Moving toward the camera keeps the screen position, and clears the waves between vertices.
    vec3 to_camera = CAMERA_POSITION - position;
    float gap_m = 0.015 + WAVE_HEIGHT_M * strength.z * min(0.1 + 0.15 * age_s, 0.6);
    position += to_camera * min(gap_m / max(to_camera.z, 0.01) + 0.002, 0.25);
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
