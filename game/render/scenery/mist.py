"""The mist that lies in the valleys at dawn."""

import numpy as np

from game.world.grid import Grid
from game.world.raster_filters import blur_grid
from game.world.valleys import find_valleys

MAX_THICKNESS_M = 125.0
_HOURS, _AMOUNTS = (0.0, 3.0, 6.5, 8.5, 19.5, 24.0), (0.4, 1.0, 1.0, 0.0, 0.0, 0.4)


def compute_mist_amount(hour: float) -> float:
    """Return 0..1. Mist gathers overnight, and the morning sun evaporates it."""
    return float(np.interp(hour % 24, _HOURS, _AMOUNTS))


def compute_mist_tops(heights: Grid) -> Grid:
    """Return the altitude of the mist's upper surface, at the resolution of `find_valleys`."""
    floors_m, enclosure = find_valleys(heights)
    noise = blur_grid(np.random.default_rng(3).normal(size=floors_m.shape), (1, 1, 2))
    patches = np.clip(0.68 + 2.4 * noise, 0, 1)
    return np.asarray(floors_m + MAX_THICKNESS_M * enclosure * patches - 5.0, np.float32)
