// Samples the ground materials in a fragment shader.
#include "ground_layers.glsl"

// Return the geometric mean of a pixel's two sides on the surface at `position`.
float measure_pixel_m(vec3 position) {
    return sqrt(length(dFdx(position)) * length(dFdy(position))) + 1e-5;
}

// Return the texel at `uv`, centred on 0.
// Without full shading, `lod_bias` offsets the blur at a grazing angle.
vec4 sample_ground(vec2 uv, float layer, float lod_bias) {
#if QUALITY_TERRAIN_FULL_SHADING
    // Anisotropic filtering, which llvmpipe's own implementation makes unusably slow.
    const int TAP_COUNT = 4;
    vec2 dx = dFdx(uv), dy = dFdy(uv);
    vec2 major = dot(dx, dx) > dot(dy, dy) ? dx : dy;
    float minor = abs(dx.x * dy.y - dx.y * dy.x) / max(length(major), 1e-9);
    float width = max(minor, length(major) / TAP_COUNT);
    float lod = log2(max(width * textureSize(ground_materials, 0).x, 1e-3));
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < TAP_COUNT; tap++) {
        vec2 offset = major * ((tap + 0.5) / TAP_COUNT - 0.5);
        sum += textureLod(ground_materials, vec3(uv + offset, layer), lod);
    }
    return sum / TAP_COUNT - 0.5;
#else
    return texture(ground_materials, vec3(uv, layer), lod_bias) - 0.5;
#endif
}
