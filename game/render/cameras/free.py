"""The camera of photo mode, which the player moves and rotates directly."""

import math

from panda3d.core import LQuaterniond, LVector3d

from game.common.coordinates import Vector, wrap_angle_deg
from game.common.math_utils import clamp_value
from game.common.smoothing import compute_smoothing_factor
from game.render.cameras.camera_pose import (
    REFERENCE_ASPECT,
    UP,
    CameraPose,
    compute_tan_half_fov,
    make_rotation,
    to_tuple,
)
from game.world.terrain import Terrain

MAX_RANGE_M = 500.0
GROUND_CLEARANCE_M = 0.5
FIELD_OF_VIEW_RANGE_DEG = (10.0, 120.0)
MAX_PITCH_DEG = 89.0
# Speed grows with distance from the anchor, so that close-ups can be framed precisely.
BASE_SPEED_MPS, SPEED_PER_DISTANCE_HZ, MAX_SPEED_MPS = 0.6, 0.4, 25.0
VELOCITY_LAG_S = 0.1


class FreeCamera:
    def __init__(self, terrain: Terrain, pose: CameraPose, anchor: Vector) -> None:
        """Start at `pose`. Movement is limited to `MAX_RANGE_M` from `anchor`.

        If `pose` is farther than that, its distance is the limit.
        """
        self._terrain, self._anchor = terrain, LVector3d(*anchor)
        self._position, self._velocity = LVector3d(*pose.position), LVector3d()
        self._range_m = max(MAX_RANGE_M, self.distance_m)
        left_deg, self._pitch_deg, self.roll_deg = LQuaterniond(pose.attitude).get_hpr()
        self._heading_deg = -left_deg
        self.field_of_view_deg = 2 * math.degrees(math.atan(pose.tan_half_fov * REFERENCE_ASPECT))

    @property
    def distance_m(self) -> float:
        """The distance from the anchor."""
        return (self._position - self._anchor).length()

    @property
    def pose(self) -> CameraPose:
        return CameraPose(
            to_tuple(self._position),
            make_rotation(self._heading_deg, self._pitch_deg, self.roll_deg),
            compute_tan_half_fov(self.field_of_view_deg),
        )

    def rotate_view(self, right_deg: float, up_deg: float, roll_deg: float = 0.0) -> None:
        self._heading_deg += right_deg
        self._pitch_deg = clamp_value(self._pitch_deg + up_deg, -MAX_PITCH_DEG, MAX_PITCH_DEG)
        self.roll_deg = wrap_angle_deg(self.roll_deg + roll_deg)

    def update_position(self, dt_s: float, movement: Vector) -> None:
        """`movement` is right, forward and world up, in multiples of the normal speed."""
        attitude = make_rotation(self._heading_deg, self._pitch_deg)
        direction = attitude.xform(LVector3d(movement[0], movement[1], 0)) + UP * movement[2]
        speed_mps = min(BASE_SPEED_MPS + SPEED_PER_DISTANCE_HZ * self.distance_m, MAX_SPEED_MPS)
        blend = compute_smoothing_factor(dt_s, VELOCITY_LAG_S)
        self._velocity += (direction * speed_mps - self._velocity) * blend
        if not self._velocity.length_squared():
            return
        offset = self._position + self._velocity * dt_s - self._anchor
        position = self._anchor + offset * (self._range_m / max(offset.length(), self._range_m))
        min_alt_m = self._terrain.get_elevation_m(position.x, position.y) + GROUND_CLEARANCE_M
        position.z = max(position.z, min_alt_m)
        # Rising ground can lift the camera out of range. The step is then rejected.
        if (position - self._anchor).length() <= self._range_m + 1e-6:
            self._position = position
