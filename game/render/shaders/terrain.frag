// NEAR adds a medium-scale pattern to the broad one, and DETAIL adds a material. SHORE, UPLAND,
// STRIP, FOREST and WAVES are the TerrainFeature flags of scenery/terrain_lod.py. Without them, the shader
// does half the work.
#include "light.glsl"
#define VARYING in
#include "terrain_varyings.glsl"
#include "rain_rings.glsl"
#if !QUALITY_TERRAIN_FULL_SHADING
#undef ORIGIN
#undef TIME_S
#define ORIGIN origin_and_time.xy
#define TIME_S origin_and_time.z
#endif
#if QUALITY_TERRAIN_FULL_SHADING || !defined(UPLAND)
const float lod_bias = 0.0;
#endif
#include "terrain.glsl"
#include "palette.glsl"
#include "ground_materials.glsl"
#include "rock.glsl"
#include "water.glsl"
#include "water_surface.glsl"
#include "wave_shading.glsl"
#include "winter_cover.glsl"
#include "puddles.glsl"
out vec4 frag_colour;
#include "terrain_patterns.glsl"

void main() {
#if QUALITY_TERRAIN_FULL_SHADING || !defined(NEAR)
    vec2 cells = (position.xy + ORIGIN) / CELL_M;
    vec4 cover = texture(cover_map, compute_map_uv(cells));
    vec4 baked = texture(light_map, compute_map_uv(cells));
#endif
#ifndef UPLAND
    const vec2 gradient = vec2(0.0);
#elif QUALITY_TERRAIN_FULL_SHADING
    vec2 gradient = compute_gradient(cells, max(distance_m / 3000.0, 0.7));
    vec2 face_sun = project_sun_on_face(gradient);
#endif
    vec4 upland = unpack_upland(cover), lowland = unpack_lowland(cover);
    Ground ground = sample_patterns(upland, lowland, baked, gradient, unpack_winter(cover).x);
#if !defined(NEAR) || !defined(SHORE)
    vec2 current_mps = QUALITY_PER_PIXEL_WATER_REFLECTIONS == 1
                           ? sample_current_mps((position.xy + ORIGIN) / CELL_M)
                           : vec2(0.0);
#endif
    vec4 broad = ground.broad, medium = ground.medium;
    vec4 ripples = ground.ripples * compute_ripple_gain(current_mps);
    WaveShape wave = compute_wave_shape(ripples, broad.r);
    float shore_m = ground.open_water_m;
    float canopy = clamp_unit(distance_m / QUALITY_CANOPY_FADE_M - QUALITY_CANOPY_FADE_OFFSET);
#if QUALITY_TERRAIN_SIMPLE_SHADING && !defined(NEAR)
    canopy = 1.0;
#elif QUALITY_TERRAIN_SIMPLE_SHADING && defined(DETAIL)
    canopy = 0.0; // a constant, so that the compiler omits the canopy's code
#endif

    float bare_ice = 0.0;
#if QUALITY_WINTER
    Surface surface = make_snow(ground, unpack_winter(cover).y);
#ifdef UPLAND
    add_bare_rock(surface, ground, gradient, compute_rock_relief(ground.rock, face_sun));
#endif
#ifdef FOREST
    add_winter_forest(surface, ground, lowland, canopy);
#endif
#ifdef STRIP
    add_winter_strip(surface, ground, strip_coords, distance_m);
#endif
#ifdef SHORE
    bare_ice = add_lake_ice(surface, ground, clamp_unit(ground.shore_m * -0.5),
                            position.xy + ORIGIN, baked.b);
#endif
#else
    Surface surface = make_meadow(ground);
#ifdef UPLAND
    add_upland(surface, ground, upland, compute_rock_relief(ground.rock, face_sun));
#endif
#ifdef SHORE
    add_sediment(surface, ground, lowland, baked);
#endif
#ifdef FOREST
    add_forest(surface, ground, lowland, canopy);
#endif
#ifdef STRIP
    add_strip(surface, ground, strip_coords, strip_material, distance_m);
#endif
#if HAS_GROUND_WEATHER
#if QUALITY_TERRAIN_FULL_SHADING
    float dusting = compute_dusting(position.z);
#endif
    add_dusting(surface, ground, dusting);
#endif
#endif

    vec3 albedo = surface.albedo * (1.0 + surface.mottling);
    float grain = 0.0; // the material's relief toward the sun
#if defined(NEAR) && defined(DETAIL)
    vec3 fine_uv = vec3(
        (position.xy + ripples.xy * clamp(shore_m * 0.1, -0.4, 0.0)) / MATERIAL_TILE_M,
        surface.layer);
#if defined(UPLAND) && !QUALITY_TERRAIN_FULL_SHADING
    // A material would stretch down a face, so the read gives the rock a finer scale instead.
    bool is_face = ground.rock_weight > 0.0;
    fine_uv = is_face ? vec3(ground.rock_uv * ROCK_CHIPS_PER_BLOCK, ROCK_LAYER) : fine_uv;
#endif
#if defined(HAS_WAVES) && !QUALITY_TERRAIN_FULL_SHADING
    // The bed is hidden in deep water, so the read gives the ripples a finer scale instead.
    float deepness = clamp(-2.0 - shore_m * 0.2, -1.0, 1.0);
    fine_uv = deepness > 0.0 ? compute_fine_ripple_uv(position.xy, ripples, wave) : fine_uv;
#endif
    vec4 fine = sample_ground(fine_uv.xy, fine_uv.z, 0.0);
    float fine_weight = clamp_unit(2.5 - 2.5 * tier_fractions.y);
#if defined(HAS_WAVES) && !QUALITY_TERRAIN_FULL_SHADING
    ripples += fine * (max(deepness, 0.0) * fine_weight * RIPPLE_GAIN * 0.6);
    fine *= max(-deepness, 0.0);
#endif
#if QUALITY_WINTER && defined(SHORE)
    // On ice, the material is the water's pattern, whose lace makes hairline cracks.
    float hairlines = clamp(fine.b * 5.0 - 0.9, fine.r * 0.1, 0.6);
    albedo = mix(albedo, SNOW, hairlines * fine_weight * clamp_unit(bare_ice * 2.0 - 1.0));
#endif
#if defined(UPLAND) && !QUALITY_TERRAIN_FULL_SHADING
    fine = is_face ? fine.bbbg * (vec4(0.4, 0.4, 0.4, 0.7) * surface.rock) : fine * surface.contrast;
#else
    fine *= surface.contrast;
#endif
    fine *= fine_weight;
    albedo *= 1.0 + 2.0 * fine.rgb;
    grain = fine.a;
    shore_m += fine.g * 0.5;
#endif

    // Flatten the diffuse response: rough ground never faces the sun squarely, and trees are
    // vertical on any slope.
    float diffuse = baked.r * baked.r;
    float sunlight = diffuse * (1.15 - (0.3 + 0.25 * surface.forest) * baked.r);
    float openness = baked.g;
#if QUALITY_WINTER && defined(SHORE)
    // Over water, the light map has the shallowness instead.
    openness = mix(openness, 0.93, clamp_unit(1.0 - (baked.a - 0.5) * 3.0) * clamp_unit(cover.r * 4.0));
#endif
    float sky_visibility = openness * 1.35 + surface.bumps * 0.45 + grain * 0.45;
    float relief = surface.bumps * min(sunlight * 2.5, 0.55);
#ifdef SHORE
    float water = clamp_unit(0.5 - shore_m / (fwidth(shore_m) + 0.06));
    float is_sea = clamp_unit(1.2 - 2.0 * position.z);
    float foam = is_sea * clamp_unit(0.3 + shore_m * 0.022);
    float clarity = 0.0, wetness = 0.0, riffle = 0.0;
#ifdef NEAR
    clarity = 1.0 / (1.0 + min(shore_m, 0.0) * shore_m * 0.05);
    wetness = clamp_unit(1.9 - shore_m * 0.9 + medium.r * 3.0) * ground.near_weight;
    clarity = max(clarity * ground.near_weight, 1.0 - water);
#if QUALITY_WINTER
    // The snow overhangs a rim of grey ice, and the bed is dark.
    albedo = mix(mix(albedo, MILKY_ICE, wetness * 0.7), SCREE * 0.5, water);
#else
    albedo *= 1.0 - wetness * (0.29 - 0.13 * water);
#endif
    // A riffle forms where a fast current crosses a shoal.
    float swiftness = min(dot(current_mps, current_mps) * 0.3, 1.0);
    float shoal = abs(fract(baked.b * 6.0) - 0.5);
    riffle = clamp(shoal * 1.1 + broad.r * 0.9 + shore_m * 0.005, 0.0, 0.56) * swiftness;
    foam = mix(foam,
               compute_foam(ripples.b, shore_m, riffle, is_sea - swiftness * 4.0, broad.r, wave.crest),
               ground.near_weight);
#else
    clarity = 1.0 - water;
#endif
    vec3 body = mix(DEEP_WATER, SHALLOW_WATER,
                    clamp_unit(baked.g * 1.5 - 0.22 + shore_m * 0.014 + broad.r * 0.25));
    body *= 1.0 + 0.35 * wave.crest;
    foam *= water;
    albedo = mix(mix(albedo, mix_water_colour(albedo, body, clarity), water), SNOW, foam);
    // The bed's relief fades with depth, and the ripples focus sunlight on it.
    relief = relief * clarity + sunlight * water * ripples.b * (0.35 + 0.9 * clarity);
    grain *= clarity - foam * clarity;
    sky_visibility = mix(1.2, sky_visibility, clarity);
#endif
    sunlight = max(sunlight + relief, 0.0) * (1.0 + 1.7 * grain);
#if QUALITY_WINTER && defined(NEAR) && defined(DETAIL)
    sunlight += compute_sparkle(position.xy, distance_m) * clamp_unit(sunlight * 12.0)
                * clamp_unit(min(shore_m, 1.0 - surface.rock) - bare_ice) * 1.6;
#endif
#if QUALITY_SHADOW_MAPS
    float shadow_factor =
        sample_shadow_maps(position, vec3(0.0, 0.0, 1.0)) * sample_cloud_shadow(position);
#else
    float shadow_factor = 1.0
                          - surface.forest * (1.0 - canopy) * clamp_unit(0.55 - broad.b * 3.0 - medium.g * 1.5)
                                * QUALITY_FOREST_FLOOR_SHADE;
#endif
#if QUALITY_TERRAIN_FULL_SHADING
    vec3 ambient_light = compute_ground_ambient(position.z) + compute_lamp_light(position);
    vec3 direct_light = SUN_COLOUR;
#endif
    vec3 light = to_linear(albedo)
                 * (ambient_light * sky_visibility + direct_light * (sunlight * shadow_factor));
#if HAS_GROUND_WEATHER && QUALITY_TERRAIN_FULL_SHADING
    light = apply_rain(light, ground, gradient, grain);
#endif

#ifdef SHORE
    float gloss = water * (1.0 - foam) + wetness * (1.0 - water) * (0.08 + grain * 0.15)
                  + bare_ice * (1.0 - water) * 0.55;
#if QUALITY_PER_PIXEL_WATER_REFLECTIONS
    vec4 reflection = vec4(0.0);
    vec2 slope = compute_swell_slope(position) + ripples.xy * (0.13 + 0.55 * riffle)
                 - wave.slope;
    slope *= 1.0 - bare_ice * 0.7;
    vec2 ring_slope = compute_rain_ring_slope(position) * water * (1.0 - bare_ice);
    slope += ring_slope;
    if (ground.shore_m < 4.0)
        reflection = compute_rippled_reflection(position, normalize(vec3(slope, 1.0)),
                                                clamp_unit(baked.r * 4.0) * shadow_factor
                                                    * max(water, bare_ice),
                                                compute_glassiness(current_mps) * water);
    // Under a uniform sky, a ring shows only by its reflectance.
    reflection.a += 1.3 * length(ring_slope);
#else
    // The far side of a ripple is seen at a more grazing angle, and reflects more.
    vec4 reflection = vertex_reflection;
    reflection.a += (reflection.a + 0.12) * (broad.r * 0.3 + ripples.a * (1.3 + 3.0 * riffle)
                                             - wave.slope.x * 3.5);
#endif
    light = mix(light, reflection.rgb,
                clamp(reflection.a * gloss, QUALITY_WINTER == 1 ? 0.0 : -0.04, 1.0));
#endif
#if QUALITY_TERRAIN_FULL_SHADING
    frag_colour = vec4(compute_display_colour(light, compute_haze(position)), 1.0);
#else
    frag_colour = vec4(encode_exposed_light(light + haze_light), 1.0);
#endif
}
