#include "propeller_disc.glsl"
uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ModelViewProjectionMatrix;
uniform struct {
    vec4 baseColor;
} p3d_Material;
uniform vec4 disc_axis; // the hub in body axes, and the inverse of the radius
in vec4 p3d_Vertex;
in vec4 p3d_Color;
in vec2 p3d_MultiTexCoord0;
in vec4 rest;
CENTROID out vec4 vertex_colour;
#ifdef TEXTURED
out vec2 uv;
#endif
#if QUALITY_PER_PIXEL_AIRCRAFT_LIGHTING
out vec2 disc_point;
out vec3 position, radial, axis;
#else
vec2 disc_point;
vec3 position, radial, axis;
#endif

void main() {
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
    vertex_colour = p3d_Color * p3d_Material.baseColor;
#ifdef TEXTURED
    uv = p3d_MultiTexCoord0;
#endif
    disc_point = (rest.xz - disc_axis.xz) * disc_axis.w;
    position = (p3d_ModelMatrix * p3d_Vertex).xyz;
    radial = mat3(p3d_ModelMatrix) * p3d_Vertex.xyz;
    axis = normalize(p3d_ModelMatrix[1].xyz);
#if !QUALITY_PER_PIXEL_AIRCRAFT_LIGHTING
    vertex_colour = shade_disc(vertex_colour, disc_point, position, radial, axis);
#endif
}
