"""Landing run and taxiing on skis, which have no brakes. Each yields `Controls` until it ends."""

import math

from game.autopilot.glide_path import GlidePath
from game.autopilot.ground_manoeuvres import (
    ALIGNED_DEG,
    STOPPED_MPS,
    TAKE_OFF_FLAPS,
    TURNING_MPS,
    ControlSequence,
    GroundController,
)
from game.autopilot.inner_loop import compute_bearing_to
from game.common.controls import Controls
from game.common.coordinates import wrap_angle_deg
from game.common.math_utils import clamp_value
from game.common.units import GRAVITY_MPS2
from game.world.ski_surfaces import SKI_SURFACES

MIN_TURN_ACROSS_GRADIENT = 0.035  # on a gentler slope, static friction holds the aircraft
TAXI_MPS, SLOPE_TURN_MPS = 8.0, 3.0
GRIP_FRACTION = 0.7  # of the sliding friction, on which a planned deceleration relies
SLOPE_TURN_OFFSET_M, SLOPE_TURN_LEAD_DEG = 5.0, 12.0
MAX_STEERED_DEG = 50.0  # a larger turn is made by hand
SWING_PER_DEG = 0.15
TIE_DOWN_MPS = 0.25


class SnowPilot:
    def __init__(self, controller: GroundController) -> None:
        self._controller = controller

    def take_off(self, heading_deg: float, origin: tuple[float, float]) -> ControlSequence:
        yield from GroundController.take_off(self._controller, heading_deg, origin)

    def finish_landing_roll(self, glide_path: GlidePath) -> ControlSequence:
        """Slide to a stop. On a slope, climb under power and stop across it instead."""
        controller = self._controller
        is_uphill = glide_path.terrain_gradient > MIN_TURN_ACROSS_GRADIENT
        for controls in GroundController.finish_landing_roll(controller, glide_path):
            snapshot = controller.snapshot
            if is_uphill and snapshot.ground_speed_mps < self._compute_climb_mps(glide_path):
                yield from self._stop_across_slope(glide_path)
                break
            yield controls
        yield from self.stop_taxiing()

    def taxi_to_point(self, east_m: float, north_m: float, tolerance_m: float) -> ControlSequence:
        controller, position = self._controller, (east_m, north_m)
        while (remaining_m := math.dist(position, controller.snapshot.position[:2])) > tolerance_m:
            bearing_deg = compute_bearing_to(controller.snapshot, position)
            error_deg = wrap_angle_deg(bearing_deg - controller.snapshot.heading_deg)
            if abs(error_deg) > MAX_STEERED_DEG:
                yield from self.turn_to_heading(bearing_deg, math.copysign(1.0, error_deg))
            speed_mps = self._compute_coasting_mps(remaining_m - tolerance_m, TURNING_MPS)
            yield controller.compute_taxi_controls(bearing_deg, speed_mps)

    def turn_to_heading(self, heading_deg: float, side: float) -> ControlSequence:
        """Stop, and swing the tail round by hand: a ski cannot pivot on a brake."""
        controller = self._controller
        yield from self.stop_taxiing()
        while abs(error_deg := wrap_angle_deg(heading_deg - controller.snapshot.heading_deg)) > (
            ALIGNED_DEG / 2
        ):
            paddle = clamp_value(SWING_PER_DEG * abs(error_deg))
            yield Controls(yaw=math.copysign(1.0, error_deg), flaps=TAKE_OFF_FLAPS, paddle=paddle)

    def stop_taxiing(self) -> ControlSequence:
        """Slide to a stop with the tail held down, and tie down."""
        controller = self._controller
        heading_deg = controller.snapshot.heading_deg
        while controller.snapshot.ground_speed_mps > TIE_DOWN_MPS:
            yaw = controller.inner_loop.hold_heading(controller.snapshot, heading_deg)
            yield Controls(pitch=1.0, yaw=yaw, air_brake=1.0, reverse=1.0)
        if not controller.snapshot.parking_brake:
            yield from controller.press_park()
        while controller.snapshot.parking_brake and (
            controller.snapshot.ground_speed_mps > STOPPED_MPS
        ):
            yield Controls()

    def _stop_across_slope(self, glide_path: GlidePath) -> ControlSequence:
        """Turn toward the higher side, so that the slope helps to stop the aircraft."""
        controller = self._controller
        side = -math.copysign(1.0, controller.snapshot.roll_deg)
        while True:
            snapshot = controller.snapshot
            remaining_m, right_m = glide_path.compute_offsets_m(snapshot.east_m, snapshot.north_m)
            if remaining_m + glide_path.stop_m < 0:
                break
            course_deg = controller.compute_course_deg(
                glide_path.heading_deg, right_m + side * SLOPE_TURN_OFFSET_M
            )
            yield controller.compute_taxi_controls(course_deg, self._compute_climb_mps(glide_path))
        across_deg = glide_path.heading_deg + 90.0 * side
        while side * wrap_angle_deg(across_deg - controller.snapshot.heading_deg) > (
            SLOPE_TURN_LEAD_DEG
        ):
            controls = controller.compute_taxi_controls(
                controller.snapshot.heading_deg, SLOPE_TURN_MPS
            )
            controls.yaw = side
            yield controls

    def _compute_climb_mps(self, glide_path: GlidePath) -> float:
        snapshot = self._controller.snapshot
        remaining_m, _ = glide_path.compute_offsets_m(snapshot.east_m, snapshot.north_m)
        return self._compute_coasting_mps(
            remaining_m + glide_path.stop_m, SLOPE_TURN_MPS, glide_path.terrain_gradient
        )

    def _compute_coasting_mps(
        self, distance_m: float, final_mps: float, gradient: float = 0.0
    ) -> float:
        """Return the taxi speed that decays to `final_mps` within `distance_m` at idle."""
        friction = SKI_SURFACES[self._controller.snapshot.surface].sliding_friction
        deceleration_mps2 = GRIP_FRACTION * GRAVITY_MPS2 * (friction + gradient)
        return min(math.sqrt(final_mps**2 + 2 * deceleration_mps2 * max(distance_m, 0)), TAXI_MPS)
