"""A stationary telephoto camera ahead of the aircraft, which tracks it as it passes."""

import math

from panda3d.core import LVector3d

from game.common.coordinates import compute_bearing_deg, convert_heading_to_vector
from game.common.math_utils import clamp_value
from game.render.cameras.camera_pose import (
    UP,
    CameraPose,
    compute_sight_line_lift_m,
    find_obstacle_top_m,
    get_velocity_vector,
    make_framing_pose,
)
from game.render.cameras.wreck_viewpoint import find_wreck_viewpoint
from game.sim.snapshot import Snapshot
from game.world.terrain import Terrain

LEAD_S = 3.5
MIN_LEAD_SPANS = 2.5
LATERAL_OFFSET_SPANS = 1.25
MIN_HEIGHT_M = 1.8
TREE_CLEARANCE_M = 7.0
VIEW_HALF_HEIGHT_SPANS = 0.55  # at the aircraft's distance
MIN_FOV_SCALE = 0.22
OCCLUSION_TOLERANCE_M = 3.0
WRECK_REST_SPEED_MPS, WRECK_MOVE_SPANS = 1.0, 0.5


class FlybyCamera:
    _position: LVector3d
    _max_distance_m: float

    def __init__(self, terrain: Terrain, span_m: float, snapshot: Snapshot) -> None:
        self._terrain = terrain
        self._span_m = span_m
        self._side = 1
        self._wreck_position = LVector3d(math.inf)
        self._move_ahead_of_aircraft(snapshot)

    def update_pose(self, dt_s: float, snapshot: Snapshot, tan_half_fov: float) -> CameraPose:
        aircraft = LVector3d(*snapshot.position)
        if snapshot.crashed and get_velocity_vector(snapshot).length() < WRECK_REST_SPEED_MPS:
            if (aircraft - self._wreck_position).length() > WRECK_MOVE_SPANS * self._span_m:
                bearing_deg = compute_bearing_deg(*(self._position - aircraft).get_xy())
                view = find_wreck_viewpoint(self._terrain, snapshot, self._span_m, bearing_deg)
                self._wreck_position, self._position = aircraft, aircraft + view.compute_offset()
        elif (aircraft - self._position).length() > self._max_distance_m or (
            compute_sight_line_lift_m(self._terrain, self._position, aircraft)
            > OCCLUSION_TOLERANCE_M
        ):
            self._move_ahead_of_aircraft(snapshot)
        distance_m = max((aircraft - self._position).length(), 1.0)
        # The square root only partly compensates for distance, so the aircraft grows as it nears.
        fitted_scale = VIEW_HALF_HEIGHT_SPANS * self._span_m / distance_m / tan_half_fov
        fov_scale = clamp_value(math.sqrt(fitted_scale), MIN_FOV_SCALE, 1.0)
        return make_framing_pose(self._position, aircraft, tan_half_fov * fov_scale, (0.0, -0.05))

    def _move_ahead_of_aircraft(self, snapshot: Snapshot) -> None:
        aircraft = LVector3d(*snapshot.position)
        lead = get_velocity_vector(snapshot) * LEAD_S
        east, north = convert_heading_to_vector(snapshot.heading_deg)
        min_lead_m = MIN_LEAD_SPANS * self._span_m
        if lead.length() < min_lead_m:
            lead = LVector3d(east, north, 0) * min_lead_m
        lateral = LVector3d(north, -east, 0) * (LATERAL_OFFSET_SPANS * self._span_m)
        # Alternate sides, unless terrain or trees would raise the camera much higher on this one.
        self._side = -self._side
        preferred, alternative = (
            self._raise_above_obstacles(aircraft + lead + lateral * side + UP, aircraft)
            for side in (self._side, -self._side)
        )
        self._position = (
            preferred if preferred.z < alternative.z + OCCLUSION_TOLERANCE_M else alternative
        )
        self._max_distance_m = 1.15 * (self._position - aircraft).length() + self._span_m

    def _raise_above_obstacles(self, position: LVector3d, aircraft: LVector3d) -> LVector3d:
        position.z = max(
            position.z,
            find_obstacle_top_m(self._terrain, position, TREE_CLEARANCE_M) + MIN_HEIGHT_M,
        )
        return position + UP * compute_sight_line_lift_m(self._terrain, position, aircraft)
