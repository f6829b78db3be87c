// The interface of aircraft.vert and aircraft.frag. VARYING is `out` or `in`.
CENTROID VARYING vec4 vertex_colour;
#ifdef TEXTURED
VARYING vec3 uv; // z is the texture's weight, which is 0 on the untextured part of a merged mesh
#endif
#if defined(PER_PIXEL)
VARYING vec3 position;
CENTROID VARYING vec3 normal;
CENTROID VARYING vec4 rest_pose;
flat VARYING vec3 material;
#elif defined(PER_PIXEL_SUNLIGHT)
VARYING vec3 sunlit_colour;
VARYING mat4 cabin_ray;
#elif defined(TEXTURE_MODULATES_DIFFUSE)
VARYING vec4 additive_light; // its alpha is the mud's density
#endif
