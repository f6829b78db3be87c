"""Renders the scene mirrored about the level of the nearest water."""

import math

import numpy as np
from panda3d.core import (
    AntialiasAttrib,
    Camera,
    GraphicsOutput,
    LMatrix4f,
    LPoint3f,
    LVecBase4f,
    LVector3f,
    MatrixLens,
    NodePath,
)

from game.common.coordinates import Vector
from game.common.math_utils import clamp_value
from game.render.frame_context import FrameContext
from game.render.meshes import make_texture
from game.render.pipeline.passes import RenderPass, RenderTarget
from game.render.quality import QualityPreset
from game.render.shader_loader import REFLECTION_CAMERA_MASK
from game.render.uniform_arrays import make_matrix_array, make_vector_array
from game.world.grid import CELL_SIZE_M
from game.world.terrain import Terrain

SEARCH_RADIUS_M, FADE_WIDTH_M = 1400.0, 450.0
MAX_CLIP_DEPTH_M = 2.0  # below the mirror, so that a river's lower banks are still reflected
_NODE_STRIDE = 2
# Scales the distance from the clip plane. It must be below twice the cosine of the largest angle
# from the view axis, or the far plane would clip the image's corners.
_CLIP_PLANE_SCALE = 0.5


def find_water_level(terrain: Terrain, position: Vector, forward: Vector) -> tuple[float, float]:
    """Return the level of the water in view, and the horizontal distance to the nearest water.

    The level is a weighted mean, so that it changes continuously as the camera moves. The distance
    is infinite if there is no water within `SEARCH_RADIUS_M`.
    """
    shore, heights = (r[::_NODE_STRIDE, ::_NODE_STRIDE] for r in (terrain.shore, terrain.heights))
    spacing_m, centre_index = _NODE_STRIDE * CELL_SIZE_M, (len(shore) - 1) / 2
    first_column, first_row = (
        max(math.floor((metres - SEARCH_RADIUS_M) / spacing_m + centre_index), 0)
        for metres in position[:2]
    )
    count = math.ceil(2 * SEARCH_RADIUS_M / spacing_m) + 2
    window = np.s_[first_row : first_row + count, first_column : first_column + count]
    rows, columns = (shore[window] < 0).nonzero()
    east_m = (columns + first_column - centre_index) * spacing_m - position[0]
    north_m = (rows + first_row - centre_index) * spacing_m - position[1]
    ranges_m = np.hypot(east_m, north_m)
    nearest_m = float(ranges_m.min(initial=math.inf))
    if nearest_m >= SEARCH_RADIUS_M:
        return 0.0, math.inf
    levels_m = heights[window][rows, columns]
    distances_m = np.hypot(ranges_m, levels_m - position[2]) + spacing_m
    frontness = 1.1 + (east_m * forward[0] + north_m * forward[1]) / distances_m
    weights = (frontness / distances_m) ** 4 * np.maximum(SEARCH_RADIUS_M - ranges_m, 0.0)
    return float(np.average(levels_m, weights=weights)), nearest_m


class PlanarReflection:
    """Sets the uniforms of planar_reflection.glsl on `root`."""

    def __init__(
        self,
        root: NodePath,
        window: GraphicsOutput,
        camera: NodePath[Camera],
        terrain: Terrain,
        quality: QualityPreset,
    ) -> None:
        self._root, self._window, self._main_camera, self._terrain = root, window, camera, terrain
        self._sample_count = quality.multisample_count
        self._matrix, self._plane = make_matrix_array(1), make_vector_array(1)
        root.set_shader_inputs(reflection_matrix=self._matrix, reflection_plane=self._plane)

        # The water is drawn in this pass too, and must not sample its render target.
        state = NodePath("reflection state")
        empty_map = make_texture("empty reflection", np.zeros((1, 1, 4), np.uint8))
        empty_map.keep_ram_image = True
        state.set_shader_input("reflection_map", empty_map, priority=1)
        state.set_shader_input("reflection_plane", make_vector_array(1), priority=1)
        state.set_antialias(AntialiasAttrib.M_multisample)
        self._lens = MatrixLens()
        self._camera = root.attach_new_node(Camera("reflection", self._lens))
        self._camera.node().camera_mask = REFLECTION_CAMERA_MASK
        self._camera.node().initial_state = state.get_state()
        self._target = self._create_target()

    def update_camera(self, frame: FrameContext) -> float | None:
        """Return the mirror's altitude, or None if the pass is skipped in this frame."""
        if self._target.size_px != self._compute_size_px():
            self._target.destroy_buffer()
            self._target = self._create_target()
        level_m, range_m = find_water_level(
            self._terrain, frame.camera_position, frame.camera_forward
        )
        height_m = frame.camera_position[2] - level_m
        strength = clamp_value(min((SEARCH_RADIUS_M - range_m) / FADE_WIDTH_M, height_m * 3), 0, 1)
        self._plane[0] = (level_m, strength, 0.0, 0.0)
        self._target.buffer.set_active(strength > 0)
        if not strength:
            return None

        # A rotation cannot mirror, so the image is also flipped left to right. That preserves the
        # triangles' winding.
        rotation = self._main_camera.get_quat(self._root)
        forward, up = (
            LVector3f(x, y, -z) for x, y, z in (rotation.get_forward(), rotation.get_up())
        )
        self._camera.set_pos(0, 0, 0)
        self._camera.look_at(LPoint3f(forward), up)
        self._camera.set_pos(
            frame.to_scene_position((*frame.camera_position[:2], level_m - height_m))
        )
        self._update_lens(height_m - min(height_m / 2, MAX_CLIP_DEPTH_M))
        return level_m

    def destroy_buffer(self) -> None:
        self._target.destroy_buffer()
        self._camera.remove_node()

    def _update_lens(self, clip_height_m: float) -> None:
        """Make the near plane horizontal, `clip_height_m` above the mirrored camera."""
        main_lens = self._main_camera.node().get_lens()
        projection = LMatrix4f(main_lens.get_projection_mat())
        plane = LVecBase4f(self._camera.get_mat().get_col3(2), -clip_height_m)
        projection.set_col(2, plane * _CLIP_PLANE_SCALE - projection.get_col(3))
        self._lens.user_mat = projection
        self._camera.node().cull_bounds = main_lens.make_bounds()
        to_camera = LMatrix4f(self._camera.get_mat())
        to_camera.invert_in_place()
        self._matrix[0] = to_camera * projection

    def _compute_size_px(self) -> tuple[int, int]:
        width, height = (max(size // 2, 1) for size in self._window.size)
        return width, height

    def _create_target(self) -> RenderTarget:
        target = RenderTarget(
            self._window,
            RenderPass.WATER_REFLECTION,
            self._compute_size_px(),
            depth_bits=24,
            sample_count=self._sample_count,
        )
        target.buffer.make_display_region().camera = self._camera
        target.buffer.set_active(False)
        self._root.set_shader_input("reflection_map", target.colour_texture)
        return target
