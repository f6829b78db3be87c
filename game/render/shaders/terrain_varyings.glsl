// The outputs of terrain.vert and the inputs of terrain.frag. Define VARYING as `out` or `in`.
#include "ground_weather.glsl"
VARYING vec3 position;
VARYING float distance_m;
#if !QUALITY_TERRAIN_FULL_SHADING
// In llvmpipe's fragment stage, each component of a uniform costs about 25 instructions. These
// varyings replace all uniforms. The light is already multiplied by transmittance and exposure.
VARYING vec3 ambient_light;
VARYING vec3 direct_light;
VARYING vec3 haze_light;
flat VARYING vec3 origin_and_time;
#if HAS_GROUND_WEATHER
VARYING float dusting;
#endif
#endif
#ifdef STRIP
VARYING vec4 strip_coords;
flat VARYING vec4 strip_material;
#endif
#if defined(SHORE) && !QUALITY_PER_PIXEL_WATER_REFLECTIONS
VARYING vec4 vertex_reflection;
#endif
#if defined(UPLAND) && !QUALITY_TERRAIN_FULL_SHADING
VARYING vec2 gradient;
VARYING vec2 face_sun;
#endif
#ifdef NEAR
// At least the distance that selected the level of detail, as a fraction of the ranges of the NEAR
// and DETAIL tiers.
VARYING vec2 tier_fractions;
#ifdef SHORE
VARYING vec2 current_mps;
#endif
#if !QUALITY_TERRAIN_FULL_SHADING
VARYING vec4 cover;
VARYING vec4 baked;
#ifdef UPLAND
VARYING float lod_bias;
#endif
#endif
#endif
#if defined(WAVES) && defined(NEAR) && defined(SHORE)
#define HAS_WAVES
// Two sets of three waves: the phases, and the amplitudes of WaveShape's fields.
VARYING vec3 wave_cycles[2];
VARYING vec3 wave_crests[2];
#if QUALITY_PER_PIXEL_WATER_REFLECTIONS
VARYING float wave_scale;
#else
VARYING vec3 wave_slopes[2];
#endif
#endif
#if QUALITY_TERRAIN_SIMPLE_SHADING && defined(DETAIL)
VARYING vec4 vertex_broad;
#endif
