// Lighting, haze and tone mapping for all shaders. scenery/lighting.py sets the uniforms on the
// scene root. Positions and directions are in scene graph coordinates, and colours are linear.
//
//   float sun = sample_terrain_shadow(position) * sample_shadow_maps(position, normal);
//   frag_colour.rgb = compute_display_colour(albedo * compute_lighting(normal, sun),
//                                            compute_haze(position));
#include "tone_curve.glsl"

// Qualifies a colour varying. With multisampling, a pixel's centre can lie outside a thin triangle,
// where extrapolation gives colours that sparkle. Do not use it for a position: llvmpipe's error
// in centroid interpolation is proportional to the value.
#if QUALITY_MULTISAMPLE_COUNT
#define CENTROID centroid
#else
#define CENTROID
#endif

uniform vec4 lighting[14];
uniform sampler2D shadow_heights; // the altitude below which terrain occludes the sun
uniform sampler2D sky_table;      // from scenery/daylight.py

#define SUN_DIRECTION lighting[0].xyz
#define SUN_AZIMUTH vec2(lighting[0].w, lighting[1].w) // also when the moon is the key light
#define CLEAR_SKY_LIGHT lighting[2].rgb                // above any cloud
#if QUALITY_WEATHER
#define PALETTE(index) weather_palette[index].rgb // graded for the cloud above the camera
#else
#define PALETTE(index) lighting[index + 1].rgb
#endif
#define SUN_COLOUR PALETTE(0)
#define SKY_LIGHT PALETTE(1)
#define GROUND_LIGHT PALETTE(2)
#define ZENITH_COLOUR PALETTE(3)
#define HORIZON_COLOUR PALETTE(4)
#define SUNWARD_HORIZON_COLOUR PALETTE(5)
#define GLOW_COLOUR PALETTE(6)
#define HAZE_COLOUR PALETTE(7)
#define CUMULUS_SUN_COLOUR lighting[9].rgb
#define CIRRUS_SUN_COLOUR lighting[10].rgb
#define CAMERA_POSITION lighting[11].xyz
#define TIME_S lighting[11].w
#define ORIGIN lighting[12].xy // the floating origin, in world coordinates
#define SHADOW_SPAN_M lighting[12].z
#define HAZE_PER_M lighting[13].x // at sea level
#define MIST_DENSITY lighting[13].y
#define CAMERA_MIST_HEIGHT_M lighting[13].z // negative inside the mist

const float HORIZON_M = 90000.0;

#include "weather.glsl"

// Return the fraction of sunlight that terrain does not occlude.
float sample_baked_shadow(vec3 position) {
    float shadow_height_m =
        textureLod(shadow_heights, (position.xy + ORIGIN) / SHADOW_SPAN_M + 0.5, 0.0).r;
    return smoothstep(-PENUMBRA_BELOW_M, PENUMBRA_ABOVE_M, position.z - shadow_height_m);
}

// Return the fraction of sunlight that neither terrain nor cloud occludes.
float sample_terrain_shadow(vec3 position) {
    return sample_baked_shadow(position) * sample_cloud_shadow(position);
}

#include "shadow_maps.glsl"

vec3 compute_ambient(vec3 normal) {
    return mix(GROUND_LIGHT, SKY_LIGHT, normal.z * 0.5 + 0.5);
}

// Return the ambient and direct light on a surface. Multiply the result by the albedo.
vec3 compute_lighting(vec3 normal, float sun_visibility) {
    return compute_ambient(normal)
           + SUN_COLOUR * (sun_visibility * max(dot(normal, SUN_DIRECTION), 0.0));
}

// Return the colour of infinitely deep haze: a fit to the sky table's lowest row, with no texture
// read. `sunward` is 1 toward the sun's azimuth and 0 away from it.
vec3 compute_horizon_colour(float sunward) {
    float broad = sunward * sunward * sunward * sunward;
    float narrow = broad * broad * broad * broad;
    return mix(mix(HORIZON_COLOUR, SUNWARD_HORIZON_COLOUR, broad), GLOW_COLOUR, narrow * narrow);
}

float compute_sunward(vec3 ray, float distance_m) {
    return 0.5 + 0.5 * dot(ray.xy, SUN_AZIMUTH) / distance_m;
}

// Thin haze is blue. Dense haze converges to the sky colour, so the horizon has no seam.
vec3 compute_haze_colour(float sunward, float opacity) {
    return mix(HAZE_COLOUR, compute_horizon_colour(sunward),
               mix(0.03 + 0.06 * sunward * sunward, 1.0, opacity * opacity * opacity));
}

// Return the sky's colour in the unit `direction`. Below the horizon it is the horizon colour.
vec3 compute_sky_colour(vec3 direction) {
    const vec2 SIZE = vec2(SKY_TABLE_COLUMNS, SKY_TABLE_ROWS);
    float azimuth_cosine =
        dot(direction.xy, SUN_AZIMUTH) * inversesqrt(dot(direction.xy, direction.xy) + 1e-9);
    vec2 coords = sqrt(max(vec2(0.5 - 0.5 * azimuth_cosine, direction.z), 0.0));
    vec3 sky = textureLod(sky_table, coords * ((SIZE - 1.0) / SIZE) + 0.5 / SIZE, 0.0).rgb;
#if QUALITY_WEATHER
    vec3 horizon = compute_horizon_colour(compute_sunward(direction, 1.0));
    sky = mix(sky, mix(horizon, ZENITH_COLOUR, coords.y * 0.5), OVERCAST * OVERCAST);
#endif
    return sky;
}

// Each of these two files defines:
//   compute_haze(position): the in-scattered light (rgb) and the transmittance (a) from the camera
//   compute_misted_sky_colour(direction): the sky as the camera sees it
//   compute_sky_transmittance(direction): the factor for the sun, the stars and the cirrus
#if QUALITY_WEATHER
#include "weather_haze.glsl"
#else
#include "clear_haze.glsl"
#endif

// Return the hazed `light` in the scene buffer's encoding: linear with HDR, or else tone mapped.
vec3 compute_display_colour(vec3 light, vec4 haze) {
    return apply_tone_map(light * haze.a + haze.rgb);
}
