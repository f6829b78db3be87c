"""Converts the meshes of generated gear to nodes that the aircraft shader can draw."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from panda3d.core import (
    GeomNode,
    LMatrix4f,
    Material,
    MaterialAttrib,
    NodePath,
    RenderState,
    Texture,
    TextureAttrib,
)

from game.render.meshes import make_geom
from game.render.modelling.materials import MATERIALS
from game.render.modelling.mesh import BLANK_UV, GAMMA, Array, Mesh, to_array

# Indexed by Mesh.material_ids. The last row is for INHERITED_MATERIAL_ID, which is -1.
_SURFACES = to_array([row[:2] for row in (*MATERIALS.values(), MATERIALS["painted_metal"])])


class GearPart(NamedTuple):
    """`mesh` and `transform` are both in body axes, with every joint at rest."""

    name: str
    mesh: Mesh | None = None
    transform: Array = np.eye(4)
    children: Sequence[GearPart] = ()

    def apply_transform(self, matrix: Array) -> GearPart:
        """A mirroring `matrix` leaves the node's axes right-handed, so joints keep their sign."""
        handedness = np.diag([np.sign(np.linalg.det(matrix)), 1.0, 1.0, 1.0])
        return GearPart(
            self.name,
            self.mesh and self.mesh.apply_transform(matrix),
            matrix @ self.transform @ handedness,
            [child.apply_transform(matrix) for child in self.children],
        )


def make_gear_state(texture: Texture) -> RenderState:
    material = Material("gear")
    material.set_base_color((1, 1, 1, 1))
    return RenderState.make(MaterialAttrib.make(material), TextureAttrib.make(texture))


def attach_part(model: NodePath, parent: NodePath, part: GearPart, state: RenderState) -> None:
    """`parent` is `model` or one of its descendants."""
    node = parent.attach_new_node(part.name)
    node.set_mat(model, LMatrix4f(*part.transform.T.ravel()))
    if mesh := part.mesh:
        local = mesh.apply_transform(to_array(np.linalg.inv(part.transform)))
        is_textured = (mesh.uvs != BLANK_UV).any(axis=1)
        geom = make_geom(
            local.triangles,
            local.points,
            normal=local.normals,
            color=mesh.colours ** [GAMMA, GAMMA, GAMMA, 1],
            texcoord=mesh.uvs,
            surface=np.column_stack([_SURFACES[mesh.material_ids], 0 * is_textured, is_textured]),
            rest=np.column_stack([mesh.points, mesh.normals[:, 2]]),
        )
        geom_node = GeomNode("mesh")
        geom_node.add_geom(geom, state)
        node.attach_new_node(geom_node)
    for child in part.children:
        attach_part(model, node, child, state)
