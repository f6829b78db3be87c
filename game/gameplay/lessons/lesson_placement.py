"""Place a lesson's path and markers in a region."""

import functools
import math
from typing import NamedTuple

from game.autopilot.flight_path import FlightPath
from game.common.errors import InputError
from game.gameplay.course import make_touchdown_marker
from game.gameplay.landing import MIN_SLIDING_SLOPE_DEG
from game.gameplay.lessons.lesson_config import LessonConfig, LessonPoint, LessonStep
from game.gameplay.mission_types import Marker
from game.gameplay.pattern_placement import (
    PatternFrame,
    Waypoint,
    build_curve,
    find_pattern_frame,
    select_clear_frame,
)
from game.gameplay.region_cache import cache_last_result
from game.world.environment import Environment, create_environment
from game.world.sites.availability import get_dock
from game.world.strip import Strip
from game.world.terrain import Terrain
from game.world.weather.config import CloudLowering, WeatherConfig
from game.world.weather.weather import STANDARD_TEMPERATURE_C

ARCH_CENTRE_M = 2.0  # above the ground
TAXI_END_M = 150.0  # past the threshold, where a landing on water has slowed to taxi


class LessonLayout(NamedTuple):
    frame: PatternFrame
    path: FlightPath  # from the start or the take-off, through each ring, to any landing
    markers: tuple[Marker | None, ...]  # one for each step


@cache_last_result
def build_layout(terrain: Terrain, lesson: LessonConfig) -> LessonLayout:
    build_path = functools.partial(_build_path, lesson)
    if lesson.gear == "wheels":
        frame = find_pattern_frame(terrain, lesson.strip_length_m, build_path, "village_field")
    else:
        frame = select_clear_frame(terrain, _list_site_frames(terrain, lesson), build_path)
    markers = tuple(_make_marker(terrain, frame, step) for step in lesson.steps)
    return LessonLayout(frame, _build_path(lesson, frame), markers)


def create_lesson_environment(
    terrain: Terrain, lesson: LessonConfig, frame: PatternFrame
) -> Environment:
    wind = frame.make_wind(
        terrain, lesson.wind.from_deg, lesson.wind.speed_mps, lesson.wind.gust_mps
    )
    if not (weather := lesson.weather):
        return Environment(lesson.hour, wind)
    base_m, lowering = frame.get_position(0.0, 0.0, weather.base_height_m)[2], None
    if table := weather.lowering:
        east_m, north_m, threshold_m = frame.get_position(table.ahead_m, table.right_m)
        lowering = CloudLowering(
            east_m, north_m, table.radius_m, base_m, threshold_m, 0.0, table.seconds
        )
    config = WeatherConfig(
        "overcast",
        cloud_base_m=base_m,
        cloud_cover=1.0,
        visibility_m=weather.visibility_m,
        temperature_c=STANDARD_TEMPERATURE_C,
        lowering=lowering,
    )
    return create_environment(terrain, config, hour=lesson.hour, wind=wind)


def _list_site_frames(terrain: Terrain, lesson: LessonConfig) -> list[PatternFrame]:
    """Return the sites that suit a beginner first: roomy, and on water with a short taxi."""

    def compute_cost(site: Strip) -> tuple[float, ...]:
        if not (dock := get_dock(terrain, site)):
            return site.slope_deg <= MIN_SLIDING_SLOPE_DEG, -site.length_m
        position = site.get_position(TAXI_END_M * lesson.starts_airborne - site.length_m / 2)
        is_sheltered = site.kind == "lake"
        return (
            -len(site.corridors),
            -site.length_m,
            not is_sheltered,
            math.dist(position, dock.berth_position),
        )

    sites = terrain.water_sites if lesson.gear == "floats" else terrain.snowfields
    if not sites:
        raise InputError(f"this region has no site for {lesson.gear}")
    return [PatternFrame(site, site.corridors[0]) for site in sorted(sites, key=compute_cost)]


def _make_waypoint(frame: PatternFrame, point: LessonPoint) -> Waypoint:
    return frame.make_waypoint(point.ahead_m, point.right_m, point.height_m, point.heading_deg)


def _build_path(lesson: LessonConfig, frame: PatternFrame) -> FlightPath:
    waypoints = [_make_waypoint(frame, lesson.start)] if lesson.starts_airborne else []
    for step in lesson.steps:
        if step.kind == "take_off":
            waypoints.append(frame.make_waypoint(step.ahead_m, 0.0, 0.0))
        elif step.has_ring:
            waypoints.append(_make_waypoint(frame, step))
        elif step.kind == "land":
            waypoints.append(Waypoint(frame.glide_path.mark, frame.get_heading_deg()))
    return build_curve(waypoints)


def _make_marker(terrain: Terrain, frame: PatternFrame, step: LessonStep) -> Marker | None:
    (east_m, north_m, alt_m), heading_deg = _make_waypoint(frame, step)
    elevation_m = terrain.get_elevation_m(east_m, north_m)
    match step.kind:
        case "arch":
            centre = east_m, north_m, elevation_m + ARCH_CENTRE_M
            return Marker("ring", centre, heading_deg, step.radius_m)
        case "stop":
            return Marker("spot", (east_m, north_m, elevation_m), heading_deg, step.radius_m)
        case "ring" | "turn_back":
            return Marker("ring", (east_m, north_m, alt_m), heading_deg, step.radius_m)
        case "land":
            return make_touchdown_marker(frame.strip, frame.corridor)
        case _:
            return None
