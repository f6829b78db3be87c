"""The seasonal colours of all plants, as display colours. A season is one table of these."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from panda3d.core import PTA_LVecBase4f

from game.common.coordinates import Vector
from game.render.quality import QualityPreset
from game.render.scenery.vegetation_species import PlantKind


class GroundPlant(IntEnum):
    """The plants of ground_clutter.vert, whose rows follow those of PlantKind."""

    FERN = 16
    FIREWEED = 17
    BERRY_SHRUB = 18
    WILLOW_SHRUB = 19
    DWARF_BIRCH = 20


class PlantColours(NamedTuple):
    first_leaf: Vector  # each plant's leaf colour lies between these two
    second_leaf: Vector
    accent_tint: Vector  # multiplies the leaf colour on new growth, turning leaves and flowers
    bark: Vector


_SPRUCE_BARK, _BIRCH_BARK = (0.37, 0.32, 0.28), (0.86, 0.83, 0.77)
_GREY_BARK, _STEM = (0.45, 0.42, 0.37), (0.33, 0.24, 0.17)
_NEW_NEEDLES, _AMBER = (1.4, 1.3, 1.0), (1.02, 0.84, 0.7)
_SPRUCE = PlantColours((0.21, 0.35, 0.30), (0.32, 0.43, 0.26), _NEW_NEEDLES, _SPRUCE_BARK)
_YOUNG_SPRUCE = _SPRUCE._replace(first_leaf=(0.24, 0.40, 0.33), second_leaf=(0.34, 0.46, 0.26))
_BIRCH = PlantColours((0.62, 0.62, 0.22), (0.80, 0.59, 0.18), _AMBER, _BIRCH_BARK)
_YOUNG_BIRCH = _BIRCH._replace(first_leaf=(0.53, 0.58, 0.20), second_leaf=(0.80, 0.64, 0.17))
_WILLOW = PlantColours((0.44, 0.52, 0.27), (0.66, 0.62, 0.25), (1.18, 1.06, 0.8), _GREY_BARK)
_DEAD_WOOD = PlantColours(
    (0.42, 0.33, 0.25), (0.45, 0.42, 0.38), (0.8, 1.05, 0.55), (0.47, 0.43, 0.39)
)

type Palette = dict[PlantKind | GroundPlant, PlantColours]

AUTUMN: Palette = {
    PlantKind.WHITE_SPRUCE: _SPRUCE,
    PlantKind.OLD_SPRUCE: _SPRUCE._replace(second_leaf=(0.29, 0.38, 0.26)),
    PlantKind.YOUNG_SPRUCE: _YOUNG_SPRUCE,
    PlantKind.BLACK_SPRUCE: _SPRUCE._replace(second_leaf=(0.30, 0.36, 0.24)),
    PlantKind.TAMARACK: PlantColours((0.60, 0.55, 0.20), (0.74, 0.55, 0.18), _AMBER, _SPRUCE_BARK),
    PlantKind.SNAG: _DEAD_WOOD,
    PlantKind.BIRCH: _BIRCH,
    PlantKind.OLD_BIRCH: _BIRCH._replace(first_leaf=(0.73, 0.64, 0.21)),
    PlantKind.YOUNG_BIRCH: _YOUNG_BIRCH,
    PlantKind.ASPEN: PlantColours((0.81, 0.68, 0.2), (0.79, 0.5, 0.16), _AMBER, (0.74, 0.75, 0.64)),
    PlantKind.POPLAR: PlantColours(
        (0.47, 0.53, 0.20), (0.74, 0.63, 0.19), (1.15, 1.0, 0.8), _GREY_BARK
    ),
    PlantKind.WILLOW: _WILLOW,
    PlantKind.ALDER: _WILLOW._replace(first_leaf=(0.29, 0.42, 0.2), second_leaf=(0.43, 0.48, 0.2)),
    PlantKind.SPRUCE_SEEDLING: _YOUNG_SPRUCE,
    PlantKind.BIRCH_SAPLING: _YOUNG_BIRCH._replace(bark=_GREY_BARK),
    PlantKind.LOG: _DEAD_WOOD._replace(bark=(0.47, 0.40, 0.32)),
    GroundPlant.FERN: PlantColours((0.31, 0.44, 0.21), (0.54, 0.46, 0.21), (1.2, 1.0, 0.8), _STEM),
    GroundPlant.FIREWEED: PlantColours((0.5, 0.3, 0.19), (0.45, 0.37, 0.2), (1.5, 1.2, 2.9), _STEM),
    GroundPlant.BERRY_SHRUB: PlantColours(
        (0.5, 0.23, 0.18), (0.42, 0.39, 0.19), (1.2, 1.2, 0.95), _STEM
    ),
    GroundPlant.WILLOW_SHRUB: _WILLOW._replace(
        first_leaf=(0.32, 0.43, 0.22), second_leaf=(0.56, 0.54, 0.23), bark=_STEM
    ),
    GroundPlant.DWARF_BIRCH: PlantColours((0.55, 0.25, 0.17), (0.66, 0.44, 0.18), _AMBER, _STEM),
}


def _recolour_leaves(
    plants: Iterable[PlantKind | GroundPlant],
    first_leaf: Vector,
    second_leaf: Vector,
    accent_tint: Vector = (1.16, 1.1, 0.95),
) -> Palette:
    return {
        plant: PlantColours(first_leaf, second_leaf, accent_tint, AUTUMN[plant].bark)
        for plant in plants
    }


_SPRUCES = (*range(PlantKind.TAMARACK), PlantKind.SPRUCE_SEEDLING)
_BIRCHES = (PlantKind.BIRCH, PlantKind.OLD_BIRCH, PlantKind.YOUNG_BIRCH, PlantKind.BIRCH_SAPLING)
_POPLARS = (PlantKind.POPLAR, PlantKind.ALDER)
_WILLOWS = (PlantKind.WILLOW, GroundPlant.WILLOW_SHRUB)
_HEATHS = (GroundPlant.BERRY_SHRUB, GroundPlant.DWARF_BIRCH)

SUMMER: Palette = {
    **AUTUMN,
    **_recolour_leaves(_BIRCHES, (0.35, 0.53, 0.21), (0.50, 0.63, 0.23)),
    **_recolour_leaves([PlantKind.ASPEN], (0.44, 0.60, 0.27), (0.53, 0.65, 0.28)),
    **_recolour_leaves(_POPLARS, (0.26, 0.44, 0.20), (0.37, 0.53, 0.22)),
    **_recolour_leaves(_WILLOWS, (0.35, 0.50, 0.30), (0.47, 0.59, 0.35)),
    **_recolour_leaves([PlantKind.TAMARACK], (0.36, 0.53, 0.27), (0.45, 0.58, 0.27)),
    **_recolour_leaves(_HEATHS, (0.26, 0.42, 0.21), (0.38, 0.52, 0.23)),
    **_recolour_leaves([GroundPlant.FERN], (0.31, 0.50, 0.22), (0.43, 0.59, 0.24)),
    **_recolour_leaves(
        [GroundPlant.FIREWEED], (0.31, 0.46, 0.22), (0.35, 0.48, 0.24), (2.5, 0.72, 2.9)
    ),
}
# A bare tree's leaf colour is that of its frosted twigs.
WINTER: Palette = {
    **AUTUMN,
    **_recolour_leaves(map(PlantKind, _SPRUCES), (0.19, 0.30, 0.28), (0.26, 0.35, 0.27)),
    **_recolour_leaves(_BIRCHES, (0.44, 0.41, 0.45), (0.54, 0.54, 0.60)),
    **_recolour_leaves([PlantKind.ASPEN, *_POPLARS], (0.42, 0.43, 0.45), (0.54, 0.56, 0.60)),
    **_recolour_leaves([PlantKind.TAMARACK, *_WILLOWS], (0.45, 0.39, 0.37), (0.53, 0.52, 0.54)),
}


def pack_palette(quality: QualityPreset) -> PTA_LVecBase4f:
    """Return the `plant_colours` uniform of plants.glsl, for the season of `quality`."""
    palette = WINTER if quality.winter else SUMMER if quality.summer else AUTUMN
    uniforms = PTA_LVecBase4f()
    for plant in (*PlantKind, *GroundPlant):
        for colour in palette[plant]:
            uniforms.push_back((*colour, 0.0))
    return uniforms
