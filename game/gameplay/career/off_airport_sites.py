"""Search for off-airport landing sites: level, dry, free of obstacles, with a clear approach."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from game.common.coordinates import compute_bearing_deg
from game.world import grid
from game.world.grid import Mask
from game.world.obstacle_clearance import (
    APPROACH_GRADIENT,
    STRAIGHT_SEGMENT_M,
    TURNING_CLEARANCE_M,
    compute_corridor_half_width_m,
    compute_obstacle_ceiling_m,
    compute_vertical_margin_m,
)
from game.world.region import Region
from game.world.strip import TURNING_AREA_RADIUS_M, Corridor, Strip
from game.world.terrain import MAX_OBSTACLE_HEIGHT_M, FloatArray

SITE_NAME = "the smoke"
LENGTH_M, WIDTH_M = 280.0, 20.0
DISTANCE_RANGE_M = (5000.0, 12000.0)
MIN_STRIP_DISTANCE_M = 1500.0
SAMPLE_COUNT, MAX_CENTRES, AXIS_COUNT = 12000, 250, 12
MIN_SHORE_DISTANCE_M = 5.0
MAX_FOREST_DENSITY = 12
MAX_BUMP_M = 0.45  # deviation from the fitted slope
GRADIENT_RANGE = (-0.01, 0.05)  # in the landing direction
MAX_CROSS_GRADIENT = 0.05
CORRIDOR_LENGTHS_M = (1600, 2200, 3000)
POINT_SPACING_M = 100
SAMPLE_SPACING_M = 40.0  # between terrain samples
OBSTACLE_STEP_M, OBSTACLE_RADIUS_M = 80.0, 70.0

ComplexPositions = NDArray[np.complex128]  # east + i * north


def find_clearings(region: Region, strip: Strip, seed: int) -> Iterator[Strip]:
    """Yield natural clearings within DISTANCE_RANGE_M of `strip`, as uncharted one-way strips.

    The terrain is not graded or cleared for them.
    """
    rng = np.random.default_rng(seed)
    directions = np.exp(1j * rng.uniform(0, math.tau, SAMPLE_COUNT))
    distances_m = rng.uniform(*DISTANCE_RANGE_M, SAMPLE_COUNT)
    centres = complex(strip.east_m, strip.north_m) + distances_m * directions
    centres = centres[_is_open_terrain(region, centres)]
    neighbours = centres[:, None] + SAMPLE_SPACING_M * 1j ** np.arange(4)
    relief_m = np.ptp(_sample_elevations_m(region, neighbours), axis=1)
    centres = centres[relief_m < 2 * SAMPLE_SPACING_M * MAX_CROSS_GRADIENT]
    strip_positions = np.array([complex(item.east_m, item.north_m) for item in region.strips])
    centres = centres[np.abs(centres[:, None] - strip_positions).min(axis=1) > MIN_STRIP_DISTANCE_M]

    unit_vectors = np.exp(1j * np.linspace(0, math.tau, 2 * AXIS_COUNT, endpoint=False))
    centres, axes = (item.ravel() for item in np.meshgrid(centres[:MAX_CENTRES], unit_vectors))
    along_m = np.linspace(-LENGTH_M / 2, LENGTH_M / 2, 15)
    footprint = along_m + 1j * WIDTH_M / 2 * np.array([[-1], [0], [1]])
    is_open = _is_open_terrain(region, centres[:, None] + axes[:, None] * along_m[::2]).all(axis=1)
    centres, axes = centres[is_open], axes[is_open]
    positions = centres[:, None, None] + axes[:, None, None] * footprint
    heights_m = _sample_elevations_m(region, positions)
    mean_heights_m = heights_m[:, 1].mean(axis=1)
    gradients = heights_m[:, 1] @ along_m / (along_m @ along_m)
    residuals_m = heights_m[:, 1] - mean_heights_m[:, None] - gradients[:, None] * along_m
    cross_rises_m = np.abs(heights_m[:, 0] - heights_m[:, 2]).max(axis=1)
    is_usable = np.abs(residuals_m).max(axis=1) < MAX_BUMP_M
    is_usable &= (gradients > GRADIENT_RANGE[0]) & (gradients < GRADIENT_RANGE[1])
    is_usable &= cross_rises_m < WIDTH_M * MAX_CROSS_GRADIENT
    is_usable &= _is_open_terrain(region, positions).all(axis=(1, 2))

    for index in rng.permutation(is_usable.nonzero()[0]):
        centre, axis = complex(centres[index]), complex(axes[index])
        gradient, elevation_m = float(gradients[index]), float(mean_heights_m[index])
        threshold = centre - axis * LENGTH_M / 2
        threshold_alt_m = elevation_m - gradient * LENGTH_M / 2
        if corridor := _find_corridor(region, threshold, threshold_alt_m, -axis):
            clearing = Strip(
                SITE_NAME,
                "gravel_bar",
                centre.real,
                centre.imag,
                elevation_m,
                corridor.landing_heading_deg,
                LENGTH_M,
                WIDTH_M,
                math.degrees(math.atan(gradient)),
                region.get_surface(centre.real, centre.imag).name,
                (corridor,),
            )
            if _is_obstacle_free(region, clearing):
                yield clearing


def _sample_elevations_m(region: Region, positions: ComplexPositions) -> FloatArray:
    return region.get_elevations_m(positions.real, positions.imag)


def _is_open_terrain(region: Region, positions: ComplexPositions) -> Mask:
    shore_distances_m = grid.sample_bilinear(region.shore, positions.real, positions.imag)
    forest = grid.sample_bilinear(region.cover.forest, positions.real, positions.imag)
    return (shore_distances_m > MIN_SHORE_DISTANCE_M) & (forest < MAX_FOREST_DENSITY)


def _find_corridor(
    region: Region, threshold: complex, alt_m: float, outward: complex
) -> Corridor | None:
    """Return the shortest clear, straight approach corridor from `threshold`, if any.

    Within STRAIGHT_SEGMENT_M only the terrain is checked; `_is_obstacle_free` checks the trees.
    """
    distances_m = np.arange(SAMPLE_SPACING_M, CORRIDOR_LENGTHS_M[-1] + 1, SAMPLE_SPACING_M)
    half_widths_m = compute_corridor_half_width_m(distances_m)
    sample_offsets = distances_m + 1j * half_widths_m * np.linspace(-1, 1, 5)[:, None]
    tops_m = _sample_elevations_m(region, threshold + outward * sample_offsets).max(axis=0)
    tops_m += MAX_OBSTACLE_HEIGHT_M * (distances_m >= STRAIGHT_SEGMENT_M)
    margins_m = compute_vertical_margin_m(distances_m)
    is_clear = tops_m < alt_m + distances_m * APPROACH_GRADIENT - margins_m
    directions = np.exp(1j * np.linspace(0, math.tau, 48))
    turn_offsets = np.linspace(0, TURNING_AREA_RADIUS_M, 8)[:, None] * directions
    for length_m in CORRIDOR_LENGTHS_M:
        if not is_clear[distances_m <= length_m].all():
            break
        turning_area = threshold + outward * length_m + turn_offsets
        top_m = _sample_elevations_m(region, turning_area).max() + MAX_OBSTACLE_HEIGHT_M
        if top_m < alt_m + length_m * APPROACH_GRADIENT - TURNING_CLEARANCE_M:
            centreline = [
                (threshold + outward * distance_m, distance_m)
                for distance_m in range(0, length_m + 1, POINT_SPACING_M)
            ]
            points = tuple(
                (point.real, point.imag, alt_m + distance_m * APPROACH_GRADIENT)
                for point, distance_m in centreline
            )
            return Corridor(compute_bearing_deg(-outward.real, -outward.imag), points)
    return None


def _is_obstacle_free(region: Region, clearing: Strip) -> bool:
    """Return whether all trees and boulders are below the obstacle ceiling of `clearing`."""
    end_m = -LENGTH_M / 2 - STRAIGHT_SEGMENT_M - 1
    for along_m in np.arange(LENGTH_M / 2, end_m, -OBSTACLE_STEP_M).tolist():
        centre = clearing.get_position(along_m)[:2]
        if obstacles := region.find_obstacles(*centre, OBSTACLE_RADIUS_M):
            rows = [obstacle[1:] for obstacle in obstacles]
            east_m, north_m, base_m, height_m, radius_m = np.array(rows).T
            ceiling_m = compute_obstacle_ceiling_m(clearing, east_m, north_m, radius_m)
            if (base_m + height_m >= ceiling_m).any():
                return False
    return True
