// The uniforms that aircraft/surface_uniforms.py sets on a model. Vectors are in body axes.
uniform vec4 aircraft[9];

#define MUD aircraft[0].x
#define DUST aircraft[0].y
#define SKY_OCCLUSION aircraft[0].z
#define MAIN_WHEEL aircraft[1]    // the right wheel's centre and radius
#define STEERED_WHEEL aircraft[2] // likewise
#define BODY_SUN_DIRECTION aircraft[3].xyz
#define BODY_CAMERA_POSITION aircraft[4].xyz
#define CABIN_HALF_WIDTH_M aircraft[5].x
#define CABIN_ROOF_M aircraft[5].y
#define WINDSCREEN_PLANE aircraft[6] // its outward normal and offset
#define WINDOW_MASK_CENTRE aircraft[7].xyz
#define WINDOW_MASK_SCALE aircraft[7].w
#define WING_BOUNDS aircraft[8] // height, aft edge, front edge and half span
