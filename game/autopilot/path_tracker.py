"""Track a path accurately enough to fly through gates placed on it."""

from game.autopilot.flight_path import FlightPath
from game.autopilot.inner_loop import compute_track_deg
from game.autopilot.manoeuvres import FlightController
from game.common.controls import Controls
from game.common.math_utils import clamp_value

LOOKAHEAD_S = 2.5
BANK_LEAD_S = {"arcade": 0.78, "realistic": 0.55}  # lag from stick input to flight path
LOW_BANK_DEG, BANK_DEG_PER_M, MAX_BANK_DEG = 8.0, 5.0, 65.0
CURVATURE_WINDOW_M = 75.0
MAX_INTERCEPT_DEG = 45.0


class PathTracker:
    """`path` is for the centre of mass. Call one `compute_` method per autopilot update."""

    def __init__(self, controller: FlightController, path: FlightPath) -> None:
        self._controller, self._path = controller, path
        self.along_m = self.above_m = 0.0

    def compute_climb_and_bank(self) -> tuple[float, float]:
        snapshot, inner_loop = self._controller.snapshot, self._controller.inner_loop
        path, ground_mps = self._path, snapshot.ground_speed_mps
        projection = path.project_point(snapshot.east_m, snapshot.north_m, self.along_m)
        self.along_m, self.above_m = projection.along_m, snapshot.alt_m - projection.alt_m
        course_deg = projection.heading_deg + inner_loop.compute_intercept_deg(
            snapshot, projection.right_m, LOOKAHEAD_S, MAX_INTERCEPT_DEG
        )
        lead_m = BANK_LEAD_S[inner_loop.envelope.model] * ground_mps / inner_loop.gain_scale
        bank_deg = inner_loop.compute_bank_deg(
            snapshot,
            course_deg - compute_track_deg(snapshot),
            clamp_value(BANK_DEG_PER_M * snapshot.clearance_m, LOW_BANK_DEG, MAX_BANK_DEG),
            path.compute_curvature_per_m(projection.along_m + lead_m, CURVATURE_WINDOW_M),
        )
        v_up_mps = ground_mps * path.compute_gradient(projection.along_m + ground_mps)
        return v_up_mps + inner_loop.compute_climb_rate_mps(snapshot, projection.alt_m), bank_deg

    def compute_controls(self, speed_mps: float, flaps: float) -> Controls:
        return self._controller.compute_limited_controls(
            *self.compute_climb_and_bank(), speed_mps, flaps
        )
