// The aircraft's surface shading. Vertex alpha is gloss, or opacity for GLASS.
#include "lamps.glsl"
#include "aircraft_uniforms.glsl"
#include "light.glsl"

// By default, lighting is per vertex with few varyings: a software renderer pays for each varying
// on every triangle. Only a fragment knows which side of a triangle is visible.
#if QUALITY_PER_PIXEL_AIRCRAFT_LIGHTING || defined(DOUBLE_SIDED) || defined(MASKED)
#define PER_PIXEL
#elif QUALITY_PER_PIXEL_CABIN_LIGHTING && defined(INTERIOR)
#define PER_PIXEL_SUNLIGHT // each pixel blends the vertices' shaded and sunlit colours
#endif

#if !defined(INTERIOR) && !defined(CLEAN) && !defined(GLASS) && !defined(BACKLIT)
#define SOILED
#endif

// The cabin fills much of the image, so its texture only multiplies the vertices' final colour.
#if !defined(PER_PIXEL) && defined(TEXTURED) && !defined(BACKLIT) && !defined(INTERIOR)
#define TEXTURE_MODULATES_DIFFUSE // the fragment shader applies the texture and the tone map
#endif

// The components of the vertex attribute `surface`, from aircraft/gltf_import.py.
#define METALLIC x
#define ROUGHNESS y
#define FABRIC z
#define TEXTURE_WEIGHT w

const float BACKLIGHT = 0.62;
// At night the dials are dimmed to amber, and a red lamp lights the cabin.
const vec3 NIGHT_BACKLIGHT = vec3(0.48, 0.27, 0.1), CABIN_LAMP = vec3(0.026, 0.006, 0.002);
const float FABRIC_TRANSMITTANCE = 0.3;
#ifdef PER_PIXEL
const float MIN_ROUGHNESS = 0.14;
#else
const float MIN_ROUGHNESS = 0.42; // a narrower highlight would flicker between vertices
#endif

// Return the sky, the horizon and the ground in the direction `ray`, blurred by `roughness`.
vec3 sample_environment(vec3 ray, float roughness) {
    float blur = roughness * roughness, height = ray.z;
#if QUALITY_PER_PIXEL_AIRCRAFT_LIGHTING
    // An uneven skyline makes a reflection slide visibly as the aircraft turns.
    height -= 0.05 + 0.03 * sin(9.0 * ray.x + 2.0 * sin(7.0 * ray.y));
    float width = 0.015 + blur;
    vec3 sky = compute_sky_colour(vec3(ray.xy, max(ray.z, 0.5 * blur)));
#else
    float width = 0.1 + blur;
    vec3 sky = mix(HORIZON_COLOUR, ZENITH_COLOUR, sqrt(max(ray.z, 0.0)));
#endif
    sky = mix(sky, SKY_LIGHT, blur);
    return mix(GROUND_LIGHT * (0.8 + 0.3 * abs(ray.z)), sky, smoothstep(-width, width, height));
}

// Return the sun's highlight for a reflectance of 1: GGX, with Kelemen's visibility term.
float compute_specular(vec3 normal, vec3 view_direction, float roughness) {
    vec3 half_vector = normalize(view_direction + SUN_DIRECTION);
    float alpha = max(roughness, MIN_ROUGHNESS);
    alpha *= alpha;
    float n_dot_h = dot(normal, half_vector), l_dot_h = dot(SUN_DIRECTION, half_vector);
    float lobe = alpha / (n_dot_h * n_dot_h * (alpha * alpha - 1.0) + 1.0);
    return min(0.25 * lobe * lobe / max(l_dot_h * l_dot_h, 0.15), 90.0)
           * max(dot(normal, SUN_DIRECTION), 0.0);
}

