// Buildings and fixtures, from scenery/settlements/builder.py.
#include "lamps.glsl"
#include "light.glsl"
#include "palette.glsl"
uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ViewProjectionMatrix;
uniform float range_m;
in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 p3d_Color;
in vec3 surface; // uv and the material's layer
in vec4 anchor;  // the point to which the vertex shrinks (xyz), and 1 for an overlay (w)
#define VARYING out
#include "settlement_varyings.glsl"

const vec3 LAMP_LIGHT = vec3(1.0, 0.52, 0.16);
const float BOUNCE = 0.07;
// An overlay moves toward the camera by about two steps of the depth buffer.
const float OVERLAY_BIAS_PER_M = 1.2e-6;

// Return the light that leaves a window: the sky's reflection, and a lamp when the sun is low.
vec3 compute_glass_light(vec3 position, vec3 normal) {
    vec3 view = normalize(position - CAMERA_POSITION);
    float grazing = 1.0 - abs(dot(view, normal));
    vec3 reflection = mix(ZENITH_COLOUR, HORIZON_COLOUR, 0.4) * (0.05 + 0.12 * surface.y)
                      * (1.0 + 3.0 * grazing * grazing * grazing);
    float is_lit = step(0.3, fract(dot(anchor.xy, vec2(0.731, 0.417))));
    float dusk = max(1.0 - smoothstep(0.06, 0.2, SUN_DIRECTION.z), step(0.01, DARKNESS));
    return reflection + LAMP_LIGHT * 0.8 * is_lit * dusk;
}

void main() {
    float distance_m = distance((p3d_ModelMatrix * vec4(anchor.xyz, 1.0)).xyz, CAMERA_POSITION);
    vec3 shrunk = mix(p3d_Vertex.xyz, anchor.xyz, smoothstep(0.65, 1.0, distance_m / range_m));
    vec3 position = (p3d_ModelMatrix * vec4(shrunk, 1.0)).xyz;
    float bias = IS_SHADOW_PASS ? 0.0 : anchor.w * distance_m * OVERLAY_BIAS_PER_M;
    gl_Position = p3d_ViewProjectionMatrix * vec4(mix(position, CAMERA_POSITION, bias), 1.0);
    texture_coordinates = surface;
    if (IS_SHADOW_PASS) return;

    vec3 normal = normalize(p3d_Normal);
    float is_glass = float(int(surface.z) == GLASS_LAYER);
    vec3 glass = compute_glass_light(position, normal);
    // Sunlit ground and neighbouring walls reflect light onto a wall in shade.
    float sun_visibility = sample_terrain_shadow(position);
    vec3 ambient = compute_ambient(normal) * 1.15 + compute_lamp_light(position, normal)
                   + SUN_COLOUR * (BOUNCE * sun_visibility * (1.0 - max(normal.z, 0.0)));
    vec3 direct = SUN_COLOUR * (0.92 * sun_visibility * max(dot(normal, SUN_DIRECTION), 0.0));
#if QUALITY_WINTER
    // Snow lies on whatever faces up, and reflects light onto the rest.
    float snow = clamp(normal.z * 5.0 - 1.5, 0.0, 1.0);
    ambient = mix(ambient + SKY_LIGHT * 0.3, compute_ground_ambient(0.0) * 1.25, snow);
#if QUALITY_SHADOW_MAPS
    snow_cover = vec4(SNOW, snow);
#else
    snow_cover = vec4(
        compute_display_colour(to_linear(SNOW) * (ambient + direct), compute_haze(position)), snow);
#endif
#endif
#if QUALITY_SHADOW_MAPS
    paint = p3d_Color.rgb * (1.0 - is_glass);
    ambient_light = ambient;
    direct_light = direct;
    glass_light = glass * is_glass;
    haze = compute_haze(position);
    shadow_position = position + normal * 0.05;
#else
    vec4 haze = compute_haze(position);
    vec3 light = ambient + direct;
    paint_colour =
        compute_display_colour(mix(to_linear(p3d_Color.rgb) * light, glass, is_glass), haze);
    // A mid-grey reference keeps the overlay's colours out of the tone curve's shoulder.
    overlay_scale = compute_display_colour(0.49 * light, haze) / 0.7;
#endif
}
