"""Taxi on floats among shores and docks, in a current."""

import math

from game.autopilot.ground_manoeuvres import ControlSequence
from game.autopilot.inner_loop import compute_bearing_to
from game.autopilot.manoeuvres import FlightController
from game.autopilot.water_manoeuvres import TAXI_MPS, TURNING_MPS
from game.autopilot.water_route import LINE_STEP_M, Point, iter_line_points, plan_water_route
from game.common.controls import Controls
from game.common.coordinates import convert_heading_to_vector, wrap_angle_deg
from game.world.river_currents import sample_current_mps
from game.world.seasonal_cover import sample_layer
from game.world.sites.dock import Dock
from game.world.strip import Strip
from game.world.terrain import Terrain

TURN_RADIUS_FLOAT_LENGTHS = 2.6
SHORE_CLEARANCE_M, DOCK_CLEARANCE_M = 7.0, 3.5  # of the aircraft's centre
ARC_STEP_DEG = 15.0
FREE_TURN_DEG, PIVOT_END_DEG = 35.0, 15.0  # a smaller turn needs no check for room
MIN_REVERSIBLE_DEG = 110.0  # a larger turn may go the longer way round
REPLAN_INTERVAL_S = 0.5
MAX_LANE_DISTANCE_M = 1000.0
WAYPOINT_TOLERANCE_M, FAST_TAXI_MPS, FAST_TAXI_DISTANCE_M = 10.0, 6.0, 40.0


