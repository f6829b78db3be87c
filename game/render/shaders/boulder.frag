#define ROCK_DETAIL_SCALE 5.0
#include "outcrop.frag"
