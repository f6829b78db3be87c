#include "blit.vert"
