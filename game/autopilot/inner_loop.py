"""Convert a target attitude, climb rate, turn or speed to control inputs."""

import math
from collections.abc import Sequence

from game.autopilot.control_effectiveness import PITCH, ROLL, YAW
from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.structure_guard import compute_load_rate_limits_dps
from game.common.coordinates import compute_bearing_deg, convert_heading_to_vector, wrap_angle_deg
from game.common.math_utils import clamp_value, map_to_unit
from game.common.units import GRAVITY_MPS2, TICK_S
from game.sim.snapshot import Snapshot

UPDATE_INTERVAL_TICKS = 3
UPDATE_INTERVAL_S = UPDATE_INTERVAL_TICKS * TICK_S
UPDATE_DUE_S = UPDATE_INTERVAL_S - TICK_S / 2  # tolerates rounding errors in timestamps

# Feedback gains. Each outer loop is a few times slower than its inner loop.
PITCH_GAIN_PER_S, BANK_GAIN_PER_S, YAW_GAIN_PER_S = 3.0, 3.0, 2.0
TRACK_GAIN_PER_S, SPEED_GAIN_PER_S, ALT_GAIN_PER_S = 0.8, 0.9, 0.3
CLIMB_GAIN, CLIMB_INTEGRAL_PER_S = 1.0, 0.9
PITCH_INTEGRAL_PER_S, POWER_INTEGRAL_PER_S = 2.5, 0.25
MAX_PITCH_RATE_DPS, MAX_ROLL_RATE_DPS, MAX_YAW_RATE_DPS = 20.0, 50.0, 25.0

# Lower limits for the airspeed where it is a divisor.
MIN_CLIMB_AIRSPEED_MPS, MIN_TURN_AIRSPEED_MPS = 8.0, 10.0
MAX_CLIMB_ERROR_DEG = 8.0
PITCH_OFFSET_LIMITS_DEG = (-15.0, 45.0)
MIN_LOOKAHEAD_M = 25.0
RUDDER_BLEND_MPS = (3.0, 10.0)  # speed range for blending from tail wheel to rudder
TAIL_WHEEL_DAMPING = 0.3
INITIAL_POWER, MIN_INTEGRATING_POWER, INTEGRATING_BAND_MPS = 0.35, -0.5, 4.0


def compute_climb_deg(snapshot: Snapshot, v_up_mps: float) -> float:
    return math.degrees(
        math.asin(clamp_value(v_up_mps / max(snapshot.airspeed_mps, MIN_CLIMB_AIRSPEED_MPS)))
    )


def compute_euler_pitch_rate_dps(snapshot: Snapshot) -> float:
    """Return the rate of change of the pitch angle, which is zero in a level turn."""
    roll = math.radians(snapshot.roll_deg)
    return snapshot.pitch_rate_dps * math.cos(roll) - snapshot.yaw_rate_dps * math.sin(roll)


def compute_track_deg(snapshot: Snapshot) -> float:
    moving = snapshot.ground_speed_mps > RUDDER_BLEND_MPS[0]
    return (
        compute_bearing_deg(snapshot.v_east_mps, snapshot.v_north_mps)
        if moving
        else snapshot.heading_deg
    )


def compute_bearing_to(snapshot: Snapshot, position: Sequence[float]) -> float:
    return compute_bearing_deg(position[0] - snapshot.east_m, position[1] - snapshot.north_m)


def compute_speed_along_mps(snapshot: Snapshot, heading_deg: float) -> float:
    """Return the component of the ground velocity along `heading_deg`."""
    east, north = convert_heading_to_vector(heading_deg)
    return snapshot.v_east_mps * east + snapshot.v_north_mps * north


