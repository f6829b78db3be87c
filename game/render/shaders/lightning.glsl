// The current lightning strike. scenery/lightning.py sets the uniform on the scene root.
uniform vec4 lightning[2];

#define LIGHTNING_POSITION lightning[0].xyz
#define LIGHTNING_BRIGHTNESS lightning[0].w // 0..1
#define BOLT_BOTTOM_M lightning[1].x
#define BOLT_HEIGHT_M lightning[1].y // 0 if the strike stays within the cloud
#define BOLT_VARIANT lightning[1].z
#define BOLT_HEADING_RAD lightning[1].w

const vec3 LIGHTNING_COLOUR = vec3(0.78, 0.80, 1.0);
const float LIGHTNING_GLOW_M = 1000.0;

// Return the light of the flash that diffuses through the cloud to `position`.
vec3 compute_lightning_glow(vec3 position) {
    vec3 offset = (position - LIGHTNING_POSITION) / LIGHTNING_GLOW_M;
    float falloff = 1.0 + dot(offset, offset);
    return LIGHTNING_COLOUR * (1.5 * LIGHTNING_BRIGHTNESS / (falloff * pow(falloff, 0.2)));
}
