// Places a mesh on the terrain under the aircraft, and intersects the light ray through each vertex
// with the four planes of the shadow proxy. See aircraft/shadow_proxy.py.
#include "light.glsl"
uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 model_matrix[1]; // body to scene
uniform vec4 projection[2];   // [0]: terrain plane; [1]: light slant (xy), opacity, softness
uniform vec4 box_centre;      // w: the size of the coverage map in metres
uniform vec4 boxes[4];        // from fit_shadow_boxes
uniform vec3 slice_z;
uniform vec4 main_wheel; // centre and radius
uniform vec4 steered_wheel;
in vec4 p3d_Vertex;
out vec4 lower_slice_uvs;
out vec4 wing_and_profile_uvs;
out vec4 main_wheel_offsets;
out vec2 steered_wheel_offset;
flat out vec3 contact_opacities;
flat out vec3 edges_and_opacity;

const float FULL_BORDER_SIZE_M = 12.0; // A smaller coverage map has a narrower blur.
// Moving the mesh toward the camera keeps its screen position, and puts it in front of bumps and
// tufts.
const float CAMERA_BIAS_FRACTION = 0.3;
const float CONTACT_RADII = 1.5;

vec3 project_to_terrain(vec3 position, vec3 light_direction) {
    return position
           - light_direction * dot(projection[0], vec4(position, 1.0))
                 / dot(projection[0].xyz, light_direction);
}

// Return the offset from the wheel in radii of its contact shadow (xy), and the opacity (z).
vec3 compute_contact_shadow(vec3 position, vec4 wheel) {
    vec4 centre = model_matrix[0] * vec4(wheel.xyz, 1.0);
    float gap_m = max(dot(projection[0], centre) - wheel.w, 0.0);
    return vec3((position.xy - centre.xy) / (wheel.w * CONTACT_RADII + 0.2 * gap_m),
                smoothstep(0.0, 1.0, 1.0 - gap_m / 2.0));
}

vec2 compute_slice_uv(vec3 start, vec3 ray, float z) {
    return (start.xy + ray.xy * (z - box_centre.z - start.z) / ray.z) / box_centre.w + 0.5;
}

// Return the interval that the shadow of box `index` covers on an axis. `axis` is in body axes.
vec2 project_box(int index, vec3 axis) {
    float border_m = QUALITY_AIRCRAFT_SHADOW_BORDER_M * min(box_centre.w / FULL_BORDER_SIZE_M, 1.0);
    return dot(axis, boxes[2 * index].xyz)
           + vec2(-1.0, 1.0) * (dot(abs(axis), boxes[2 * index + 1].xyz) + border_m);
}

// Return grid line `index` of four: the ends of `inner`, between the ends of both intervals.
float select_grid_line(float index, vec2 inner, vec2 other) {
    return vec4(min(inner.x, other.x), inner, max(inner.y, other.y))[int(index)];
}

void main() {
    mat3 axes = mat3(model_matrix[0]);
    vec3 light_direction = vec3(projection[1].xy, 1.0);
    vec3 centre = (model_matrix[0] * vec4(box_centre.xyz, 1.0)).xyz;

    // The mesh is a cross that bounds the shadows of both boxes, and is aligned with the fuselage.
    mat3 projected_axes = axes
                          - outerProduct(light_direction, projection[0].xyz * axes)
                                / dot(projection[0].xyz, light_direction);
    vec2 forward = normalize(projected_axes[1].xy + vec2(1e-4, 0.0));
    vec2 right = vec2(forward.y, -forward.x);
    vec3 across = vec3(right, 0.0) * projected_axes, along = vec3(forward, 0.0) * projected_axes;
    vec2 corner =
        right * select_grid_line(p3d_Vertex.x, project_box(0, across), project_box(1, across))
        + forward * select_grid_line(p3d_Vertex.y, project_box(1, along), project_box(0, along));
    vec3 position = project_to_terrain(
        project_to_terrain(centre, light_direction) + vec3(corner, 0.0), vec3(0.0, 0.0, 1.0));
    gl_Position = p3d_ModelViewProjectionMatrix
                  * vec4(mix(position, CAMERA_POSITION, CAMERA_BIAS_FRACTION), 1.0);

    vec3 start = (position - centre) * axes;
    vec3 ray = light_direction * axes;
    ray = mix(ray, vec3(0.001), lessThan(abs(ray), vec3(0.001))); // not parallel to a plane
    lower_slice_uvs =
        vec4(compute_slice_uv(start, ray, slice_z.x), compute_slice_uv(start, ray, slice_z.y));
    vec2 profile_uv = (start.zy - ray.zy * (start.x + box_centre.x) / ray.x) / box_centre.w + 0.5;
    wing_and_profile_uvs = vec4(compute_slice_uv(start, ray, slice_z.z), profile_uv);

    vec3 left_contact = compute_contact_shadow(position, main_wheel * vec4(-1.0, 1.0, 1.0, 1.0));
    vec3 right_contact = compute_contact_shadow(position, main_wheel);
    vec3 steered_contact = compute_contact_shadow(position, steered_wheel);
    main_wheel_offsets = vec4(left_contact.xy, right_contact.xy);
    steered_wheel_offset = steered_contact.xy;
    contact_opacities = 0.75 * vec3(left_contact.z, right_contact.z, steered_contact.z);

    // In a mountain's shadow, the aircraft still occludes sky light.
    vec3 shadow_centre = project_to_terrain(centre, light_direction);
    float direct = sample_terrain_shadow(shadow_centre) * min(20.0 * SUN_COLOUR.g, 1.0);
    float opacity = projection[1].z * mix(0.7, 1.0, direct) * compute_haze(shadow_centre).a
                    * mix(0.15, 1.0, sample_cloud_shadow(shadow_centre));
    float blur = mix(0.26, 0.45, projection[1].w);
    edges_and_opacity = vec3(0.48 - blur, 0.48 + blur, opacity);
}
