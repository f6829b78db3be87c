// A camera-facing polygon with a cell of the puff atlas. Pair it with cloud_puff.frag.
uniform mat4 p3d_ViewProjectionMatrix;
uniform vec4 puff_outlines[8 * PUFF_CORNER_COUNT]; // from weather/puff_outlines.py
in vec4 p3d_Vertex; // x: the index of the corner; z: the index of the billboard in its mesh
out vec4 uv_and_fades; // z: the height above the floor, 1 where opaque; w: opacity
out vec3 shaded_colour;
out vec3 colour_range;
flat out vec4 light_weights; // of the atlas's three lights, and of the light through thin edges

const float ATLAS_COLUMNS = 4.0, ATLAS_ROWS = 2.0;

struct Billboard {
    vec3 forward, right, up;
};

Billboard face_camera(vec3 centre) {
    vec3 forward = normalize(centre - CAMERA_POSITION + vec3(0.01, 0.0, 0.0));
    vec3 right = normalize(vec3(forward.y, -forward.x, 0.0));
    return Billboard(forward, right, cross(right, forward));
}

// `seed` (0..1) selects the cell, and whether it is mirrored.
float get_mirroring(float seed) {
    return fract(seed * 8.0) < 0.5 ? -1.0 : 1.0;
}

// Return a corner of the cell's outline in xy, and of its opaque core in zw.
vec4 fetch_corners(float seed) {
    float mirroring = get_mirroring(seed);
    int corner = mirroring > 0.0 ? int(p3d_Vertex.x) : PUFF_CORNER_COUNT - 1 - int(p3d_Vertex.x);
    return puff_outlines[int(seed * 8.0) * PUFF_CORNER_COUNT + corner] * vec2(mirroring, 1.0).xyxy;
}

// `level` (0..3) halves the resolution. A software renderer filters a real mipmap more slowly.
vec2 compute_atlas_uv(vec2 corner, float seed, float level) {
    float cell = floor(seed * 8.0);
    vec2 uv = corner * vec2(get_mirroring(seed), 1.0) * 0.4 + 0.5;
    uv += vec2(mod(cell, ATLAS_COLUMNS), floor(cell / ATLAS_COLUMNS) + ATLAS_ROWS);
    return uv * (exp2(-level) / ATLAS_COLUMNS);
}
