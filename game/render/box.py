"""Draws a free rigid box as a crate. `BoxView` has the same interface as `AircraftView`."""

import itertools

import numpy as np
from panda3d.core import LQuaternionf, NodePath

from game.common.coordinates import Vector
from game.render.frame_context import FrameContext
from game.render.meshes import attach_geom
from game.render.quality import QualityPreset
from game.render.scenery.mesh_builder import MeshBuilder, merge_meshes
from game.render.shader_loader import enable_shadow_casting, load_shader
from game.world.terrain import FloatArray

PANEL_COLOUR, BATTEN_COLOUR = (0.86, 0.42, 0.18), (0.97, 0.92, 0.8)
BATTEN_WIDTH_FRACTION = 0.1  # of the shortest side
PANEL_INSET_FRACTION = 0.2  # the depth of a panel below its battens, in batten widths


def build_crate(parent: NodePath, size_m: Vector, quality: QualityPreset) -> NodePath:
    """Attach a crate of `size_m` to `parent`: a box with a batten along each edge."""
    batten_m, builder = BATTEN_WIDTH_FRACTION * min(size_m), MeshBuilder()

    def add_block(centre: FloatArray, size: FloatArray, colour: Vector) -> None:
        (x, y, z), (width, length, height) = centre.tolist(), size.tolist()
        builder.add_box((x, y, z - height / 2), (width, length, height), colour)

    outer_size = np.array(size_m)
    add_block(np.zeros(3), outer_size - 2 * PANEL_INSET_FRACTION * batten_m, PANEL_COLOUR)
    for edge_signs in itertools.product((-1, 0, 1), repeat=3):
        if edge_signs.count(0) == 1:
            centre = (outer_size - batten_m) / 2 * edge_signs
            add_block(centre, np.where(edge_signs, batten_m, outer_size), BATTEN_COLOUR)
    node = attach_geom(parent, "box", merge_meshes([builder.build_mesh()]))
    node.set_shader(load_shader("vertex_colour", quality))
    enable_shadow_casting(node)
    return node


class BoxView:
    def __init__(self, root: NodePath, size_m: Vector, quality: QualityPreset) -> None:
        self.model = build_crate(root, size_m, quality)
        self.pilot_eye: Vector = (0.0, size_m[1] / 2, size_m[2] / 2)

    def update_pose(self, frame: FrameContext, sun_direction: Vector, cockpit_view: bool) -> None:
        self.model.set_pos_quat(
            frame.to_scene_position(frame.snapshot.position), LQuaternionf(*frame.snapshot.attitude)
        )

    def destroy_nodes(self) -> None:
        self.model.remove_node()
