"""The valleys of a region, in which mist and fog collect."""

from typing import NamedTuple

import numpy as np

from game.world.grid import Grid
from game.world.raster_filters import blur_grid

NODE_STRIDE = 8
FULL_RELIEF_M = 130.0  # of the land around a valley floor


class Valleys(NamedTuple):
    """Rasters with a value at every `NODE_STRIDE`th node of the terrain."""

    floor_m: Grid  # the elevation of the lowest land within about 1 km
    enclosure: Grid  # 1 in a deep valley, 0 on a plain and on the open sea


def find_valleys(heights: Grid) -> Valleys:
    # The sea bed's slopes are not valleys.
    floors = coarse_heights = np.maximum(heights[::NODE_STRIDE, ::NODE_STRIDE], 0.0)
    for step in (1, 2, 3):
        for axis in (0, 1):
            floors = np.min([np.roll(floors, shift, axis) for shift in (-step, 0, step)], axis=0)
    floors = blur_grid(floors, (1, 2))
    relief = np.clip((blur_grid(coarse_heights, (1, 3, 7)) - floors) / FULL_RELIEF_M, 0, 1)
    # The enclosure falls toward the coast, so that mist does not spread over the sea.
    land_fraction = blur_grid((coarse_heights > 0).astype(np.float32), (1, 2))
    inland = np.clip(2 * land_fraction - 1, 0, 1)
    return Valleys(floors, np.asarray(relief * inland, np.float32))
