// Shared by settlement.vert and settlement.frag, which define VARYING as `out` and `in`.
VARYING vec3 texture_coordinates;
#if QUALITY_WINTER
CENTROID VARYING vec4 snow_cover; // its colour, which is lit without shadow maps, and its opacity
#endif
#if QUALITY_SHADOW_MAPS
CENTROID VARYING vec3 paint;
CENTROID VARYING vec3 ambient_light;
CENTROID VARYING vec3 direct_light;
CENTROID VARYING vec3 glass_light;
CENTROID VARYING vec4 haze;
VARYING vec3 shadow_position;
#else
VARYING vec3 paint_colour;
VARYING vec3 overlay_scale;
#endif
