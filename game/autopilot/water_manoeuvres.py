"""Take-off, landing run and taxiing on floats. Each yields `Controls` until it completes."""

import math

from game.autopilot.flight_path import compute_offsets
from game.autopilot.float_technique import FloatTechnique
from game.autopilot.glide_path import GlidePath
from game.autopilot.ground_manoeuvres import (
    AIRBORNE_M,
    ControlSequence,
    GroundController,
)
from game.autopilot.inner_loop import UPDATE_INTERVAL_S, compute_bearing_to, compute_speed_along_mps
from game.common.controls import Controls
from game.common.coordinates import ZERO, wrap_angle_deg
from game.common.math_utils import clamp_value, map_to_unit

# At the hump there is little thrust to spare for the drag of full flaps.
WATER_TAKE_OFF_FLAPS = {"arcade": 1.0, "realistic": 0.5}
TAXI_MPS, TURNING_MPS, MAX_TAXI_MPS = 3.5, 2.2, 6.0
OFF_STEP_MPS = 5.0  # a ground speed, which is above that of any current
TURNING_ERROR_DEG = (15.0, 45.0)  # heading errors over which the speed falls to TURNING_MPS
ALIGNED_DEG = 8.0
HEADING_GAIN_PER_S, MAX_TURN_DPS = 0.8, 20.0
RUDDER_PER_DPS, RUDDER_INTEGRAL_PER_DEG = 0.12, 0.04
SPEED_GAIN_PER_S, SPEED_INTEGRAL_GAIN = 1.0, 0.3
MAX_TAXI_POWER = 0.5
MIN_TURN_DPS, EXTRA_MPS2 = 3.0, 0.4
LEEWAY_FILTER_S, ANCHOR_INTERVAL_S = 4.0, 2.0


