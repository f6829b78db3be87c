// Where the nearest settlement keeps plants down. scenery/settlements/ground.py sets the uniforms.
uniform sampler2D trodden_ground;
uniform vec4 trodden_ground_bounds; // the south-west corner (xy) and 1 / size (zw), in metres

// Return 1 on paths and under buildings, where nothing grows; about 0.4 in yards, which have short
// grass and no shrubs; and 0 elsewhere. `world_xy` is in metres from the region's centre.
float sample_trodden_ground(vec2 world_xy) {
    vec2 uv = (world_xy - trodden_ground_bounds.xy) * trodden_ground_bounds.zw;
    return textureLod(trodden_ground, uv, 0.0).r;
}
