// An outcrop, talus or driftwood instance of scenery/surface_features.py.
#include "instancing.glsl"
uniform float range_m;

struct SurfaceFeature {
    vec2 cells;    // of its grid node
    vec2 gradient; // of the terrain, or for driftwood of the shore distance
    vec3 variates;
};

SurfaceFeature unpack_feature() {
    vec4 data = fetch_instance(gl_InstanceID);
    uvec2 node = uvec2(data.xy + CENTRE_NODE);
    uint bits = (node.x * 0x27D4EB2Fu ^ node.y * 0x165667B1u) * 0x2C1B3C6Du;
    bits = (bits ^ bits >> 15) * 0x297A2D39u;
    return SurfaceFeature(data.xy, data.zw, vec3(uvec3(bits) >> uvec3(8, 16, 24) & 255u) / 255.0);
}

// Return the rotation that turns a mesh's y axis along `direction`, then by `angle` radians.
mat2 orient_feature(vec2 direction, float angle) {
    vec2 y_axis = normalize(direction + 1e-5);
    y_axis = normalize(y_axis + vec2(-y_axis.y, y_axis.x) * angle);
    return mat2(y_axis.y, -y_axis.x, y_axis);
}

// Return 0 nearby, rising to 1 at `range_fraction` of the range, where the feature has sunk.
float compute_burial(vec3 position, float range_fraction) {
    return smoothstep(0.55, 1.0, distance(position, CAMERA_POSITION) / (range_m * range_fraction));
}
