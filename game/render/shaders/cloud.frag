#include "tone_curve.glsl"
uniform sampler2D cloud_atlas; // light from the left, the right and above; thickness
in vec2 uv;
in vec3 haze;
flat in vec4 sun_weights;
flat in vec4 sun_and_erosion;
flat in vec4 ambient_and_opacity;
out vec4 frag_colour;

void main() {
    vec4 texel = texture(cloud_atlas, uv);
    // A cloud that drifts nearer evaporates from its edges inward.
    float clearness = min(1.0 - texel.a + sun_and_erosion.a, 1.0);
    float sunlight = dot(vec4(texel.rgb, (1.15 - texel.a) * texel.b * texel.b), sun_weights);
    vec3 light = ambient_and_opacity.rgb * (0.62 + 0.5 * texel.b) + sun_and_erosion.rgb * sunlight;
    clearness *= clearness;
    clearness *= clearness;
    float opacity = (1.0 - clearness * clearness) * ambient_and_opacity.a;
    frag_colour = vec4(apply_tone_map(light + haze), opacity);
}
