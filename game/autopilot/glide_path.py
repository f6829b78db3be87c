"""The vertical profile of a final approach: a straight slope, then a flare to the mark."""

import math
from typing import Self

import msgspec

from game.autopilot.flight_path import compute_offsets
from game.common.coordinates import Vector, convert_heading_to_vector
from game.common.math_utils import clamp_value
from game.world.strip import APPROACH_ANGLE_DEG, Corridor, Strip
from game.world.surface_materials import SurfaceName

GLIDE_GRADIENT = math.tan(math.radians(APPROACH_ANGLE_DEG))
TOUCHDOWN_GRADIENT = 0.025
MARK_LENGTH_FRACTION = 0.15  # of the strip's length
MARK_LIMITS_M, MARK_M_PER_SLOPE_DEG = (16.0, 50.0), 2.0
TOP_MARGIN_M = 20.0  # room for the turn across a slope
# With this flare length, the straight slope points at the threshold or just beyond it.
FLARE_TO_MARK_RATIO = 2.4
LEVEL_FLARE_M, FLARE_M_PER_GRADIENT = 60.0, 300.0  # upper limit on the flare length


def compute_touchdown_mark_m(strip: Strip) -> float:
    """Return the mark's distance from the threshold. A sloping strip needs a longer flare."""
    level_m = clamp_value(MARK_LENGTH_FRACTION * strip.length_m, *MARK_LIMITS_M)
    return level_m + MARK_M_PER_SLOPE_DEG * abs(strip.slope_deg)


class GlidePath(msgspec.Struct, frozen=True):
    mark: Vector
    heading_deg: float
    terrain_gradient: float  # along the heading
    flare_m: float
    gradient: float = GLIDE_GRADIENT
    surface: SurfaceName = "grass"
    constant_sink_m: float = 0.0  # flown at TOUCHDOWN_GRADIENT, from the flare's end to the mark
    stop_m: float = 0.0  # past the mark, where an aircraft on skis turns across a slope

    def compute_offsets_m(self, east_m: float, north_m: float) -> tuple[float, float]:
        """Return the distance remaining to the mark and the offset right of the centreline."""
        past_m, right_m = compute_offsets(self.mark, self.heading_deg, (east_m, north_m))
        return -past_m, right_m

    def extend_flare(self, extra_m: float) -> Self:
        """Return a copy with a flare `extra_m` longer and the same straight slope."""
        moved = self._move_mark(extra_m / 2 * (1 - TOUCHDOWN_GRADIENT / self.gradient))
        return msgspec.structs.replace(moved, flare_m=self.flare_m + extra_m)

    def add_constant_sink(self, length_m: float) -> Self:
        """Return a copy that flares early and then sinks steadily, with the same straight slope."""
        moved = self._move_mark(length_m * (1 - TOUCHDOWN_GRADIENT / self.gradient))
        return msgspec.structs.replace(moved, constant_sink_m=length_m)

    def compute_descent_gradient(self, remaining_m: float) -> float:
        """Return the height lost per metre of horizontal distance."""
        return self.compute_alt_m(remaining_m + 0.5) - self.compute_alt_m(remaining_m - 0.5)

    def compute_alt_m(self, remaining_m: float) -> float:
        """Return the wheel altitude. Past the mark, the path continues below the terrain."""
        final_gradient = TOUCHDOWN_GRADIENT - self.terrain_gradient
        early_m = remaining_m - self.constant_sink_m
        in_flare_m = clamp_value(early_m, 0.0, self.flare_m)
        steep_length_m = in_flare_m**2 / (2 * self.flare_m) + max(early_m - self.flare_m, 0.0)
        return (
            self.mark[2]
            + final_gradient * remaining_m
            + (self.gradient - final_gradient) * steep_length_m
        )

    def _move_mark(self, shift_m: float) -> Self:
        east, north = convert_heading_to_vector(self.heading_deg)
        east_m, north_m, alt_m = self.mark
        mark = (
            east_m + east * shift_m,
            north_m + north * shift_m,
            alt_m + self.terrain_gradient * shift_m,
        )
        return msgspec.structs.replace(self, mark=mark, stop_m=self.stop_m - shift_m)


def make_glide_path(strip: Strip, corridor: Corridor) -> GlidePath:
    sign = math.cos(math.radians(corridor.landing_heading_deg - strip.heading_deg))
    mark_m = compute_touchdown_mark_m(strip)
    terrain_gradient = sign * math.tan(math.radians(strip.slope_deg))
    flare_m = min(
        FLARE_TO_MARK_RATIO * mark_m,
        LEVEL_FLARE_M + FLARE_M_PER_GRADIENT * max(terrain_gradient, 0.0),
    )
    return GlidePath(
        strip.get_position(sign * (mark_m - strip.length_m / 2)),
        corridor.landing_heading_deg,
        terrain_gradient,
        flare_m,
        surface=strip.surface,
        stop_m=strip.length_m - mark_m - TOP_MARGIN_M,
    )
