// Wisps that drift past the camera in cloud or fog. They repeat in a box that is fixed in the air.
#include "light.glsl"
#include "cloud_billboard.glsl"

const float BOX_M = 96.0; // divides the width of the map, by which CLOUD_OFFSET_M wraps
const float RADIUS_M = 13.0;
const float MIN_OPACITY = 0.03; // A fainter wisp is not worth its pixels.

void main() {
    vec4 random = fract((p3d_Vertex.z + 1.0) * vec4(0.8191725, 0.6710436, 0.5497005, 0.618034));
    const vec3 SIZE_M = vec3(BOX_M, BOX_M, BOX_M / 2.0);
    vec3 unit = fract(random.xyz - (CAMERA_POSITION + vec3(CLOUD_OFFSET_M, 0.0)) / SIZE_M) * 2.0 - 1.0;
    vec3 centre = CAMERA_POSITION + unit * SIZE_M / 2.0;
    Billboard axes = face_camera(centre);
    // Fog has every third wisp, because the terrain behind them is still drawn.
    float fog_weight = step(mod(p3d_Vertex.z + 0.5, 3.0), 1.0);
    float presence = max(CLOUD_PROXIMITY * CLOUD_PROXIMITY,
                         fog_weight * smoothstep(-20.0, 10.0, CAMERA_FOG_DEPTH_M + CAMERA_POSITION.z - centre.z));
    // A wisp fades out at the box's boundary, and before it can cover the aircraft or the panel.
    float opacity = 0.3 * presence * (1.0 - smoothstep(0.6, 1.0, length(unit)))
                    * smoothstep(9.0, 22.0, distance(centre, CAMERA_POSITION))
                    * smoothstep(0.0, 12.0, centre.z - sample_fog_layer(centre.xy).y);
    opacity = (opacity - MIN_OPACITY) * 1.1;
    vec2 corner = fetch_corners(random.w).xy;
    vec3 offset = (axes.right * (1.4 * corner.x) + axes.up * (0.7 * corner.y)) * RADIUS_M;
    gl_Position = opacity > 0.0 ? p3d_ViewProjectionMatrix * vec4(centre + offset, 1.0)
                                : vec4(0.0, 0.0, 2.0, 1.0);

    vec3 light = CAMERA_FOG_DEPTH_M > -20.0
                     ? THIN_BASE_COLOUR * 0.9
                     : compute_cloud_colour(CAMERA_SHADE, CAMERA_HEIGHT_FRACTION);
    shaded_colour = apply_tone_map(light * (0.5 + 0.4 * fract(random.w * 7.0)));
    colour_range = apply_tone_map(light * 1.9) - shaded_colour;
    light_weights = vec4(0.0, 0.0, 0.9, 0.0);
    uv_and_fades = vec4(compute_atlas_uv(corner, random.w, 1.0), 1.0, opacity);
}
