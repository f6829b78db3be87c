"""Derives the species and age of each tree from its position, size and habitat."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from game.world import grid
from game.world.scatter import BIRCH, ScatterInstances
from game.world.terrain import FloatArray, Terrain


class PlantKind(IntEnum):
    """Each kind has one mesh. The ranges of values must match plants.glsl."""

    WHITE_SPRUCE = 0
    OLD_SPRUCE = 1
    YOUNG_SPRUCE = 2
    BLACK_SPRUCE = 3
    TAMARACK = 4
    SNAG = 5
    BIRCH = 6
    OLD_BIRCH = 7
    YOUNG_BIRCH = 8
    ASPEN = 9
    POPLAR = 10
    WILLOW = 11
    ALDER = 12
    # The understorey has no collision and no impostors.
    SPRUCE_SEEDLING = 13
    BIRCH_SAPLING = 14
    LOG = 15


TREE_KINDS = tuple(PlantKind)[: PlantKind.SPRUCE_SEEDLING]
MAX_UNDERSTOREY_HEIGHT_M = 2.8
_RIVERSIDE_M = 45.0
_SNAG_FRACTION = 0.035
# Each understorey kind's probability per tree, height range and radius per height.
_UNDERSTOREY = (
    (PlantKind.SPRUCE_SEEDLING, 0.6, (1.1, MAX_UNDERSTOREY_HEIGHT_M), 0.3),
    (PlantKind.BIRCH_SAPLING, 0.5, (1.5, MAX_UNDERSTOREY_HEIGHT_M), 0.36),
    (PlantKind.LOG, 0.14, (0.4, 0.6), 6.0),
)
MAX_UNDERSTOREY_OFFSET_M = 3.9  # from its tree: less than the distance that trees keep from water


def classify_trees(terrain: Terrain, trees: ScatterInstances) -> NDArray[np.int32]:
    """Return each tree's PlantKind. A conifer's collision shape always gets a conifer."""
    east, north, height_m = trees.east_m, trees.north_m, trees.height_m
    variate = _hash_positions(east, north, 0)
    # Species grow in stands about 150 m across.
    phases = (np.array([east, north]) / 47.0).astype(np.float32)
    stand = np.sin(phases + 1.7 * np.sin(0.6 * phases[::-1])).mean(axis=0) + variate - 0.5
    is_riverside = grid.sample_bilinear(terrain.shore, east, north) < _RIVERSIDE_M * (0.5 + variate)
    is_broadleaf = trees.species == BIRCH
    rules = (  # later rules take precedence
        (PlantKind.OLD_SPRUCE, height_m > 19.5),
        (PlantKind.YOUNG_SPRUCE, height_m < 11.5),
        (PlantKind.BLACK_SPRUCE, (stand > 0.25) & (height_m < 17.0)),
        (PlantKind.TAMARACK, (stand > 0.85) & (height_m < 19.0)),
        (PlantKind.SNAG, variate < _SNAG_FRACTION),
        (PlantKind.BIRCH, is_broadleaf),
        (PlantKind.OLD_BIRCH, is_broadleaf & (height_m > 13.5)),
        (PlantKind.YOUNG_BIRCH, is_broadleaf & (height_m < 9.0)),
        (PlantKind.ASPEN, is_broadleaf & (stand < -0.35) & (height_m > 9.0)),
        (PlantKind.POPLAR, is_broadleaf & is_riverside),
        (PlantKind.WILLOW, is_broadleaf & is_riverside & (height_m < 11.0)),
        (PlantKind.ALDER, is_broadleaf & is_riverside & (height_m < 11.0) & (stand > 0.15)),
    )
    kinds = np.full(len(east), PlantKind.WHITE_SPRUCE, np.int32)
    for kind, matches in rules:
        kinds[matches] = kind
    return kinds


def scatter_understorey(
    terrain: Terrain, tree_east_m: FloatArray, tree_north_m: FloatArray
) -> tuple[ScatterInstances, NDArray[np.int32]]:
    """Return seedlings, saplings and logs, and their kinds.

    Each is at the foot of a tree, which keeps it out of strips, clearings and water.
    """
    kinds, probabilities, height_ranges_m, aspects = map(np.array, zip(*_UNDERSTOREY, strict=True))
    variates = _hash_positions(tree_east_m, tree_north_m, kinds[:, None]) / probabilities[:, None]
    rows, trees = (variates < 1).nonzero()
    size, turn, reach = variates[rows, trees] * np.array([[1], [37], [211]]) % 1
    offsets_m = MAX_UNDERSTOREY_OFFSET_M * (0.6 + 0.4 * reach) * np.exp(2j * np.pi * turn)
    east_m, north_m = tree_east_m[trees] + offsets_m.real, tree_north_m[trees] + offsets_m.imag
    min_height_m, max_height_m = height_ranges_m[rows].T
    height_m = min_height_m + (max_height_m - min_height_m) * size
    base_m = terrain.get_elevations_m(east_m, north_m)
    species = np.zeros(len(rows), np.uint8)
    plants = ScatterInstances(
        east_m, north_m, base_m, height_m, height_m * aspects[rows], species, reach
    )
    return plants, kinds[rows].astype(np.int32)


def _hash_positions(
    east_m: FloatArray, north_m: FloatArray, salt: int | NDArray[np.int64]
) -> FloatArray:
    """Return a uniform variate in [0, 1) for each position."""
    values = east_m * (12.9898 + 3.17 * salt) + north_m * (7.8233 + 1.31 * salt)
    return np.asarray(values - np.floor(values))
