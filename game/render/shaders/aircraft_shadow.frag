#include "tone_curve.glsl"
uniform sampler2D coverage_map;
in vec4 lower_slice_uvs;
in vec4 wing_and_profile_uvs;
in vec4 main_wheel_offsets;
in vec2 steered_wheel_offset;
flat in vec3 contact_opacities;
flat in vec3 edges_and_opacity;
out vec4 frag_colour;

const vec3 SHADOW_COLOUR = vec3(0.0, 0.06, 0.13);

void main() {
    // Take the maximum, not the sum, so that overlapping parts do not darken the shadow.
    float coverage = max(max(texture(coverage_map, lower_slice_uvs.xy).r,
                             texture(coverage_map, lower_slice_uvs.zw).g),
                         max(texture(coverage_map, wing_and_profile_uvs.xy).b,
                             texture(coverage_map, wing_and_profile_uvs.zw).a));
    float opacity =
        edges_and_opacity.z * smoothstep(edges_and_opacity.x, edges_and_opacity.y, coverage);

    vec3 falloffs = max(1.0
                            - vec3(dot(main_wheel_offsets.xy, main_wheel_offsets.xy),
                                   dot(main_wheel_offsets.zw, main_wheel_offsets.zw),
                                   dot(steered_wheel_offset, steered_wheel_offset)),
                        0.0);
    opacity = min(mix(opacity, 1.0, dot(falloffs * falloffs, contact_opacities)), 1.0);
#if QUALITY_HDR
    opacity *= 2.0 - opacity; // the same darkening in linear light as in gamma 2
#endif
    frag_colour = vec4(convert_display_colour(SHADOW_COLOUR), opacity);
}
