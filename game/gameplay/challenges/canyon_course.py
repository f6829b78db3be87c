"""Find the canyon race's course: the river reach with the highest walls and the most turning."""

from collections.abc import Iterator

import numpy as np

from game.autopilot.flight_path import STEP_M, FlightPath, compute_right_normals, resample_polyline
from game.gameplay.region_cache import cache_last_result
from game.world.region import Region
from game.world.terrain import FloatArray, Terrain

LENGTH_M = 4200.0  # measured along the river; smoothing shortens the course
MIN_TURN_RADIUS_M = 210.0
MAX_GRADIENT = 0.07
WALL_OFFSETS_M = (200.0, 400.0)
HALF_WIDTH_M = 30.0  # covers the straight line between gates, which cuts inside each turn
TERRAIN_CLEARANCE_M, OBSTACLE_CLEARANCE_M = 16.0, 9.0
RUN_OUT_M = 400.0  # obstacle-free distance beyond the finish

_POINT_COUNT = round((LENGTH_M + RUN_OUT_M) / STEP_M)
_STRIDE, _SCORING_STRIDE, _SMOOTHING_WINDOW = 12, 6, 7  # in points
_CANDIDATE_COUNT = 3
# The wall height and the total turn that each add 1 to the score, and the excess gradient that
# subtracts 1.
_WALL_SCALE_M, _TURN_SCALE_RAD, _GRADIENT_SCALE = 55.0, 6.0, 0.05


@cache_last_result
def find_canyon_path(region: Region) -> FlightPath:
    """Return a downstream path, as low as the banks and the obstacles allow."""
    reaches = sorted(_iter_reaches(region), key=lambda reach: -_score_reach(region, reach))
    lines = [
        _add_altitudes(region, smooth_track(reach, MIN_TURN_RADIUS_M))
        for reach in reaches[:_CANDIDATE_COUNT]
    ]
    lowest = min(
        lines, key=lambda line: np.mean(line[:, 2] - region.get_elevations_m(*line[:, :2].T))
    )
    return FlightPath(lowest)


def _iter_reaches(region: Region) -> Iterator[FloatArray]:
    """Yield river segments of `_POINT_COUNT` points, or the longest river if all are shorter."""
    rivers = [resample_polyline(river.astype(float)) for river in region.rivers]
    point_count = min(_POINT_COUNT, max(map(len, rivers)))
    for river in rivers:
        for first in range(0, len(river) - point_count + 1, _STRIDE):
            yield river[first : first + point_count]


def compute_turn_angles(track: FloatArray) -> FloatArray:
    steps = np.diff(track, axis=0)
    bearings = np.arctan2(steps[:, 0], steps[:, 1])
    turns = np.diff(np.unwrap(bearings))
    return np.abs(turns)


def offset_track(track: FloatArray, right_m: float) -> FloatArray:
    return track + right_m * compute_right_normals(track)


def _score_reach(terrain: Terrain, reach: FloatArray) -> float:
    coarse = reach[::_SCORING_STRIDE]
    floor_m = terrain.get_elevations_m(*coarse.T)
    walls_m = [
        np.minimum(
            *(
                terrain.get_elevations_m(*offset_track(coarse, side * offset_m).T)
                for side in (1, -1)
            )
        )
        for offset_m in WALL_OFFSETS_M
    ]
    excess_gradient = (
        float(np.abs(np.diff(floor_m)).max()) / (_SCORING_STRIDE * STEP_M) - MAX_GRADIENT
    )
    return float(
        np.mean(walls_m - floor_m) / _WALL_SCALE_M
        + compute_turn_angles(coarse).sum() / _TURN_SCALE_RAD
        - max(excess_gradient, 0.0) / _GRADIENT_SCALE
    )


def smooth_track(reach: FloatArray, min_radius_m: float) -> FloatArray:
    """Smooth `reach` until no turn is tighter than `min_radius_m`."""
    track = reach.copy()
    while compute_turn_angles(track).max() > STEP_M / min_radius_m:
        track[1:-1] = (track[:-2] + 2 * track[1:-1] + track[2:]) / 4
    return resample_polyline(track)


def _add_altitudes(terrain: Terrain, track: FloatArray) -> FloatArray:
    banks = [offset_track(track, side * HALF_WIDTH_M) for side in (-1, 0, 1)]
    alts_m = (
        np.max([terrain.get_elevations_m(*bank.T) for bank in banks], axis=0) + TERRAIN_CLEARANCE_M
    )
    for index, (east_m, north_m) in enumerate(track.tolist()):
        for obstacle in terrain.find_obstacles(east_m, north_m, HALF_WIDTH_M):
            alts_m[index] = max(
                alts_m[index], obstacle.base_m + obstacle.height_m + OBSTACLE_CLEARANCE_M
            )
    along_m = np.arange(len(track)) * STEP_M
    alts_m = (alts_m - MAX_GRADIENT * np.abs(along_m[:, None] - along_m)).max(axis=1)
    padded_m = np.pad(alts_m, _SMOOTHING_WINDOW // 2, mode="edge")
    smoothed_m = np.convolve(
        padded_m, np.full(_SMOOTHING_WINDOW, 1 / _SMOOTHING_WINDOW), mode="valid"
    )
    return np.column_stack([track, smoothed_m])
