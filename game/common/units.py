"""Physical constants, the tick rate and conversions to aviation units."""

GRAVITY_MPS2 = 9.81
TICKS_PER_S = 120
TICK_S = 1 / TICKS_PER_S

KNOTS_PER_MPS = 1.943844
FEET_PER_M = 3.28084
M_PER_NAUTICAL_MILE = 1852.0
