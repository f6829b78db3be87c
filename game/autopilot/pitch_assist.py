"""The assists that share the elevator: automatic trim, and the guards that limit it."""

import math

from game.aircraft.actuators import TRIM_AUTHORITY
from game.autopilot.control_effectiveness import PITCH
from game.autopilot.derived_state import (
    GRAVITY_DPS_MPS,
    MAX_HOLD_DEG,
    RELEASE_LEAD_S,
    DerivedState,
)
from game.autopilot.float_technique import FloatTechnique
from game.autopilot.ground_assist import compute_ground_pitch_deg
from game.common.controls import Controls
from game.common.math_utils import clamp_value, map_to_unit, move_toward
from game.sim.snapshot import Snapshot

PITCH_DPS_PER_MPS = 0.45  # full-input pitch rate: low in the flare, high at speed
MAX_PITCH_DPS = 25.0
PITCH_RATE_GAIN_PER_S, INTEGRAL_TIME_S, PITCH_HOLD_GAIN_PER_S = 9.0, 0.3, 2.2
MAX_HOLD_ERROR_DEG, GUARDED_HOLD_ERROR_DEG = 5.0, 1.0  # limits on held minus actual pitch
MAX_BANK_TAN = 2.2
HELD_PITCH_DEG_PER_TRIM = 15.0

# Margins below the stall angle of attack. With a neutral stick, the guard preserves enough speed
# for a flare.
PULLED_MARGIN_DEG, NEUTRAL_MARGIN_DEG = 3.0, 7.0
SLIP_MARGIN, MAX_GUARDED_SLIP_DEG = 0.2, 25.0  # sideslip lowers the stall angle
FLARE_M = (6.0, 3.0)
MIN_AOA_DEG = -11.0
GUARD_GAIN_PER_S = 2.5
# The guard also lowers the nose when airspeed is decaying, before the angle of attack limit.
PULLED_SPEED_RATIO, NEUTRAL_SPEED_RATIO = 1.08, 1.2
SPEED_MARGIN_GAIN, ACCELERATION_GAIN = 3.5, 7.5  # deg/s per m/s, and deg/s per m/s²
MIN_RECOVERY_PITCH_DEG = -15.0

GROUND_PITCH_DPS = 7.0
MIN_GROUND_PITCH_DEG = 1.0
GENTLE_SINK_MPS, CUSHION_DEG_PER_MPS = 0.8, 2.5
BOW_GUARD_M, BOW_GUARD_DEG_PER_M = 3.0, 4.0


def _compute_min_water_pitch_deg(technique: FloatTechnique, snapshot: Snapshot) -> float:
    """Return the pitch that keeps the bows up. It applies fully only to fast floats in contact."""
    min_deg = technique.min_pitch_deg - BOW_GUARD_DEG_PER_M * snapshot.clearance_m
    # A hard touchdown drives the bows deeper, so it needs more pitch, which also slows the sink.
    min_deg += clamp_value(-snapshot.v_up_mps - GENTLE_SINK_MPS, 0.0, 2.0) * CUSHION_DEG_PER_MPS
    return min_deg * technique.compute_step_fraction(snapshot.ground_speed_mps)


