// Sunlight in the cabin without a shadow map. aircraft/cabin_windows.py describes the model.
#include "aircraft_uniforms.glsl"
uniform sampler2D window_mask;

// Return the ray from `point`, in body axes, toward the sun. Every component is linear in `point`,
// so a vertex shader can pass it to a fragment shader, which then needs no uniform.
//   [0] the point in the mask's coordinates, and the distance to the side
//   [1] the direction in the mask's coordinates, and the distance to the roof
//   [2] the distances inside the wing's four edges
//   [3] the distance to the windscreen, in x
mat4 trace_cabin_ray(vec3 point) {
    vec3 sun = BODY_SUN_DIRECTION;
    float side_m = (CABIN_HALF_WIDTH_M - point.x * sign(sun.x)) / max(abs(sun.x), 1e-3);
    float roof_m = (CABIN_ROOF_M - point.z) / max(sun.z, 1e-3);
    float front_m = (WINDSCREEN_PLANE.w - dot(WINDSCREEN_PLANE.xyz, point))
                    / max(dot(WINDSCREEN_PLANE.xyz, sun), 1e-3);
    vec2 at_wing = point.xy + sun.xy * ((WING_BOUNDS.x - point.z) / max(sun.z, 1e-3));
    return mat4((point - WINDOW_MASK_CENTRE) * WINDOW_MASK_SCALE + 0.5, side_m,
                sun * WINDOW_MASK_SCALE, roof_m,
                at_wing.y - WING_BOUNDS.y, WING_BOUNDS.z - at_wing.y,
                WING_BOUNDS.w - at_wing.x, WING_BOUNDS.w + at_wing.x,
                front_m, 0.0, 0.0, 0.0);
}

// Return the fraction of sunlight that arrives along `ray`. `blur_lod` softens the frames.
float sample_cabin_sunlight(mat4 ray, float blur_lod) {
    float side_m = max(ray[0].w, 0.0), top_m = max(min(ray[1].w, ray[3].x), 0.0);
    vec3 exit = ray[0].xyz + ray[1].xyz * min(side_m, top_m);
    bool is_side = side_m < top_m;
    vec2 glass = textureLod(window_mask, vec2(is_side ? exit.z : exit.x, exit.y), blur_lod).rg;
    float under_wing_m = min(min(ray[2].x, ray[2].y), min(ray[2].z, ray[2].w));
    return is_side ? glass.r * clamp(0.5 - 12.0 * under_wing_m, 0.0, 1.0) : glass.g;
}
