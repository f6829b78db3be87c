"""Come alongside a dock and tie up, and cast off from it."""

import itertools
import math

from game.autopilot.flight_path import compute_offsets
from game.autopilot.ground_manoeuvres import ControlSequence
from game.autopilot.manoeuvres import FlightController
from game.autopilot.water_route import LINE_STEP_M, Point
from game.autopilot.water_taxi import WaterTaxi, compute_dock_offsets_m
from game.common.controls import Controls
from game.common.coordinates import ZERO, wrap_angle_deg
from game.common.math_utils import clamp_value
from game.world.sites.dock import BERTH_OFFSET_M, Dock
from game.world.terrain import Terrain

APPROACH_RADII = (3.5, 2.6, 1.8)  # the lengths of approach that are tried, in turn radii
ALONGSIDE_M = 12.0  # nearer the berth than this, the approach is parallel to the dock
APPROACH_GRADIENT = 0.25  # further out, it slants offshore by this ratio
FENDER_GAP_M = 0.5  # the track passes this far outside the berth
LOOKAHEAD_M, MAX_INTERCEPT_DEG = 9.0, 60.0
ALONGSIDE_MPS, MAX_APPROACH_MPS, SLOWDOWN_PER_S = 1.1, 3.0, 0.07
IDLE_M = 3.0  # the throttle closes this far before the berth
# An approach is abandoned if, at the dock's end, it is further inshore or more oblique than this.
MAX_INSHORE_M, MAX_OBLIQUE_DEG = 1.2, 40.0
LENGTH_VALUE = 4.0  # metres of taxiing that a metre of approach is worth
WINDAGE = 0.15  # the drift speed for each m/s of wind
FLOW_COST_M_PER_MPS, OBSTRUCTED_COST_M = 300.0, 5000.0
MAX_ATTEMPT_COUNT = 4
CAST_OFF_DEG, CAST_OFF_MPS, CAST_OFF_CLEARANCE_M = 20.0, 1.5, 5.0


def taxi_to_dock(controller: FlightController, terrain: Terrain, dock: Dock) -> ControlSequence:
    """Taxi to `dock` and tie up. Anchor nearby if MAX_ATTEMPT_COUNT approaches miss."""
    taxi = WaterTaxi(controller, terrain, dock)
    for _ in range(MAX_ATTEMPT_COUNT):
        direction, length_m = min(
            itertools.product((1, -1), (radii * taxi.turn_radius_m for radii in APPROACH_RADII)),
            key=lambda approach: _compute_approach_cost_m(taxi, dock, *approach),
        )
        yield from taxi.taxi_to_point(_find_entry(taxi, dock, direction, length_m))
        yield from _come_alongside(taxi, dock, direction)
        if controller.snapshot.is_tied:
            return
        yield from cast_off(taxi, dock)
    yield from controller.stop_taxiing()


def cast_off(taxi: WaterTaxi, dock: Dock) -> ControlSequence:
    """Edge away from `dock` at a shallow angle, until the aircraft has room to turn."""
    controller = taxi.controller
    direction = (
        1 if abs(wrap_angle_deg(controller.snapshot.heading_deg - dock.heading_deg)) < 90 else -1
    )
    course_deg = _get_heading_deg(dock, direction) + direction * dock.berth_side * CAST_OFF_DEG
    if controller.snapshot.parking_brake:
        yield from controller.press_park()
    while True:
        along_m, offshore_m = compute_dock_offsets_m(dock, controller.snapshot.position)
        outside_m = max(abs(along_m) - dock.length_m / 2, offshore_m - dock.width_m / 2)
        if outside_m > CAST_OFF_CLEARANCE_M:
            return
        yield taxi.hold_course(course_deg, CAST_OFF_MPS)