// A low sun underexposes the top of the wing and overexposes the fuselage side. A flatter diffuse
// response and a warm fill light keep the paint saturated and distinct from the terrain.
vec3 compute_paint_lighting(vec3 normal, float sun_visibility) {
    float n_dot_l = max(dot(normal, SUN_DIRECTION), 0.0);
    vec3 fill = dot(SKY_LIGHT, vec3(0.25)) * vec3(1.0, 0.88, 0.7);
#if QUALITY_NIGHT && !defined(INTERIOR)
    fill += 0.014 * DARKNESS + 0.5 * FLASH_COLOUR; // keeps the attitude readable under overcast
#endif
#ifdef INTERIOR
    // The cabin hides part of the sky, and its surfaces reflect some sunlight.
    return 0.75 * (compute_ambient(normal) + fill) + CABIN_LAMP * DARKNESS
           + SUN_COLOUR * (0.04 + 1.5 * sun_visibility * n_dot_l / (0.38 + n_dot_l));
#else
    return (compute_ambient(normal) + fill) * (1.0 - SKY_OCCLUSION)
           + SUN_COLOUR * (sun_visibility * n_dot_l / (0.38 + n_dot_l));
#endif
}

// Return the sunlight that passes through a fabric wing or tailplane, to its shaded side.
vec3 compute_transmitted_light(vec4 rest, vec3 normal, float fabric) {
    float is_thin = smoothstep(0.5, 0.9, abs(rest.x)) * smoothstep(0.6, 0.98, abs(rest.w));
    return SUN_COLOUR * vec3(1.0, 0.86, 0.6)
           * (FABRIC_TRANSMITTANCE * fabric * is_thin * max(-dot(normal, SUN_DIRECTION), 0.0));
}

// Return the light on an instrument, which has its own backlight.
vec3 compute_panel_lighting(vec3 normal, float sun_visibility) {
    return min(mix(vec3(BACKLIGHT), NIGHT_BACKLIGHT, DARKNESS) + 0.5 * SKY_LIGHT, 1.0)
           + SUN_COLOUR * (1.3 * sun_visibility * sqrt(max(dot(normal, SUN_DIRECTION), 0.0)));
}

// Return the opacity. The linear colour is `tinted` * albedo + `additive`.
float shade_surface(float gloss, vec4 surface, vec3 position, vec3 normal, float sun_visibility,
                    vec3 transmitted_light, out vec3 tinted, out vec3 additive) {
    vec3 view_direction = normalize(CAMERA_POSITION - position);
    float roughness = surface.ROUGHNESS, smoothness = 1.0 - roughness;
    float grazing = 1.0 - abs(dot(normal, view_direction)), grazing_2 = grazing * grazing;
    float fresnel = grazing_2 * grazing_2 * grazing;
    float specular = sun_visibility * compute_specular(normal, view_direction, roughness);
#if defined(INTERIOR) && !defined(PER_PIXEL)
    vec3 environment = SKY_LIGHT * 0.3;
#elif defined(INTERIOR)
    vec3 environment = 0.3 * sample_environment(reflect(-view_direction, normal), roughness);
#else
    vec3 environment = sample_environment(reflect(-view_direction, normal), roughness);
#endif
    tinted = compute_paint_lighting(normal, sun_visibility) + transmitted_light;
#ifdef GLASS
    // Two faces reflect, and the pane is seen against a dark cabin.
    float reflectance = 0.16 + 0.7 * grazing_2 * grazing;
    float opacity = min(gloss + reflectance + 0.08 * specular, 1.0);
    tinted *= gloss / opacity;
    additive = (environment * reflectance + SUN_COLOUR * (0.08 * specular)) / opacity;
#else
    float opacity = 1.0;
    // Below the physical limit of 1, so that a wing seen from behind keeps its colour.
    float reflectance = gloss * smoothness * (0.055 + 0.42 * smoothness * fresnel);
    float sheen = surface.FABRIC * 0.22 * grazing_2;
    // A fully rough metal, which is glTF's default material, scatters like paint.
    float mirror = surface.METALLIC * (1.0 - roughness * roughness) * 0.85;
    tinted = mix(tinted * (1.0 - reflectance + sheen),
                 environment * 1.5 + SUN_COLOUR * min(specular, 6.0), mirror);
    additive = environment * reflectance + SUN_COLOUR * (0.04 * gloss * specular * (1.0 - mirror));
#endif
#ifndef INTERIOR
    vec4 haze = compute_haze(position);
    tinted *= haze.a;
    additive = additive * haze.a + haze.rgb;
#endif
    return opacity;
}
