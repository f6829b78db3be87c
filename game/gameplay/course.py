"""The course of a checkpoint run. It is deterministic for a region."""

import math
from collections.abc import Sequence

import msgspec

from game.autopilot.flight_path import FlightPath
from game.autopilot.glide_path import make_glide_path
from game.autopilot.route import Route, RouteLimits, choose_corridor, make_climb_out, plan_route
from game.common.coordinates import ZERO
from game.gameplay.mission_types import Marker
from game.gameplay.region_cache import cache_last_result
from game.world.strip import Corridor, Strip
from game.world.terrain import Terrain

TARGET_DISTANCE_M = 5500.0
CANDIDATE_COUNT = 4
# The minimum destination length of the first leg, and its decrease for each later leg.
INITIAL_MIN_LENGTH_M, LENGTH_DECREMENT_M = 300.0, 25.0
RING_RADIUS_M, RING_SPACING_M = 36.0, 1000.0
FIRST_RING_M, LAST_RING_M = 600.0, 900.0  # from the start, and before the threshold
SPOT_RADIUS_M = 6.0


class Course(msgspec.Struct, frozen=True):
    departure: Strip
    outbound: Corridor
    destination: Strip
    inbound: Corridor
    route: Route


def place_rings(
    path: FlightPath, first_m: float, last_m: float, spacing_m: float, radius_m: float
) -> list[Marker]:
    gap_count = max(round((last_m - first_m) / spacing_m), 1)
    distances_m = [first_m + (last_m - first_m) * gap / gap_count for gap in range(gap_count + 1)]
    return [
        Marker("ring", path.get_position(along_m), path.get_heading_deg(along_m), radius_m)
        for along_m in distances_m
    ]


def make_course_rings(course: Course) -> list[Marker]:
    path = course.route.path
    return place_rings(
        path, FIRST_RING_M, path.length_m - LAST_RING_M, RING_SPACING_M, RING_RADIUS_M
    )


def make_touchdown_marker(strip: Strip, corridor: Corridor) -> Marker:
    glide_path = make_glide_path(strip, corridor)
    return Marker("spot", glide_path.mark, glide_path.heading_deg, SPOT_RADIUS_M)


def plan_course(terrain: Terrain, departure: Strip, destination: Strip) -> Course:
    outbound = choose_corridor(departure, destination.get_position(0.0), ZERO, departing=True)
    inbound = choose_corridor(destination, outbound.points[-1], ZERO, departing=False)
    route = plan_route(terrain, make_climb_out(departure, outbound), inbound.points, RouteLimits())
    return Course(departure, outbound, destination, inbound, route)


@cache_last_result
def _get_course_cache(terrain: Terrain) -> list[Course]:
    return []


def get_course(terrain: Terrain, leg: int) -> Course:
    """Return the course with index `leg`. Each leg starts at the previous leg's destination."""
    courses = _get_course_cache(terrain)
    while len(courses) <= leg:
        visited = [terrain.strips[0], *(course.destination for course in courses)]
        courses.append(_plan_next_course(terrain, visited))
    return courses[leg]


def _plan_next_course(terrain: Terrain, visited: Sequence[Strip]) -> Course:
    departure = visited[-1]
    min_length_m = INITIAL_MIN_LENGTH_M - LENGTH_DECREMENT_M * (len(visited) - 1)

    def compute_cost(strip: Strip) -> tuple[bool, float]:
        distance_m = math.dist(departure.get_position(0.0)[:2], strip.get_position(0.0)[:2])
        revisit_cost_m = TARGET_DISTANCE_M * visited.count(strip)
        return strip.length_m < min_length_m, abs(distance_m - TARGET_DISTANCE_M) + revisit_cost_m

    candidates = sorted(
        (strip for strip in terrain.strips if strip is not departure), key=compute_cost
    )
    courses: list[Course] = []
    for strip in candidates[:CANDIDATE_COUNT]:
        if courses and strip.length_m < min_length_m:
            break
        courses.append(plan_course(terrain, departure, strip))
        if not courses[-1].route.circle_count:
            break
    return min(courses, key=lambda course: course.route.circle_count)
