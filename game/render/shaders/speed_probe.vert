in vec4 p3d_Vertex;
out vec4 seed;

void main() {
    seed = vec4(p3d_Vertex.xy, p3d_Vertex.yx * 0.5) * 0.3 + float(gl_InstanceID) * 0.001;
    gl_Position = vec4(p3d_Vertex.xy, 0.0, 1.0);
}
