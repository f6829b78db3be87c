"""A 3D polyline parameterised by horizontal distance, and projection onto it."""

import math
from collections.abc import Sequence

import msgspec
import numpy as np

from game.common.coordinates import (
    Vector,
    compute_bearing_deg,
    convert_heading_to_vector,
    wrap_angle_deg,
)
from game.common.math_utils import clamp_value
from game.world.terrain import FloatArray

STEP_M = 25.0


def compute_offsets(
    origin: Sequence[float], heading_deg: float, position: Sequence[float]
) -> tuple[float, float]:
    """Return (ahead_m, right_m) of `position`, relative to `origin` facing `heading_deg`."""
    east, north = convert_heading_to_vector(heading_deg)
    east_m, north_m = position[0] - origin[0], position[1] - origin[1]
    return east_m * east + north_m * north, east_m * north - north_m * east


def compute_right_normals(track: FloatArray) -> FloatArray:
    """Return the right-pointing unit normal at each (east, north) point of `track`."""
    tangents = np.gradient(track, axis=0)
    normals: FloatArray = tangents[:, ::-1] * (1, -1) / (np.hypot(*tangents.T)[:, None] + 1e-9)
    return normals


def resample_polyline(points: FloatArray, step_m: float = STEP_M) -> FloatArray:
    """Resample `points` at a uniform horizontal spacing of about `step_m`."""
    along_m = np.concatenate([[0.0], np.cumsum(np.hypot(*np.diff(points[:, :2], axis=0).T))])
    samples_m = np.linspace(0.0, along_m[-1], max(round(along_m[-1] / step_m), 1) + 1)
    return np.column_stack([np.interp(samples_m, along_m, column) for column in points.T])


class PathProjection(msgspec.Struct, frozen=True, gc=False):
    """The point of a path that is nearest to the aircraft."""

    along_m: float
    right_m: float  # cross-track error; positive if the aircraft is right of the path
    heading_deg: float
    alt_m: float


class FlightPath:
    def __init__(self, points: FloatArray | Sequence[Vector]) -> None:
        resampled = resample_polyline(np.asarray(points, dtype=float))
        self.points: list[Vector] = [(east, north, alt) for east, north, alt in resampled.tolist()]
        steps = np.diff(resampled, axis=0)
        self._step_m = max(float(np.hypot(steps[:, 0], steps[:, 1]).mean()), 1e-6)
        self._headings_deg = [compute_bearing_deg(east, north) for east, north, _ in steps.tolist()]
        self.length_m = self._step_m * len(steps)

    def get_position(self, along_m: float) -> Vector:
        """Extrapolates linearly if `along_m` is beyond either end."""
        index = self._get_segment_index(along_m)
        (e0, n0, a0), (e1, n1, a1) = self.points[index : index + 2]
        fraction = along_m / self._step_m - index
        return e0 + (e1 - e0) * fraction, n0 + (n1 - n0) * fraction, a0 + (a1 - a0) * fraction

    def get_heading_deg(self, along_m: float) -> float:
        headings_deg = self._headings_deg
        index = self._get_segment_index(along_m - self._step_m / 2)
        turn_deg = wrap_angle_deg(
            headings_deg[min(index + 1, len(headings_deg) - 1)] - headings_deg[index]
        )
        return (
            headings_deg[index] + turn_deg * clamp_value(along_m / self._step_m - 0.5 - index, 0.0)
        ) % 360.0

    def compute_curvature_per_m(self, along_m: float, window_m: float = 100.0) -> float:
        """Return the curvature in radians per metre, positive to the right."""
        start_deg = self.get_heading_deg(along_m - window_m / 2)
        end_deg = self.get_heading_deg(along_m + window_m / 2)
        return math.radians(wrap_angle_deg(end_deg - start_deg)) / window_m

    def compute_gradient(self, along_m: float, window_m: float = 100.0) -> float:
        return (
            self.get_position(along_m + window_m / 2)[2]
            - self.get_position(along_m - window_m / 2)[2]
        ) / window_m

    def project_point(self, east_m: float, north_m: float, guess_m: float) -> PathProjection:
        """Search from the distance `guess_m`, because a path may cross itself."""
        along_m = guess_m
        for _ in range(2):
            position, heading_deg = self.get_position(along_m), self.get_heading_deg(along_m)
            ahead_m, right_m = compute_offsets(position, heading_deg, (east_m, north_m))
            along_m += ahead_m
        return PathProjection(along_m, right_m, heading_deg, position[2])

    def _get_segment_index(self, along_m: float) -> int:
        return min(max(int(along_m / self._step_m), 0), len(self._headings_deg) - 1)
