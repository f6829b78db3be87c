// A propeller's motion blur. The mesh's alpha is the blades' coverage, averaged over a revolution.
#define AFTER_CLOUD_PASS
#include "light.glsl"
uniform vec4 blade_blur; // blade count, one blade's angle, contrast and opacity

// Return the coverage at `disc_point` relative to its mean: a Poisson kernel about each blade.
float compute_blade_weight(vec2 disc_point) {
    float angle = blade_blur.x * (atan(disc_point.y, disc_point.x + 1e-6) - blade_blur.y);
    float contrast = blade_blur.z;
    return (1.0 - contrast * contrast) / (1.0 + contrast * (contrast - 2.0 * cos(angle)));
}

// Blades are ridged along their length, so the sun's glint is a narrow radial streak.
float compute_glint(vec3 position, vec3 radial, vec3 axis) {
    vec3 half_vector = normalize(normalize(CAMERA_POSITION - position) + SUN_DIRECTION);
    float along_blade = dot(half_vector, normalize(radial + 1e-6));
    float falloff = 1.0 + 30.0 * along_blade * along_blade;
    float facing = dot(half_vector, axis);
    // Near the axis, every blade angle would glint at once.
    return smoothstep(0.0, 0.35, 1.0 - facing * facing) * abs(facing) / (falloff * falloff);
}

// Return the display colour and the opacity. `disc_point` is in radii from the axis.
vec4 shade_disc(vec4 blade_colour, vec2 disc_point, vec3 position, vec3 radial, vec3 axis) {
    float sun_visibility = sample_terrain_shadow(position);
    float glint = sun_visibility * compute_glint(position, radial, axis)
                  * smoothstep(0.2, 0.6, length(disc_point));
    // A thin veil of saturated paint over blue sky reads as a coloured halo, so desaturate it.
    vec3 albedo = mix(blade_colour.rgb, vec3(compute_luminance(blade_colour.rgb)), 0.6);
    vec3 light = albedo * (SKY_LIGHT + 0.7 * sun_visibility * SUN_COLOUR) + SUN_COLOUR * (0.8 * glint);
    float coverage = blade_colour.a * compute_blade_weight(disc_point) * (1.0 + glint);
    return vec4(compute_display_colour(light, compute_haze(position)),
                (1.0 - exp(-coverage)) * blade_blur.w);
}
