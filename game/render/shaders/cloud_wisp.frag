#include "cloud_puff.frag"
