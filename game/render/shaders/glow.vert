// A lamp's glow, as a camera-facing quad: see night/glows.py. POOL is instead the light on the
// ground around a lamp, and BEAM the light that haze scatters.
#define AFTER_CLOUD_PASS
#include "glow.glsl"
uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ViewMatrix;
uniform mat4 p3d_ProjectionMatrix;
uniform mat4 p3d_ViewProjectionMatrix;
uniform vec4 glow_colours[7]; // w: the depth of the flicker
#ifdef BEAM
uniform vec4 ground_altitude_m[1];
out float ground_clearance;
#endif
in vec4 p3d_Vertex;
in vec2 corner;
in vec4 glow; // channel, radius, the distance within which it fades out, and the flicker's phase
out vec2 offset;
flat out vec3 colour;

const float MIN_RADIUS_PX = 4.5;
// A lamp that is smaller than MIN_RADIUS_PX dims by this power of its size, as the eye sees it.
const float DIMMING_EXPONENT = 0.36;
const float POOL_RANGE_M = 900.0;

void main() {
    vec3 centre = (p3d_ModelMatrix * p3d_Vertex).xyz;
    float distance_m = max(distance(centre, CAMERA_POSITION), 0.01), radius_m = glow.y;
    vec4 channel = glow_colours[int(glow.x)];
    vec3 waves = sin(TIME_S * vec3(7.1, 11.3, 17.9) + glow.w * vec3(1.0, 2.3, 3.7));
    float brightness = get_glow_exposure() * sqrt(compute_haze(centre).a)
                       * (1.0 + channel.w * dot(waves, vec3(0.5, 0.3, 0.2)))
                       * smoothstep(0.3 * glow.z, glow.z + 0.01, distance_m);
    offset = corner;
#ifdef POOL
    brightness *= clamp(1.5 - 1.5 * distance_m / POOL_RANGE_M, 0.0, 1.0);
    // Moving toward the camera keeps the screen position, and clears the grass and the terrain.
    vec3 position = mix(centre + vec3(0.0, 0.0, distance_m * 0.001), CAMERA_POSITION, 0.06);
#else
    float pixel_m = 2.0 * distance_m / (p3d_ProjectionMatrix[1][1] * DRAWN_SIZE_PX.y);
    float drawn_radius_m = max(radius_m, MIN_RADIUS_PX * get_pixel_scale() * pixel_m);
    brightness *= pow(radius_m / drawn_radius_m, DIMMING_EXPONENT);
    // An invisible quad has no area.
    drawn_radius_m *= step(0.002, brightness * (channel.r + channel.g));
    vec3 position = centre + vec3(corner, 0.0) * mat3(p3d_ViewMatrix) * drawn_radius_m;
#ifdef BEAM
    ground_clearance = (position.z - ground_altitude_m[0].x) / (0.8 * radius_m);
#else
    // This clears the lamp's own housing, and the coarser terrain mesh.
    position = mix(position, CAMERA_POSITION,
                   min(0.5 * radius_m / distance_m + min(distance_m * 4e-4, 0.07), 0.5));
#endif
#endif
#if QUALITY_HDR && !defined(POOL) && !defined(BEAM)
    brightness *= 1.5; // The tone curve compresses a core that would otherwise clip to white.
#endif
    colour = channel.rgb * brightness;
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
