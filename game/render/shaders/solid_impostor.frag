// Cuts a conifer's tiers, or with BROADLEAF a crown's clumps, from the polygon, and shades them.
in vec3 display_colour;
in vec3 crown;  // across and up, and the pattern's weight, which falls to 0 before it would alias
in vec2 cells;  // of the pattern
#if QUALITY_WINTER
in vec3 snow_colour;
#endif
#if QUALITY_WEATHER
in float transmittance;
#endif
out vec4 frag_colour;

void main() {
#ifdef BROADLEAF
    // Two sets of waves, each bent by the other, make irregular clumps.
    vec2 waves = abs(fract(cells * 0.62) - 0.5);
    vec2 clump = abs(fract(cells + waves.yx * 1.7) - 0.5);
    float hollow = (clump.x + clump.y - 0.5) * crown.z;
    float up = (crown.y - 0.54) * 2.15;
    float reach = crown.x * crown.x + up * up;
    if (reach + hollow * 1.3 > 0.98 && crown.y > 0.22) discard;
    float relief = hollow * -0.36;
    float snow = 0.16 + max(hollow, 0.0) * 0.7;
#else
    // A tier droops outward, and is widest and brightest at its lower edge.
    float jag = abs(fract(cells.x) - 0.5);
    float tier = fract(cells.y + abs(crown.x) * 0.9 + jag * 0.7);
    if (abs(crown.x) > (1.0 - crown.y) * (1.12 - (0.14 + 0.4 * crown.z) * tier)) discard;
    float relief = (0.17 - tier * 0.4) * crown.z;
    float snow = mix(0.24, clamp(1.9 - abs(tier - 0.3) * 7.0 - jag * 2.6, 0.0, 0.8), crown.z);
#endif
#if QUALITY_WEATHER
    relief *= transmittance; // `display_colour` includes the haze, which has no relief.
#endif
    vec3 colour = display_colour * (1.0 + relief);
#if QUALITY_WINTER
    colour = mix(colour, snow_colour, snow);
#endif
    frag_colour = vec4(colour, 1.0);
}
