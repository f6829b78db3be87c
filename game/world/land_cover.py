"""The land cover layers, used for rendering, the chart, tyre friction and tree placement."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from game.world.grid import NibbleLayer, UInt8Array

COVER_THRESHOLD = 127.5


class LandCover[Layer: (UInt8Array, NibbleLayer)](NamedTuple):
    """Layers from 0 to 255. Dry terrain is grass unless a soil layer exceeds COVER_THRESHOLD."""

    forest: Layer  # tree density
    birch: Layer  # the fraction of trees that are birch; the others are spruce
    tundra: Layer  # the first soil layer; each later one covers the earlier ones
    scree: Layer
    rock: Layer
    snow: Layer
    gravel: Layer
    sand: Layer


def create_cover_pairs(grid_size: int) -> list[UInt8Array]:
    """Return zeroed arrays with two layers per byte, the format in memory and on disk."""
    return [np.zeros((grid_size, grid_size), np.uint8) for _ in LandCover._fields[::2]]


def unpack_cover(pairs: Sequence[UInt8Array]) -> LandCover[NibbleLayer]:
    return LandCover(*(NibbleLayer(pair, shift) for pair in pairs for shift in (4, 0)))
