// Define VARYING as `out` or `in` before including this.
#include "light.glsl"
VARYING vec2 atlas_uv;
// With shadow maps, these colours are albedos. Without, they are lit, above the haze's colour.
CENTROID VARYING vec3 leaf_colour;
#if QUALITY_WINTER
CENTROID VARYING vec3 snow_colour; // winter's atlases have snow instead of the accent
#else
flat VARYING vec3 accent_tint;
#endif
flat VARYING vec3 bark_colour;
#if QUALITY_SHADOW_MAPS
CENTROID VARYING vec4 haze;
CENTROID VARYING vec4 surface_normal;  // w: translucency
CENTROID VARYING vec4 shadow_position; // w: the sunlight that terrain does not occlude
#else
flat VARYING vec3 haze_colour;
#endif
