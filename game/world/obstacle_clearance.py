"""The volumes that are kept free of obstacles, beside a strip and under its corridors."""

import numpy as np

from game.world.portable_math import compute_gradient
from game.world.strip import APPROACH_ANGLE_DEG, Strip
from game.world.terrain import FloatArray

APPROACH_GRADIENT = compute_gradient(APPROACH_ANGLE_DEG)
# The length of a corridor's straight first segment. Trees that intrude on this segment are removed;
# the rest of the corridor is routed above the trees.
STRAIGHT_SEGMENT_M = 600.0
OVERRUN_M = 15.0
# No obstacle is within these distances of a strip's sides and ends.
SIDE_CLEARANCE_M = 9.0
END_CLEARANCE_M = 40.0
TURNING_CLEARANCE_M = 40.0


def compute_corridor_half_width_m(distance_m: FloatArray) -> FloatArray:
    """Return a corridor's clear half-width at `distance_m` from its threshold."""
    return np.minimum(15.0 + 0.055 * distance_m, 70.0)


def compute_vertical_margin_m(distance_m: FloatArray) -> FloatArray:
    """Return a corridor's minimum height above obstacles, at `distance_m` from its threshold."""
    return np.asarray(np.minimum(0.05 * distance_m, 15.0))


def compute_obstacle_ceiling_m(
    strip: Strip, east_m: FloatArray, north_m: FloatArray, radius_m: FloatArray | float
) -> FloatArray:
    """Return the maximum altitude that `strip` allows for an obstacle of `radius_m`.

    The result is -inf where no obstacle is allowed, and inf where there is no limit.
    """
    along_m, right_m = strip.compute_offsets_m(east_m, north_m)
    lateral_m = np.abs(right_m) - radius_m
    distance_m = np.maximum(np.abs(along_m) - radius_m - strip.length_m / 2, 0.0)
    has_corridor = (along_m < 0) | (len(strip.corridors) == 2)
    under_corridor = has_corridor & (distance_m > 0) & (distance_m < STRAIGHT_SEGMENT_M)
    under_corridor &= lateral_m < compute_corridor_half_width_m(distance_m + 2 * radius_m)
    threshold_m = np.where(
        along_m < 0,
        strip.get_position(-strip.length_m / 2)[2],
        strip.get_position(strip.length_m / 2)[2],
    )
    ceiling_m = np.where(
        under_corridor,
        threshold_m + distance_m * APPROACH_GRADIENT - compute_vertical_margin_m(distance_m),
        np.inf,
    )
    near_strip = (distance_m < END_CLEARANCE_M) & (lateral_m < strip.width_m / 2 + SIDE_CLEARANCE_M)
    return np.asarray(np.where(near_strip, -np.inf, ceiling_m))
