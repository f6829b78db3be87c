// The weather's fields, for light.glsl. weather/view.py sets the uniforms. Positions are in scene
// coordinates. Each map holds an even keyframe in rg and an odd one in ba.
#if QUALITY_WEATHER
uniform vec4 weather[6];
uniform vec4 weather_palette[12];
uniform sampler2D cloud_map; // base and top
uniform sampler2D fog_map;   // the fog's top, and the smoothed terrain

#define CLOUD_OFFSET_M weather[0].xy // from scene coordinates to the frame that drifts with cloud
#define ODD_KEYFRAME_WEIGHT weather[0].z
#define WEATHER_CEILING_M weather[0].w // the highest cloud or fog
#define AIR_EXTINCTION_PER_M weather[1].x
#define NEAR_HAZE_THINNING weather[1].y
#define PRECIPITATION_EXTINCTION_PER_M weather[1].z // at the camera's altitude, for an amount of 1
#define SNOW_LEVEL_M weather[1].w
// The rest are fields of CameraWeather, in weather/camera_weather.py.
#define CAMERA_TOP_NORMAL weather[2].xyz
#define CAMERA_TOP_DEPTH_M weather[2].w
#define CAMERA_BASE_DEPTH_M weather[3].x
#define CAMERA_FOG_DEPTH_M weather[3].y
#define CLOUD_PROXIMITY weather[3].z
#define OVERCAST weather[3].w
#define MEAN_BASE_M weather[4].x
#define DECK_WEIGHT weather[4].y
#define CAMERA_SHADE weather[4].z
#define CAMERA_HEIGHT_FRACTION weather[4].w
#define PRECIPITATION_OPACITY weather[5].x
#define CAMERA_TOP_WEIGHT weather[5].y

#define THIN_BASE_COLOUR weather_palette[8].rgb
#define THICK_BASE_COLOUR weather_palette[9].rgb
#define CLOUD_TOP_COLOUR weather_palette[10].rgb
#define SHOWER_COLOUR weather_palette[11].rgb

vec2 compute_cloud_uv(vec2 xy) {
    return (xy + CLOUD_OFFSET_M) / WEATHER_MAP_WIDTH_M + 0.5;
}

vec2 blend_keyframes(vec4 texel) {
    return mix(texel.rg, texel.ba, ODD_KEYFRAME_WEIGHT);
}

// Return the altitudes of the cloud's base and top. There is no cloud where top <= base.
vec2 sample_cloud_layer(vec2 xy) {
    return blend_keyframes(textureLod(cloud_map, compute_cloud_uv(xy), 0.0));
}

// Return the altitudes of the fog's top and of the smoothed terrain.
vec2 sample_fog_layer(vec2 xy) {
    return blend_keyframes(textureLod(fog_map, (xy + ORIGIN) / WEATHER_MAP_WIDTH_M + 0.5, 0.0));
}

// Return the extinction per metre of a precipitation of 1.
float compute_precipitation_extinction(float altitude_m) {
    return PRECIPITATION_OPACITY
           * mix(RAIN_EXTINCTION_PER_M, SNOW_EXTINCTION_PER_M,
                 smoothstep(-15.0, 15.0, altitude_m - SNOW_LEVEL_M));
}

// Return the fraction of sunlight that passes the cloud where the sun's ray is at `altitude_m`.
float sample_cloud_gap(vec3 position, float altitude_m) {
    float rise_m = max(altitude_m - position.z, 0.0);
    vec2 layer = sample_cloud_layer(position.xy
                                    + SUN_DIRECTION.xy * (rise_m / max(SUN_DIRECTION.z, 0.08)));
    float depth_m = layer.y - max(layer.x, max(position.z, altitude_m - 200.0));
    return 1.0 - smoothstep(-60.0, 200.0, depth_m);
}

// Return the fraction of sunlight that cloud does not occlude.
float sample_cloud_shadow(vec3 position) {
    float gap = 1.0;
#if QUALITY_CLOUD
    gap = sample_cloud_gap(position, MEAN_BASE_M + 150.0);
#endif
#if QUALITY_CLOUD && QUALITY_SHADOW_MAPS
    gap *= sample_cloud_gap(position, MEAN_BASE_M + 450.0);
#endif
    return gap;
}

// Return 0 for no cloud to 1 for a storm, as Keyframe.shade does.
float compute_cloud_shade(vec2 layer) {
    return sqrt(clamp((layer.y - layer.x) / FULL_SHADE_THICKNESS_M, 0.0, 1.0));
}

// Return the light inside cloud: that of its base at a `height_fraction` of 0, and of its top at 1.
vec3 compute_cloud_colour(float shade, float height_fraction) {
    vec3 base = mix(sqrt(THIN_BASE_COLOUR), sqrt(THICK_BASE_COLOUR), shade);
    return mix(base * base, CLOUD_TOP_COLOUR, height_fraction * height_fraction);
}
#else
float sample_cloud_shadow(vec3 position) {
    return 1.0;
}
#endif
