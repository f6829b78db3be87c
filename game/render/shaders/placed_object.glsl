// A tree, boulder or building, as packed by pack_instances in scenery/vegetation_chunks.py.
#include "instancing.glsl"
uniform int copies_per_instance;
in float copy_index;

struct PlacedObject {
    vec3 world_position; // of the base
    float height_m;
    float radius_m;
    float rank;
    bool is_broad; // true for a birch or a building, false for a spruce
    int kind;      // a PlantKind
};

PlacedObject unpack_object() {
    vec4 data = fetch_instance(gl_InstanceID * copies_per_instance + int(copy_index));
    int bits = floatBitsToInt(abs(data.w));
    vec3 bytes = vec3((bits >> 8) & 255, bits & 255, (bits >> 16) & 255);
    return PlacedObject(data.xyz, bytes.x / HEIGHT_STEPS_PER_M, bytes.y / RADIUS_STEPS_PER_M,
                        bytes.z / 256.0, data.w < 0.0, (bits >> 24) & 31);
}