class InnerLoopController:
    """Call each method in use once per `UPDATE_INTERVAL_S`.

    A `gain_scale` below 1 keeps the loops stable for a pilot with a reaction delay.
    """

    def __init__(self, envelope: FlightEnvelope, gain_scale: float = 1.0) -> None:
        self.envelope, self.gain_scale = envelope, gain_scale
        self._pitch_integral = 0.0
        self._pitch_offset_deg: float | None = None
        self._power_integral: float | None = None

    def reset_integrators(self) -> None:
        """Reset the climb and power integrators, after another pilot has had the controls."""
        self._pitch_offset_deg = self._power_integral = None

    def hold_pitch(self, snapshot: Snapshot, pitch_deg: float) -> float:
        actual_dps = compute_euler_pitch_rate_dps(snapshot)
        target_dps = clamp_value(
            PITCH_GAIN_PER_S * self.gain_scale * (pitch_deg - snapshot.pitch_deg),
            -MAX_PITCH_RATE_DPS,
            MAX_PITCH_RATE_DPS,
        )
        if limits := self.envelope.limits:
            turning_dps = snapshot.pitch_rate_dps - actual_dps
            min_dps, max_dps = compute_load_rate_limits_dps(limits, snapshot)
            target_dps = clamp_value(target_dps, min_dps - turning_dps, max_dps - turning_dps)
        if abs(snapshot.roll_deg) > 90:  # Roll upright first.
            target_dps = actual_dps = 0.0
        stick = self.envelope.compute_input(PITCH, target_dps, actual_dps, snapshot)
        if not self.envelope.is_rate_command:
            self._pitch_integral = clamp_value(
                self._pitch_integral
                + stick * PITCH_INTEGRAL_PER_S * self.gain_scale * UPDATE_INTERVAL_S
            )
        return clamp_value(stick + self._pitch_integral)

    def hold_climb_rate(
        self, snapshot: Snapshot, v_up_mps: float, max_aoa_deg: float = 90.0, lead_deg: float = 0.0
    ) -> float:
        """`lead_deg` is a pitch feedforward for an upcoming change of gradient."""
        target_deg = compute_climb_deg(snapshot, v_up_mps)
        actual_deg = compute_climb_deg(snapshot, snapshot.v_up_mps)
        if self._pitch_offset_deg is None:
            self._pitch_offset_deg = snapshot.pitch_deg - actual_deg
        error_deg = clamp_value(target_deg - actual_deg, -MAX_CLIMB_ERROR_DEG, MAX_CLIMB_ERROR_DEG)
        error_deg *= self.gain_scale
        pitch_deg = target_deg + lead_deg + self._pitch_offset_deg + CLIMB_GAIN * error_deg
        max_pitch_deg = snapshot.pitch_deg + max_aoa_deg - snapshot.aoa_deg
        if pitch_deg < max_pitch_deg or error_deg < 0:
            offset_deg = (
                self._pitch_offset_deg + CLIMB_INTEGRAL_PER_S * error_deg * UPDATE_INTERVAL_S
            )
            self._pitch_offset_deg = clamp_value(offset_deg, *PITCH_OFFSET_LIMITS_DEG)
        return self.hold_pitch(snapshot, min(pitch_deg, max_pitch_deg))

    def compute_climb_rate_mps(self, snapshot: Snapshot, alt_m: float) -> float:
        """Return the climb rate that converges on `alt_m`."""
        return ALT_GAIN_PER_S * self.gain_scale * (alt_m - snapshot.alt_m)

    def hold_bank(self, snapshot: Snapshot, roll_deg: float) -> float:
        target_dps = (
            BANK_GAIN_PER_S * self.gain_scale * wrap_angle_deg(roll_deg - snapshot.roll_deg)
        )
        target_dps = clamp_value(target_dps, -MAX_ROLL_RATE_DPS, MAX_ROLL_RATE_DPS)
        return clamp_value(
            self.envelope.compute_input(ROLL, target_dps, snapshot.roll_rate_dps, snapshot)
        )

    def hold_wings_level(self, snapshot: Snapshot) -> float:
        """For use on the ground. Returns 0 in Arcade, where roll input steers."""
        return 0.0 if self.envelope.is_rate_command else self.hold_bank(snapshot, 0.0)

    def compute_bank_deg(
        self,
        snapshot: Snapshot,
        error_deg: float,
        max_bank_deg: float,
        curvature_per_m: float = 0.0,
    ) -> float:
        """Return the bank angle that corrects `error_deg` while following `curvature_per_m`."""
        speed_mps = max(snapshot.airspeed_mps, MIN_TURN_AIRSPEED_MPS)
        turn_rad_per_s = (
            TRACK_GAIN_PER_S * self.gain_scale * math.radians(wrap_angle_deg(error_deg))
            + curvature_per_m * snapshot.ground_speed_mps
        )
        return clamp_value(
            math.degrees(math.atan(turn_rad_per_s * speed_mps / GRAVITY_MPS2)),
            -max_bank_deg,
            max_bank_deg,
        )

    def compute_intercept_deg(
        self, snapshot: Snapshot, right_m: float, lookahead_s: float, max_deg: float
    ) -> float:
        """Return the angle that intercepts a line `right_m` to the left, `lookahead_s` ahead."""
        lookahead_m = max(
            snapshot.ground_speed_mps * lookahead_s / self.gain_scale, MIN_LOOKAHEAD_M
        )
        return -clamp_value(math.degrees(math.atan2(right_m, lookahead_m)), -max_deg, max_deg)

    def compute_rudder(self, snapshot: Snapshot) -> float:
        """Return the rudder input for a coordinated turn. Arcade needs none."""
        if self.envelope.is_rate_command:
            return 0.0
        turn_dps = math.degrees(
            GRAVITY_MPS2
            * math.sin(math.radians(snapshot.roll_deg))
            / max(snapshot.airspeed_mps, MIN_TURN_AIRSPEED_MPS)
        )
        target_dps = YAW_GAIN_PER_S * self.gain_scale * snapshot.slip_deg
        return clamp_value(
            self.envelope.compute_input(YAW, target_dps, snapshot.yaw_rate_dps - turn_dps, snapshot)
        )

    def hold_heading(self, snapshot: Snapshot, heading_deg: float) -> float:
        """Return the yaw input, for use on or just above the ground."""
        target_dps = (
            YAW_GAIN_PER_S * self.gain_scale * wrap_angle_deg(heading_deg - snapshot.heading_deg)
        )
        target_dps = clamp_value(target_dps, -MAX_YAW_RATE_DPS, MAX_YAW_RATE_DPS)
        rudder = self.envelope.compute_input(YAW, target_dps, snapshot.yaw_rate_dps, snapshot)
        tail_wheel = (target_dps - TAIL_WHEEL_DAMPING * snapshot.yaw_rate_dps) / MAX_YAW_RATE_DPS
        blend = map_to_unit(snapshot.ground_speed_mps, *RUDDER_BLEND_MPS)
        return clamp_value(tail_wheel + (clamp_value(rudder) - tail_wheel) * blend)

    def compute_power(self, snapshot: Snapshot, speed_mps: float, v_up_mps: float) -> float:
        """Return the throttle setting. A negative value requests the air brake."""
        thrust_mps2, error_mps = self.envelope.thrust_mps2, speed_mps - snapshot.airspeed_mps
        airspeed_mps = max(snapshot.airspeed_mps, MIN_CLIMB_AIRSPEED_MPS)
        climb_power = GRAVITY_MPS2 * v_up_mps / airspeed_mps / thrust_mps2
        speed_power = SPEED_GAIN_PER_S * self.gain_scale * error_mps / thrust_mps2
        if self._power_integral is None:
            self._power_integral = INITIAL_POWER
        power = self._power_integral + climb_power + speed_power
        if MIN_INTEGRATING_POWER < power < 1 and abs(error_mps) < INTEGRATING_BAND_MPS:
            self._power_integral = clamp_value(
                self._power_integral + POWER_INTEGRAL_PER_S * speed_power * UPDATE_INTERVAL_S, 0.0
            )
        return clamp_value(power)
