// Draws any mesh that has a normal and a display colour at each vertex.
#include "light.glsl"
#include "vertex_lighting.glsl"
uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ModelViewProjectionMatrix;
in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 p3d_Color;

void main() {
    vec3 normal = normalize(mat3(p3d_ModelMatrix) * p3d_Normal);
    shade_solid((p3d_ModelMatrix * p3d_Vertex).xyz, normal, p3d_Color.rgb);
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
}
