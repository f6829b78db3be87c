// A camera-facing ribbon with a minimum width and radius on screen.
#define AFTER_CLOUD_PASS
#include "light.glsl"
uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ViewProjectionMatrix;
uniform mat4 p3d_ProjectionMatrix;
uniform vec4 marker_style; // opacity, highlight, a ring's radius or a shape code, scale
in vec4 p3d_Vertex;
in vec3 tangent;
in vec4 ribbon;   // side, half width, pulse phase, fraction of the beacon's height or -1
out vec4 pattern; // across, along, opacity, highlight
flat out float is_guide;

const float SPOT = 0.0, LINE = -1.0, GUIDE = -2.0;

// Fractions of half the image height.
const float MIN_HALF_WIDTH = 0.011;
const float MIN_RADIUS = 0.05;

void main() {
    float centre_distance_m = distance(p3d_ModelMatrix[3].xyz, CAMERA_POSITION);
    float tan_half_fov = 1.0 / p3d_ProjectionMatrix[1][1];
    float highlight = marker_style.y, radius = marker_style.z, beacon_fraction = ribbon.w;
    float min_radius = MIN_RADIUS * mix(0.6, 1.0, highlight) * tan_half_fov * centre_distance_m;
    float scale = radius > 0.0 ? max(1.0, min_radius / radius) : 1.0;
    vec3 position = (p3d_ModelMatrix * vec4(p3d_Vertex.xyz * scale * marker_style.w, 1.0)).xyz;

    float opacity = marker_style.x;
    if (beacon_fraction >= 0.0) {
        // The beacon marks the strip from a distance, and fades out before it can obstruct the
        // flare.
        position.z += p3d_Vertex.z * centre_distance_m / 1800.0;
        opacity *= smoothstep(220.0, 650.0, centre_distance_m)
                   * (1.0 - smoothstep(0.35, 1.0, beacon_fraction));
    } else if (radius == SPOT) {
        opacity *= smoothstep(-15.0, 55.0, centre_distance_m)
                   * (1.0 - smoothstep(700.0, 1400.0, centre_distance_m));
    } else if (radius == GUIDE) {
        float distance_m = distance(position, CAMERA_POSITION);
        opacity *=
            smoothstep(12.0, 45.0, distance_m) * (1.0 - smoothstep(2500.0, 5000.0, distance_m));
    }
    is_guide = float(radius == GUIDE);

    vec3 ray = position - CAMERA_POSITION;
    float min_half_width = MIN_HALF_WIDTH * tan_half_fov * length(ray);
    bool on_ground = (radius == SPOT || radius == LINE) && beacon_fraction < 0.0;
    float half_width = max(ribbon.y, min_half_width
                                         * (radius > 0.0            ? 1.1
                                            : beacon_fraction < 0.0 ? 0.7
                                                                    : 1.6))
                       * mix(0.7, 1.0, highlight);
    if (on_ground) position.z += half_width * 0.7;
    position += normalize(cross(mat3(p3d_ModelMatrix) * tangent, ray)) * ribbon.x * half_width
                * sign(marker_style.x);

#if QUALITY_WEATHER
    opacity *= sqrt(compute_haze(position).a);
#endif
    pattern = vec4(ribbon.x, ribbon.z + TIME_S * 0.45, opacity, highlight);
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
