"""Take-off, landing roll and taxiing. Each manoeuvre yields `Controls` until it completes."""

import math
from collections.abc import Iterator

from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.flight_path import compute_offsets
from game.autopilot.glide_path import GlidePath
from game.autopilot.inner_loop import (
    UPDATE_INTERVAL_S,
    InnerLoopController,
    compute_bearing_to,
    compute_speed_along_mps,
    compute_track_deg,
)
from game.common.controls import Controls
from game.common.coordinates import ZERO, wrap_angle_deg
from game.common.math_utils import clamp_value, map_to_unit
from game.sim.snapshot import Snapshot

ControlSequence = Iterator[Controls]

CENTRELINE_LOOKAHEAD_S, MAX_INTERCEPT_DEG = 3.5, 50.0
MAX_CROSS_TRACK_M = 4.0  # a larger cross-track error does not increase the correction
BOUNCE_HEIGHT_M, BOUNCE_BANK_DEG = 0.3, 8.0

AIRBORNE_M, SLOPE_FILTER_S = 2.0, 0.5
TAKE_OFF_FLAPS, FLAPS_TOLERANCE = 1.0, 0.05

TAIL_DOWN_SPEED_RATIOS = (1.15, 0.9)
ELEVATOR_AUTHORITY_DEG, ELEVATOR_AUTHORITY_MPS = 7.0, (5.0, 15.0)
BRAKE_RAMP_DEG, BRAKE_LEAD_S = (-1.0, 5.0), 0.35  # the ramp starts near the minimum allowed pitch

TAXI_MPS, TURNING_MPS, STOPPED_MPS = 6.0, 1.5, 0.15
TAXI_BRAKE, TAXI_DISTANCE_GAIN_PER_S = 0.6, 0.4
TAXI_SPEED_GAIN_PER_S, TAXI_INTEGRAL_GAIN, MIN_TAXI_POWER = 1.5, 0.5, -0.5
TURNING_ERROR_DEG = (5.0, 20.0)  # heading errors over which speed falls to TURNING_MPS
ALIGNED_DEG = 4.0
PARK_UPDATE_COUNT = 24  # longer than a pilot's key press and reaction time together


