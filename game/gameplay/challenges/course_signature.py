"""Coordinates that identify a challenge's course, to decide whether a record was flown on it."""

import math
from typing import Annotated

import msgspec
import numpy as np

from game.gameplay.exercise import Exercise
from game.sim.snapshot import Snapshot
from game.sim.trajectory import Trajectory

POSITION_TOLERANCE_M = 1.0
TERRAIN_TOLERANCE_M = 0.5
TERRAIN_SAMPLE_COUNT = 48

Coordinate = Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]
Position = tuple[Coordinate, Coordinate, Coordinate]  # east, north, altitude


class CourseSignature(msgspec.Struct, frozen=True):
    start_m: tuple[Coordinate, Coordinate]
    markers_m: tuple[Position, ...] | None  # None if inferred from a ghost
    terrain_m: Annotated[tuple[Position, ...], msgspec.Meta(min_length=1)]  # below the track

    def is_same_course(self, exercise: Exercise) -> bool:
        """`exercise` must not have been flown: it drops each marker that is passed."""
        start, terrain = exercise.start, exercise.terrain
        return (
            math.dist(self.start_m, (start.east_m, start.north_m)) <= POSITION_TOLERANCE_M
            and self._has_same_markers(exercise)
            and all(
                abs(terrain.get_elevation_m(east_m, north_m) - height_m) <= TERRAIN_TOLERANCE_M
                for east_m, north_m, height_m in self.terrain_m
            )
        )

    def _has_same_markers(self, exercise: Exercise) -> bool:
        if self.markers_m is None:
            return True
        return len(self.markers_m) == len(exercise.markers) and all(
            math.dist(position_m, marker.position) <= POSITION_TOLERANCE_M
            for position_m, marker in zip(self.markers_m, exercise.markers, strict=True)
        )


def compute_signature(exercise: Exercise, track: Trajectory) -> CourseSignature:
    """`exercise` is an unflown instance of the one that `track` was recorded in."""
    start, terrain = exercise.start, exercise.terrain
    points_m = [(round(state.east_m, 2), round(state.north_m, 2)) for state in _sample_track(track)]
    return CourseSignature(
        (round(start.east_m, 2), round(start.north_m, 2)),
        tuple(_round_position(*marker.position) for marker in exercise.markers),
        tuple(_round_position(*point_m, terrain.get_elevation_m(*point_m)) for point_m in points_m),
    )


def derive_signature(ghost: Trajectory) -> CourseSignature:
    """Each state holds its altitude and its height above ground, which give the terrain height."""
    states = _sample_track(ghost)
    terrain_m = [(state.east_m, state.north_m, state.alt_m - state.agl_m) for state in states]
    return CourseSignature((states[0].east_m, states[0].north_m), None, tuple(terrain_m))


def _sample_track(track: Trajectory) -> list[Snapshot]:
    times_s = np.linspace(track.start_t, track.end_t, TERRAIN_SAMPLE_COUNT)
    return [track.sample_at(time_s) for time_s in times_s.tolist()]


def _round_position(east_m: float, north_m: float, alt_m: float) -> Position:
    return round(float(east_m), 2), round(float(north_m), 2), round(float(alt_m), 2)
