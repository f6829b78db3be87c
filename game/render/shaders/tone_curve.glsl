// The tone curve, which is the same at every quality level.
#include "viewport.glsl"

const float TOE = 0.62, SHOULDER = 0.8;

float compute_luminance(vec3 colour) {
    return dot(colour, vec3(0.2126, 0.7152, 0.0722));
}

// Decode a gamma 2 display colour.
vec3 to_linear(vec3 display_colour) {
    return display_colour * display_colour;
}

// Encode linear light for display. The shoulder keeps snow and clouds from clipping.
vec3 apply_tone_curve(vec3 light, float inverse_squared_exposure) {
    return sqrt(light * inversesqrt(TOE * inverse_squared_exposure + SHOULDER * light * light));
}

vec3 apply_tone_curve(vec3 light) {
    return apply_tone_curve(light, INVERSE_SQUARED_EXPOSURE);
}

// Convert linear light to the scene buffer's encoding. With HDR, tone_map.frag applies the curve.
vec3 apply_tone_map(vec3 light) {
#if QUALITY_HDR
    return light;
#else
    return apply_tone_curve(light);
#endif
}

// These two split apply_tone_map between the stages, so that the fragment shader reads no uniform.
// The vertex shader multiplies its light by the result of get_vertex_exposure.
float get_vertex_exposure() {
    return QUALITY_HDR == 1 ? 1.0 : inversesqrt(INVERSE_SQUARED_EXPOSURE);
}

vec3 encode_exposed_light(vec3 light) {
    return QUALITY_HDR == 1 ? light : apply_tone_curve(light, 1.0);
}

// Convert an unlit display colour (0..1) to the scene buffer's encoding.
vec3 convert_display_colour(vec3 display_colour) {
#if QUALITY_HDR
    vec3 mapped = to_linear(clamp(display_colour, 0.0, 1.0));
    return mapped * sqrt(TOE / (1.0 - SHOULDER * mapped * mapped));
#else
    return display_colour;
#endif
}
