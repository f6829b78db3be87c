"""Candidate lanes, and the generator's corridor checks as they apply to them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from game.world.grid import IndexArray, Mask
from game.world.obstacle_clearance import STRAIGHT_SEGMENT_M
from game.world.portable_math import arctan, compute_bearing_deg, compute_modulus
from game.world.sources.procedural.corridors import POINT_SPACING_M, CorridorFinder
from game.world.sources.procedural.rasters import PositionArray
from game.world.strip import SiteKind, Strip
from game.world.surface_materials import SurfaceName
from game.world.terrain import FloatArray


class Lanes(NamedTuple):
    """Parallel arrays. An `end` is -1 for the first threshold, or 1 for the opposite one."""

    centres: PositionArray
    directions: PositionArray  # unit vectors along the landing heading
    elevations_m: FloatArray
    gradients: FloatArray
    lengths_m: FloatArray

    def select_lanes(self, selection: Mask | IndexArray | slice) -> Lanes:
        return Lanes._make(column[selection] for column in self)

    def compute_thresholds(self, end: int) -> tuple[PositionArray, FloatArray, PositionArray]:
        """Return the position, the elevation and the outward direction of each lane's `end`."""
        along_m = self.lengths_m * (end / 2)
        elevations_m = self.elevations_m + self.gradients * along_m
        return self.centres + self.directions * along_m, elevations_m, self.directions * end

    def check_terrain_clearance(self, finder: CorridorFinder, end: int) -> Mask:
        """Return which lanes clear the terrain as far as the first possible bend off `end`."""
        length_m = STRAIGHT_SEGMENT_M + POINT_SPACING_M
        is_clear = finder.is_extension_clear(*self.compute_thresholds(end), length_m)
        remaining = self.select_lanes(is_clear)
        is_clear[is_clear] = finder.is_straight_segment_clear(*remaining.compute_thresholds(end))
        return is_clear


def make_site(
    lanes: Lanes, index: int, kind: SiteKind, surface: SurfaceName, width_m: float
) -> Strip:
    """Return the lane at `index` as a site with no name and no corridors."""
    centre, direction = complex(lanes.centres[index]), complex(lanes.directions[index])
    return Strip(
        name="",
        kind=kind,
        east_m=round(centre.real, 1),
        north_m=round(centre.imag, 1),
        elevation_m=round(float(lanes.elevations_m[index]), 2),
        heading_deg=round(compute_bearing_deg(direction.real, direction.imag), 1) % 360,
        length_m=float(lanes.lengths_m[index]),
        width_m=width_m,
        slope_deg=round(math.degrees(arctan(float(lanes.gradients[index]))), 3),
        surface=surface,
        corridors=(),
    )


def compute_nearest_distance_m(positions: PositionArray, strips: Sequence[Strip]) -> FloatArray:
    """Return the distance from each position to the nearest centre of `strips`, or infinity."""
    distance_m = np.full(len(positions), np.inf)
    for strip in strips:
        offsets = positions - complex(strip.east_m, strip.north_m)
        distance_m = np.minimum(distance_m, compute_modulus(offsets))
    return distance_m
