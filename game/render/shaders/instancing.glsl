// The vec4 that scenery/instancing.py stores for each copy of a mesh.
uniform sampler2D instance_data;

vec4 fetch_instance(int index) {
    return texelFetch(instance_data,
                      ivec2(uint(index) % uint(INSTANCE_TEXTURE_WIDTH),
                            uint(index) / uint(INSTANCE_TEXTURE_WIDTH)),
                      0)
        .bgra;
}
