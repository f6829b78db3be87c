"""Find an approach corridor through the terrain to a strip's threshold."""

from itertools import product

import numpy as np

from game.common.coordinates import Vector
from game.world.grid import Grid, Mask
from game.world.obstacle_clearance import (
    APPROACH_GRADIENT,
    STRAIGHT_SEGMENT_M,
    TURNING_CLEARANCE_M,
    compute_corridor_half_width_m,
    compute_vertical_margin_m,
)
from game.world.portable_math import (
    compute_bearing_deg,
    compute_direction,
    make_phasor,
    multiply_complex,
)
from game.world.sources.procedural import rasters
from game.world.sources.procedural.rasters import PositionArray
from game.world.strip import TURNING_AREA_RADIUS_M, Corridor, Strip
from game.world.terrain import MAX_OBSTACLE_HEIGHT_M, FloatArray

MIN_LENGTH_M = 1600.0
MAX_LENGTH_M = 4200.0
POINT_SPACING_M = 100.0

_STEP_M = POINT_SPACING_M / 2
_BEND_RADII_M = (np.inf, 2400.0, -2400.0, 1200.0, -1200.0, 650.0, -650.0)
_BEND_LENGTH_M = 700.0
# Allows for terrain between nodes, and for the grading of strips that are placed later.
_SAFETY_MARGIN_M = 6.0


class CorridorFinder:
    def __init__(self, heights: Grid) -> None:
        self._heights = heights
        treetops = (
            rasters.compute_local_maximum(heights, 3, stride=4)
            + MAX_OBSTACLE_HEIGHT_M
            + _SAFETY_MARGIN_M
        )
        cell_size_m = rasters.get_cell_size_m(len(treetops))
        self._path_treetops_m = rasters.compute_local_maximum(treetops, 1.5)
        self._turning_area_treetops_m = rasters.compute_local_maximum(
            treetops, TURNING_AREA_RADIUS_M / cell_size_m + 1
        )
        self._distances_m = np.arange(0.0, MAX_LENGTH_M + 1, _STEP_M)
        self._paths, self._turn_rad = _build_candidate_paths(self._distances_m)

    def is_straight_segment_clear(
        self, thresholds: PositionArray, elevations_m: FloatArray, outward: PositionArray
    ) -> Mask:
        """For each threshold, return whether the terrain is below the straight segment."""
        distances_m = np.arange(60.0, STRAIGHT_SEGMENT_M + 1, 30.0)[:, None]
        offsets = (
            distances_m + 1j * compute_corridor_half_width_m(distances_m) * np.array([-1, 0, 1])
        ).ravel()
        positions = thresholds[:, None] + multiply_complex(outward[:, None], offsets)
        height_m = rasters.sample_layer(self._heights, positions) - elevations_m[:, None]
        ceiling_m = offsets.real * APPROACH_GRADIENT - compute_vertical_margin_m(offsets.real) - 1.5
        return np.asarray((height_m < ceiling_m).all(axis=1))

    def is_extension_clear(
        self,
        thresholds: PositionArray,
        elevations_m: FloatArray,
        outward: PositionArray,
        length_m: float,
    ) -> Mask:
        """For each threshold, return whether a straight corridor is clear out to `length_m`."""
        distances_m = np.arange(STRAIGHT_SEGMENT_M, length_m + 1, POINT_SPACING_M)
        positions = thresholds[:, None] + outward[:, None] * distances_m
        nodes = rasters.find_nearest_nodes(positions, len(self._path_treetops_m))
        treetops_m = self._path_treetops_m[nodes]
        ceiling_m = (
            elevations_m[:, None]
            + distances_m * APPROACH_GRADIENT
            - compute_vertical_margin_m(distances_m)
        )
        return np.asarray((treetops_m < ceiling_m).all(axis=1))

    def find_end_corridor(
        self, strip: Strip, end: int, straight_m: float = STRAIGHT_SEGMENT_M
    ) -> Corridor | None:
        """`end` is -1 for the threshold of a landing on `strip.heading_deg`, or 1 for the other."""
        threshold = strip.get_position(end * strip.length_m / 2)
        outward = end * complex(*compute_direction(strip.heading_deg))
        is_clear = self.is_straight_segment_clear(
            np.array([complex(*threshold[:2])]), np.array([threshold[2]]), np.array([outward])
        )
        return self.find_corridor(threshold, outward, straight_m) if is_clear[0] else None

    def find_corridor(
        self, threshold: Vector, outward: complex, straight_m: float = STRAIGHT_SEGMENT_M
    ) -> Corridor | None:
        """Return the clear corridor with the lowest cost in length and turn angle, or None."""
        positions = complex(*threshold[:2]) + multiply_complex(outward, self._paths)
        nodes = rasters.find_nearest_nodes(positions, len(self._path_treetops_m))
        altitudes_m = threshold[2] + self._distances_m * APPROACH_GRADIENT
        ceiling_m = altitudes_m - compute_vertical_margin_m(self._distances_m)
        is_clear = self._path_treetops_m[nodes] < ceiling_m
        is_clear |= self._distances_m < STRAIGHT_SEGMENT_M
        is_clear &= (self._distances_m > straight_m) | (self._turn_rad == 0)
        valid_ends = np.logical_and.accumulate(is_clear, axis=1)
        valid_ends &= self._turning_area_treetops_m[nodes] < altitudes_m - TURNING_CLEARANCE_M
        valid_ends &= self._distances_m >= max(MIN_LENGTH_M, straight_m)
        valid_ends &= self._distances_m % POINT_SPACING_M == 0
        if not valid_ends.any():
            return None
        cost = np.where(valid_ends, self._distances_m + 1500 * self._turn_rad, np.inf)
        path_index, end_index = np.unravel_index(cost.argmin(), cost.shape)
        points = zip(
            positions[path_index, : end_index + 1 : 2].tolist(),
            altitudes_m[::2].tolist(),
            strict=False,
        )
        return Corridor(
            compute_bearing_deg(-outward.real, -outward.imag),
            tuple((position.real, position.imag, alt_m) for position, alt_m in points),
        )


def _build_candidate_paths(distances_m: FloatArray) -> tuple[PositionArray, FloatArray]:
    """Return every path of up to three bends east from the origin, and its cumulative turn."""
    bend_index = np.clip((distances_m - STRAIGHT_SEGMENT_M) // _BEND_LENGTH_M + 1, 0, 4).astype(int)
    radii_m = np.array(
        [(np.inf, *bend_radii, np.inf) for bend_radii in product(_BEND_RADII_M, repeat=3)]
    )
    turns_rad = _STEP_M / radii_m[:, bend_index[:-1]]
    steps = _STEP_M * make_phasor(turns_rad.cumsum(axis=1) - turns_rad / 2)
    padding = ((0, 0), (1, 0))
    return np.pad(steps.cumsum(axis=1), padding), np.pad(np.abs(turns_rad).cumsum(axis=1), padding)
