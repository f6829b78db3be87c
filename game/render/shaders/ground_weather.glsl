// Rain and fresh snow on the ground. scenery/ground_conditions.py sets the uniform.
#include "light.glsl"

#if QUALITY_PRECIPITATION && !QUALITY_WINTER
#define HAS_GROUND_WEATHER 1
uniform vec4 ground_weather[1]; // wetness, the snow line's altitude, and the dusting above it

const float DUSTING_RAMP_M = 520.0;

// Wet ground ends below the snowfields, which rain does not darken.
float compute_ground_wetness(float altitude_m) {
    return ground_weather[0].x * clamp((1300.0 - altitude_m) / 400.0, 0.0, 1.0);
}

// Return the fraction of the ground that fresh snow covers.
float compute_dusting(float altitude_m) {
    return ground_weather[0].z
           * clamp((altitude_m - ground_weather[0].y) / DUSTING_RAMP_M, 0.0, 1.0);
}

// Return the factor by which water darkens a linear albedo.
float compute_wet_darkening(float altitude_m) {
    return 1.0 - 0.42 * compute_ground_wetness(altitude_m);
}

// Return the sky light that level, wet ground reflects toward the camera.
vec3 compute_wet_sheen(vec3 position) {
    vec3 ray = position - CAMERA_POSITION;
    float distance_m = length(ray);
    float grazing = 1.0 - abs(ray.z) / distance_m;
    // At a distance, plants and stones hide the film of water.
    return HORIZON_COLOUR * (compute_ground_wetness(position.z) * 60.0 / (distance_m + 60.0)
                             * (0.01 + 0.085 * grazing * grazing * grazing));
}
#else
#define HAS_GROUND_WEATHER 0
#define compute_wet_darkening(altitude_m) 1.0
#define compute_dusting(altitude_m) 0.0
#endif
