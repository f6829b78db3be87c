"""The approach guide: choose a final approach, and report the height error from its glide path."""

import math
from collections.abc import Sequence

from game.common.coordinates import Vector
from game.gameplay.final_approach import GUIDE_LENGTH_M, FinalApproach, choose_final
from game.gameplay.mission_types import Marker
from game.sim.snapshot import Snapshot
from game.ui.unit_formatting import UnitFormatter
from game.world.environment import Environment
from game.world.strip import Strip

UPDATE_INTERVAL_S = 0.25
# The height tolerance is SLOPE_TOLERANCE_M plus this fraction of the remaining distance.
SLOPE_TOLERANCE_M, SLOPE_TOLERANCE_FRACTION = 1.5, 0.015
MAX_LATERAL_OFFSET_M = 120.0


class ApproachGuide:
    def __init__(self, sites: Sequence[Strip], environment: Environment) -> None:
        self._sites, self._wind = sites, environment.wind
        self._final: FinalApproach | None = None
        self._last_update_t = -math.inf
        self.slope_points: Sequence[Vector] = ()
        self.text = ""

    def update_guide(
        self, snapshot: Snapshot, markers: Sequence[Marker], unit_formatter: UnitFormatter
    ) -> None:
        if abs(snapshot.t - self._last_update_t) < UPDATE_INTERVAL_S:
            return
        self._last_update_t, previous_final = snapshot.t, self._final
        # Keep the final while on the ground: rolling past the strip's midpoint would reverse it.
        if not (previous_final and snapshot.wheels_down):
            self._final = choose_final(
                self._sites, self._wind, snapshot.position, markers, snapshot.t
            )
        if self._final != previous_final:
            self.slope_points = self._final.sample_glide_path() if self._final else ()
        self.text = (
            self._format_guidance(self._final, snapshot, unit_formatter) if self._final else ""
        )

    def _format_guidance(
        self, final: FinalApproach, snapshot: Snapshot, unit_formatter: UnitFormatter
    ) -> str:
        wheel_position = (
            snapshot.east_m,
            snapshot.north_m,
            snapshot.alt_m - snapshot.agl_m + snapshot.clearance_m,
        )
        glide_path = final.glide_path
        remaining_m = math.dist(wheel_position[:2], glide_path.mark[:2])
        lateral_offset_m = min(
            math.dist(wheel_position[:2], position[:2]) for position in self.slope_points
        )
        inbound = math.cos(math.radians(snapshot.heading_deg - glide_path.heading_deg)) > 0
        before_aim_point = (
            glide_path.compute_offsets_m(*wheel_position[:2])[0] > 0
            and remaining_m < GUIDE_LENGTH_M
        )
        if (
            inbound
            and before_aim_point
            and lateral_offset_m < MAX_LATERAL_OFFSET_M
            and not snapshot.wheels_down
        ):
            height_error_m = wheel_position[2] - glide_path.compute_alt_m(remaining_m)
            if abs(height_error_m) < SLOPE_TOLERANCE_M + SLOPE_TOLERANCE_FRACTION * remaining_m:
                return "On the slope"
            error_text = unit_formatter.height.format_quantity(abs(height_error_m))
            return f"{'High' if height_error_m > 0 else 'Low'} by {error_text}"
        text = f"{final.strip.name}: land {round(glide_path.heading_deg) % 360:03}°"
        headwind_mps = final.compute_headwind_mps(self._wind, snapshot.t)
        if unit_formatter.speed.format_number(abs(headwind_mps)) == "0":
            return text
        wind_label = "headwind" if headwind_mps > 0 else "tailwind"
        return f"{text}, {wind_label} {unit_formatter.speed.format_quantity(abs(headwind_mps))}"
