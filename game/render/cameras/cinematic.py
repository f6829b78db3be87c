"""A camera that orbits the aircraft slowly, and leaves the left of the screen for a menu."""

import math

import numpy as np
from panda3d.core import LVector3d

from game.common.coordinates import wrap_angle_deg
from game.common.smoothing import compute_smoothing_factor, smooth_toward
from game.render.cameras.camera_pose import (
    CameraPose,
    compute_sight_line_lift_m,
    make_framing_pose,
    make_rotation,
)
from game.sim.snapshot import Snapshot
from game.world.terrain import Terrain

AIRCRAFT_SCREEN_POSITION = (0.38, -0.26)
FOV_SCALE = 0.9
BOOM_LENGTH_SPANS = 2.0
BOOM_ELEVATION_DEG = 7.0
HEAVE_DEG, HEAVE_PERIOD_S = 4.0, 47.0
SWAY_DEG, SWAY_PERIOD_S = 11.0, 38.0
BEARING_LAG_S = 4.0

SELECTION_INTERVAL_S = 5.0
# Candidate view directions relative to the aircraft's heading, mostly three-quarter views.
BEARINGS_DEG = np.array([38.0, -32.0, 55.0, -50.0, 140.0, -140.0, 160.0, -160.0, 90.0, -90.0])
SAMPLE_OFFSETS_DEG = np.array([-25.0, -5.0, 15.0])  # the directions that the menu does not cover
NEAR_RANGES_M = [150.0, 400.0, 800.0, 1500.0, 3000.0]
RANGES_M = np.array([*NEAR_RANGES_M, *range(4000, 14_000, 1000)])
PARKED_BEARING_DEG = 140.0
MIN_SKYLINE_DEG = 4.0  # A lower skyline scores no better.
MAX_RELIEF_DEG = 9.0  # caps the score for distant mountains that rise above the near skyline
MOVE_COST_PER_DEG = 0.04


class CinematicCamera:
    def __init__(self, terrain: Terrain, span_m: float, snapshot: Snapshot) -> None:
        self._terrain = terrain
        self._span_m = span_m
        self._elapsed_s = self._since_selection_s = self._terrain_lift_m = 0.0
        self._selected_deg = float(BEARINGS_DEG[0])
        self._select_bearing(snapshot, move_cost=0.0)
        self._filtered_deg = self._bearing_deg = snapshot.heading_deg + self._selected_deg

    def update_pose(self, dt_s: float, snapshot: Snapshot, tan_half_fov: float) -> CameraPose:
        self._elapsed_s += dt_s
        self._since_selection_s += dt_s
        if self._since_selection_s > SELECTION_INTERVAL_S:
            self._select_bearing(snapshot, MOVE_COST_PER_DEG)
        # Two smoothing stages make a move both start and end gradually.
        error_deg = wrap_angle_deg(snapshot.heading_deg + self._selected_deg - self._filtered_deg)
        self._filtered_deg += error_deg * compute_smoothing_factor(dt_s, BEARING_LAG_S)
        self._bearing_deg = smooth_toward(
            self._bearing_deg, self._filtered_deg, dt_s, BEARING_LAG_S
        )

        phase = math.tau * self._elapsed_s
        bearing_deg = self._bearing_deg + SWAY_DEG * math.sin(phase / SWAY_PERIOD_S)
        elevation_deg = BOOM_ELEVATION_DEG + HEAVE_DEG * math.sin(phase / HEAVE_PERIOD_S)
        aircraft = LVector3d(*snapshot.position)
        forward = make_rotation(bearing_deg, -elevation_deg).get_forward()
        position = aircraft - forward * (BOOM_LENGTH_SPANS * self._span_m)
        required_lift_m = compute_sight_line_lift_m(self._terrain, position, aircraft)
        self._terrain_lift_m = max(
            required_lift_m, smooth_toward(self._terrain_lift_m, required_lift_m, dt_s, 2.0)
        )
        position.z += self._terrain_lift_m
        return make_framing_pose(
            position, aircraft, tan_half_fov * FOV_SCALE, AIRCRAFT_SCREEN_POSITION
        )

    def _select_bearing(self, snapshot: Snapshot, move_cost: float) -> None:
        """Select the bearing with the lowest near skyline and the highest distant mountains."""
        self._since_selection_s = 0.0
        azimuths = np.radians(
            snapshot.heading_deg + BEARINGS_DEG[:, None, None] + SAMPLE_OFFSETS_DEG[:, None]
        )
        elevations_m = self._terrain.get_elevations_m(
            snapshot.east_m + np.sin(azimuths) * RANGES_M,
            snapshot.north_m + np.cos(azimuths) * RANGES_M,
        )
        elevation_deg = np.degrees(np.arctan((elevations_m - snapshot.alt_m) / RANGES_M))
        skyline_deg = np.maximum(
            elevation_deg[..., : len(NEAR_RANGES_M)].max(axis=2), MIN_SKYLINE_DEG
        )
        relief_deg = (elevation_deg.max(axis=2) - skyline_deg).clip(0, MAX_RELIEF_DEG)
        move_deg = abs((BEARINGS_DEG - self._selected_deg + 180.0) % 360.0 - 180.0)
        costs = (skyline_deg - relief_deg).mean(axis=1) + move_cost * move_deg
        if snapshot.wheels_down and not snapshot.rpm:  # Show a parked aircraft from the front.
            costs[abs(abs(BEARINGS_DEG) - PARKED_BEARING_DEG) > 1] = np.inf
        self._selected_deg = float(BEARINGS_DEG[costs.argmin()])
