#define VARYING in
#include "aircraft.glsl"
#include "aircraft_dirt.glsl"
#include "aircraft_varyings.glsl"
#include "alpha_coverage.glsl"
#include "cabin_sunlight.glsl"
uniform sampler2D p3d_Texture0;
#ifdef MASKED
uniform float alpha_cutoff;
#endif
out vec4 frag_colour;

// The chase camera views the wing at a grazing angle, where the default mip level blurs its
// stripes.
const float LOD_BIAS = -1.2;

#ifdef PER_PIXEL
vec4 sample_dirt() {
#ifdef SOILED
    if (MUD + DUST > 0.0) return compute_dirt(rest_pose, length(fwidth(rest_pose.xz)));
#endif
    return vec4(0.0);
}

vec4 shade_fragment(vec3 albedo) {
    vec3 unit_normal = normalize(normal);
#ifdef DOUBLE_SIDED
    // Unlike gl_FrontFacing, this is also right for a mirrored node.
    vec3 face_normal = cross(dFdx(position), dFdy(position));
    if (dot(face_normal, unit_normal) * dot(face_normal, CAMERA_POSITION - position) < 0.0)
        unit_normal = -unit_normal;
#endif
    float outside_sunlight = sample_terrain_shadow(position);
#if QUALITY_SHADOW_MAPS
    outside_sunlight *= sample_scenery_shadow(position, unit_normal);
    float sun_visibility = outside_sunlight * sample_aircraft_shadow(position, unit_normal);
#elif defined(INTERIOR)
    float sun_visibility =
        outside_sunlight * sample_cabin_sunlight(trace_cabin_ray(rest_pose.xyz), 0.5);
#else
    float sun_visibility = outside_sunlight;
#endif

#ifdef BACKLIT
    vec3 light = albedo * compute_panel_lighting(unit_normal, sun_visibility);
    return vec4(apply_tone_map(light), vertex_colour.a);
#else
    vec4 dirt = sample_dirt(), surface = vec4(material, 1.0);
    albedo = albedo * (1.0 - dirt.a) + dirt.rgb;
    surface = mix(surface, vec4(0.0, 0.95, 0.0, 1.0), dirt.a);
    // Widen the highlight where the normal changes within a pixel, so that tubes do not sparkle.
    surface.ROUGHNESS = max(surface.ROUGHNESS, min(sqrt(length(fwidth(unit_normal))), 0.6));
    vec3 tinted, additive;
    vec3 transmitted_light =
        outside_sunlight * compute_transmitted_light(rest_pose, unit_normal, surface.FABRIC);
    float opacity = shade_surface(vertex_colour.a, surface, position, unit_normal, sun_visibility,
                                  transmitted_light, tinted, additive);
    return vec4(apply_tone_map(tinted * albedo + additive), opacity);
#endif
}
#endif

void main() {
#ifdef TEXTURED
    vec4 texel = texture(p3d_Texture0, uv.xy, LOD_BIAS);
#ifndef BACKLIT
    texel = mix(vec4(1.0), texel, uv.z);
#endif
#else
    vec4 texel = vec4(1.0);
#endif

#if defined(PER_PIXEL)
    frag_colour = vec4(0.0);
    if (!IS_SHADOW_PASS) frag_colour = shade_fragment(vertex_colour.rgb * to_linear(texel.rgb));
#elif defined(PER_PIXEL_SUNLIGHT)
    vec3 colour = mix(vertex_colour.rgb, sunlit_colour, sample_cabin_sunlight(cabin_ray, 0.5));
    frag_colour = vec4(colour * texel.rgb, vertex_colour.a);
#elif defined(TEXTURE_MODULATES_DIFFUSE)
    float mud = compute_cheap_mud(uv.xy, additive_light.a);
    vec3 albedo = mix(to_linear(texel.rgb), WET_MUD_ALBEDO, mud);
    frag_colour = vec4(encode_exposed_light(vertex_colour.rgb * albedo + additive_light.rgb),
                       vertex_colour.a);
#elif QUALITY_HDR
    frag_colour = vec4(vertex_colour.rgb * to_linear(texel.rgb), vertex_colour.a);
#else
    frag_colour = vec4(vertex_colour.rgb * texel.rgb, vertex_colour.a);
#endif

#if defined(MASKED)
    frag_colour.a = apply_alpha_cutoff(vertex_colour.a * texel.a, alpha_cutoff);
#elif defined(GLASS) || defined(DECAL)
    frag_colour.a *= texel.a;
#endif
}
