// A disc around the camera at the cloud's base. With TOP, at the upper sheet of a deck instead.
// TILED draws squares of the base. OCCLUDER draws only the depth of the top's opaque parts.
#include "light.glsl"
#include "instancing.glsl"
#include "lightning.glsl"
uniform int copies_per_instance;
uniform mat4 p3d_ViewProjectionMatrix;
in vec4 p3d_Vertex; // xy: the offset from the camera, or a tile's corner; z: the tile's index
#define VARYING out
#include "cloud_sheet_varyings.glsl"

uniform sampler2D deck_map; // the upper sheet's altitude, and the cover

const float OCCLUDER_DEPTH_M = 220.0; // no billboard that is drawn after the sheet reaches deeper
const float PIXEL_ANGLE_RAD = 0.0012;

void main() {
#ifdef TILED
    vec4 tile = fetch_instance(gl_InstanceID * copies_per_instance + int(p3d_Vertex.z));
    vec2 xy = tile.xy + p3d_Vertex.xy * tile.w;
#else
    vec2 xy = CAMERA_POSITION.xy + p3d_Vertex.xy;
#endif
    vec2 map_uv = compute_cloud_uv(xy);
    vec2 deck = blend_keyframes(textureLod(deck_map, map_uv, 0.0));
    float deck_weight = smoothstep(0.45, 0.7, deck.y);
    vec2 sun_slope = SUN_DIRECTION.xy * (1.0 - 0.5 * SUN_DIRECTION.z);
    float range_m = distance(xy, CAMERA_POSITION.xy);
#ifdef TOP
    vec3 position = vec3(xy, deck.x), glow = compute_lightning_glow(position);
    vec4 haze = compute_cloud_haze(position, mix(1.0, 0.4, CAMERA_TOP_WEIGHT));
    dark_colour = compute_display_colour(CLEAR_SKY_LIGHT * 0.85 + CUMULUS_SUN_COLOUR * 0.06, haze);
    colour_range = compute_display_colour(CLOUD_TOP_COLOUR * 1.2 + glow, haze) - dark_colour;
    light_weights = vec4(sun_slope * 0.85, 0.55, 0.0);
    float opacity = deck_weight;
#else
    vec2 layer = sample_cloud_layer(xy);
    // Nearby, the sheet lies as deep in the cloud as one can see, and haze fills the gap.
    float inset_m = 45.0 * (1.0 - smoothstep(300.0, 2500.0, range_m));
    vec3 position = vec3(xy, layer.x + inset_m), glow = compute_lightning_glow(position);
    vec4 haze = compute_cloud_haze(position, mix(0.45, 1.0, DECK_WEIGHT));
    dark_colour = compute_display_colour(THICK_BASE_COLOUR + 0.5 * glow, haze);
    // Sunlight diffuses through the deck around the sun's direction.
    float sunward = max(dot(normalize(position - CAMERA_POSITION), SUN_DIRECTION), 0.0);
    vec3 sun_glow = CUMULUS_SUN_COLOUR * (0.3 * pow(sunward, 5.0) * OVERCAST);
    colour_range = compute_display_colour(THIN_BASE_COLOUR + sun_glow + 1.5 * glow, haze) - dark_colour;
    light_weights = vec4(sun_slope * 0.22, -0.36, -0.2);
    float opacity = 1.0;
#endif
    // A pixel's footprint grows toward the horizon. The map's mean replaces it before it aliases.
    float height_m = abs(position.z - CAMERA_POSITION.z);
    float footprint_m = range_m * range_m * PIXEL_ANGLE_RAD / (height_m + 0.012 * range_m + 1.0);
    float blur = smoothstep(60.0, 300.0, footprint_m);
    // Near the terrain, the sheet gives way to the terrain's own haze, so no intersection shows.
    float clearance_m = position.z - sample_fog_layer(xy).y;
    opacity *= smoothstep(10.0, SHEET_CLEARANCE_M, clearance_m);
#ifdef TILED
    opacity *= 1.0 - smoothstep(0.7, 1.0, range_m / BASE_TILE_RANGE_M);
    deck_weight = 0.0;
#endif
#ifdef OCCLUDER
    // It lies behind the sheet, so that it cuts no billboard that passes through the sheet.
    position += (position - CAMERA_POSITION) * min(OCCLUDER_DEPTH_M / (height_m + 1.0), 0.45);
    opacity *= step(range_m, 18000.0); // Beyond this, the depth buffer cannot separate the two.
#endif
    uv_and_opacity = vec4(map_uv, opacity * vec2(1.0 - blur, blur * deck_weight));
    odd_weight = ODD_KEYFRAME_WEIGHT;
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
