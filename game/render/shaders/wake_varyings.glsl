// The outputs of wake.vert and the inputs of wake.frag. Define VARYING as `out` or `in`.
VARYING vec4 shape;      // across and along, a ring's half length, and the wave's radius
VARYING vec4 foam_point; // the position in the water, the foam's radius, and the age
VARYING vec2 strengths;  // of the foam and of the wave
VARYING vec3 foam_colour;
VARYING vec3 sky_colour;
