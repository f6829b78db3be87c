"""Selection of drop zones for crates and jumpers along a route."""

import numpy as np

from game.autopilot.flight_path import FlightPath
from game.gameplay.career.job import DropZone
from game.world import grid
from game.world.obstacle_clearance import APPROACH_GRADIENT
from game.world.region import Region

MIN_END_DISTANCE_M, SPACING_M = 2400.0, 50.0
MIN_STRIP_DISTANCE_M = 800.0
RUN_IN_M, RUN_OUT_M = 700.0, 200.0
CURVATURE_STEP_M = 100.0
MAX_TURN_RAD = 0.45  # total heading change over the run-in and run-out
OPEN_RADIUS_M, MIN_SHORE_DISTANCE_M = 35.0, 12.0
MAX_GRADIENT = 0.22
MAX_FOREST_DENSITY = 60
MAX_DROP_HEIGHT_M = 130.0
JUMP_HEIGHT_M = 330.0


def find_drop_zones(region: Region, path: FlightPath) -> list[DropZone]:
    """Return dry, level, open zones under straight parts of `path`, least forested first."""
    along_m = np.arange(MIN_END_DISTANCE_M, path.length_m - MIN_END_DISTANCE_M, SPACING_M)
    if not len(along_m):
        return []
    positions = np.array([path.get_position(distance_m) for distance_m in along_m.tolist()])
    offsets_m = OPEN_RADIUS_M * np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])
    east_m, north_m = positions[:, 0] + offsets_m[:, :1], positions[:, 1] + offsets_m[:, 1:]
    heights_m = region.get_elevations_m(east_m, north_m)
    forest = grid.sample_bilinear(region.cover.forest, east_m, north_m).max(axis=0)
    shore_distances_m = grid.sample_bilinear(region.shore, east_m, north_m)
    is_usable = (shore_distances_m > MIN_SHORE_DISTANCE_M).all(axis=0)
    is_usable &= np.ptp(heights_m, axis=0) < 2 * OPEN_RADIUS_M * MAX_GRADIENT
    for strip in region.strips:  # A route may double back over a village.
        strip_distances_m = np.hypot(east_m[0] - strip.east_m, north_m[0] - strip.north_m)
        is_usable &= strip_distances_m > MIN_STRIP_DISTANCE_M
    is_usable &= forest < MAX_FOREST_DENSITY
    surface_points = [
        (x, y, z) for x, y, z in np.column_stack([positions[:, :2], heights_m[0]]).tolist()
    ]
    return [
        DropZone(surface_points[index], float(along_m[index]))
        for index in np.argsort(forest, kind="stable")
        if is_usable[index] and _compute_total_turn_rad(path, float(along_m[index])) < MAX_TURN_RAD
    ]


def is_within_drop_height(path: FlightPath, zone: DropZone) -> bool:
    return path.get_position(zone.along_m)[2] - zone.position[2] < MAX_DROP_HEIGHT_M


def raise_path_for_jump(
    path: FlightPath, zone: DropZone, climb_gradient: float
) -> FlightPath | None:
    """Return `path` raised to JUMP_HEIGHT_M above `zone`, with the same ground track.

    Return None if the path is too short for the climb or the descent.
    """
    points = np.array(path.points)
    along_m = np.linspace(0, path.length_m, len(points))
    jump_alt_m = zone.position[2] + JUMP_HEIGHT_M
    profile_m = jump_alt_m - np.maximum.reduce(
        [
            np.zeros(len(points)),
            (zone.along_m - RUN_IN_M - along_m) * climb_gradient,
            (along_m - zone.along_m - 2 * RUN_OUT_M) * APPROACH_GRADIENT,
        ]
    )
    is_near_end = np.minimum(along_m, path.length_m - along_m) < MIN_END_DISTANCE_M / 2
    if (profile_m > points[:, 2])[is_near_end].any():
        return None
    altitudes_m = np.maximum(points[:, 2], profile_m)
    return FlightPath(np.column_stack([points[:, :2], altitudes_m]))


def _compute_total_turn_rad(path: FlightPath, along_m: float) -> float:
    distances_m = np.arange(along_m - RUN_IN_M, along_m + RUN_OUT_M, CURVATURE_STEP_M).tolist()
    return sum(
        abs(path.compute_curvature_per_m(distance_m)) * CURVATURE_STEP_M
        for distance_m in distances_m
    )
