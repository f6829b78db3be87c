"""Finds a viewpoint from which no terrain, tree or building hides a wreck."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from panda3d.core import LQuaterniond, LVector3d

from game.common.coordinates import wrap_angle_deg
from game.common.math_utils import move_toward
from game.common.smoothing import compute_smoothing_factor, smooth_toward
from game.render.cameras.camera_pose import MIN_CLEARANCE_M
from game.sim.snapshot import Snapshot
from game.world.terrain import FloatArray, Obstacle, Terrain

ELEVATIONS_DEG = (12.0, 22.0, 36.0, 52.0, 68.0, 80.0)
DISTANCES_SPANS = (0.8, 1.15, 1.6, 2.5)
PREFERRED_ELEVATION_DEG, PREFERRED_DISTANCE_SPANS = 22.0, 1.15
BEARING_COUNT = 18
SIGHT_LINE_FRACTIONS = np.array([0.25, 0.5, 0.75, 1.0])
SUBJECT_RADIUS_SPANS = 0.14
CROWN_BASE_FRACTION, CROWN_TAPER, TRUNK_RADIUS_M = 0.12, 0.65, 0.35
CAMERA_MARGIN_M = 2.0  # A crown this close to the camera fills much of the image.
NEARBY_PART_SPANS = 2.5
TAIL_LENGTH_SPANS = 0.5
LOWER_MARGIN_DEG = 8.0  # of the image, below the wreck, which the chase camera frames low
SEARCH_INTERVAL_S, MIN_SEARCH_MOVE_M = 0.4, 1.0
MAX_SEARCH_SPEED_MPS = 25.0  # A faster wreck leaves the obstacles behind before the camera moves.
LAG_S, MAX_RATE_DPS = 0.55, 55.0


class Viewpoint(NamedTuple):
    bearing_deg: float  # from the wreck to the camera
    elevation_deg: float
    distance_m: float

    def compute_offset(self) -> LVector3d:
        bearing, elevation = math.radians(self.bearing_deg), math.radians(self.elevation_deg)
        east, north = math.sin(bearing), math.cos(bearing)
        level = math.cos(elevation)
        return LVector3d(east * level, north * level, math.sin(elevation)) * self.distance_m


_CANDIDATES = [
    Viewpoint(360 * index / BEARING_COUNT, elevation_deg, distance_spans)
    for index, elevation_deg, distance_spans in itertools.product(
        range(BEARING_COUNT), ELEVATIONS_DEG, DISTANCES_SPANS
    )
]
_CANDIDATE_OFFSETS_SPANS = np.array([tuple(view.compute_offset()) for view in _CANDIDATES])


def measure_obstruction(
    subject: FloatArray, offsets: FloatArray, obstacles: Sequence[Obstacle], margin_m: float
) -> FloatArray:
    """Return how much `obstacles` hide `subject` from each of `offsets`: 1 for each in the way.

    An obstacle counts in part if it is within `margin_m` of the line of sight.
    """
    if not obstacles:
        return np.zeros(len(offsets))
    east, north, base, height, radius = np.array([row[1:] for row in obstacles], np.float32).T
    is_tree = np.array([obstacle.kind == "tree" for obstacle in obstacles])
    east, north, base = (np.array([east, north, base]) - subject[:, None]).astype(np.float32)
    x, y, z = offsets.astype(np.float32).T[..., None]
    level_m = np.hypot(x, y)
    along_m, across_m = (east * x + north * y) / level_m, (east * y - north * x) / level_m
    obstruction = np.zeros(along_m.shape, np.float32)
    # A steep line may pass below or above a crown at its axis, and through it at its edge.
    for side in (-0.6, 0.0, 0.6):
        fraction = np.clip((along_m + side * radius) / level_m, 0.1, 1.0)
        height_fraction = (fraction * z - base) / height
        crown_m = radius * (1 - CROWN_TAPER * is_tree * height_fraction)
        radius_m = np.where(
            is_tree & (height_fraction < CROWN_BASE_FRACTION), TRUNK_RADIUS_M, crown_m
        )
        gap_m = np.hypot(fraction * level_m - along_m, across_m) - radius_m
        clearance_m = margin_m + (CAMERA_MARGIN_M - margin_m) * fraction * fraction
        coverage = np.clip(1 - gap_m / clearance_m, 0, 1) * (height_fraction < 1.05)
        obstruction = np.maximum(obstruction, coverage)
    return np.asarray((obstruction * obstruction).sum(axis=1))


def find_wreck_viewpoint(
    terrain: Terrain, snapshot: Snapshot, span_m: float, current_bearing_deg: float
) -> Viewpoint:
    east_m, north_m, alt_m = snapshot.position
    subject = np.array([east_m, north_m, max(alt_m, terrain.get_elevation_m(east_m, north_m))])
    offsets, range_m = _CANDIDATE_OFFSETS_SPANS * span_m, max(DISTANCES_SPANS) * span_m
    bearings_deg, elevations_deg, distances_spans = np.array(_CANDIDATES).T
    obstacles = [
        obstacle
        for obstacle in terrain.find_obstacles(east_m, north_m, range_m)
        if math.hypot(obstacle.east_m - east_m, obstacle.north_m - north_m) < range_m
    ]
    costs = 6 * measure_obstruction(subject, offsets, obstacles, SUBJECT_RADIUS_SPANS * span_m)

    x, y, z = (subject + offsets[:, None] * SIGHT_LINE_FRACTIONS[:, None]).reshape(-1, 3).T
    clearances_m = (z - terrain.get_elevations_m(x, y)).reshape(len(offsets), -1)
    costs += 20 * (clearances_m < 2 * MIN_CLEARANCE_M * SIGHT_LINE_FRACTIONS).any(axis=1)

    costs += abs(elevations_deg - PREFERRED_ELEVATION_DEG) / 22
    costs += 1.6 * abs(np.log(distances_spans / PREFERRED_DISTANCE_SPANS))
    costs += 0.9 * abs((bearings_deg - current_bearing_deg + 180) % 360 - 180) / 180
    # A side view shows more of the fuselage than a view along it.
    directions = offsets / np.linalg.norm(offsets, axis=1, keepdims=True)
    costs += 0.6 * (directions @ tuple(LQuaterniond(*snapshot.attitude).get_forward())) ** 2
    costs += 6 * _measure_cropping(snapshot, offsets, span_m)
    # Outcrops and boulders stand out from a steep slope, and hide the wreck from a grazing view.
    _, east_gradient, north_gradient = terrain.get_tangent_plane(east_m, north_m)
    normal = np.array([-east_gradient, -north_gradient, 1.0])
    grazing = 1 - directions @ normal / np.linalg.norm(normal)
    costs += 4 * min(math.hypot(east_gradient, north_gradient), 1.0) * grazing
    # Parts are in the image if they are behind the wreck.
    for part in snapshot.detached_parts:
        if math.dist(part.position, snapshot.position) < NEARBY_PART_SPANS * span_m:
            costs += 0.35 * (directions @ (part.position - subject)) / span_m
    best = _CANDIDATES[int(costs.argmin())]
    return best._replace(distance_m=best.distance_m * span_m)


def _measure_cropping(snapshot: Snapshot, offsets: FloatArray, span_m: float) -> FloatArray:
    """Return 0..1 for each of `offsets`: how far the tail would extend below the image."""
    forward = np.array(tuple(LQuaterniond(*snapshot.attitude).get_forward()))
    tail, distances_m = -TAIL_LENGTH_SPANS * span_m * forward, np.linalg.norm(offsets, axis=1)
    nearer_m, sines = offsets @ tail / distances_m, offsets[:, 2] / distances_m
    below_m = (nearer_m * sines - tail[2]) / np.sqrt(1 - sines * sines)
    excess_deg = np.degrees(np.arctan2(below_m, distances_m - nearer_m)) - LOWER_MARGIN_DEG
    return np.asarray(np.clip(excess_deg / 4, 0, 1))


class WreckViewTracker:
    """Moves smoothly toward the best viewpoint, and stops when the wreck does."""

    def __init__(self, terrain: Terrain, span_m: float, initial: Viewpoint) -> None:
        self._terrain, self._span_m = terrain, span_m
        self._current = self._target = initial
        self._search_position = (math.inf, math.inf, math.inf)
        self._since_search_s = 0.0

    def update_viewpoint(self, dt_s: float, snapshot: Snapshot) -> Viewpoint:
        self._since_search_s += dt_s
        if (
            self._since_search_s > SEARCH_INTERVAL_S
            and snapshot.ground_speed_mps < MAX_SEARCH_SPEED_MPS
            and math.dist(snapshot.position, self._search_position) > MIN_SEARCH_MOVE_M
        ):
            self._since_search_s, self._search_position = 0.0, snapshot.position
            self._target = find_wreck_viewpoint(
                self._terrain, snapshot, self._span_m, self._target.bearing_deg
            )
        current, target = self._current, self._target
        blend, max_step_deg = compute_smoothing_factor(dt_s, LAG_S), MAX_RATE_DPS * dt_s
        turn_deg = wrap_angle_deg(target.bearing_deg - current.bearing_deg) * blend
        rise_deg = (target.elevation_deg - current.elevation_deg) * blend
        self._current = Viewpoint(
            current.bearing_deg + move_toward(0.0, turn_deg, max_step_deg),
            current.elevation_deg + move_toward(0.0, rise_deg, max_step_deg),
            smooth_toward(current.distance_m, target.distance_m, dt_s, LAG_S),
        )
        return self._current
