"""Pilot assists for the Realistic model. They modify the control inputs, never the physics."""

import math

import msgspec

from game.aircraft.aircraft_file import Aircraft
from game.autopilot.control_effectiveness import ROLL, YAW
from game.autopilot.derived_state import (
    GRAVITY_DPS_MPS,
    MAX_HOLD_DEG,
    RELEASE_LEAD_S,
    TAKE_OFF_THROTTLE,
    TAXI_MPS,
    DerivedState,
)
from game.autopilot.ground_assist import GroundAssist
from game.autopilot.pitch_assist import PitchAssist
from game.autopilot.structure_guard import StructureGuard
from game.common.controls import Controls
from game.common.coordinates import compute_bearing_deg, wrap_angle_deg
from game.common.math_utils import clamp_value, map_to_unit, move_toward
from game.sim.snapshot import Snapshot

ROLL_RATE_GAIN_PER_S, ROLL_HOLD_GAIN_PER_S = 6.0, 3.0
LEVEL_BELOW_DEG, LEVELLING_DPS = 6.0, 3.0

YAW_RATE_GAIN_PER_S, SLIP_GAIN_PER_S = 4.0, 1.6
RUDDER_TRIM_PER_DEG_S, MAX_RUDDER_TRIM, RUDDER_TRIM_BAND_DEG = 0.04, 0.3, 3.0
DECRAB_HEIGHTS_M = (2.5, 0.5)  # the heading aligns with the track between these heights


class Assists(msgspec.Struct, frozen=True):
    rudder: bool = True  # coordinates turns
    trim: bool = True  # holds pitch and bank when the stick is released
    stall_guard: bool = True
    ground: bool = True  # prevents ground loops, nose-overs and tail strikes
    structure_guard: bool = True  # keeps within the load, never-exceed and flap limits


class AssistController:
    """Create one per flight. `assists` may be replaced at any time."""

    def __init__(self, aircraft: Aircraft, assists: Assists) -> None:
        self.assists, self._state = assists, DerivedState(aircraft)
        self._pitch_assist = PitchAssist(self._state, aircraft.travel.elevator_deg)
        self._structure_guard = StructureGuard(aircraft, self._state)
        self._max_roll_dps = aircraft.realistic.assist_roll_dps
        self._ground_assist = GroundAssist(self._state)
        self._held_roll_deg = self._rudder_trim = 0.0

    def apply_assists(self, controls: Controls, snapshot: Snapshot) -> Controls:
        assists, state = self.assists, self._state
        state.update_state(snapshot)
        if state.is_reset:
            self._held_roll_deg = snapshot.roll_deg
            self._ground_assist.reset_line(snapshot, snapshot.heading_deg)
        rate_limits_dps = None
        if assists.structure_guard and not snapshot.wheels_down:
            controls = self._structure_guard.limit_controls(controls, snapshot)
            rate_limits_dps = self._structure_guard.compute_pitch_rate_limits_dps(snapshot)
        if state.is_reset or snapshot.wheels_down:
            self._rudder_trim = 0.0
        pitch, trim = self._pitch_assist.compute_pitch_and_trim(
            controls, snapshot, assists.trim, assists.stall_guard, assists.ground, rate_limits_dps
        )
        roll = self._compute_roll(controls, snapshot)
        yaw = self._compute_yaw(controls, snapshot)
        brake, balance = controls.brake, controls.brake_balance
        if assists.ground and snapshot.wheels_down:
            brake, balance = self._ground_assist.compute_brakes(controls, snapshot)
        return msgspec.structs.replace(
            controls, pitch=pitch, roll=roll, yaw=yaw, brake=brake, brake_balance=balance, trim=trim
        )

    def _compute_roll(self, controls: Controls, snapshot: Snapshot) -> float:
        state = self._state
        if snapshot.wheels_down and self.assists.ground:
            self._held_roll_deg, target_dps = 0.0, -ROLL_HOLD_GAIN_PER_S * snapshot.roll_deg
        elif not self.assists.trim:
            self._held_roll_deg = snapshot.roll_deg
            return controls.roll
        elif controls.roll or abs(snapshot.pitch_deg) > MAX_HOLD_DEG:
            self._held_roll_deg = snapshot.roll_deg + RELEASE_LEAD_S * snapshot.roll_rate_dps
            target_dps = controls.roll * self._max_roll_dps
        else:
            if abs(self._held_roll_deg) < LEVEL_BELOW_DEG:
                self._held_roll_deg = move_toward(
                    self._held_roll_deg, 0.0, LEVELLING_DPS * state.step_s
                )
            error_deg = wrap_angle_deg(self._held_roll_deg - snapshot.roll_deg)
            target_dps = clamp_value(
                ROLL_HOLD_GAIN_PER_S * error_deg, -self._max_roll_dps, self._max_roll_dps
            )
        return clamp_value(
            state.effectiveness.compute_input(
                ROLL, target_dps, snapshot.roll_rate_dps, ROLL_RATE_GAIN_PER_S
            )
        )

    def _compute_yaw(self, controls: Controls, snapshot: Snapshot) -> float:
        assists, state, yaw = self.assists, self._state, controls.yaw
        crab_deg = 0.0
        if snapshot.ground_speed_mps > TAXI_MPS[0]:
            crab_deg = wrap_angle_deg(
                compute_bearing_deg(snapshot.v_east_mps, snapshot.v_north_mps)
                - snapshot.heading_deg
            )
        if assists.rudder and state.ground_weight < 1:
            slip_deg = snapshot.slip_deg
            if assists.ground and controls.throttle < TAKE_OFF_THROTTLE:
                decrab = map_to_unit(snapshot.clearance_m, *DECRAB_HEIGHTS_M)
                slip_deg += (crab_deg - slip_deg) * decrab
            roll_rad, pitch_rad = math.radians(snapshot.roll_deg), math.radians(snapshot.pitch_deg)
            lateral_g = math.sin(roll_rad) * math.cos(pitch_rad)
            airspeed_mps = max(snapshot.airspeed_mps, state.effectiveness.reference_mps)
            coordinated_dps = GRAVITY_DPS_MPS * lateral_g / airspeed_mps
            coordinated_dps += snapshot.roll_rate_dps * math.sin(math.radians(snapshot.aoa_deg))
            error_dps = coordinated_dps + SLIP_GAIN_PER_S * slip_deg - snapshot.yaw_rate_dps
            if not yaw and not controls.roll and abs(slip_deg) < RUDDER_TRIM_BAND_DEG:
                # The integrator cancels a steady yawing moment, such as the propeller's.
                trim = self._rudder_trim + RUDDER_TRIM_PER_DEG_S * slip_deg * state.step_s
                self._rudder_trim = clamp_value(trim, -MAX_RUDDER_TRIM, MAX_RUDDER_TRIM)
            correction = clamp_value(
                state.effectiveness.compute_gain(YAW, YAW_RATE_GAIN_PER_S) * error_dps
                + self._rudder_trim
            )
            yaw += correction * (1 - abs(yaw)) * (1 - state.ground_weight)
        if assists.ground and state.ground_weight:
            ground_yaw = self._ground_assist.compute_steering(controls, snapshot, crab_deg)
            yaw += (ground_yaw - yaw) * state.ground_weight
        else:
            self._ground_assist.reset_line(snapshot, snapshot.heading_deg + crab_deg)
        return clamp_value(yaw)