class GroundController:
    def __init__(self, envelope: FlightEnvelope, gain_scale: float = 1.0) -> None:
        self.envelope, self.inner_loop = envelope, InnerLoopController(envelope, gain_scale)
        self.snapshot = Snapshot()  # the consumer of a sequence updates this before each step
        self._taxi_integral = 0.0

    def compute_crosswind_mps(self, heading_deg: float) -> float:
        """Return the wind component across `heading_deg`, positive from the right."""
        return -compute_offsets(ZERO, heading_deg, self.snapshot.wind_mps)[1]

    def take_off(self, heading_deg: float, origin: tuple[float, float]) -> ControlSequence:
        """Fly a short-field take-off along the centreline through `origin`."""
        envelope, inner_loop = self.envelope, self.inner_loop
        follows_slope = envelope.aircraft.fitted_skis is not None  # A snowfield is not a plane.
        rotate_mps = envelope.get_rotation_speed_mps(self.snapshot.alt_m)
        # Close the throttle first, because opening it releases the parking brake.
        hold_controls = Controls(brake=1.0, flaps=TAKE_OFF_FLAPS)
        yield hold_controls
        min_flaps = TAKE_OFF_FLAPS - FLAPS_TOLERANCE if envelope.aircraft.has_flaps else 0.0
        while self.snapshot.flaps < min_flaps or (
            self.snapshot.wheels_down and not self.snapshot.is_on_all_wheels
        ):
            yield hold_controls
        slope_deg = self.snapshot.pitch_deg - envelope.standing_pitch_deg
        technique = envelope.technique
        crosswind_factor = technique.compute_crosswind_factor(
            self.compute_crosswind_mps(heading_deg)
        )
        while (snapshot := self.snapshot).clearance_m < AIRBORNE_M:
            pitch_deg = technique.compute_take_off_pitch_deg(
                snapshot.airspeed_mps / rotate_mps, crosswind_factor
            )
            if follows_slope and snapshot.wheels_down:
                path_deg = math.degrees(
                    math.atan2(snapshot.v_up_mps, max(snapshot.ground_speed_mps, TAXI_MPS))
                )
                slope_deg += (path_deg - slope_deg) * UPDATE_INTERVAL_S / SLOPE_FILTER_S
            pitch = inner_loop.hold_pitch(snapshot, slope_deg + pitch_deg)
            right_m = compute_offsets(origin, heading_deg, snapshot.position)[1]
            roll, yaw = self.track_centreline(heading_deg, right_m)
            yield Controls(1.0, pitch, roll, yaw, flaps=TAKE_OFF_FLAPS)
        inner_loop.reset_integrators()

    def finish_landing_roll(self, glide_path: GlidePath) -> ControlSequence:
        """Stop with the flaps retracted to reduce lift, and with all brakes applied."""
        envelope, inner_loop = self.envelope, self.inner_loop
        slope_deg = math.degrees(math.atan(glide_path.terrain_gradient))
        rotate_mps = envelope.get_rotation_speed_mps(self.snapshot.alt_m)
        target_deg = slope_deg + envelope.technique.roll_out_pitch_deg
        while self.snapshot.ground_speed_mps > STOPPED_MPS or not self.snapshot.wheels_down:
            snapshot = self.snapshot
            right_m = glide_path.compute_offsets_m(snapshot.east_m, snapshot.north_m)[1]
            roll, yaw = self.track_centreline(glide_path.heading_deg, right_m)
            pitch, brake = inner_loop.hold_pitch(snapshot, target_deg), 1.0
            if envelope.is_tricycle:
                brake = envelope.technique.compute_tricycle_brake_limit(snapshot)
            elif not envelope.is_rate_command:
                # Braking lifts the tail. Reduce it as the elevator loses authority.
                authority = map_to_unit(snapshot.airspeed_mps, *ELEVATOR_AUTHORITY_MPS)
                margin_deg = ELEVATOR_AUTHORITY_DEG * authority
                predicted_deg = snapshot.pitch_deg + BRAKE_LEAD_S * snapshot.pitch_rate_dps
                brake = map_to_unit(predicted_deg - target_deg + margin_deg, *BRAKE_RAMP_DEG)
            if envelope.model == "realistic" and not envelope.is_tricycle:
                # Below flying speed, the tail wheel must be down for steering.
                pitch = max(
                    pitch, map_to_unit(snapshot.airspeed_mps / rotate_mps, *TAIL_DOWN_SPEED_RATIOS)
                )
            yield Controls(0.0, pitch, roll, yaw, brake, air_brake=1.0, reverse=1.0)

    def taxi_to_point(self, east_m: float, north_m: float, tolerance_m: float) -> ControlSequence:
        position = east_m, north_m
        while (remaining_m := math.dist(position, self.snapshot.position[:2]) - tolerance_m) > 0:
            speed_mps = clamp_value(TAXI_DISTANCE_GAIN_PER_S * remaining_m, TURNING_MPS, TAXI_MPS)
            yield self.compute_taxi_controls(compute_bearing_to(self.snapshot, position), speed_mps)

    def turn_to_heading(self, heading_deg: float, side: float = 1.0) -> ControlSequence:
        """Turn at minimum radius and stop. `side` is 1 for a right turn and -1 for a left turn."""
        while abs(wrap_angle_deg(heading_deg - self.snapshot.heading_deg)) > 90:
            yield self.compute_taxi_controls(self.snapshot.heading_deg + 90 * side, TURNING_MPS)
        while abs(wrap_angle_deg(heading_deg - self.snapshot.heading_deg)) > ALIGNED_DEG:
            yield self.compute_taxi_controls(heading_deg, TURNING_MPS)
        yield from self.stop_taxiing()

    def stop_taxiing(self) -> ControlSequence:
        while self.snapshot.ground_speed_mps > STOPPED_MPS:
            yield Controls(brake=TAXI_BRAKE)

    def press_park(self) -> ControlSequence:
        """Press and release the parking-brake key, and wait for its effect to be seen."""
        for update_index in range(PARK_UPDATE_COUNT):
            yield Controls(park=update_index < PARK_UPDATE_COUNT / 3)

    def compute_course_deg(self, heading_deg: float, right_m: float) -> float:
        return heading_deg + self.inner_loop.compute_intercept_deg(
            self.snapshot, right_m, CENTRELINE_LOOKAHEAD_S, MAX_INTERCEPT_DEG
        )

    def track_centreline(self, heading_deg: float, right_m: float) -> tuple[float, float]:
        """Return the roll and yaw inputs for a ground run, including its bounces."""
        snapshot, inner_loop = self.snapshot, self.inner_loop
        course_deg = self.compute_course_deg(
            heading_deg, clamp_value(right_m, -MAX_CROSS_TRACK_M, MAX_CROSS_TRACK_M)
        )
        if snapshot.clearance_m > BOUNCE_HEIGHT_M:
            bank_deg = inner_loop.compute_bank_deg(
                snapshot, course_deg - compute_track_deg(snapshot), BOUNCE_BANK_DEG
            )
            return inner_loop.hold_bank(snapshot, bank_deg), inner_loop.compute_rudder(snapshot)
        return inner_loop.hold_wings_level(snapshot), inner_loop.hold_heading(snapshot, course_deg)

    def compute_taxi_controls(self, heading_deg: float, speed_mps: float) -> Controls:
        snapshot = self.snapshot
        error_deg = abs(wrap_angle_deg(heading_deg - snapshot.heading_deg))
        speed_mps += (TURNING_MPS - speed_mps) * map_to_unit(error_deg, *TURNING_ERROR_DEG)
        forward_mps = compute_speed_along_mps(snapshot, snapshot.heading_deg)
        error_s = (speed_mps - forward_mps) / self.envelope.thrust_mps2
        integral = self._taxi_integral + TAXI_INTEGRAL_GAIN * error_s * UPDATE_INTERVAL_S
        self._taxi_integral = clamp_value(integral, MIN_TAXI_POWER)
        power = self._taxi_integral + TAXI_SPEED_GAIN_PER_S * error_s
        yaw = self.inner_loop.hold_heading(snapshot, heading_deg)
        brake = clamp_value(-power, 0.0, TAXI_BRAKE)
        return Controls(clamp_value(power, 0.0), pitch=1.0, yaw=yaw, brake=brake)
