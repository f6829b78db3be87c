flat in vec4 sky_colour, ground_colour;
flat in vec3 up_and_seed;
in vec3 capsule; // see streak.glsl
out vec4 frag_colour;

void main() {
    // Behind the head, the drop narrows to a trail.
    float trail_fraction = clamp(capsule.x / (capsule.z + 1.0), 0.0, 1.0);
    float trail = clamp(capsule.x - 0.4, 0.0, 1.0) * min(capsule.z, 1.0);
    vec2 point = vec2(capsule.x - clamp(capsule.x - 0.5, 0.0, capsule.z),
                      capsule.y * (1.0 + trail * (0.3 + 1.2 * trail_fraction)));
    point.x *= 1.0 - trail * step(capsule.x, capsule.z);
    // A skew by the seed makes each outline irregular, and a flake's much more so.
    float frozen = ground_colour.a;
    vec2 skew = fract(up_and_seed.z * vec2(7.0, 23.0)) * 2.0 - 1.0;
    float lobes = skew.x * point.x * (point.x * point.x - 3.0 * point.y * point.y)
                  + skew.y * 2.0 * point.x * point.y;
    float squared_radius = dot(point, point) * 1.15 + (0.15 + 0.4 * frozen) * lobes;
    squared_radius = max(squared_radius, dot(point, point));

    // A drop is a lens that inverts the scene: the sky is at its bottom.
    float sky = smoothstep(-0.45, 0.55, -dot(point, up_and_seed.xy));
    float lens_opacity = clamp(3.5 - 3.5 * squared_radius, 0.0, 1.0) * (0.35 + 0.55 * squared_radius)
                         * (1.0 - trail * (0.45 + 0.55 * trail_fraction));
    float flake_opacity = clamp(1.5 - 1.7 * squared_radius, 0.0, 0.92);
    frag_colour = vec4(mix(ground_colour.rgb, sky_colour.rgb, max(sky, frozen)),
                       sky_colour.a * mix(lens_opacity, flake_opacity, frozen));
}
