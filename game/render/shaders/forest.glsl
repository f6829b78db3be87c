// What a tree's mesh and its impostor share. scenery/forest.py sets the uniforms.
#include "plants.glsl"
#include "placed_object.glsl"
uniform vec4 forest_lod[3];

#define LOD_CENTRE forest_lod[0].xyz
#define CHUNK_START_M forest_lod[0].w
#define FULL_DENSITY_M forest_lod[1].x
#define IMPOSTOR_END_M forest_lod[1].y
#define SORTED_END_M forest_lod[1].z
#define UNDERSTOREY_END_M forest_lod[1].w
#define NEAR_MESH_END_M forest_lod[2].x
#define MESH_END_M (IS_SHADOW_PASS ? forest_lod[2].z : forest_lod[2].y)

struct Tree {
    vec3 base;
    float seed;
    float distance_m;
    float transition; // 0 while it is only a mesh, and 1 once it is only an impostor
    vec3 sway;        // the displacement of its top
    PlantColours colours;
};

Tree place_tree(PlacedObject object) {
    vec2 world_xy = object.world_position.xy;
    float seed = fract(dot(world_xy, vec2(0.731, 0.377)));
    float distance_m = distance(object.world_position, LOD_CENTRE);
    float transition =
        (distance_m / MESH_END_M - TREE_TRANSITION_START) / (1.0 - TREE_TRANSITION_START);
    // A tall tree sways more slowly.
    vec2 bend = compute_wind_bend(world_xy, 0.62 - 0.014 * object.height_m, seed * 5.0);
    // Neighbours turn colour together.
    vec2 waves =
        compute_waves(world_xy * vec2(0.0043, 0.0059) + world_xy.yx * vec2(0.0021, -0.0017));
    float variation = seed * 0.64 + 0.18 + 0.09 * (waves.x + waves.y);
    return Tree(object.world_position - vec3(ORIGIN, 0.0), seed, distance_m,
                clamp(transition, 0.0, 1.0), vec3(bend * (0.055 * object.height_m), 0.0),
                get_plant_colours(object.kind, variation));
}