class PitchAssist:
    def __init__(self, state: DerivedState, travel_deg: float) -> None:
        self._state, self._travel_deg = state, travel_deg or 1.0
        self._integral = self._held_pitch_deg = self._previous_trim = 0.0

    def compute_pitch_and_trim(
        self,
        controls: Controls,
        snapshot: Snapshot,
        auto_trim: bool,
        stall_guard: bool,
        nose_guard: bool,
        structural_limits_dps: tuple[float, float] | None,
    ) -> tuple[float, float]:
        """Return (pitch, trim). `_integral` tracks the final elevator, which prevents wind-up."""
        state = self._state
        if state.is_reset:
            self._integral = snapshot.elevator_deg / self._travel_deg
            self._held_pitch_deg = snapshot.pitch_deg
        else:  # The player's trim moves the held pitch, so that automatic trim does not cancel it.
            self._held_pitch_deg += HELD_PITCH_DEG_PER_TRIM * (controls.trim - self._previous_trim)
        self._previous_trim = controls.trim
        gain = state.effectiveness.compute_gain(PITCH, PITCH_RATE_GAIN_PER_S)
        baseline = self._integral - gain * snapshot.pitch_rate_dps
        requested = elevator = controls.pitch + controls.trim * TRIM_AUTHORITY
        if auto_trim:
            elevator = baseline + gain * self._compute_target_rate_dps(controls, snapshot)
        else:
            self._held_pitch_deg = snapshot.pitch_deg
        if structural_limits_dps:
            min_dps, max_dps = structural_limits_dps
            guarded = clamp_value(elevator, baseline + gain * min_dps, baseline + gain * max_dps)
            if guarded > elevator:  # Do not resume the dive after a pull-out.
                self._held_pitch_deg = max(self._held_pitch_deg, snapshot.pitch_deg)
            elevator = guarded
        if stall_guard and state.ground_weight < 1:
            min_dps, max_dps = self._compute_rate_limits_dps(
                controls.pitch if auto_trim else 1.0, snapshot
            )
            guarded = clamp_value(elevator, baseline + gain * min_dps, baseline + gain * max_dps)
            if guarded < elevator:
                self._held_pitch_deg = min(
                    self._held_pitch_deg, snapshot.pitch_deg + GUARDED_HOLD_ERROR_DEG
                )
            elevator = guarded
        if nose_guard and state.float_technique and snapshot.clearance_m < BOW_GUARD_M:
            deficit_deg = _compute_min_water_pitch_deg(state.float_technique, snapshot)
            deficit_deg -= snapshot.pitch_deg
            elevator = max(elevator, baseline + gain * GUARD_GAIN_PER_S * deficit_deg)
        elif nose_guard and snapshot.wheels_down:
            min_deg = min(MIN_GROUND_PITCH_DEG, state.technique.standing_pitch_deg)
            deficit_deg = min_deg + state.slope_deg - snapshot.pitch_deg
            elevator = max(elevator, baseline + gain * GUARD_GAIN_PER_S * deficit_deg)
        limit = state.technique.rotation_limit
        if nose_guard and limit and snapshot.clearance_m < FLARE_M[1]:
            max_deg = limit.compute_max_pitch_deg(snapshot.agl_m)
            if state.float_technique:  # Ploughing floats pitch further than planing ones may.
                run_deg = state.float_technique.compute_run_pitch_deg(snapshot.ground_speed_mps)
                max_deg = max(max_deg, run_deg)
            margin_deg = max_deg + state.slope_deg - snapshot.pitch_deg
            elevator = min(elevator, baseline + gain * GUARD_GAIN_PER_S * margin_deg)
        self._integral += (clamp_value(elevator) - self._integral) * state.step_s / INTEGRAL_TIME_S
        if elevator == requested and not auto_trim:
            return controls.pitch, controls.trim
        trim = 0.0 if auto_trim else controls.trim
        return clamp_value(clamp_value(elevator) - trim * TRIM_AUTHORITY), trim

    def _compute_target_rate_dps(self, controls: Controls, snapshot: Snapshot) -> float:
        speed_mps = max(snapshot.airspeed_mps, self._state.effectiveness.reference_mps)
        bank = math.radians(snapshot.roll_deg)
        upright = map_to_unit(abs(snapshot.roll_deg), 90.0, MAX_HOLD_DEG)
        turning_dps = 0.0
        if upright and not snapshot.wheels_down:
            turning_dps = (
                upright
                * snapshot.yaw_rate_dps
                * clamp_value(math.tan(bank), -MAX_BANK_TAN, MAX_BANK_TAN)
            )
        if controls.pitch or not upright:
            lead_deg = RELEASE_LEAD_S * (snapshot.pitch_rate_dps - turning_dps)
            self._held_pitch_deg = snapshot.pitch_deg + lead_deg
            max_dps = min(PITCH_DPS_PER_MPS * speed_mps, MAX_PITCH_DPS)
            return turning_dps + controls.pitch * max_dps
        if snapshot.wheels_down:
            state, held_deg = self._state, self._held_pitch_deg
            target_deg = compute_ground_pitch_deg(state, controls, snapshot, held_deg)
            self._held_pitch_deg = move_toward(
                held_deg, target_deg, GROUND_PITCH_DPS * state.step_s
            )
        error_deg = clamp_value(
            self._held_pitch_deg - snapshot.pitch_deg, -MAX_HOLD_ERROR_DEG, MAX_HOLD_ERROR_DEG
        )
        self._held_pitch_deg = snapshot.pitch_deg + error_deg
        return turning_dps + PITCH_HOLD_GAIN_PER_S * error_deg * upright

    def _compute_rate_limits_dps(self, pull: float, snapshot: Snapshot) -> tuple[float, float]:
        """Return the (min, max) pitch rate: the path's turn rate plus a term for the AoA margin."""
        state = self._state
        flaring = map_to_unit(snapshot.clearance_m, *FLARE_M)
        pulled = max(pull, flaring)
        margin_deg = NEUTRAL_MARGIN_DEG + (PULLED_MARGIN_DEG - NEUTRAL_MARGIN_DEG) * pulled
        limit_deg = state.stall_deg - margin_deg
        limit_deg -= SLIP_MARGIN * min(abs(snapshot.slip_deg), MAX_GUARDED_SLIP_DEG) * (1 - flaring)
        pitch_rad, roll_rad = math.radians(snapshot.pitch_deg), math.radians(snapshot.roll_deg)
        weight_g = math.cos(pitch_rad) * math.cos(roll_rad)
        path_dps = GRAVITY_DPS_MPS * (snapshot.load_g - weight_g) / max(snapshot.airspeed_mps, 1.0)
        path_dps *= 1 - state.ground_weight
        min_dps = path_dps + GUARD_GAIN_PER_S * (MIN_AOA_DEG - snapshot.aoa_deg)
        max_dps = path_dps + GUARD_GAIN_PER_S * (limit_deg - snapshot.aoa_deg)

        speed_ratio = NEUTRAL_SPEED_RATIO + (PULLED_SPEED_RATIO - NEUTRAL_SPEED_RATIO) * pulled
        margin_mps = snapshot.airspeed_mps - speed_ratio * state.stall_mps
        speed_guard_dps = (
            SPEED_MARGIN_GAIN * margin_mps + ACCELERATION_GAIN * state.acceleration_mps2
        )
        floor_deg = MIN_RECOVERY_PITCH_DEG * (1 - snapshot.throttle)
        speed_guard_dps = max(speed_guard_dps, floor_deg - snapshot.pitch_deg)
        if speed_guard_dps < max_dps and weight_g > 0:
            max_dps += (speed_guard_dps - max_dps) * (1 - flaring)
        return min_dps, max(max_dps, min_dps)
