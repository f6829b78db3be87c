"""The camera that follows a dropped crate or jumper, facing the drop zone."""

import math
from typing import NamedTuple

from panda3d.core import LVector3d

from game.common.coordinates import Vector, compute_bearing_deg
from game.common.math_utils import clamp_value
from game.common.smoothing import smooth_toward
from game.gameplay.career.mission_props import MissionProp
from game.render.cameras.camera_pose import (
    UP,
    CameraPose,
    compute_sight_line_lift_m,
    find_obstacle_top_m,
    make_framing_pose,
    make_rotation,
)
from game.sim.snapshot import Snapshot
from game.world.terrain import Terrain

BOOM_LENGTHS_M = {"crate": 13.0, "jumper": 22.0}
AIM_HEIGHT_BOOMS = 0.13  # between the load and its canopy
BOOM_AZIMUTH_DEG = 20.0  # keeps the load from hiding the drop zone
BOOM_ELEVATION_RANGE_DEG = (12.0, 38.0)
SUBJECT_SCREEN_POSITION = (0.15, 0.0)
RELEASE_RANGE_M = 40.0  # Nearer than this, the camera starts behind the aircraft, out of its path.
TREE_CLEARANCE_M, LIFT_LAG_S = 3.0, 0.4


class DropSubject(NamedTuple):
    payload: MissionProp
    zone_position: Vector


class DropCamera:
    def __init__(self, terrain: Terrain, subject: DropSubject, snapshot: Snapshot) -> None:
        self._terrain = terrain
        to_zone = LVector3d(*subject.zone_position) - LVector3d(*subject.payload.position)
        # A fixed heading keeps the view from swinging round as the load passes over the zone.
        self._heading_deg = compute_bearing_deg(to_zone.x, to_zone.y) + BOOM_AZIMUTH_DEG
        if math.dist(snapshot.position, subject.payload.position) < RELEASE_RANGE_M:
            self._heading_deg = snapshot.heading_deg + BOOM_AZIMUTH_DEG
        self._tree_lift_m: float | None = None

    def update_pose(self, dt_s: float, subject: DropSubject, tan_half_fov: float) -> CameraPose:
        boom_m = BOOM_LENGTHS_M[subject.payload.kind]
        aim = LVector3d(*subject.payload.position) + UP * (AIM_HEIGHT_BOOMS * boom_m)
        to_zone = LVector3d(*subject.zone_position) - aim
        depression_deg = math.degrees(math.atan2(-to_zone.z, to_zone.xy.length() + boom_m))
        elevation_deg = clamp_value(depression_deg, *BOOM_ELEVATION_RANGE_DEG)
        position = aim - make_rotation(self._heading_deg, -elevation_deg).get_forward() * boom_m
        lift_m = max(find_obstacle_top_m(self._terrain, position, TREE_CLEARANCE_M) - position.z, 0)
        if self._tree_lift_m is not None:
            lift_m = smooth_toward(self._tree_lift_m, lift_m, dt_s, LIFT_LAG_S)
        self._tree_lift_m = lift_m
        position.z += lift_m
        position.z += compute_sight_line_lift_m(self._terrain, position, aim)
        return make_framing_pose(position, aim, tan_half_fov, SUBJECT_SCREEN_POSITION)
