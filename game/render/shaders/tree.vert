// A plant mesh of scenery/vegetation_models.py. DRAPED follows the terrain, for a fallen log.
#include "foliage.glsl"
#include "forest.glsl"
#include "terrain.glsl"
#include "trodden_ground.glsl"
in vec4 p3d_Vertex;
in vec3 offset;
in vec3 p3d_Normal;
in vec2 p3d_MultiTexCoord0;
in vec4 traits; // rank, brightness, whether it faces the camera, growth exponent

const float FULL_GROWTH_DETAIL = 0.33;
// Foliage closes up within these distances of the camera, so that it never fills the view.
const vec2 CAMERA_CLEARANCE_M = vec2(2.8, 4.4);

void main() {
    PlacedObject object = unpack_object();
    Tree tree = place_tree(object);
    bool is_wood = p3d_MultiTexCoord0.y < 1.0 / CARD_GRID_SIZE;
    float translucency = is_wood ? 0.0 : 1.0;

    // With distance, parts shrink away in order of rank, and the remaining cards grow.
    float detail = mix(QUALITY_NEAR_TREE_DETAIL, QUALITY_MIDDLE_TREE_DETAIL,
                       IS_SHADOW_PASS ? 1.0
                           : smoothstep(0.4, 1.0, tree.distance_m / NEAR_MESH_END_M));
    float part_scale = clamp((1.0 - traits.x / detail) * 5.0, 0.0, 1.0)
        * pow(max(detail, FULL_GROWTH_DETAIL), traits.w);
    // The mesh withdraws into its impostor, which has by then grown to its full width.
    float width = min(2.0 - 2.0 * tree.transition, 1.0);
    vec2 size_m = vec2(object.radius_m * width, object.height_m);
    if (object.kind >= FIRST_UNDERSTOREY)
        size_m = vec2(object.radius_m, object.height_m)
                 * clamp(3.0 - 3.0 * tree.distance_m / UNDERSTOREY_END_M, 0.0, 1.0)
                 * step(sample_trodden_ground(object.world_position.xy), 0.05);

    vec2 cos_sin = normalize(fract(tree.seed * vec2(97.0, 61.0)) - 0.4999);
    mat3 rotation = mat3(cos_sin, 0.0, -cos_sin.y, cos_sin.x, 0.0, 0.0, 0.0, 1.0);
    vec3 anchor = tree.base + rotation * (p3d_Vertex.xyz * size_m.xxy)
                  + tree.sway * (p3d_Vertex.z * p3d_Vertex.z);
#ifdef DRAPED
    anchor.z += interpolate_height((anchor.xy + ORIGIN) / CELL_M) - tree.base.z;
#else
    // Boughs and clumps bob on their own, most at the crown's surface.
    vec2 waves = compute_waves(TIME_S * vec2(0.83, 1.13) + tree.seed + p3d_Vertex.xy * 0.6
        + p3d_Vertex.z * 3.0);
    anchor += waves.xyx * (length(tree.sway) * dot(p3d_Vertex.xy, p3d_Vertex.xy) * 0.13);
    float camera_gap_m = distance(anchor, CAMERA_POSITION) - length(offset) * size_m.x;
    if (!IS_SHADOW_PASS && !is_wood)
        part_scale *= smoothstep(CAMERA_CLEARANCE_M.x, CAMERA_CLEARANCE_M.y, camera_gap_m);
#endif
    mat3 card_axes = compute_card_axes(anchor);
#if !QUALITY_FAR_SIDE_FOLIAGE
    // The near side of a crown hides most of the far side, which would double the overdraw.
    float nearness = dot(rotation * vec3(p3d_Vertex.xy, 0.0), card_axes[2]);
    part_scale *= is_wood ? 1.0 : clamp(1.2 + 3.0 * nearness, 0.0, 1.0);
#endif
    vec3 extent = traits.z > 0.0 ? card_axes * offset : rotation * offset;
    vec3 position = anchor + extent * (size_m.x * part_scale);
    // A card's normals bulge like a ball's.
    vec3 bulge = extent * inversesqrt(dot(extent, extent) + 1e-6) * 0.6 + card_axes[2] * 0.2;
    vec3 normal = normalize(rotation * p3d_Normal + bulge * traits.z);

    PlantColours colours = tree.colours;
    colours.leaf = (is_wood ? colours.bark : colours.leaf) * traits.y;
#if QUALITY_WINTER && defined(DRAPED)
    colours.leaf = mix(colours.leaf, SNOW * 1.25, clamp(normal.z * 2.5, 0.0, 1.0));
#endif
    atlas_uv = p3d_MultiTexCoord0;
    emit_foliage(position, normal, colours, translucency, sample_terrain_shadow(position),
                 position + SUN_DIRECTION * (object.radius_m * (0.02 + 0.42 * translucency)));
}
