"""A node that draws a variable number of quads, which its vertex shader positions."""

import math

import numpy as np
from panda3d.core import NodePath, Shader, TransparencyAttrib

from game.render.meshes import attach_geom, disable_culling, make_geom, make_quad_indices
from game.render.shader_constants import PRECIPITATION_BATCH_SIZE
from game.render.shader_loader import (
    CLOUD_DEPTH_CAMERA_MASK,
    REFLECTION_CAMERA_MASK,
    SHADOW_CAMERA_MASK,
)


class StreakBatch:
    def __init__(self, parent: NodePath, name: str, shader: Shader, sort: int) -> None:
        """It is drawn after the transparent bin, in the order of `sort`."""
        corners = np.tile(((-1, -1), (1, -1), (1, 1), (-1, 1)), (PRECIPITATION_BATCH_SIZE, 1))
        vertices = np.column_stack([corners, np.arange(len(corners)) // 4])
        geom = make_geom(make_quad_indices(PRECIPITATION_BATCH_SIZE), vertices)
        self.node = attach_geom(parent, name, geom)
        self.node.set_shader(shader)
        self.node.set_transparency(TransparencyAttrib.M_alpha)
        self.node.set_depth_write(False)
        self.node.set_two_sided(True)
        self.node.set_bin("fixed", sort)
        self.node.hide(SHADOW_CAMERA_MASK | REFLECTION_CAMERA_MASK | CLOUD_DEPTH_CAMERA_MASK)
        self.node.set_instance_count(1)
        disable_culling(self.node)

    def set_quad_count(self, quad_count: float) -> None:
        """Draw `quad_count` quads, rounded up to whole instances."""
        if quad_count > 0:
            self.node.unstash()
            self.node.set_instance_count(math.ceil(quad_count / PRECIPITATION_BATCH_SIZE))
        else:
            self.node.stash()
