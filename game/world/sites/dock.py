"""A water site's dock, and the search for its position."""

import math
from typing import NamedTuple

import numpy as np

from game.common.coordinates import Vector
from game.world.grid import sample_bilinear
from game.world.portable_math import (
    compute_bearing_deg,
    compute_direction,
    compute_modulus,
    hypot,
    multiply_complex,
)
from game.world.scatter import TILE_SIZE_M
from game.world.sources.procedural.rasters import PositionArray, sample_layer
from game.world.strip import Strip
from game.world.terrain import FloatArray, Obstacle, Terrain

DOCK_LENGTH_M, DOCK_WIDTH_M = 14.0, 2.4
DECK_HEIGHT_M = 0.45  # above the water
BERTH_OFFSET_M = 2.3  # from the dock's edge to the centreline of an aircraft at its berth
SHORE_DISTANCES_M = 20.0, 11.0  # of the dock's centre: on a lake or a fjord, and on a river
CABIN_SETBACK_M = 14.0  # from the water's edge

_SEARCH_RADIUS_M, _SEARCH_STEP_M = 264.0, 12.0
_LANE_CLEARANCE_M = 8.0
_CABIN_RADIUS_M = 6.0
_OPEN_WATER_M = np.arange(-15.0, 61.0, 7.5)  # behind and ahead of the berth
_TAKE_OFF_RUN_M = np.arange(75.0, 601.0, 25.0)  # A berth with this much water ahead is preferred.


class Dock(NamedTuple):
    """A rectangle parallel to the shore. The berth is on its offshore side."""

    site_name: str
    east_m: float  # east_m and north_m locate the centre
    north_m: float
    elevation_m: float  # of the water
    heading_deg: float  # of the long axis and of the berth; open water lies ahead
    length_m: float
    width_m: float
    berth_side: int  # 1 if the berth is to the right of heading_deg, otherwise -1
    shore_distance_m: float  # from the centre to the water's edge, along the gangway

    def get_position(self, along_m: float = 0.0, offshore_m: float = 0.0) -> Vector:
        """Return the point at water level that has these offsets from the dock's centre."""
        east, north = compute_direction(self.heading_deg)
        right_m = offshore_m * self.berth_side
        return (
            self.east_m + east * along_m + north * right_m,
            self.north_m + north * along_m - east * right_m,
            self.elevation_m,
        )

    @property
    def berth_position(self) -> Vector:
        return self.get_position(0.0, self.width_m / 2 + BERTH_OFFSET_M)

    @property
    def berth_heading_deg(self) -> float:
        return self.heading_deg

    @property
    def lantern_positions(self) -> list[Vector]:
        """The pilings at the two inshore corners."""
        along_m = self.length_m / 2 - 0.3
        return [self.get_position(end * along_m, -self.width_m / 2 - 0.15) for end in (-1, 1)]

    @property
    def lamp_post_position(self) -> Vector:
        return self.get_position(-0.9, -self.shore_distance_m - 1.5)


def find_dock(terrain: Terrain, site: Strip) -> Dock | None:
    """Return a dock on a low bank, near the start of the lane and facing along it, or None."""

    def sample_shore_m(positions: PositionArray) -> FloatArray:
        return sample_bilinear(terrain.shore, positions.real, positions.imag)

    def compute_inland_direction(positions: PositionArray) -> PositionArray:
        east, north = (
            sample_shore_m(positions + step) - sample_shore_m(positions - step) for step in (8, 8j)
        )
        gradient = east + 1j * north
        return np.asarray(gradient * (1 / (compute_modulus(gradient) + 1e-9)))

    distance_m = SHORE_DISTANCES_M[site.kind == "river_reach"]
    start = complex(*site.get_position(-site.length_m / 2)[:2])
    axis_m = np.arange(-_SEARCH_RADIUS_M, _SEARCH_RADIUS_M + 1, _SEARCH_STEP_M)
    centres: PositionArray = (start + axis_m + 1j * axis_m[:, None]).ravel()
    centres = centres[np.abs(sample_shore_m(centres) + distance_m) < _SEARCH_STEP_M / 2]
    for _ in range(2):  # Newton steps onto the contour at `distance_m`.
        error_m = sample_shore_m(centres) + distance_m
        centres = centres - compute_inland_direction(centres) * error_m
    inland = compute_inland_direction(centres)
    lane_east, lane_north = compute_direction(site.heading_deg)
    alignment = inland.real * lane_north - inland.imag * lane_east
    berth_sides = np.where(alignment > 0, -1, 1)
    forward = inland * (-1j * berth_sides)
    berths = centres - inland * (DOCK_WIDTH_M / 2 + BERTH_OFFSET_M)
    ahead = berths[:, None] + multiply_complex(forward[:, None], _OPEN_WATER_M)
    cabins = centres + inland * (distance_m + CABIN_SETBACK_M)
    levels_m = sample_layer(terrain.heights, centres)
    bank_m = sample_layer(terrain.heights, cabins) - levels_m
    along_m, right_m = site.compute_offsets_m(centres.real, centres.imag)
    is_valid = sample_shore_m(ahead).max(axis=1) < 1 - distance_m
    is_valid &= np.abs(sample_shore_m(centres + inland * distance_m)) < 2.5
    is_valid &= sample_shore_m(cabins) > CABIN_SETBACK_M / 2
    is_valid &= np.abs(right_m) > site.width_m / 2 + _LANE_CLEARANCE_M
    for fraction in np.linspace(0, 1, 12).tolist():  # The taxi to the lane crosses no land.
        entries = start + complex(lane_east, lane_north) * (along_m + site.length_m / 2).clip(0)
        is_valid &= sample_shore_m(berths + (entries - berths) * fraction) < 1 - distance_m
    cost = compute_modulus(centres - start) + 40 * np.abs(bank_m) - 150 * np.abs(alignment)
    runs = berths[:, None] + multiply_complex(forward[:, None], _TAKE_OFF_RUN_M)
    cost += 400 * (sample_shore_m(runs).max(axis=1) > -distance_m / 2)
    for index in np.argsort(cost, kind="stable").tolist():
        cabin, centre = complex(cabins[index]), complex(centres[index])
        if is_valid[index] and not _is_obstructed(terrain, cabin):
            direction = complex(forward[index])
            return Dock(
                site.name,
                round(centre.real, 2),
                round(centre.imag, 2),
                round(float(levels_m[index]), 3),
                round(compute_bearing_deg(direction.real, direction.imag), 1) % 360,
                DOCK_LENGTH_M,
                DOCK_WIDTH_M,
                int(berth_sides[index]),
                distance_m,
            )
    return None


def list_scatter_obstacles(terrain: Terrain, centre: complex) -> list[Obstacle]:
    """Return the trees and boulders within half a tile of `centre`, and some others.

    Unlike `Terrain.find_obstacles`, this is safe on a worker thread.
    """
    i, j = (math.floor(metres / TILE_SIZE_M - 0.5) for metres in (centre.real, centre.imag))
    trees, boulders = terrain.generate_trees(i, j, 2), terrain.generate_boulders(i, j, 2)
    return [*trees.to_obstacles("tree"), *boulders.to_obstacles("boulder")]


def _is_obstructed(terrain: Terrain, cabin: complex) -> bool:
    rows = np.reshape([item[1:] for item in list_scatter_obstacles(terrain, cabin)], (-1, 5))
    distances_m = hypot(rows[:, 0] - cabin.real, rows[:, 1] - cabin.imag)
    return bool((distances_m < _CABIN_RADIUS_M + rows[:, 4]).any())
