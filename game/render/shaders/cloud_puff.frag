#ifdef OCCLUDER
void main() {}
#else
uniform sampler2D puff_atlas; // light from the left, the right and above; thickness
in vec4 uv_and_fades;
in vec3 shaded_colour;
in vec3 colour_range;
flat in vec4 light_weights;
out vec4 frag_colour;

void main() {
    vec4 texel = textureLod(puff_atlas, uv_and_fades.xy, 0.0);
    float light = dot(vec4(texel.rgb, (1.1 - texel.a) * texel.b), light_weights);
    // A fading puff evaporates from its edges inward.
    float clearness = 1.0 - texel.a * uv_and_fades.w;
    clearness *= clearness;
    float opacity = min(PUFF_OPACITY_GAIN - PUFF_OPACITY_GAIN * clearness * clearness, 1.0)
                    * uv_and_fades.w * clamp(uv_and_fades.z, 0.0, 1.0);
    frag_colour = vec4(shaded_colour * (0.92 + 0.14 * texel.b) + colour_range * min(light * (0.45 + 0.7 * light), 1.1),
                       opacity);
}
#endif
