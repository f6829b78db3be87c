// The camera and the depth prepass of the volumetric clouds. scenery/volumetric_clouds.py sets them.
uniform vec4 cloud_view[5];
uniform sampler2D cloud_depth;

#define NEAR_PLANE_M cloud_view[3].x
#define FAR_PLANE_M cloud_view[3].y
#define PIXEL_ANGLE_RAD cloud_view[3].z
#define NOISE_OFFSET_M cloud_view[4].xyz // from scene coordinates to those of the drifting noise

const float SKY_DEPTH_M = 1e6;

// Return the ray through `uv` (0..1), whose component along the view axis is 1.
vec3 compute_view_ray(vec2 uv) {
    return cloud_view[2].xyz + cloud_view[0].xyz * (uv.x * 2.0 - 1.0)
           + cloud_view[1].xyz * (uv.y * 2.0 - 1.0);
}

// Return the ray of the water's mirrored camera, whose image is flipped left to right.
vec3 compute_mirrored_ray(vec2 uv) {
    return compute_view_ray(vec2(1.0 - uv.x, uv.y)) * vec3(1.0, 1.0, -1.0);
}

// Return the distance along the view axis to the geometry at `texel`, or SKY_DEPTH_M for none.
float fetch_depth_m(ivec2 texel) {
    float complement = 1.0 - texelFetch(cloud_depth, texel, 0).r;
    return complement == 0.0 ? SKY_DEPTH_M
                             : 1.0 / mix(1.0 / FAR_PLANE_M, 1.0 / NEAR_PLANE_M, complement);
}

// The inverse of fetch_depth_m.
float encode_depth(float depth_m) {
    return 1.0 - (1.0 / depth_m - 1.0 / FAR_PLANE_M) / (1.0 / NEAR_PLANE_M - 1.0 / FAR_PLANE_M);
}
