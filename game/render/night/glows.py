"""Meshes of additive quads, for lamps and for the light around them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from panda3d.core import ColorBlendAttrib, Geom, NodePath

from game.common.coordinates import Vector
from game.render.meshes import attach_geom, disable_culling, make_geom, make_quad_indices
from game.render.quality import QualityPreset
from game.render.shader_loader import load_shader
from game.world.terrain import FloatArray, Terrain

GLOW_CHANNEL_COUNT = 7  # the length of `glow_colours` in glow.vert
QUAD_CORNERS = np.array([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)])


class Glow(NamedTuple):
    position: Vector
    channel: int  # an index into the `glow_colours` uniform
    radius_m: float
    fade_distance_m: float = 0.0  # It fades out as the camera comes closer than this.


def attach_additive_geom(
    parent: NodePath, shader_name: str, geom: Geom, quality: QualityPreset, *defines: str
) -> NodePath:
    node = attach_geom(parent, shader_name, geom)
    node.set_shader(load_shader(shader_name, quality, *defines))
    node.set_attrib(
        ColorBlendAttrib.make(
            ColorBlendAttrib.M_add, ColorBlendAttrib.O_one, ColorBlendAttrib.O_one
        )
    )
    node.set_depth_write(False)
    node.set_two_sided(True)
    disable_culling(node)
    return node


def build_glow_mesh(glows: Sequence[Glow]) -> Geom:
    """Return one quad for each glow, which glow.vert turns toward the camera."""
    return _build_quads(glows, np.repeat([glow.position for glow in glows], 4, axis=0))


def build_pool_mesh(glows: Sequence[Glow], terrain: Terrain) -> Geom:
    """Return one quad on `terrain` for each glow."""
    points = np.vstack([glow.position[:2] + QUAD_CORNERS * glow.radius_m for glow in glows])
    elevations_m = terrain.get_elevations_m(points[:, 0], points[:, 1])
    return _build_quads(glows, np.column_stack([points, elevations_m]))


def _build_quads(glows: Sequence[Glow], vertices: FloatArray) -> Geom:
    # The phase depends on the position, so that a flame and its pool flicker together.
    rows = [(*glow[1:], (glow.position[0] * 3.1 + glow.position[1] * 1.7) % 63) for glow in glows]
    return make_geom(
        make_quad_indices(len(glows)),
        vertices,
        corner=np.tile(QUAD_CORNERS, (len(glows), 1)),
        glow=np.repeat(rows, 4, axis=0),
    )
