// The uniforms that viewport.py sets on the scene graph's root and on every later pass.
uniform vec4 viewport[2];

#define INVERSE_SQUARED_EXPOSURE viewport[0].x
#define DRAWN_SIZE_PX viewport[1].xy // the scene fills this much of its buffer, from the origin
#define TEXEL_SIZE viewport[1].zw

// Convert a pixel position to a UV in a scene-sized buffer, clamped to its drawn part.
vec2 to_scene_uv(vec2 position_px) {
    return clamp(position_px, vec2(0.5), DRAWN_SIZE_PX - 0.5) * TEXEL_SIZE;
}

ivec2 clamp_pixel(ivec2 pixel) {
    return clamp(pixel, ivec2(0), ivec2(DRAWN_SIZE_PX) - 1);
}
