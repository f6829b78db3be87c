"""Fly a path at the maximum speed that its curvature allows."""

import math

import numpy as np

from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.flight_path import STEP_M, FlightPath
from game.autopilot.ground_manoeuvres import ControlSequence
from game.autopilot.manoeuvres import FlightController
from game.autopilot.path_tracker import PathTracker
from game.common.units import GRAVITY_MPS2

RACING_BANK_DEG = 55.0
ACCELERATION_MPS2 = 1.5  # limit on speed changes into and out of a turn
TOP_SPEED_FRACTION = 0.92
GAIN_SCALE_EXPONENT = 1.5  # the lateral acceleration scales with `gain_scale` to this power


def compute_racing_speeds_mps(
    envelope: FlightEnvelope, path: FlightPath, gain_scale: float = 1.0
) -> list[float]:
    """Return one speed per `STEP_M` of `path`. A lower `gain_scale` uses less bank."""
    along_m = np.arange(0.0, path.length_m + STEP_M, STEP_M)
    curvatures_per_m = np.abs([path.compute_curvature_per_m(at_m) for at_m in along_m.tolist()])
    lateral_mps2 = (
        GRAVITY_MPS2 * math.tan(math.radians(RACING_BANK_DEG)) * gain_scale**GAIN_SCALE_EXPONENT
    )
    top_mps = TOP_SPEED_FRACTION * envelope.get_performance(path.points[0][2]).top_speed_mps
    squared_speeds = np.clip(
        lateral_mps2 / (curvatures_per_m + 1e-9), envelope.climb_speed_mps**2, top_mps**2
    )
    reachable = squared_speeds + 2 * ACCELERATION_MPS2 * np.abs(along_m[:, None] - along_m)
    speeds_mps: list[float] = np.sqrt(reachable.min(axis=1)).tolist()
    return speeds_mps


def fly_racing_line(controller: FlightController, path: FlightPath) -> ControlSequence:
    """Follow `path`, then climb straight ahead."""
    tracker = PathTracker(controller, path)
    speeds_mps = compute_racing_speeds_mps(
        controller.envelope, path, controller.inner_loop.gain_scale
    )
    while tracker.along_m < path.length_m:
        index = int((tracker.along_m + controller.snapshot.ground_speed_mps) / STEP_M)
        yield tracker.compute_controls(speeds_mps[min(index, len(speeds_mps) - 1)], flaps=0.0)
    yield from controller.fly_straight_climb(controller.snapshot.heading_deg)
