"""The layout of the two atlases that tools/vegetation generates.

A texel holds the weights of a plant's leaf, bark and accent colours, premultiplied by its coverage.
The atlases therefore hold no colour, and serve summer and autumn. Winter has a pair of its own,
with twigs instead of leaves, and snow instead of the accent.
"""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray
from panda3d.core import SamplerState, Texture

from game.render.meshes import make_texture
from game.render.quality import QualityPreset
from game.render.texture_files import load_texels

CARD_ATLAS_NAME, IMPOSTOR_ATLAS_NAME = "foliage_cards", "tree_impostors"
# These must match plants.glsl and tree_impostor.vert.
CARD_GRID_SIZE = 4
IMPOSTOR_GRID_SIZE = 7, 2
IMPOSTOR_HALF_WIDTH, IMPOSTOR_HEIGHT = 1.45, 1.05  # in crown radii and tree heights
_MAX_MIP_LEVEL = 5  # coarser levels mix adjacent cells


class AtlasCell(IntEnum):
    """The cells of the card atlas, row by row from v = 0."""

    BIRCH_BARK = 0
    ASPEN_BARK = 1
    ROUGH_BARK = 2
    COTTON_GRASS = 3
    BIRCH_LEAVES = 4
    ROUND_LEAVES = 5
    WILLOW_LEAVES = 6
    SPRUCE_BOUGH = 7
    SPRUCE_WHORL = 8
    DEAD_BOUGH = 9
    TAMARACK_BOUGH = 10
    GRASS = 11
    SEEDING_GRASS = 12
    FERN = 13
    FIREWEED = 14
    BERRY_SHRUB = 15

    def to_atlas_uv(self, cell_uv: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray((cell_uv + divmod(self, CARD_GRID_SIZE)[::-1]) / CARD_GRID_SIZE)


def get_atlas_file_name(name: str, is_winter: bool) -> str:
    return f"winter_{name}" if is_winter else name


def load_atlas(name: str, quality: QualityPreset) -> Texture:
    texture = make_texture(
        name, load_texels(get_atlas_file_name(name, quality.winter)), mipmaps=True
    )
    sampler = SamplerState(texture.default_sampler)
    sampler.max_lod = _MAX_MIP_LEVEL
    if not quality.terrain_trilinear_filtering:
        sampler.minfilter = SamplerState.FT_linear_mipmap_nearest
    texture.default_sampler = sampler
    return texture