class WaterPilot:
    def __init__(self, controller: GroundController, technique: FloatTechnique) -> None:
        self._controller, self._technique = controller, technique
        self._rudder_integral = self._power_integral = self._leeway_mps = self._extra_mps = 0.0
        self.current_mps = (0.0, 0.0)  # east and north; set by a caller that knows the terrain

    def take_off(self, heading_deg: float, origin: tuple[float, float]) -> ControlSequence:
        """Hold the stick back through the hump, plane at the best trim, then lift off."""
        controller = self._controller
        rotate_mps = controller.envelope.get_rotation_speed_mps(controller.snapshot.alt_m)
        flaps = WATER_TAKE_OFF_FLAPS[controller.envelope.model]
        yield Controls(flaps=flaps)  # Opening the throttle then casts off.
        while (snapshot := controller.snapshot).clearance_m < AIRBORNE_M:
            pitch_deg = self._technique.compute_run_pitch_deg(
                self._compute_water_speeds_mps()[0], snapshot.airspeed_mps / rotate_mps
            )
            right_m = compute_offsets(origin, heading_deg, snapshot.position)[1]
            roll, yaw = controller.track_centreline(heading_deg, right_m)
            pitch = controller.inner_loop.hold_pitch(snapshot, pitch_deg)
            yield Controls(1.0, pitch, roll, yaw, flaps=flaps)
        controller.inner_loop.reset_integrators()
        self.current_mps = (0.0, 0.0)

    def finish_landing_roll(self, glide_path: GlidePath) -> ControlSequence:
        """Keep the bows up until the floats have fallen off the step and slowed down."""
        controller = self._controller
        while (snapshot := controller.snapshot).ground_speed_mps > OFF_STEP_MPS:
            right_m = glide_path.compute_offsets_m(snapshot.east_m, snapshot.north_m)[1]
            roll, yaw = controller.track_centreline(glide_path.heading_deg, right_m)
            pitch_deg = self._technique.compute_run_pitch_deg(snapshot.ground_speed_mps)
            pitch = controller.inner_loop.hold_pitch(snapshot, pitch_deg)
            yield Controls(0.0, pitch, roll, yaw, air_brake=1.0, reverse=1.0)

    def taxi_to_point(self, east_m: float, north_m: float, tolerance_m: float) -> ControlSequence:
        controller, position = self._controller, (east_m, north_m)
        while math.dist(position, controller.snapshot.position[:2]) > tolerance_m:
            bearing_deg = compute_bearing_to(controller.snapshot, position)
            yield self.hold_heading(*self.solve_heading_and_speed(bearing_deg, TAXI_MPS))

    def turn_to_heading(self, heading_deg: float, side: float) -> ControlSequence:
        controller = self._controller
        while (
            error_deg := abs(wrap_angle_deg(heading_deg - controller.snapshot.heading_deg))
        ) > ALIGNED_DEG:
            turn_deg = controller.snapshot.heading_deg + 90 * side
            yield self.hold_heading(turn_deg if error_deg > 90 else heading_deg, TURNING_MPS)

    def stop_taxiing(self) -> ControlSequence:
        """Coast until the aircraft is slow enough to anchor, and anchor."""
        controller = self._controller
        while not controller.snapshot.parking_brake:
            yield Controls(pitch=1.0, air_brake=1.0)
            if controller.snapshot.t % ANCHOR_INTERVAL_S < UPDATE_INTERVAL_S:
                yield from controller.press_park()

    def pivot_by_paddle(self, side: float) -> Controls:
        """Turn on the spot: paddle against any way that the aircraft has."""
        snapshot = self._controller.snapshot
        is_moving_ahead = compute_speed_along_mps(snapshot, snapshot.heading_deg) > 0
        return Controls(pitch=1.0, yaw=side, paddle=-1.0 if is_moving_ahead else 1.0)

    def solve_heading_and_speed(self, course_deg: float, speed_mps: float) -> tuple[float, float]:
        """Return the heading and the water speed that give this course and ground speed."""
        following_mps, across_mps = compute_offsets(ZERO, course_deg, self.current_mps)
        ahead_mps = clamp_value(
            speed_mps - following_mps, min(speed_mps, TURNING_MPS), MAX_TAXI_MPS
        )
        crab_deg = math.degrees(math.atan2(across_mps + self._leeway_mps, ahead_mps))
        return course_deg - crab_deg, math.hypot(ahead_mps, across_mps)

    def hold_heading(self, heading_deg: float, speed_mps: float) -> Controls:
        """`speed_mps` is through the water. The stick stays back, to keep the rudders wet."""
        controller = self._controller
        snapshot, gain_scale = controller.snapshot, controller.inner_loop.gain_scale
        error_deg = wrap_angle_deg(heading_deg - snapshot.heading_deg)
        target_dps = clamp_value(
            HEADING_GAIN_PER_S * gain_scale * error_deg, -MAX_TURN_DPS, MAX_TURN_DPS
        )
        error_dps = target_dps - snapshot.yaw_rate_dps
        # With a reaction delay, rate feedback oscillates, so feed-forward replaces most of it.
        feedback = gain_scale**2
        yaw = self._rudder_integral + RUDDER_PER_DPS * feedback * error_dps
        yaw += (1 - feedback) * target_dps / MAX_TURN_DPS
        forward_mps, right_mps = self._compute_water_speeds_mps()
        if abs(yaw) < 1:
            self._rudder_integral += RUDDER_INTEGRAL_PER_DEG * error_dps * UPDATE_INTERVAL_S
            self._leeway_mps += (right_mps - self._leeway_mps) * UPDATE_INTERVAL_S / LEEWAY_FILTER_S
        speed_mps += (TURNING_MPS - speed_mps) * map_to_unit(abs(error_deg), *TURNING_ERROR_DEG)
        # The wind turns the nose toward itself. More speed gives the rudders the power to resist.
        is_stalled = abs(yaw) >= 1 and snapshot.yaw_rate_dps * math.copysign(1, yaw) < MIN_TURN_DPS
        extra_mps = (
            self._extra_mps + (EXTRA_MPS2 if is_stalled else -EXTRA_MPS2) * UPDATE_INTERVAL_S
        )
        self._extra_mps = clamp_value(extra_mps, 0.0, MAX_TAXI_MPS - TURNING_MPS)
        error_s = (speed_mps + self._extra_mps - forward_mps) / controller.envelope.thrust_mps2
        integral = self._power_integral + SPEED_INTEGRAL_GAIN * error_s * UPDATE_INTERVAL_S
        self._power_integral = clamp_value(integral, 0.0, MAX_TAXI_POWER)
        power = self._power_integral + SPEED_GAIN_PER_S * error_s
        return Controls(clamp_value(power, 0.0, MAX_TAXI_POWER), pitch=1.0, yaw=clamp_value(yaw))

    def _compute_water_speeds_mps(self) -> tuple[float, float]:
        """Return the velocity through the water: forward, and to the right."""
        snapshot = self._controller.snapshot
        velocity = snapshot.v_east_mps, snapshot.v_north_mps
        return compute_offsets(self.current_mps, snapshot.heading_deg, velocity)
