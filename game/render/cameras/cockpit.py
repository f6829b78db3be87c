"""The first-person camera at the pilot's eye."""

import math

from panda3d.core import LQuaterniond, LVector3d

from game.common.coordinates import Vector
from game.common.head_pose import CENTRED_HEAD, HeadPose
from game.common.math_utils import clamp_value
from game.common.smoothing import smooth_toward
from game.render.cameras.camera_pose import CameraPose, make_rotation, to_tuple
from game.render.cameras.free_look import FreeLook
from game.sim.snapshot import Snapshot

PITCH_DOWN_DEG = 9.0  # keeps the instrument panel in view
FOV_SCALE = 1.3
HEAD_LEAN_M = 0.12  # A taildragger's pilot leans toward the side window to look out.
HEAD_DROP_M_PER_G = 0.012
ZOOM_STEP = 1.12
ZOOM_RANGE = (0.4, 1.3)
MAX_RIGHT_DEG, MAX_DOWN_DEG, MAX_UP_DEG, MAX_ROLL_DEG = 150.0, 50.0, 75.0, 45.0
# These keep the eye inside the narrowest cabin.
RIGHT_RANGE_M, FORWARD_RANGE_M, UP_RANGE_M = (-0.12, 0.12), (-0.08, 0.15), (-0.12, 0.05)


class CockpitCamera:
    def __init__(self, pilot_eye: Vector) -> None:
        self.free_look = FreeLook(MAX_RIGHT_DEG, MAX_DOWN_DEG, MAX_UP_DEG)
        self.head_pose = CENTRED_HEAD
        self.head_correction = LQuaterniond()  # undoes the tracked rotation, in world axes
        self._pilot_eye = pilot_eye
        self._zoom_factor = 1.0
        self._head_drop_m = 0.0

    def adjust_zoom(self, steps: float) -> None:
        self._zoom_factor = clamp_value(self._zoom_factor * ZOOM_STEP**-steps, *ZOOM_RANGE)

    def update_pose(self, dt_s: float, snapshot: Snapshot, tan_half_fov: float) -> CameraPose:
        self.free_look.update_angles(dt_s, recentring=snapshot.ground_speed_mps > 1.0)
        extra_g = 0.0 if snapshot.wheels_down else clamp_value(snapshot.load_g - 1.0, -2.0, 3.0)
        self._head_drop_m = smooth_toward(self._head_drop_m, extra_g * HEAD_DROP_M_PER_G, dt_s, 0.2)
        pose = self._compute_pose(snapshot, tan_half_fov)
        untracked_attitude = self._compute_view_rotation(CENTRED_HEAD) * LQuaterniond(
            *snapshot.attitude
        )
        self.head_correction = pose.attitude.conjugate() * untracked_attitude
        return pose

    def _compute_pose(self, snapshot: Snapshot, tan_half_fov: float) -> CameraPose:
        head = self.head_pose
        lean_m = HEAD_LEAN_M * math.sin(math.radians(self.free_look.right_deg))
        offset = LVector3d(
            clamp_value(lean_m + head.right_m, *RIGHT_RANGE_M),
            clamp_value(head.forward_m, *FORWARD_RANGE_M),
            clamp_value(head.up_m, *UP_RANGE_M) - self._head_drop_m,
        )
        attitude = LQuaterniond(*snapshot.attitude)
        eye = LVector3d(*snapshot.position) + attitude.xform(LVector3d(*self._pilot_eye) + offset)
        return CameraPose(
            to_tuple(eye),
            self._compute_view_rotation(head) * attitude,
            tan_half_fov * FOV_SCALE * self._zoom_factor,
        )

    def _compute_view_rotation(self, head: HeadPose) -> LQuaterniond:
        right_deg = self.free_look.right_deg + head.right_deg
        up_deg = self.free_look.up_deg + head.up_deg
        return make_rotation(
            clamp_value(right_deg, -MAX_RIGHT_DEG, MAX_RIGHT_DEG),
            clamp_value(up_deg, -MAX_DOWN_DEG, MAX_UP_DEG) - PITCH_DOWN_DEG,
            clamp_value(head.roll_deg, -MAX_ROLL_DEG, MAX_ROLL_DEG),
        )
