"""The ground assist: steering, braking and the pitch to hold while the wheels are down."""

import math

from game.autopilot.derived_state import (
    RELEASE_LEAD_S,
    SETTLED_LOAD_G,
    TAKE_OFF_THROTTLE,
    TAXI_MPS,
    DerivedState,
)
from game.autopilot.flight_path import compute_offsets
from game.common.controls import Controls, combine_brakes
from game.common.coordinates import ZERO, wrap_angle_deg
from game.common.math_utils import clamp_value, map_to_unit
from game.common.units import GRAVITY_MPS2
from game.sim.snapshot import Snapshot

TAIL_RISE_DEG = (4.0, 1.0)  # degrees below the standing pitch for no and full brake
TAIL_UP_BRAKE, BRAKE_LEAD_S = 0.3, 0.35
TAIL_LOW_DEG = 3.0  # below the standing pitch, on the take-off run
TAIL_UP_SPEED_RATIOS = (0.5, 0.9)  # of the stall speed
TRICYCLE_ROTATION_RATIO, WATER_ROTATION_RATIO = 1.1, 1.3  # of the stall speed
WATER_RUN_MARGIN_DEG = 1.0  # below the best attitude, so that lift-off has a speed margin
STICK_BACK_DEG = 4.0  # above the standing pitch, so that the elevator presses the tail down
CROSSWIND_TAIL_UP_RATIOS, CROSSWIND_TAIL_LOW_DEG = (0.8, 1.0), 6.0
ROTATION_RATIOS = (1.3, 1.0)  # of the stall speed, for the standing pitch and for the tail up
LIGHT_WHEEL_FRACTIONS = (0.2, 0.08)  # of the weight, on the lighter main wheel
STRONG_CROSSWIND_MPS = (2.5, 5.0)

GROUND_TURN_MPS2, WATER_TURN_MPS2 = 2.5, 1.8
STEER_PER_DPS, HEADING_GAIN_PER_S, SKID_GAIN_PER_S = 0.12, 2.0, 1.5
MIN_HOLD_MPS = 0.5
LOOKAHEAD_S, MIN_LOOKAHEAD_M, MAX_CROSS_TRACK_M = 2.0, 15.0, 5.0
TRACK_WEIGHT = 0.6  # the held course is compared with this blend from the heading to the track
BRAKE_PER_EXCESS_STEERING, ONE_BRAKE_GAIN = 1.5, 2.5


def compute_ground_pitch_deg(
    state: DerivedState, controls: Controls, snapshot: Snapshot, held_deg: float
) -> float:
    """Return the pitch to hold with the stick released. `held_deg` is the pitch held so far."""
    technique, speed_ratio = state.technique, snapshot.airspeed_mps / state.stall_mps
    standing_deg = state.slope_deg + technique.standing_pitch_deg
    if state.float_technique:
        is_taking_off = controls.throttle > TAKE_OFF_THROTTLE
        run_deg = state.float_technique.compute_run_pitch_deg(
            snapshot.ground_speed_mps, is_taking_off * speed_ratio / WATER_ROTATION_RATIO
        )
        return run_deg - is_taking_off * WATER_RUN_MARGIN_DEG
    if controls.throttle > TAKE_OFF_THROTTLE and not controls.brake:
        crosswind_mps = abs(compute_offsets(ZERO, snapshot.heading_deg, snapshot.wind_mps)[1])
        if technique.is_tricycle:
            return state.slope_deg + technique.compute_take_off_pitch_deg(
                speed_ratio / TRICYCLE_ROTATION_RATIO,
                technique.compute_crosswind_factor(crosswind_mps),
            )
        calm_deg = standing_deg - TAIL_LOW_DEG * map_to_unit(speed_ratio, *TAIL_UP_SPEED_RATIOS)
        # Only a loaded tail wheel can resist a strong crosswind, so the tail stays down.
        forward_ratio = speed_ratio * math.cos(math.radians(snapshot.slip_deg))
        # It must rise before the upwind wing lifts its wheel, or the aircraft is rolled over.
        main_load_n = min(snapshot.get_contact(name).load_n for name in ("left", "right"))
        tail_up = max(
            map_to_unit(forward_ratio, *CROSSWIND_TAIL_UP_RATIOS),
            map_to_unit(main_load_n / (snapshot.mass_kg * GRAVITY_MPS2), *LIGHT_WHEEL_FRACTIONS),
        )
        tail_low_deg = CROSSWIND_TAIL_LOW_DEG * map_to_unit(forward_ratio, *ROTATION_RATIOS)
        crosswind_deg = standing_deg + STICK_BACK_DEG * (1 - tail_up) - tail_low_deg * tail_up
        crosswind_factor = map_to_unit(crosswind_mps, *STRONG_CROSSWIND_MPS)
        return calm_deg + (crosswind_deg - calm_deg) * crosswind_factor
    if technique.is_tricycle:
        return state.slope_deg + technique.roll_out_pitch_deg
    if snapshot.load_g < SETTLED_LOAD_G:  # Lowering the tail cannot cause another lift-off.
        return standing_deg + TAIL_LOW_DEG
    return min(standing_deg, held_deg)


