"""Cumulus clouds: the billboard mesh and the texture atlas."""

import math

import numpy as np
from panda3d.core import Geom, SamplerState, Texture

from game.render.meshes import make_geom, make_quad_indices, make_texture
from game.render.shader_constants import CLOUD_CELL_M, CLOUD_RANGE_M
from game.render.texture_files import load_texels

CLOUD_ATLAS_NAME = "cloud_atlas"  # tools/cloud_atlas.py generates it


def build_cloud_mesh() -> Geom:
    """Return a quad for each grid cell around the camera's cell, farthest first for blending."""
    radius = CLOUD_RANGE_M / CLOUD_CELL_M + 1
    steps = range(-math.ceil(radius), math.ceil(radius) + 1)
    cells = [(east, north) for east in steps for north in steps if math.hypot(east, north) < radius]
    cells.sort(key=lambda cell: -math.hypot(*cell))
    corners = np.tile([(0, 0), (1, 0), (1, 1), (0, 1)], (len(cells), 1))
    vertices = np.repeat([(*cell, 0) for cell in cells], 4, axis=0)
    return make_geom(make_quad_indices(len(cells)), vertices, corner=corners)


def load_cloud_atlas() -> Texture:
    atlas = make_texture(CLOUD_ATLAS_NAME, load_texels(CLOUD_ATLAS_NAME))
    atlas.minfilter = SamplerState.FT_linear_mipmap_nearest
    return atlas
