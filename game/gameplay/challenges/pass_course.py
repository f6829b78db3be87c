"""Find the closing pass's course: up a valley, over a low pass, and down its far side."""

import math
from typing import NamedTuple

import numpy as np

from game.autopilot.flight_path import STEP_M, FlightPath, compute_right_normals, resample_polyline
from game.autopilot.pathfinding import Point, find_valley_path
from game.autopilot.route import smooth_upward
from game.common.coordinates import Vector, convert_heading_to_vector
from game.gameplay.challenges.canyon_course import compute_turn_angles, offset_track, smooth_track
from game.gameplay.region_cache import cache_last_result
from game.world.passes import MountainPass, find_passes
from game.world.terrain import MAX_OBSTACLE_HEIGHT_M, FloatArray, Terrain

APPROACH_M, EXIT_M = 8000.0, 1400.0
RUN_OUT_M = 400.0  # of the path, beyond the finish
CROSSING_M = 350.0  # the straight distance on each side of the saddle
MIN_TURN_RADIUS_M = 380.0
HALF_WIDTH_M, CLEARANCE_M = 45.0, MAX_OBSTACLE_HEIGHT_M + 16.0
MAX_CLIMB_GRADIENT, MAX_DESCENT_GRADIENT = 0.13, 0.16
FIRST_RING_M, RING_SPACING_M = 600.0, 640.0
WEAVE_M = 85.0  # successive rings are this far to the left and right of the valley's centre
WEAVE_FADE_M = (1700.0, 700.0)  # before the pass
CANDIDATE_COUNT = 3  # the lowest passes, each in both directions

_START_DISTANCE_M, _END_DISTANCE_M = 7800.0, 2200.0  # from the crossing's ends
_FAN_DEG = np.arange(-60.0, 61.0, 4.0)
_WALL_OFFSET_M = 450.0
# The (ahead, aside) points of a turn back.
_ESCAPE_TRACK_M = np.array(
    [(150, 0), (300, 80), (380, 220), (300, 380), (100, 420), (-200, 380), (-500, 300), (-900, 250)]
)
_MAX_WEAVE_RISE_M = 60.0  # the weave is 0 where it would raise the path this much
# Each of these changes the score by 1.
_WALL_SCALE_M, _TURN_SCALE_RAD, _HEIGHT_SCALE_M, _EXCESS_SCALE_M = 80.0, 4.0, 100.0, 5.0


class PassCourse(NamedTuple):
    mountain_pass: MountainPass
    path: FlightPath
    pass_m: float  # the distance along `path` to the saddle

    @property
    def finish_m(self) -> float:
        return self.path.length_m - RUN_OUT_M


@cache_last_result
def find_pass_course(terrain: Terrain) -> PassCourse:
    lowest = sorted(find_passes(terrain), key=lambda mountain_pass: mountain_pass.elevation_m)
    courses = [
        _build_course(terrain, mountain_pass, mountain_pass.heading_deg + turn_deg)
        for mountain_pass in lowest[:CANDIDATE_COUNT]
        for turn_deg in (0.0, 180.0)
    ]
    return max(courses, key=lambda course: _score_course(terrain, course))


def find_escape(terrain: Terrain, position: Vector, heading_deg: float) -> tuple[str, Vector]:
    """Return the side with more room for a turn back, and a clear point beyond that turn."""
    east, north = convert_heading_to_vector(heading_deg)
    escapes = []
    for side, sign in (("left", -1), ("right", 1)):
        ahead_m, right_m = _ESCAPE_TRACK_M.T
        east_m = position[0] + east * ahead_m + north * sign * right_m
        north_m = position[1] + north * ahead_m - east * sign * right_m
        clear_alt_m = float(terrain.get_elevations_m(east_m, north_m).max()) + 2 * CLEARANCE_M
        alt_m = max(clear_alt_m, position[2])
        escapes.append((clear_alt_m, side, (east_m.item(-1), north_m.item(-1), alt_m)))
    return min(escapes)[1:]


def _find_valley(
    terrain: Terrain, mountain_pass: MountainPass, heading_deg: float, distance_m: float
) -> FloatArray:
    """Return a track from the pass to the lowest ground `distance_m` away on `heading_deg`."""
    east, north = convert_heading_to_vector(heading_deg)
    start: Point = (
        mountain_pass.east_m + east * CROSSING_M,
        mountain_pass.north_m + north * CROSSING_M,
    )
    bearings_rad = np.radians(heading_deg + _FAN_DEG)
    ends = start + distance_m * np.column_stack([np.sin(bearings_rad), np.cos(bearings_rad)])
    # The small term prefers straight ahead among points on the sea.
    costs_m = terrain.get_elevations_m(*ends.T) + 0.1 * np.abs(_FAN_DEG)
    return find_valley_path(terrain, start, tuple(ends[costs_m.argmin()]))


