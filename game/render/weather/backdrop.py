"""The haze below the sky dome."""

import numpy as np
from panda3d.core import DepthTestAttrib, NodePath

from game.render.meshes import attach_geom, disable_culling, make_geom, make_grid_indices
from game.render.quality import QualityPreset
from game.render.scenery.draw_order import DrawLayer
from game.render.shader_loader import load_shader


def attach_backdrop(parent: NodePath, quality: QualityPreset) -> NodePath:
    elevations = np.radians([-8.0, -20.0, -40.0, -65.0, -90.0])[:, None]
    points = np.cos(elevations) * np.exp(1j * np.linspace(0, 2 * np.pi, 33))
    vertices = np.dstack([points.real, points.imag, np.sin(elevations) + 0 * points.real])
    mesh = make_geom(make_grid_indices(*points.shape), vertices.reshape(-1, 3))
    node = attach_geom(parent, "haze backdrop", mesh)
    node.set_shader(load_shader("haze_backdrop", quality))
    node.set_depth_write(False)
    node.set_attrib(DepthTestAttrib.make(DepthTestAttrib.M_less_equal))
    disable_culling(node)
    DrawLayer.SKY.assign_node(node)
    return node
