#include "light.glsl"
uniform mat4 p3d_ViewMatrixInverse;
in vec4 p3d_Vertex;
out vec2 uv;
flat out float mirror_depth_m; // of this pass's camera below the main one; 0 in the scene pass

void main() {
    uv = p3d_Vertex.xy * 0.5 + 0.5;
    mirror_depth_m = max(CAMERA_POSITION.z - p3d_ViewMatrixInverse[3].z - 0.01, 0.0);
    gl_Position = vec4(p3d_Vertex.xy, 1.0, 1.0);
}
