// Curtains that hang along folded arcs. Lengths are in heights of a curtain's lower edge.
#include "night_sky.glsl"
in vec4 p3d_Vertex; // along the arc from -1 to 1, up from 0 to 1, and the curtain's index
in float layer;     // across the curtain's thickness, from -1 to 1
out vec4 curtain;   // two ray coordinates, up, and brightness

// A single sheet is for llvmpipe, which pays for its area. It omits the faint top.
const float DRAWN_FRACTION = QUALITY_AURORA_LAYER_COUNT > 1 ? 1.0 : 0.45;
const float HEIGHT = 1.7 * DRAWN_FRACTION;
// To the north of the camera. The second curtain is low enough for the chase camera to see.
const vec3 RANGES = vec3(3.3, 7.0, 1.5);

const float FOLD_FADE = 0.22; // along the arc

// Return the point below the curtain, east and north of the camera.
vec2 compute_ground_track(float arc, float index, float t) {
    vec4 phases = arc * vec4(0.42, 1.05, 2.3, 4.7) + index * vec4(2.1, 4.9, 1.3, 3.7)
                  + t * vec4(0.021, -0.047, 0.09, -0.17);
    phases.zw += 1.4 * sin(phases.xy);
    float range = RANGES[int(index)];
    float folds = dot(sin(phases), vec4(0.9, 0.6, 0.3, 0.08)) * (0.35 + 0.25 * range);
    return mat2(0.95, 0.31, -0.31, 0.95)
           * vec2(arc + dot(cos(phases), vec4(0.3, 0.62, 0.3, 0.07)),
                  range - 0.012 * arc * arc + folds + layer * 0.07);
}

void main() {
    float along = p3d_Vertex.x, up = p3d_Vertex.y, index = p3d_Vertex.z, t = AURORA_TIME_S;
    // Vertices are densest overhead, where the folds are largest on screen.
    float arc = along * (5.0 + 9.0 * along * along);
    vec2 ground = compute_ground_track(arc, index, t);
    // The rays follow the magnetic field, which leans south.
    vec3 position = vec3(ground.x, ground.y - 0.25 * up * HEIGHT, 1.0 + up * HEIGHT);
    vec3 direction = normalize(position);
    float surge = 0.6 + 0.25 * sin(arc * 0.7 - t * 0.19 + index * 2.0)
                  + 0.15 * sin(arc * 1.9 + t * 0.43);
    float brightness = AURORA_STRENGTH * surge * (1.0 - along * along) / (1.0 + 0.2 * index * index)
                       * smoothstep(0.45, 0.95, compute_sky_darkness(vec3(direction.xy * 0.8, 0.6)))
                       * compute_glow_transmittance(direction);
    // A curtain would have a hard edge where a fold reverses its direction across the view.
    vec2 across = normalize(vec2(ground.y, -ground.x));
    float before = dot(ground - compute_ground_track(arc - FOLD_FADE, index, t), across);
    float after = dot(compute_ground_track(arc + FOLD_FADE, index, t) - ground, across);
    brightness *= smoothstep(0.0, 0.75, sqrt(max(before * after, 0.0)) / FOLD_FADE);
    curtain = vec4(arc * vec2(0.055, 0.16) + t * vec2(0.0016, -0.0035) + index * 0.37 + layer * 0.004,
                   up, brightness);
    gl_Position = project_direction(position);
}
