// The haze below the sky dome, which shows where terrain is culled because the haze hides it.
#include "light.glsl"
uniform mat4 p3d_ViewProjectionMatrix;
in vec4 p3d_Vertex; // a unit direction
out vec3 colour;

void main() {
    colour = compute_display_colour(vec3(0.0),
                                    compute_haze(CAMERA_POSITION + p3d_Vertex.xyz * HORIZON_M));
    // z = w puts the vertex on the far plane, behind all other geometry.
    gl_Position = (p3d_ViewProjectionMatrix * vec4(p3d_Vertex.xyz, 0.0)).xyww;
}
