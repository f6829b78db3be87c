"""Steer toward the heading and climb angle that the player aims at."""

import math

from game.aircraft.aircraft_file import Aircraft
from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.inner_loop import (
    UPDATE_DUE_S,
    UPDATE_INTERVAL_S,
    InnerLoopController,
    compute_track_deg,
)
from game.common.enums import FlightModelName
from game.common.math_utils import clamp_value
from game.sim.snapshot import Snapshot

LOW_BANK_DEG, BANK_DEG_PER_M, MAX_BANK_DEG = 6.0, 4.0, 60.0
MAX_CLIMB_DEG = 60.0
ROTATE_ABOVE_DEG = 3.0
# Below ROTATE_ABOVE_DEG, the tail is raised once the airspeed reaches TAIL_UP_SPEED_RATIO of the
# rotation speed. The target pitch is then TAIL_UP_PITCH_RATIO of the standing pitch.
TAIL_UP_SPEED_RATIO, TAIL_UP_PITCH_RATIO = 0.7, 0.5
RESET_TIMEOUT_S = 4 * UPDATE_INTERVAL_S  # a longer gap means another pilot had the controls


class AimController:
    def __init__(self, aircraft: Aircraft, model: FlightModelName) -> None:
        self._inner_loop = InnerLoopController(FlightEnvelope(aircraft, model))
        self._updated_t = -math.inf
        self._stick = (0.0, 0.0, 0.0)

    def compute_stick(
        self, snapshot: Snapshot, heading_deg: float, climb_deg: float
    ) -> tuple[float, float, float]:
        """Return the pitch, roll and yaw inputs that track `heading_deg` and `climb_deg`."""
        elapsed_s = abs(snapshot.t - self._updated_t)
        if elapsed_s > RESET_TIMEOUT_S:
            self._inner_loop.reset_integrators()
        if elapsed_s > UPDATE_DUE_S:
            self._updated_t = snapshot.t
            climb_deg = clamp_value(climb_deg, -MAX_CLIMB_DEG, MAX_CLIMB_DEG)
            steer = self._steer_on_ground if snapshot.wheels_down else self._steer_in_air
            self._stick = steer(snapshot, heading_deg, climb_deg)
        return self._stick

    def _steer_on_ground(
        self, snapshot: Snapshot, heading_deg: float, climb_deg: float
    ) -> tuple[float, float, float]:
        inner_loop, envelope = self._inner_loop, self._inner_loop.envelope
        inner_loop.reset_integrators()
        rotation_mps = envelope.get_rotation_speed_mps(snapshot.alt_m)
        slow = snapshot.airspeed_mps < TAIL_UP_SPEED_RATIO * rotation_mps
        pitch_deg = envelope.standing_pitch_deg
        if envelope.is_tricycle:
            pitch_deg = envelope.technique.roll_out_pitch_deg
        elif not slow:
            pitch_deg *= TAIL_UP_PITCH_RATIO
        if not slow and climb_deg > ROTATE_ABOVE_DEG:
            pitch_deg = envelope.technique.lift_off_pitch_deg
        pitch = inner_loop.hold_pitch(snapshot, pitch_deg)
        return (
            pitch,
            inner_loop.hold_wings_level(snapshot),
            inner_loop.hold_heading(snapshot, heading_deg),
        )

    def _steer_in_air(
        self, snapshot: Snapshot, heading_deg: float, climb_deg: float
    ) -> tuple[float, float, float]:
        inner_loop = self._inner_loop
        speed_mps = math.hypot(snapshot.ground_speed_mps, snapshot.v_up_mps)
        v_up_mps = speed_mps * math.sin(math.radians(climb_deg))
        max_bank_deg = min(LOW_BANK_DEG + BANK_DEG_PER_M * snapshot.clearance_m, MAX_BANK_DEG)
        bank_deg = inner_loop.compute_bank_deg(
            snapshot, heading_deg - compute_track_deg(snapshot), max_bank_deg
        )
        pitch = inner_loop.hold_climb_rate(snapshot, v_up_mps, inner_loop.envelope.max_aoa_deg)
        return pitch, inner_loop.hold_bank(snapshot, bank_deg), inner_loop.compute_rudder(snapshot)
