#define VARYING out
#include "aircraft.glsl"
#include "aircraft_dirt.glsl"
#include "aircraft_varyings.glsl"
#include "cabin_sunlight.glsl"
uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ModelMatrixInverseTranspose;
uniform mat4 p3d_ModelViewProjectionMatrix;
uniform struct {
    vec4 baseColor;
} p3d_Material;
#ifdef DECAL
uniform vec4 ink; // replaces the vertex colour, by its alpha
#endif
in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 p3d_Color;
in vec2 p3d_MultiTexCoord0;
in vec4 surface;
in vec4 rest;

// The cabin's vertices are about this many mask texels apart, as a power of 2.
const float VERTEX_MASK_LOD = 3.0;

#ifndef PER_PIXEL
vec4 shade_vertex(vec4 colour, vec3 position, vec3 normal, float sun_visibility) {
#ifdef INTERIOR
    const vec3 transmitted_light = vec3(0.0);
#else
    vec3 transmitted_light =
        sun_visibility * compute_transmitted_light(rest, normal, surface.FABRIC);
#endif

#ifdef BACKLIT
    colour.rgb *= compute_panel_lighting(normal, sun_visibility);
#if !QUALITY_HDR
    colour.rgb = sqrt(colour.rgb * inversesqrt(INVERSE_SQUARED_EXPOSURE));
#endif
#else
    vec3 tinted, additive;
    colour.a = shade_surface(colour.a, surface, position, normal, sun_visibility,
                                    transmitted_light, tinted, additive);
    colour.rgb *= tinted;
    float mud_density = 0.0;
#ifdef SOILED
    float exposure = compute_dirt_exposure(rest), film = compute_film_opacity(exposure);
    colour.rgb *= 1.0 - film;
    additive += tinted * DUST_ALBEDO * film;
    mud_density = compute_mud_density(exposure);
#endif
#ifdef TEXTURE_MODULATES_DIFFUSE
    colour.rgb *= get_vertex_exposure();
    additive_light = vec4(additive * get_vertex_exposure(), mud_density);
#else
    colour.rgb = apply_tone_map(colour.rgb + additive);
#endif
#endif
    return colour;
}
#endif

void main() {
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
    vec3 scene_position = (p3d_ModelMatrix * p3d_Vertex).xyz;
    vec3 scene_normal = normalize(mat3(p3d_ModelMatrixInverseTranspose) * p3d_Normal);
    vertex_colour = p3d_Color * p3d_Material.baseColor;
#ifdef DECAL
    vertex_colour.rgb = mix(vertex_colour.rgb, ink.rgb, ink.a);
#endif
#ifdef TEXTURED
    uv = vec3(p3d_MultiTexCoord0, surface.TEXTURE_WEIGHT);
#endif

#if defined(PER_PIXEL)
    position = scene_position;
    normal = scene_normal;
    rest_pose = rest;
    material = surface.xyz;
#else
    float sun_visibility = sample_terrain_shadow(scene_position);
#if defined(PER_PIXEL_SUNLIGHT)
    sunlit_colour = shade_vertex(vertex_colour, scene_position, scene_normal, sun_visibility).rgb;
    cabin_ray = trace_cabin_ray(rest.xyz);
    sun_visibility = 0.0;
#elif defined(INTERIOR)
    sun_visibility *= sample_cabin_sunlight(trace_cabin_ray(rest.xyz), VERTEX_MASK_LOD);
#endif
    vertex_colour = shade_vertex(vertex_colour, scene_position, scene_normal, sun_visibility);
#endif
}
