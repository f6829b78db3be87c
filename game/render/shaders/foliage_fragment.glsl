// Colours a texel of a vegetation atlas: see scenery/vegetation_atlas.py.
#include "alpha_coverage.glsl"
#include "foliage_lighting.glsl"
#define VARYING in
#include "foliage_varyings.glsl"
uniform sampler2D foliage_atlas;
out vec4 frag_colour;

// Below one half, so that thin leaves keep their area in the coarser mip levels.
const float ALPHA_CUTOFF = 0.4;

void main() {
#if QUALITY_MULTISAMPLE_COUNT
    // The usual mip level follows a pixel's longer axis, which smears a bough seen edge-on.
    vec2 size = vec2(textureSize(foliage_atlas, 0));
    vec2 dx = dFdx(atlas_uv) * size, dy = dFdy(atlas_uv) * size;
    float area = max(abs(dx.x * dy.y - dx.y * dy.x), 0.25 * max(dot(dx, dx), dot(dy, dy)));
    vec4 texel = textureLod(foliage_atlas, atlas_uv, 0.5 * log2(area));
#else
    vec4 texel = texture(foliage_atlas, atlas_uv);
#endif
    float coverage = apply_alpha_cutoff(texel.a, ALPHA_CUTOFF);
    vec3 weights = texel.rgb / max(texel.a, 0.01);
#if QUALITY_WINTER
    vec3 colour = leaf_colour * weights.r + bark_colour * weights.g + snow_colour * weights.b;
#else
    vec3 colour = leaf_colour * (weights.r + weights.b * accent_tint) + bark_colour * weights.g;
#endif
#if QUALITY_SHADOW_MAPS
    frag_colour = vec4(0.0);
    if (IS_SHADOW_PASS) return;
    vec3 normal = normalize(surface_normal.xyz);
    float sun_visibility =
        shadow_position.w * sample_shadow_maps(shadow_position.xyz, SUN_DIRECTION);
    vec3 light =
        compute_foliage_light(shadow_position.xyz, normal, sun_visibility, surface_normal.w);
#if QUALITY_WINTER
    light = mix(light, compute_snow_light(normal, sun_visibility), min(weights.b * 1.3, 1.0));
#endif
    frag_colour = vec4(compute_display_colour(to_linear(colour) * light, haze), coverage);
#else
    frag_colour = vec4(haze_colour + colour, coverage);
#endif
}
