"""Mouse flight: steer the aircraft toward the direction under the cursor."""

import math
from collections.abc import Callable

from game.aircraft.aircraft_file import Aircraft
from game.autopilot.aim_controller import MAX_CLIMB_DEG, AimController
from game.autopilot.derived_state import SETTLED_LOAD_G, TAKE_OFF_THROTTLE
from game.common.coordinates import (
    ZERO,
    Vector,
    compute_bearing_deg,
    convert_heading_to_vector,
    wrap_angle_deg,
)
from game.common.enums import FlightModelName
from game.common.math_utils import clamp_value, map_to_unit
from game.sim.snapshot import Snapshot

ScreenToRay = Callable[[float, float], Vector]  # window (x, y) in -1..1 -> world direction
CameraPositionGetter = Callable[[], Vector]

# The cursor is ignored if the camera faces farther from the nose, as the fly-by camera does.
MAX_VIEW_OFFSET_DEG = 45.0
# Pointing at the ground means landing there, so the sink rate is limited as clearance falls.
TOUCHDOWN_SINK_MPS = 0.5
FLARE_TIME_CONSTANT_S = 2.2
FLOAT_S = 0.7  # the extra time airborne caused by the flare
TURN_BLEND_RANGE_DEG = 8.0, 20.0  # track error from a small correction to a full turn
MAX_PUSH_DEG, MAX_TURN_PUSH_DEG = 25.0, 4.0  # below the current flight path
MAX_TURN_DIVE_DEG = 15.0
# A cursor resting off centre must not steer a take-off away from the strip.
TAKE_OFF_DEAD_ZONE_DEG, CLIMB_OUT_S = 15.0, 3.0
FULL_STEERING_DEG, STEERING_LEAD_S = 10.0, 0.35


class MouseFlight:
    def __init__(
        self,
        aircraft: Aircraft,
        model: FlightModelName,
        compute_ray: ScreenToRay,
        get_camera_position: CameraPositionGetter,
    ) -> None:
        self._controller = AimController(aircraft, model)
        self._compute_ray = compute_ray
        self._get_camera_position = get_camera_position
        self._taking_off_until_t = 0.0
        self._snapshot: Snapshot | None = None
        self._target: tuple[float, float] | None = None  # heading and climb angle, in degrees

    @property
    def is_steering(self) -> bool:
        return self._target is not None

    def set_target(self, pointer: tuple[float, float]) -> bool:
        """Set the target direction from `pointer`. Return False if the camera faces away."""
        if not self._snapshot or not _is_view_forward(self._compute_ray(0.0, 0.0), self._snapshot):
            return False
        east, north, up = self._compute_ray(*pointer)
        horizontal = math.hypot(east, north)
        climb_deg = math.degrees(math.atan2(up, horizontal))
        if up < 0:
            camera_position = self._get_camera_position()
            approach_deg = _compute_approach_angle_deg(
                camera_position, horizontal / -up, self._snapshot
            )
            climb_deg = max(climb_deg, approach_deg)
        self._target = compute_bearing_deg(east, north), climb_deg
        return True

    def clear_target(self) -> None:
        self._target = None

    def compute_steering(self, snapshot: Snapshot) -> Vector:
        """Return pitch, roll and yaw inputs toward the target direction."""
        self._snapshot = snapshot
        if not self._target:
            return ZERO
        heading_deg, climb_deg = self._target
        max_sink_mps = TOUCHDOWN_SINK_MPS + snapshot.clearance_m / FLARE_TIME_CONSTANT_S
        max_descent_deg = math.degrees(math.atan2(max_sink_mps, snapshot.ground_speed_mps))
        climb_deg = max(climb_deg, -max_descent_deg, _compute_min_climb_deg(heading_deg, snapshot))
        if snapshot.wheels_down and snapshot.throttle > TAKE_OFF_THROTTLE:
            self._taking_off_until_t = snapshot.t + CLIMB_OUT_S
        heading_error_deg = wrap_angle_deg(heading_deg - snapshot.heading_deg)
        hold_track = (
            snapshot.t < self._taking_off_until_t
            and abs(heading_error_deg) < TAKE_OFF_DEAD_ZONE_DEG
        )
        if hold_track:
            heading_deg, heading_error_deg = _compute_track_deg(snapshot), 0.0
        if (
            snapshot.wheels_down
            and snapshot.throttle <= TAKE_OFF_THROTTLE
            and snapshot.load_g < SETTLED_LOAD_G
        ):
            climb_deg = MAX_CLIMB_DEG  # Stick back: in a crosswind only the tail wheel can steer.
        pitch, roll, yaw = self._controller.compute_stick(snapshot, heading_deg, climb_deg)
        if not snapshot.wheels_down:
            return pitch, roll, yaw
        # On the ground, steer with yaw as the keys do, which is what the ground assist expects.
        predicted_error_deg = heading_error_deg - STEERING_LEAD_S * snapshot.yaw_rate_dps
        yaw = 0.0 if hold_track else clamp_value(predicted_error_deg / FULL_STEERING_DEG)
        return pitch, 0.0, yaw


def _compute_track_deg(snapshot: Snapshot) -> float:
    return compute_bearing_deg(snapshot.v_east_mps, snapshot.v_north_mps)


def _compute_min_climb_deg(heading_deg: float, snapshot: Snapshot) -> float:
    """Return the lowest climb angle to command.

    Pushing the nose down while banked turns the wrong way, so the limit is tighter in a turn.
    """
    track_error_deg = wrap_angle_deg(heading_deg - _compute_track_deg(snapshot))
    turn_blend = map_to_unit(abs(track_error_deg), *TURN_BLEND_RANGE_DEG)
    path_deg = math.degrees(math.atan2(snapshot.v_up_mps, snapshot.ground_speed_mps))
    straight_deg = path_deg - MAX_PUSH_DEG
    turning_deg = max(path_deg - MAX_TURN_PUSH_DEG, -MAX_TURN_DIVE_DEG)
    return straight_deg + turn_blend * (turning_deg - straight_deg)


def _compute_approach_angle_deg(
    camera_position: Vector, run_per_drop: float, snapshot: Snapshot
) -> float:
    """Return the flight path angle from the wheels to the ground under the cursor.

    The camera is above the wheels, so flying parallel to its line of sight would land short.
    """
    camera_height_m = camera_position[2] - (snapshot.alt_m - snapshot.agl_m)
    camera_offset_m = math.dist(camera_position[:2], snapshot.position[:2])
    distance_m = camera_height_m * run_per_drop - camera_offset_m
    distance_m -= FLOAT_S * snapshot.ground_speed_mps
    return -math.degrees(math.atan2(max(snapshot.clearance_m, 0.0), distance_m))


def _is_view_forward(view_direction: Vector, snapshot: Snapshot) -> bool:
    east, north = convert_heading_to_vector(snapshot.heading_deg)
    pitch = math.radians(snapshot.pitch_deg)
    horizontal = view_direction[0] * east + view_direction[1] * north
    alignment = horizontal * math.cos(pitch) + view_direction[2] * math.sin(pitch)
    return alignment > math.cos(math.radians(MAX_VIEW_OFFSET_DEG))
