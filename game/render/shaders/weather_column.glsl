// The precipitation at a position, which few shaders need. Include it after light.glsl.
#if QUALITY_WEATHER
uniform sampler2D precipitation_map;

float sample_precipitation(vec2 xy) {
    return blend_keyframes(textureLod(precipitation_map, compute_cloud_uv(xy), 0.0)).x;
}
#endif