class WaterTaxi:
    def __init__(self, controller: FlightController, terrain: Terrain, dock: Dock | None) -> None:
        floats, pilot = controller.envelope.aircraft.fitted_floats, controller.water_pilot
        assert floats and pilot
        self.controller, self.pilot, self._terrain, self._dock = controller, pilot, terrain, dock
        self.turn_radius_m = TURN_RADIUS_FLOAT_LENGTHS * floats.length_m
        self._side, self._is_pivoting, self._planned_t = 0.0, False, -math.inf
        self._push_direction = 0.0

    def taxi_to_point(
        self, goal: Point, tolerance_m: float = WAYPOINT_TOLERANCE_M
    ) -> ControlSequence:
        """Taxi round every shore and dock, until within `tolerance_m` of `goal`."""
        controller = self.controller
        for waypoint in plan_water_route(self.compute_margin_m, controller.snapshot.position, goal):
            while True:
                snapshot = controller.snapshot
                distance_m = math.dist(snapshot.position[:2], waypoint[:2])
                bearing_deg = compute_bearing_to(snapshot, waypoint)
                is_behind = abs(wrap_angle_deg(bearing_deg - snapshot.heading_deg)) > 90
                # A point inside the turning circle is as near as a turn can bring it.
                if distance_m < (1.5 * self.turn_radius_m if is_behind else WAYPOINT_TOLERANCE_M):
                    break
                if math.dist(snapshot.position[:2], goal[:2]) < tolerance_m:
                    return
                is_far = distance_m > FAST_TAXI_DISTANCE_M
                yield self.steer_course(bearing_deg, FAST_TAXI_MPS if is_far else TAXI_MPS)

    def steer_course(self, course_deg: float, speed_mps: float) -> Controls:
        """As `steer_heading`, for a course and a speed over the ground."""
        return self.steer_heading(*self._solve_heading_and_speed(course_deg, speed_mps))

    def steer_heading(self, heading_deg: float, water_mps: float) -> Controls:
        """Turn to `heading_deg` on a side that has room, or else pivot with the paddle."""
        snapshot, pilot = self.controller.snapshot, self.pilot
        error_deg = wrap_angle_deg(heading_deg - snapshot.heading_deg)
        if snapshot.is_aground or self._push_direction:
            return self._push_off()
        if abs(error_deg) < (PIVOT_END_DEG if self._is_pivoting else FREE_TURN_DEG):
            self._side, self._is_pivoting, self._planned_t = 0.0, False, -math.inf
            return pilot.hold_heading(heading_deg, water_mps)
        if snapshot.t - self._planned_t > REPLAN_INTERVAL_S:
            self._planned_t = snapshot.t
            self._plan_turn(error_deg)
        if self._is_pivoting:
            return pilot.pivot_by_paddle(self._side)
        turn_deg = min(self._side * error_deg % 360.0, 90.0)
        return pilot.hold_heading(snapshot.heading_deg + self._side * turn_deg, TURNING_MPS)

    def hold_course(self, course_deg: float, speed_mps: float) -> Controls:
        """Steer with no check for room."""
        return self.pilot.hold_heading(*self._solve_heading_and_speed(course_deg, speed_mps))

    def sample_current_mps(self, point: Point) -> tuple[float, float]:
        return sample_current_mps(self._terrain, point[0], point[1])

    def is_clear(self, start: Point, end: Point) -> bool:
        """Return whether the straight line from `start` to `end` stays in open water."""
        return all(self.compute_margin_m(*point) > 0 for point in iter_line_points(start, end))

    def compute_shore_margin_m(self, east_m: float, north_m: float) -> float:
        return -sample_layer(self._terrain.shore, east_m, north_m) - SHORE_CLEARANCE_M

    def compute_margin_m(self, east_m: float, north_m: float) -> float:
        """Return the distance to spare from the shore, and from the dock with its gangway."""
        margin_m = self.compute_shore_margin_m(east_m, north_m)
        if not (dock := self._dock):
            return margin_m
        along_m, offshore_m = compute_dock_offsets_m(dock, (east_m, north_m))
        if offshore_m < -dock.shore_distance_m:
            return margin_m
        dock_m = math.hypot(
            max(abs(along_m) - dock.length_m / 2, 0.0), max(offshore_m - dock.width_m / 2, 0.0)
        )
        return min(margin_m, dock_m - DOCK_CLEARANCE_M)

    def _solve_heading_and_speed(self, course_deg: float, speed_mps: float) -> tuple[float, float]:
        self.pilot.current_mps = self.sample_current_mps(self.controller.snapshot.position)
        return self.pilot.solve_heading_and_speed(course_deg, speed_mps)

    def _plan_turn(self, error_deg: float) -> None:
        nearer_side = math.copysign(1.0, error_deg)
        sides = [self._side or nearer_side]
        if not self._side and abs(error_deg) > MIN_REVERSIBLE_DEG:
            sides.append(-nearer_side)
        side = next((s for s in sides if self._has_room(s, s * error_deg % 360.0)), None)
        self._side, self._is_pivoting = side or sides[0], side is None

    def _has_room(self, side: float, turn_deg: float) -> bool:
        """Return whether a turn stays in open water, or comes no nearer to what is close now."""
        snapshot, (current_east, current_north) = self.controller.snapshot, self.pilot.current_mps
        east_m, north_m = snapshot.east_m, snapshot.north_m
        step_m = self.turn_radius_m * math.radians(ARC_STEP_DEG)
        min_margin_m = min(self.compute_margin_m(east_m, north_m), 0.0)
        for index in range(math.ceil(turn_deg / ARC_STEP_DEG)):
            heading_deg = snapshot.heading_deg + side * ARC_STEP_DEG * (index + 0.5)
            east, north = convert_heading_to_vector(heading_deg)
            east_m += step_m * (east + current_east / TURNING_MPS)
            north_m += step_m * (north + current_north / TURNING_MPS)
            if self.compute_margin_m(east_m, north_m) < min_margin_m:
                return False
        return True

    def _push_off(self) -> Controls:
        """Paddle toward the deeper end of the floats, until clear of the shallows."""
        snapshot = self.controller.snapshot
        east, north = convert_heading_to_vector(snapshot.heading_deg)
        ahead_m, astern_m = (
            self.compute_shore_margin_m(snapshot.east_m + east * m, snapshot.north_m + north * m)
            for m in (LINE_STEP_M, -LINE_STEP_M)
        )
        direction = self._push_direction or math.copysign(1.0, ahead_m - astern_m)
        is_deepening = direction * (ahead_m - astern_m) > 0
        is_shallow = self.compute_shore_margin_m(snapshot.east_m, snapshot.north_m) < 0
        self._push_direction = direction if is_shallow and is_deepening else 0.0
        return Controls(pitch=1.0, paddle=direction)


def compute_dock_offsets_m(dock: Dock, point: Point) -> tuple[float, float]:
    """Return `point`'s distances from the dock's centre: along it, and offshore."""
    east, north = convert_heading_to_vector(dock.heading_deg)
    east_m, north_m = point[0] - dock.east_m, point[1] - dock.north_m
    return east_m * east + north_m * north, (east_m * north - north_m * east) * dock.berth_side


def is_within_taxi(terrain: Terrain, site: Strip, point: Point) -> bool:
    """Return whether a short, straight taxi over water leads from `point` to `site`'s lane."""
    entry = project_on_lane(site, point)
    return math.dist(point[:2], entry[:2]) < MAX_LANE_DISTANCE_M and all(
        sample_layer(terrain.shore, *step) < 0 for step in iter_line_points(point, entry)
    )


def project_on_lane(site: Strip, point: Point) -> Point:
    """Return the point of `site`'s centreline that is nearest to `point`."""
    along_m, _ = site.compute_offsets_m(point[0], point[1])
    return site.get_position(max(min(along_m, site.length_m / 2), -site.length_m / 2))
