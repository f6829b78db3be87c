"""The "tour" autopilot: low, full-throttle flight over forests. It needs Arcade's thrust."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from game.autopilot.ground_manoeuvres import ControlSequence
from game.autopilot.inner_loop import compute_track_deg
from game.autopilot.manoeuvres import FlightController
from game.common.controls import Controls
from game.common.coordinates import compute_bearing_deg, convert_heading_to_vector, wrap_angle_deg
from game.common.math_utils import clamp_value
from game.sim.snapshot import Snapshot
from game.world import grid
from game.world.terrain import MAX_OBSTACLE_HEIGHT_M, Terrain

CLEARANCE_M = MAX_OBSTACLE_HEIGHT_M + 15.0
LEG_M = 600.0
HISTORY_LEG_COUNT, VISITED_RADIUS_M = 110, 540.0
ELEVATION_COST_SCALE_M = 130.0  # an elevation step of this size cancels the score of full forest
WAYPOINT_RADIUS_M = 900.0
MAX_BANK_DEG, BANK_DEG_PER_M = 55.0, 1.5
MAX_DIVE_GRADIENT, MAX_CLIMB_GRADIENT = 0.35, 0.9
DEFERRED_CLIMB_GRADIENT = 0.2  # distant terrain is ignored until it needs a steeper climb
UPDATES_PER_SCAN = 8
_LOOKAHEAD_M = np.geomspace(130.0, 2600.0, 16)
_NEAR_M = 250.0
_SCORING_DISTANCES_M = np.arange(600.0, 5000.0, 300.0)
# Straight ahead comes first, because `argmax` returns the first of equal scores.
_CANDIDATE_ROTATIONS = np.exp(1j * np.radians([0.0, -9.0, 9.0, -18.0, 18.0, -27.0, 27.0]))
_MAX_TURN_DEG, _TURN_LENGTH_M = 60.0, 800.0
_TURN_FRACTIONS = np.array([[0.0], [0.4], [1.0]]) * np.minimum(_LOOKAHEAD_M / _TURN_LENGTH_M, 1.0)


def fly_tour(controller: FlightController, terrain: Terrain) -> ControlSequence:
    """Start from any position. The sequence never ends."""
    inner_loop, snapshot = controller.inner_loop, controller.snapshot
    if snapshot.wheels_down:
        yield from controller.take_off(snapshot.heading_deg, snapshot.position[:2])
    for waypoint in _iter_waypoints(terrain, controller.snapshot):
        while (
            abs(offset := waypoint - complex(*controller.snapshot.position[:2])) > WAYPOINT_RADIUS_M
        ):
            course_deg = compute_bearing_deg(offset.real, offset.imag)
            gradient = _compute_safe_gradient(
                terrain,
                controller.snapshot,
                wrap_angle_deg(course_deg - compute_track_deg(controller.snapshot)),
            )
            for _ in range(UPDATES_PER_SCAN):
                snapshot = controller.snapshot
                bank_deg = inner_loop.compute_bank_deg(
                    snapshot,
                    course_deg - compute_track_deg(snapshot),
                    _compute_max_bank_deg(snapshot),
                )
                yield Controls(
                    throttle=1.0,
                    pitch=inner_loop.hold_climb_rate(
                        snapshot, gradient * snapshot.ground_speed_mps
                    ),
                    roll=inner_loop.hold_bank(snapshot, bank_deg),
                    yaw=inner_loop.compute_rudder(snapshot),
                )


def _compute_max_bank_deg(snapshot: Snapshot) -> float:
    return min(MAX_BANK_DEG, BANK_DEG_PER_M * snapshot.clearance_m)


def _iter_waypoints(terrain: Terrain, snapshot: Snapshot) -> Iterator[complex]:
    """Yield waypoints as east + i * north, each directed toward unvisited forest."""
    history = deque([complex(snapshot.east_m, snapshot.north_m)], maxlen=HISTORY_LEG_COUNT)
    direction = complex(*convert_heading_to_vector(compute_track_deg(snapshot)))
    while True:
        candidates = direction * _CANDIDATE_ROTATIONS
        positions = history[-1] + candidates[:, None] * _SCORING_DISTANCES_M
        unvisited = np.abs(positions[..., None] - np.array(history)).min(axis=2) > VISITED_RADIUS_M
        cover = grid.sample_bilinear(terrain.cover.forest, positions.real, positions.imag)
        forest = cover / 255 * unvisited
        elevations_m = grid.sample_bilinear(terrain.heights, positions.real, positions.imag)
        steps_m = np.diff(
            elevations_m, prepend=terrain.get_elevation_m(history[-1].real, history[-1].imag)
        )
        scores = (
            forest
            - (steps_m / ELEVATION_COST_SCALE_M) ** 2
            - (np.abs(positions) / terrain.half_width_m) ** 4
        )
        direction = complex(candidates[(scores / _SCORING_DISTANCES_M).sum(axis=1).argmax()])
        history.append(history[-1] + direction * LEG_M)
        yield history[-1]


def _compute_safe_gradient(terrain: Terrain, snapshot: Snapshot, turn_deg: float) -> float:
    """Return the gradient that clears the terrain ahead and along a turn of `turn_deg`."""
    offsets_deg = clamp_value(turn_deg, -_MAX_TURN_DEG, _MAX_TURN_DEG) * _TURN_FRACTIONS
    bearings = np.radians(compute_track_deg(snapshot) + offsets_deg)
    elevations_m = terrain.get_elevations_m(
        snapshot.east_m + np.sin(bearings) * _LOOKAHEAD_M,
        snapshot.north_m + np.cos(bearings) * _LOOKAHEAD_M,
    )
    rises_m = (
        elevations_m
        + CLEARANCE_M
        - snapshot.alt_m
        - DEFERRED_CLIMB_GRADIENT * np.maximum(_LOOKAHEAD_M - _NEAR_M, 0.0)
    )
    required_gradient = float((rises_m / np.minimum(_LOOKAHEAD_M, _NEAR_M)).max())
    return clamp_value(required_gradient, -MAX_DIVE_GRADIENT, MAX_CLIMB_GRADIENT)
