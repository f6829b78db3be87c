#include "foliage_fragment.glsl"