def _come_alongside(taxi: WaterTaxi, dock: Dock, direction: int) -> ControlSequence:
    """Track the approach line until the aircraft is tied up, has missed, or must go round."""
    controller, heading_deg = taxi.controller, _get_heading_deg(dock, direction)
    offshore_sign = direction * dock.berth_side  # 1 if offshore is to the right
    while not (snapshot := controller.snapshot).is_tied:
        along_m, offshore_m = compute_dock_offsets_m(dock, snapshot.position)
        remaining_m = -direction * along_m
        if remaining_m < -dock.length_m / 2:
            return
        is_near = remaining_m < ALONGSIDE_M
        if is_near and (
            offshore_m < _compute_track_offshore_m(dock, 0.0) - FENDER_GAP_M - MAX_INSHORE_M
            or abs(wrap_angle_deg(snapshot.heading_deg - heading_deg)) > MAX_OBLIQUE_DEG
        ):
            return
        error_m = _compute_track_offshore_m(dock, remaining_m - LOOKAHEAD_M) - offshore_m
        intercept_deg = math.degrees(math.atan2(error_m, LOOKAHEAD_M))
        course_deg = heading_deg + offshore_sign * clamp_value(
            intercept_deg, -MAX_INTERCEPT_DEG, MAX_INTERCEPT_DEG
        )
        speed_mps = ALONGSIDE_MPS + SLOWDOWN_PER_S * max(remaining_m - ALONGSIDE_M, 0.0)
        steer = taxi.hold_course if is_near else taxi.steer_course
        controls = steer(course_deg, min(speed_mps, MAX_APPROACH_MPS))
        if remaining_m < IDLE_M:
            controls.throttle = 0.0
        yield controls
    yield Controls()


def _get_heading_deg(dock: Dock, direction: int) -> float:
    """`direction` is 1 along the dock's heading, and -1 against it."""
    return dock.heading_deg + 90.0 * (1 - direction)


def _compute_track_offshore_m(dock: Dock, remaining_m: float) -> float:
    slant_m = APPROACH_GRADIENT * max(remaining_m - ALONGSIDE_M, 0.0)
    return dock.width_m / 2 + BERTH_OFFSET_M + FENDER_GAP_M + slant_m


def _get_track_point(dock: Dock, direction: int, remaining_m: float, extra_m: float = 0.0) -> Point:
    offshore_m = _compute_track_offshore_m(dock, remaining_m) + extra_m
    return dock.get_position(-direction * remaining_m, offshore_m)


def _compute_approach_cost_m(taxi: WaterTaxi, dock: Dock, direction: int, length_m: float) -> float:
    """Prefer a clear approach, then one against current and wind, then a long and near one."""
    snapshot = taxi.controller.snapshot
    start = _get_track_point(dock, direction, length_m)
    is_clear = taxi.is_clear(_get_track_point(dock, direction, ALONGSIDE_M), start)
    current_mps, wind_mps = taxi.sample_current_mps(dock.berth_position), snapshot.wind_mps
    flow_mps = [current_mps[axis] + WINDAGE * wind_mps[axis] for axis in (0, 1)]
    following_mps, _ = compute_offsets(ZERO, _get_heading_deg(dock, direction), flow_mps)
    return (
        OBSTRUCTED_COST_M * (not is_clear)
        + FLOW_COST_M_PER_MPS * following_mps
        - LENGTH_VALUE * length_m
        + math.dist(start[:2], snapshot.position[:2])
    )


def _find_entry(taxi: WaterTaxi, dock: Dock, direction: int, length_m: float) -> Point:
    """Return the approach's start, moved offshore as far as a reversal onto it needs."""
    along_m, _ = compute_dock_offsets_m(dock, taxi.controller.snapshot.position)
    entry = _get_track_point(dock, direction, length_m)
    if -direction * along_m > length_m:
        return entry
    for index in range(1, round(2 * taxi.turn_radius_m / LINE_STEP_M) + 1):
        point = _get_track_point(dock, direction, length_m, index * LINE_STEP_M)
        if taxi.compute_margin_m(point[0], point[1]) < LINE_STEP_M / 2:
            break
        entry = point
    return entry
