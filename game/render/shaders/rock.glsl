// The rock face of tools/textures/rock.py, projected horizontally so that its beds stay level. A
// sample is centred on 0: the normal along and up the face, the brightness and the warmth.

#if QUALITY_TERRAIN_FULL_SHADING
uniform sampler2D rock_face; // ROCK_LAYER at twice the resolution
const float ROCK_MASSIF_TILE_M = 1930.0;
const float ROCK_BUTTRESS_TILE_M = 560.0;
const float ROCK_BLOCK_TILE_M = 83.0;
const float ROCK_CHIP_TILE_M = 13.0;

// `point` is in metres. The mip level is explicit, because `point` jumps where the axis changes.
vec4 sample_rock(vec2 point, float pixel_m, float tile_m) {
    float lod = log2(pixel_m * textureSize(rock_face, 0).x / tile_m);
    return textureLod(rock_face, point / tile_m, lod) - 0.5;
}
#else
const float ROCK_BUTTRESS_TILE_M = 410.0;
const float ROCK_BLOCK_TILE_M = 47.0;
const float ROCK_CHIPS_PER_BLOCK = 4.3;
#endif

// Return a value that is positive if a face with the uphill `gradient` looks more east or west than
// north or south.
float compute_eastness(vec2 gradient) {
    return abs(gradient.x) - abs(gradient.y);
}

// Project `point` onto the vertical plane along a world axis that the sign of `eastness` selects.
vec2 project_rock(vec3 point, vec2 gradient, float eastness) {
    vec2 along = vec2(gradient.x > 0.0 ? point.y : -point.y, gradient.y > 0.0 ? -point.x : point.x);
    return vec2(eastness > 0.0 ? along.x : along.y, point.z);
}

vec2 project_rock(vec3 point, vec2 gradient) {
    return project_rock(point, gradient, compute_eastness(gradient));
}

// Return the world position of the scene `position`, with the beds tilted and folded. That also
// hides the texture's repetition.
vec3 fold_beds(vec3 position) {
    vec2 world_xy = position.xy + ORIGIN;
    float phase = fract(dot(world_xy, vec2(0.6, -0.8) / 1130.0)) - 0.5;
    float fold_m = phase * (0.5 - abs(phase)) * 520.0;
    return vec3(world_xy, position.z + dot(world_xy, vec2(0.11, 0.07)) + fold_m);
}

// Return the weight of the rock face's texture where it is positive, and of the other patterns
// where it is negative. The horizontal projection stretches on gentle slopes, which show scree.
float compute_rock_selector(float rock_weight, vec2 gradient) {
    return clamp(min(rock_weight * 12.0 - 3.6, dot(gradient, gradient) * 12.0 - 3.0), -1.0, 1.0);
}

vec3 mix_rock_colour(vec4 rock, float warmth) {
    return mix(ROCK_COOL, ROCK_WARM, warmth + rock.a) * (1.0 + 1.1 * rock.b);
}

// Return the relief that a unit tilt along and up a face with the uphill `gradient` causes. Ledges
// and side light are exaggerated, so that a face toward the sun keeps its form.
vec2 project_sun_on_face(vec2 gradient) {
    float slope = length(gradient) + 1e-5;
    vec2 uphill = gradient / slope;
    float along = dot(vec2(-uphill.y, uphill.x), SUN_DIRECTION.xy);
    float up = (dot(uphill, SUN_DIRECTION.xy) + slope * SUN_DIRECTION.z) / length(vec2(1.0, slope));
    return vec2(along * 1.6 + clamp(along * 6.0, -1.0, 1.0), up * 1.8 + 1.3);
}

// Return the change in the cosine of the sun's incidence that `rock` causes. `face_sun` comes from
// project_sun_on_face.
float compute_rock_relief(vec4 rock, vec2 face_sun) {
    return min(dot(rock.xyz, vec3(face_sun, 1.1)), 0.5);
}
