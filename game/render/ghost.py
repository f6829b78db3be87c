"""Draws the best run as a translucent aircraft, which fades where it would obstruct the view."""

import math

import numpy as np
from panda3d.core import LQuaternionf, NodePath, TransparencyAttrib

from game.common.coordinates import Vector
from game.common.math_utils import map_to_unit
from game.render.aircraft.model import extract_exterior_triangles
from game.render.frame_context import FrameContext
from game.render.meshes import attach_geom, make_geom
from game.render.quality import QualityPreset
from game.render.shader_loader import CLOUD_DEPTH_CAMERA_MASK, load_shader
from game.sim.snapshot import Snapshot

MAX_OPACITY = 0.6
DRAW_ORDER = 5  # before the markers
# In wingspans: the opacity rises from 0 at the first distance to MAX_OPACITY at the second.
CAMERA_FADE_SPANS = (0.8, 2.2)
SIGHT_LINE_FADE_SPANS = (0.1, 0.7)


def compute_ghost_opacity(ghost: Vector, player: Vector, camera: Vector, span_m: float) -> float:
    camera_distance_m, player_distance_m = math.dist(ghost, camera), math.dist(ghost, player)
    # 0 on the segment from `camera` to `player`, and increasing with distance from it.
    excess_path_m = (camera_distance_m + player_distance_m - math.dist(camera, player)) / 2
    camera_fade = map_to_unit(camera_distance_m / span_m, *CAMERA_FADE_SPANS)
    return MAX_OPACITY * camera_fade * map_to_unit(excess_path_m / span_m, *SIGHT_LINE_FADE_SPANS)


class GhostView:
    def __init__(
        self, root: NodePath, model: NodePath, span_m: float, quality: QualityPreset
    ) -> None:
        self._span_m = span_m
        vertices = extract_exterior_triangles(model).reshape(-1, 3)
        self.node = attach_geom(root, "ghost", make_geom(np.arange(len(vertices)), vertices))
        self.node.set_shader(load_shader("ghost", quality))
        self.node.set_shader_input("opacity", 0.0)
        self.node.set_transparency(TransparencyAttrib.M_alpha)
        self.node.set_bin("fixed", DRAW_ORDER)
        self.node.hide(CLOUD_DEPTH_CAMERA_MASK)  # The clouds behind it are visible.
        self._opacity = 0.0
        self._shader_compiled = False

    def update_pose(self, frame: FrameContext, ghost: Snapshot) -> None:
        self.node.set_pos_quat(
            frame.to_scene_position(ghost.position), LQuaternionf(*ghost.attitude)
        )
        opacity = compute_ghost_opacity(
            ghost.position, frame.snapshot.position, frame.camera_position, self._span_m
        )
        if opacity != self._opacity:
            self._opacity = opacity
            self.node.set_shader_input("opacity", opacity)
        # Always draw the first frame, so that the driver compiles the shader at the start.
        if opacity or not self._shader_compiled:
            self.node.show()
        else:
            self.node.hide()
        self._shader_compiled = True

    def destroy_nodes(self) -> None:
        self.node.remove_node()
