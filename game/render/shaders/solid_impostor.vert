// A distant tree as an untextured polygon, for llvmpipe, where a texture read would triple its cost.
#include "tree_impostor.glsl"
uniform mat4 p3d_ViewProjectionMatrix;
in vec4 p3d_Vertex; // across, brightness and up
out vec3 display_colour;
#if QUALITY_WEATHER
out float transmittance;
#endif
out vec3 crown;
out vec2 cells;
#if QUALITY_WINTER
out vec3 snow_colour;
#endif

// Keeps the polygon behind the tree's textured impostor, which it would otherwise z-fight with.
const float DEPTH_OFFSET_M = 1.5;
// The pattern fades out between these distances, in tree heights.
const vec2 PATTERN_FADE = vec2(22.0, 55.0);
#ifdef BROADLEAF
const vec2 CELL_COUNTS = vec2(1.6, 5.5);
#else
const vec2 CELL_COUNTS = vec2(0.9, 6.5);
#endif

void main() {
    PlacedObject object = unpack_object();
    Tree tree = place_tree(object);
    vec3 vertex = p3d_Vertex.xyz;
    crown = vec3(vertex.xz, 1.0 - smoothstep(PATTERN_FADE.x, PATTERN_FADE.y,
                                             tree.distance_m / object.height_m));
    // The shear differs for each tree, so that no two have the same pattern.
    vec2 variates = fract(tree.seed * vec2(23.0, 71.0));
    cells = vertex.xz * CELL_COUNTS + vertex.zx * (variates - 0.5) * vec2(3.0, 0.9) + variates.yx;
    // Each corner of each tree varies, so that neighbours differ in outline and shading.
    vec3 jitter = fract(tree.seed * vec3(37.0, 59.0, 83.0) * (2.0 + vertex.x + vertex.z)) - 0.5;
    vertex *= 1.0 + jitter * vec3(0.3, 0.22, 0.16 * (1.0 - step(1.0, vertex.z)));
    float radius_m = object.radius_m * compute_widening(tree.distance_m)
                     * min(2.0 * compute_solid_transition(tree.distance_m), 1.0);
    radius_m *= object.kind == SNAG ? 0.15 : object.kind == BLACK_SPRUCE ? 0.8 : 1.0;
    mat3 axes = compute_card_axes(tree.base);
    vec3 position = tree.base - axes[2] * DEPTH_OFFSET_M
                    + (compute_impostor_offset(axes, vertex.x, vertex.z) * radius_m
                       + vec3(0.0, 0.0, vertex.z * object.height_m))
                          * compute_thinning_scale(tree.distance_m, object.rank);
    vec3 normal = compute_impostor_normal(axes, vertex.x, vertex.z);
    float sun_visibility = sample_terrain_shadow(position);
    vec3 light = compute_foliage_light(position, normal, sun_visibility, 1.0);
    vec3 albedo = to_linear(tree.colours.leaf * vertex.y);
    vec4 haze = compute_haze(position);
    display_colour = compute_display_colour(albedo * light, haze);
#if QUALITY_WEATHER
    transmittance = haze.a;
#endif
#if QUALITY_WINTER
    snow_colour =
        compute_display_colour(to_linear(SNOW) * compute_snow_light(normal, sun_visibility), haze);
#endif
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
