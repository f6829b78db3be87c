// As on a real windsock, each 3 knots of wind extends one more of the five bands horizontally.
#include "light.glsl"
#include "vertex_lighting.glsl"
uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ViewProjectionMatrix;
uniform vec4 wind[1];
in vec4 p3d_Vertex;
in vec4 p3d_Color;

const float FULL_EXTENSION_MPS = 7.7;

void main() {
    float speed_mps = length(wind[0].xy);
    vec3 downwind = speed_mps > 0.01 ? vec3(wind[0].xy / speed_mps, 0.0) : vec3(1.0, 0.0, 0.0);
    vec3 across = vec3(-downwind.y, downwind.x, 0.0);
    float inflation = speed_mps / FULL_EXTENSION_MPS;

    vec3 axis_point = downwind * 0.25;
    vec3 axis = downwind;
    for (int band = 0; band < int(p3d_Vertex.z * WINDSOCK_BAND_COUNT + 0.5); band++) {
        float along = float(band + 1) / WINDSOCK_BAND_COUNT;
        float droop = 1.5 * smoothstep(0.0, 0.12 + 0.6 * min(inflation, 1.0), along - inflation)
                      + 0.08 * along;
        float flutter = sin(TIME_S * 9.0 - along * 5.0) * 0.14 * along * min(inflation, 1.0);
        axis = normalize(downwind * cos(droop) - vec3(0.0, 0.0, sin(droop)) + across * flutter);
        axis_point += axis * (WINDSOCK_LENGTH_M / WINDSOCK_BAND_COUNT);
    }
    vec3 up = cross(axis, across);
    float flattening = 1.0 - 0.55 * abs(axis.z);
    vec3 normal = across * p3d_Vertex.x + up * p3d_Vertex.y;
    vec3 position =
        p3d_ModelMatrix[3].xyz + axis_point
        + (across * p3d_Vertex.x + up * p3d_Vertex.y * flattening) * mix(0.44, 0.17, p3d_Vertex.z);
    shade_solid(position, normal, p3d_Color.rgb);
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
