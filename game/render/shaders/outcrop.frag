#include "light.glsl"
#include "palette.glsl"
#include "ground_materials.glsl"
#include "rock.glsl"
in vec3 position;
CENTROID in vec4 haze;
CENTROID in vec4 exposure;
out vec4 frag_colour;

// A smaller rock takes a finer pattern.
#if !defined ROCK_DETAIL_SCALE
#ifdef TALUS
#define ROCK_DETAIL_SCALE 5.0
#else
#define ROCK_DETAIL_SCALE 1.0
#endif
#endif

void main() {
    vec3 normal = normalize(cross(dFdx(position), dFdy(position)));
    normal *= sign(dot(normal, CAMERA_POSITION - position)); // also in a mirrored view
    vec3 world_position = fold_beds(position) * ROCK_DETAIL_SCALE;
    float is_top = step(0.8, normal.z);
    vec2 point = is_top > 0.0 ? world_position.xy : project_rock(world_position, -normal.xy);
#if QUALITY_TERRAIN_FULL_SHADING
    float pixel_m = measure_pixel_m(position) * ROCK_DETAIL_SCALE;
    vec4 rock = sample_rock(point, pixel_m, ROCK_BLOCK_TILE_M) * 0.75
                + sample_rock(point, pixel_m, ROCK_CHIP_TILE_M) * 0.3;
    rock *= 1.0 - 0.5 * smoothstep(0.08, 0.5, pixel_m);
    rock.ba += sample_rock(point, pixel_m, ROCK_BUTTRESS_TILE_M).ba * 0.6;
#else
    vec4 rock = sample_ground(point / ROCK_BLOCK_TILE_M, ROCK_LAYER, 0.0)
                * clamp(1.1 - distance(position, CAMERA_POSITION) / 300.0, 0.3, 0.9);
#endif

#ifdef TALUS
    vec3 albedo = SCREE * (1.08 + 0.6 * rock.b + 0.3 * rock.a);
#else
    float plants = clamp((exposure.z * 0.3 - 0.2 - rock.b - rock.a) * 14.0, 0.0, 0.8) * is_top;
    vec3 albedo = mix(mix_rock_colour(rock, 0.55) * (1.1 - 0.15 * is_top),
                      LEDGE_PLANTS * (1.0 + rock.y), plants);
#endif
#if QUALITY_WINTER
    float snow = clamp((normal.z - 0.52 + rock.y * 0.9 - rock.b * 0.3) * 14.0, 0.0, 1.0);
    albedo = mix(albedo * BARE_ROCK_SHADE, SNOW, snow);
    rock *= 1.0 - 0.8 * snow;
#else
    albedo = mix(albedo, SNOW, is_top * clamp((exposure.w - 0.4 - rock.b) * 12.0, 0.0, 1.0));
#endif
    // The normal's horizontal part stands in for the gradient of a vertical face.
    vec2 face_sun = vec2(dot(vec2(normal.y, -normal.x), SUN_DIRECTION.xy) * 2.4, 2.0);
    float relief = compute_rock_relief(rock, face_sun) * (1.0 - 0.6 * is_top);
    float diffuse = clamp(dot(normal, SUN_DIRECTION) * 0.8 + 0.16, 0.0, 1.0);
    float sunlight = max(diffuse + relief * min(diffuse * 2.5, 0.55), 0.0) * exposure.x
                     * sample_shadow_maps(position, normal);
    vec3 ambient = GROUND_LIGHT * (0.7 - 0.7 * normal.z)
                   + compute_ground_ambient(position.z) * (0.8 + 0.2 * normal.z)
                   + compute_lamp_light(position, normal);
    vec3 light = ambient * (exposure.y + relief * 0.4) + SUN_COLOUR * sunlight;
    frag_colour = vec4(compute_display_colour(to_linear(albedo) * light, haze), 1.0);
}
