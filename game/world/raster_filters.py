"""Filters for rasters that wrap at their edges."""

import numpy as np

from game.world.grid import Grid
from game.world.terrain import FloatArray


def blur_grid(values: FloatArray, steps: tuple[int, ...]) -> Grid:
    """Apply a wrapping three-tap box blur for each tap spacing in `steps`."""
    for step in steps:
        for axis in (0, 1):
            values = np.roll(values, step, axis) + values + np.roll(values, -step, axis)
            values /= 3
    return np.asarray(values, np.float32)


def double_resolution(values: Grid) -> Grid:
    return blur_grid(values.repeat(2, 0).repeat(2, 1), (1,))
