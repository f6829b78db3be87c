// A bolt is a ribbon that faces the camera. Only the strike's variant has any area.
#define AFTER_CLOUD_PASS
#include "light.glsl"
#include "lightning.glsl"
uniform mat4 p3d_ViewProjectionMatrix;
in vec4 p3d_Vertex; // the bottom is at the origin, and the top is at a height of 1
in vec3 ribbon;     // side, intensity and variant
out float side;
out vec3 light;

const float MIN_HALF_WIDTH_M = 2.0, HALF_WIDTH_RAD = 0.0034;
// A bolt is so bright that it shows through several times the visibility.
const float EXTINCTION_SCALE = 0.22;

void main() {
    float sine = sin(BOLT_HEADING_RAD), cosine = cos(BOLT_HEADING_RAD);
    vec3 position = vec3(LIGHTNING_POSITION.xy, BOLT_BOTTOM_M)
                    + vec3(mat2(cosine, sine, -sine, cosine) * p3d_Vertex.xy, p3d_Vertex.z) * BOLT_HEIGHT_M;
    vec3 ray = position - CAMERA_POSITION;
    side = ribbon.x;
    light = LIGHTNING_COLOUR * (5.0 * ribbon.y * LIGHTNING_BRIGHTNESS * (1.0 - smoothstep(0.88, 1.0, p3d_Vertex.z))
                                * pow(compute_haze(position).a + 1e-12, EXTINCTION_SCALE));
    position.xy += normalize(vec2(ray.y, -ray.x) + 1e-3) * side
                   * max(MIN_HALF_WIDTH_M, HALF_WIDTH_RAD * length(ray));
    bool is_drawn = BOLT_HEIGHT_M > 0.0 && ribbon.z == BOLT_VARIANT;
    gl_Position = is_drawn ? p3d_ViewProjectionMatrix * vec4(position, 1.0) : vec4(0.0, 0.0, 2.0, 1.0);
}