def _build_course(terrain: Terrain, mountain_pass: MountainPass, heading_deg: float) -> PassCourse:
    approach = _find_valley(terrain, mountain_pass, heading_deg + 180.0, _START_DISTANCE_M)
    descent = _find_valley(terrain, mountain_pass, heading_deg, _END_DISTANCE_M)
    track = smooth_track(resample_polyline(np.vstack([approach[::-1], descent])), MIN_TURN_RADIUS_M)
    pass_index = _find_nearest_index(track, mountain_pass)
    first = max(pass_index - round(APPROACH_M / STEP_M), 0)
    track = track[first : pass_index + round((EXIT_M + RUN_OUT_M) / STEP_M)]
    track = _add_weave(terrain, track, (pass_index - first) * STEP_M)
    path = FlightPath(np.column_stack([track, _compute_altitudes_m(terrain, track)]))
    return PassCourse(mountain_pass, path, _find_nearest_index(track, mountain_pass) * STEP_M)


def _find_nearest_index(track: FloatArray, mountain_pass: MountainPass) -> int:
    return int(np.hypot(*(track - mountain_pass.position[:2]).T).argmin())


def _add_weave(terrain: Terrain, track: FloatArray, pass_m: float) -> FloatArray:
    """Shift `track` to alternate sides at each ring, as far as the valley's sides allow."""
    along_m = np.arange(len(track)) * STEP_M
    rings_m = pass_m - FIRST_RING_M
    phases = math.pi * round(rings_m / RING_SPACING_M) * (along_m - FIRST_RING_M) / rings_m
    fade = np.interp(pass_m - along_m, WEAVE_FADE_M[::-1], (0, 1)) * (along_m / FIRST_RING_M).clip(
        0, 1
    )
    shifts = (WEAVE_M * np.cos(phases) * fade)[:, None] * compute_right_normals(track)
    rises_m = terrain.get_elevations_m(*(track + shifts).T) + CLEARANCE_M
    rises_m -= _compute_altitudes_m(terrain, track)
    reductions = smooth_upward((rises_m / _MAX_WEAVE_RISE_M).clip(0, 1))
    return smooth_track(
        resample_polyline(track + shifts * (1 - reductions[:, None])), MIN_TURN_RADIUS_M
    )


def _compute_altitudes_m(terrain: Terrain, track: FloatArray) -> FloatArray:
    sides = [offset_track(track, side * HALF_WIDTH_M) for side in (-1, -0.5, 0, 0.5, 1)]
    floors_m = np.max([terrain.get_elevations_m(*side.T) for side in sides], axis=0) + CLEARANCE_M
    along_m = np.arange(len(track)) * STEP_M
    ahead_m = along_m - along_m[:, None]
    drops_m = np.maximum(MAX_CLIMB_GRADIENT * ahead_m, -MAX_DESCENT_GRADIENT * ahead_m)
    return smooth_upward((floors_m - drops_m).max(axis=1))


def _score_course(terrain: Terrain, course: PassCourse) -> float:
    """A good course is low, winding and walled, and its highest point is the saddle."""
    points = np.array(course.path.points)
    track, alts_m = points[:, :2], points[:, 2]
    walls_m = np.minimum(
        *(terrain.get_elevations_m(*offset_track(track, s * _WALL_OFFSET_M).T) for s in (1, -1))
    )
    excess_m = alts_m.max() - course.mountain_pass.elevation_m - CLEARANCE_M
    # The cloud keeps lowering, so the far side must descend.
    exit_excess_m = course.path.get_position(course.pass_m + 700.0)[2] + 50.0 - alts_m.max()
    return float(
        np.mean((walls_m - alts_m).clip(-100.0, 200.0)) / _WALL_SCALE_M
        + compute_turn_angles(track[::8]).sum() / _TURN_SCALE_RAD
        - np.mean(alts_m - terrain.get_elevations_m(*track.T)) / _HEIGHT_SCALE_M
        - (max(excess_m - 25.0, 0.0) + max(exit_excess_m, 0.0)) / _EXCESS_SCALE_M
    )
