// The wind tunnel's floor and walls, in multiples of the subject's size.
uniform mat4 p3d_ModelViewProjectionMatrix;
in vec4 p3d_Vertex;
in vec3 p3d_Normal;
out vec3 position;
flat out vec3 normal;

void main() {
    position = p3d_Vertex.xyz;
    normal = p3d_Normal;
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
}
