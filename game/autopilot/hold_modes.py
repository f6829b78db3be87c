"""Hold modes. Each controls one axis, and none controls the throttle."""

import math
from typing import Literal

from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.inner_loop import UPDATE_INTERVAL_S, InnerLoopController
from game.common.coordinates import wrap_angle_deg
from game.common.math_utils import clamp_value
from game.common.units import GRAVITY_MPS2
from game.sim.snapshot import Snapshot

PitchHold = tuple[Literal["alt_m", "speed_mps", "pitch_deg"], float]
RollHold = tuple[Literal["heading_deg", "roll_deg"], float]

LOW_BANK_DEG, BANK_DEG_PER_M, HOLD_BANK_DEG = 3.0, 3.0, 30.0
MAX_ALT_HOLD_GRADIENT = 0.2  # maximum vertical speed divided by airspeed
MAX_SPEED_INTEGRAL_DEG, MAX_SPEED_PITCH_DEG = 75.0, 85.0
MAX_SPEED_ERROR_MPS = 8.0
SPEED_GAIN_PER_S = 0.3
AILERON_TRIM_PER_DEG_S, AILERON_TRIM_BAND_DEG = 0.08, 8.0


class HoldController:
    def __init__(self, envelope: FlightEnvelope) -> None:
        self._inner_loop = InnerLoopController(envelope)
        self._pitch_integral_deg: float | None = None
        self._aileron_trim = 0.0

    def reset_pitch(self) -> None:
        """Call when the pitch hold changes."""
        self._inner_loop.reset_integrators()
        self._pitch_integral_deg = None

    def compute_pitch(self, snapshot: Snapshot, hold: PitchHold) -> float:
        inner_loop, (kind, value) = self._inner_loop, hold
        if kind == "pitch_deg":
            return inner_loop.hold_pitch(snapshot, value)
        if kind == "alt_m":
            max_mps = MAX_ALT_HOLD_GRADIENT * snapshot.airspeed_mps
            return inner_loop.hold_climb_rate(
                snapshot,
                clamp_value(inner_loop.compute_climb_rate_mps(snapshot, value), -max_mps, max_mps),
            )
        # One degree of climb decelerates by g·sin(1°). These gains give critical damping.
        error_mps = clamp_value(
            snapshot.airspeed_mps - value, -MAX_SPEED_ERROR_MPS, MAX_SPEED_ERROR_MPS
        )
        correction_deg = math.degrees(2 * SPEED_GAIN_PER_S * error_mps / GRAVITY_MPS2)
        integral_deg = (
            snapshot.pitch_deg if self._pitch_integral_deg is None else self._pitch_integral_deg
        )
        integral_deg += correction_deg * SPEED_GAIN_PER_S / 2 * UPDATE_INTERVAL_S
        self._pitch_integral_deg = clamp_value(
            integral_deg, -MAX_SPEED_INTEGRAL_DEG, MAX_SPEED_INTEGRAL_DEG
        )
        pitch_deg = clamp_value(
            self._pitch_integral_deg + correction_deg, -MAX_SPEED_PITCH_DEG, MAX_SPEED_PITCH_DEG
        )
        return inner_loop.hold_pitch(snapshot, pitch_deg)

    def compute_roll_and_yaw(self, snapshot: Snapshot, hold: RollHold) -> tuple[float, float]:
        inner_loop, (kind, value) = self._inner_loop, hold
        if snapshot.wheels_down:
            yaw = inner_loop.hold_heading(snapshot, value) if kind == "heading_deg" else 0.0
            return inner_loop.hold_wings_level(snapshot), yaw
        if kind == "heading_deg":
            value = self._compute_bank_deg(snapshot, value - snapshot.heading_deg)
        return inner_loop.hold_bank(snapshot, value), inner_loop.compute_rudder(snapshot)

    def compute_roll(self, snapshot: Snapshot, hold: RollHold) -> float:
        """Return only the roll input, for manual rudder. A slip needs a constant aileron trim."""
        inner_loop, (kind, value) = self._inner_loop, hold
        if snapshot.wheels_down:
            return inner_loop.hold_wings_level(snapshot)
        if kind == "heading_deg":  # Include the slip: pure heading feedback excites a Dutch roll.
            value = self._compute_bank_deg(
                snapshot, value - snapshot.heading_deg - snapshot.slip_deg
            )
        error_deg = wrap_angle_deg(value - snapshot.roll_deg)
        if abs(error_deg) < AILERON_TRIM_BAND_DEG and not inner_loop.envelope.is_rate_command:
            trim = self._aileron_trim + AILERON_TRIM_PER_DEG_S * error_deg * UPDATE_INTERVAL_S
            self._aileron_trim = clamp_value(trim)
        return clamp_value(inner_loop.hold_bank(snapshot, value) + self._aileron_trim)

    def _compute_bank_deg(self, snapshot: Snapshot, error_deg: float) -> float:
        max_bank_deg = clamp_value(
            BANK_DEG_PER_M * snapshot.clearance_m, LOW_BANK_DEG, HOLD_BANK_DEG
        )
        return self._inner_loop.compute_bank_deg(snapshot, error_deg, max_bank_deg)
