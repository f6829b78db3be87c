"""An airstrip and its approach corridors."""

from typing import Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from game.common.coordinates import Vector
from game.world.portable_math import compute_direction, compute_gradient
from game.world.surface_materials import SurfaceName

StripKind = Literal["village_field", "gravel_bar", "beach", "forest_slot", "ridge_top", "uphill"]
SiteKind = Literal["lake", "fjord", "river_reach", "snowfield", "frozen_lake"]

APPROACH_ANGLE_DEG = 6.0
TURNING_AREA_RADIUS_M = 450.0


class Corridor(msgspec.Struct, frozen=True):
    """The approach path to one end of a strip, which is also the departure path from that end.

    `points` start on the terrain at the threshold and lead outward, rising at APPROACH_ANGLE_DEG
    clear of terrain and trees. An aircraft can circle level within TURNING_AREA_RADIUS_M of the
    last point.
    """

    landing_heading_deg: float
    points: tuple[Vector, ...]


class Strip(msgspec.Struct, frozen=True):
    name: str
    kind: StripKind | SiteKind
    east_m: float  # east_m, north_m and elevation_m locate the centre
    north_m: float
    elevation_m: float
    heading_deg: float  # the landing heading of the first corridor
    length_m: float
    width_m: float
    slope_deg: float  # rising along heading_deg
    surface: SurfaceName
    corridors: tuple[Corridor, ...]  # a one-way strip has one, for both landing and take-off

    def get_position(self, along_m: float, right_m: float = 0.0) -> Vector:
        """Return the point on the strip's plane at (`along_m`, `right_m`) from its centre."""
        east, north = compute_direction(self.heading_deg)
        return (
            self.east_m + east * along_m + north * right_m,
            self.north_m + north * along_m - east * right_m,
            self.elevation_m + along_m * compute_gradient(self.slope_deg),
        )

    def compute_offsets_m[Metres: (float, NDArray[np.floating])](
        self, east_m: Metres, north_m: Metres
    ) -> tuple[Metres, Metres]:
        """Convert positions to (along_m, right_m), relative to the centre and to `heading_deg`."""
        east, north = compute_direction(self.heading_deg)
        east_m, north_m = east_m - self.east_m, north_m - self.north_m
        return east_m * east + north_m * north, east_m * north - north_m * east

    def contains_point(self, east_m: float, north_m: float, margin_m: float = 0.0) -> bool:
        along_m, right_m = self.compute_offsets_m(east_m, north_m)
        return max(abs(along_m) - self.length_m / 2, abs(right_m) - self.width_m / 2) <= margin_m
