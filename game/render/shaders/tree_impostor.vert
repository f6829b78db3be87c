// A distant tree, as one camera-facing card. CHUNK draws those beyond the sorted batch.
#include "foliage.glsl"
#include "tree_impostor.glsl"
in vec4 p3d_Vertex;

// These match scenery/vegetation_atlas.py.
const ivec2 GRID_SIZE = ivec2(7, 2);
const float CELL_HALF_WIDTH = 1.45, CELL_HEIGHT = 1.05;

void main() {
    PlacedObject object = unpack_object();
    Tree tree = place_tree(object);
    float distance_m = tree.distance_m;
    float scale = compute_thinning_scale(distance_m, object.rank);
    float radius_m = object.radius_m * compute_widening(distance_m);
#ifdef CHUNK
    scale *= step(CHUNK_START_M, distance_m);
    tree.sway = vec3(0.0);
#else
    radius_m *= min(2.0 * tree.transition, 1.0);
    tree.sway *= clamp(3.0 - 3.0 * distance_m / SORTED_END_M, 0.0, 1.0);
#if QUALITY_SOLID_FAR_IMPOSTORS
    radius_m *= min(2.0 - 2.0 * compute_solid_transition(distance_m), 1.0);
#endif
    // A tree on a crest has the last rank, and is in no chunk's batch.
    if (object.rank > 0.995) scale *= clamp(8.0 - 8.0 * distance_m / SORTED_END_M, 0.0, 1.0);
#endif

    // The card is a trapezium that fits the silhouette.
    float up = p3d_Vertex.z;
    float half_width = object.is_broad ? mix(1.3, 0.85, up) : mix(1.22, 0.11, up);
    float across = p3d_Vertex.x * half_width;
    mat3 axes = compute_card_axes(tree.base);
    vec3 axis = vec3(0.0, 0.0, up * CELL_HEIGHT * object.height_m) + tree.sway * up;
    vec3 position =
        tree.base + (compute_impostor_offset(axes, across, up) * radius_m + axis) * scale;
    vec3 normal = compute_impostor_normal(axes, p3d_Vertex.x, up);

    float mirror = fract(tree.seed * 64.0) < 0.5 ? -0.5 : 0.5;
    vec2 cell = vec2(object.kind % GRID_SIZE.x, object.kind / GRID_SIZE.x);
    atlas_uv =
        (cell + vec2(0.5 + mirror * across / CELL_HALF_WIDTH, mix(0.01, 0.985, up))) / GRID_SIZE;
    emit_foliage(position, normal, tree.colours, 1.0, sample_terrain_shadow(position),
                 position + (axes[2] * 0.6 + SUN_DIRECTION * 0.6) * radius_m);
}
