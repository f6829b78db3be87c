"""Tracks whether a frame continues the previous one, and how the camera moved between them."""

import math

from panda3d.core import Camera, ClockObject, LMatrix4f, NodePath

from game.render.frame_context import ORIGIN_STEP_M

# A larger movement in one frame is a cut.
MAX_STEP_M, MAX_TURN_DEG = 20.0, 25.0


class FrameHistory:
    def __init__(self, camera: NodePath[Camera]) -> None:
        self._camera = camera
        self._frame_count: int | None = None
        self._pose = self._projection = LMatrix4f.ident_mat()
        self.is_consecutive = False  # whether exactly one frame was drawn since the last record

    def record_frame(self) -> LMatrix4f | None:
        """Return the matrix from camera coordinates to the previous frame's clip space.

        Return None after a cut, or if the previous frame was not drawn.
        """
        frame_count = ClockObject.get_global_clock().frame_count
        self.is_consecutive = self._frame_count == frame_count - 1
        self._frame_count = frame_count
        previous_pose, previous_projection = self._pose, self._projection
        self._pose = LMatrix4f(self._camera.get_net_transform().get_mat())
        self._projection = LMatrix4f(self._camera.node().get_lens().get_projection_mat())

        step = self._pose.get_row3(3) - previous_pose.get_row3(3)
        for axis in (0, 1):  # The floating origin moves by whole steps.
            step[axis] = math.remainder(step[axis], ORIGIN_STEP_M)
        turn_cosine = self._pose.get_row3(1).dot(previous_pose.get_row3(1))
        is_cut = step.length() > MAX_STEP_M or turn_cosine < math.cos(math.radians(MAX_TURN_DEG))
        if is_cut or not self.is_consecutive:
            return None
        to_previous_camera = LMatrix4f(previous_pose.get_upper_3())
        to_previous_camera.transpose_in_place()
        return LMatrix4f(self._pose.get_upper_3(), step) * to_previous_camera * previous_projection
