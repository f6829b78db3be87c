// The outputs of cloud_sheet.vert and the inputs of cloud_sheet.frag. Define VARYING first.
VARYING vec4 uv_and_opacity; // z: the factor for the coverage; w: the opacity that is added to it
VARYING vec3 dark_colour;
VARYING vec3 colour_range;
flat VARYING vec4 light_weights; // of the pattern's channels
flat VARYING float odd_weight;