class GroundAssist:
    def __init__(self, state: DerivedState) -> None:
        self._state = state
        self._line_origin, self._line_deg = ZERO, 0.0
        self._excess_steering = 0.0  # the demand beyond full rudder

    def reset_line(self, snapshot: Snapshot, course_deg: float) -> None:
        """Hold the line along `course_deg` through the current position."""
        self._line_origin, self._line_deg = snapshot.position, course_deg
        self._excess_steering = 0.0

    def compute_steering(self, controls: Controls, snapshot: Snapshot, skid_deg: float) -> float:
        """Convert yaw or roll input to a turn within tyre grip. With no input, hold a line."""
        steering, speed_mps = clamp_value(controls.yaw + controls.roll), snapshot.ground_speed_mps
        turn_mps2 = WATER_TURN_MPS2 if self._state.float_technique else GROUND_TURN_MPS2
        max_dps = math.degrees(turn_mps2 / max(speed_mps, TAXI_MPS[1]))
        target_dps, blend = steering * max_dps, 1.0
        if steering or controls.brake_balance or speed_mps < MIN_HOLD_MPS:
            self.reset_line(snapshot, snapshot.heading_deg + RELEASE_LEAD_S * snapshot.yaw_rate_dps)
            blend = map_to_unit(speed_mps, *TAXI_MPS)
            if controls.brake_balance:
                # Accept the turn that the toe brakes cause, up to the rate that they ask for.
                limits_dps = sorted((0.0, controls.differential_brake * max_dps))
                target_dps += clamp_value(snapshot.yaw_rate_dps - target_dps, *limits_dps)
            lead_deg = wrap_angle_deg(self._line_deg - snapshot.heading_deg)
            target_dps += SKID_GAIN_PER_S * (lead_deg + skid_deg)
        else:
            error_deg = self._compute_course_deg(snapshot) - snapshot.heading_deg
            target_dps = HEADING_GAIN_PER_S * wrap_angle_deg(error_deg - TRACK_WEIGHT * skid_deg)
        demand = STEER_PER_DPS * (target_dps - snapshot.yaw_rate_dps)
        self._excess_steering = (demand - clamp_value(demand)) * blend
        return steering + (clamp_value(demand) - steering) * blend

    def compute_brakes(self, controls: Controls, snapshot: Snapshot) -> tuple[float, float]:
        """Return (brake, brake_balance). One brake supplies the steering that the rudder cannot."""
        excess = clamp_value(self._excess_steering * BRAKE_PER_EXCESS_STEERING)
        if self._state.float_technique or not (controls.brake or excess):
            return controls.brake, controls.brake_balance
        limit = self._compute_brake_limit(snapshot)
        if not excess or controls.brake_balance:
            return controls.brake * limit, controls.brake_balance
        left, right = (clamp_value(controls.brake + side * excess, 0.0) for side in (-1, 1))
        brake, balance = combine_brakes(left, right)
        # One brake pitches the nose down much less than two, so its limit is higher.
        return min(brake, limit * (1 + ONE_BRAKE_GAIN * abs(balance))), balance

    def _compute_course_deg(self, snapshot: Snapshot) -> float:
        """Return the course that converges on the held line."""
        right_m = compute_offsets(self._line_origin, self._line_deg, snapshot.position)[1]
        right_m = clamp_value(right_m, -MAX_CROSS_TRACK_M, MAX_CROSS_TRACK_M)
        lookahead_m = max(LOOKAHEAD_S * snapshot.ground_speed_mps, MIN_LOOKAHEAD_M)
        return self._line_deg - math.degrees(math.atan2(right_m, lookahead_m))

    def _compute_brake_limit(self, snapshot: Snapshot) -> float:
        """A taildragger gets 1 with the tail down, `TAIL_UP_BRAKE` with it up, and 0 when level."""
        state = self._state
        if state.technique.is_tricycle:
            return state.technique.compute_tricycle_brake_limit(snapshot)
        predicted_deg = (
            snapshot.pitch_deg - state.slope_deg + BRAKE_LEAD_S * snapshot.pitch_rate_dps
        )
        tail_down = map_to_unit(state.technique.standing_pitch_deg - predicted_deg, *TAIL_RISE_DEG)
        return max(tail_down, TAIL_UP_BRAKE * map_to_unit(predicted_deg, 0.0, TAIL_RISE_DEG[0]))
