"""The seeded, periodic rasters from which cloud and showers are thresholded."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from game.world.grid import Grid, IndexArray
from game.world.raster_filters import blur_grid, double_resolution
from game.world.terrain import FloatArray
from game.world.weather.weather_map import MAP_SIZE

TILE_SIZE = MAP_SIZE // 2
_COVERS = np.linspace(0.0, 1.0, 129)


class Pattern:
    """A raster that exceeds `get_threshold(cover)` on the fraction `cover` of its area."""

    def __init__(self, values: Grid) -> None:
        self.values = values
        descending = np.sort(values[::2, ::2], axis=None)[::-1]
        self._thresholds = descending[(_COVERS * (len(descending) - 1)).astype(np.intp)]
        self._thresholds[0], self._thresholds[-1] = values.max() + 0.02, values.min() - 0.02

    def get_threshold(self, cover: FloatArray | float) -> Grid:
        return np.asarray(np.interp(cover, _COVERS, self._thresholds), np.float32)


class Patterns(NamedTuple):
    cumulus: Pattern  # the square of the height of a dome, 1 for the largest
    showers: Pattern
    billows: Grid  # 0 to 1, rounded, about 600 m across
    undulation: Grid  # -1 to 1, with a mean of 0, about 2 km across
    growth: Grid  # -1 to 1, with a mean of 0, about 6 km across


def read_periodic(raster: Grid, rows: IndexArray, columns: IndexArray) -> Grid:
    """`raster` must be square, and its size a power of 2."""
    mask = len(raster) - 1
    return raster.take((rows & mask) * len(raster) + (columns & mask))


@lru_cache(maxsize=1)
def generate_patterns(seed: int) -> Patterns:
    rng = np.random.default_rng(seed)
    billows = _generate_domes(rng, TILE_SIZE, 32, 0.55, 0.8)
    billows = _normalise_range(billows + 0.3 * _generate_domes(rng, TILE_SIZE, 64, 0.55, 0.8))
    growth = _generate_noise(rng, TILE_SIZE // 2, (1, 2, 3, 5))
    undulation = _generate_noise(rng, TILE_SIZE, (1, 2, 3, 5))
    cumulus = _generate_domes(rng, TILE_SIZE, 16, 0.0, 0.7) / 0.7**2
    # Lobes break up the circular outlines, and become turrets on the top.
    cumulus += 0.85 * (billows - 0.7) + 0.14 * _generate_noise(rng, TILE_SIZE, (1, 2))
    showers = _generate_domes(rng, TILE_SIZE, 8, 0.25, 0.55) / 0.55**2
    showers += 0.16 * _generate_noise(rng, TILE_SIZE, (1, 2, 3))
    return Patterns(
        Pattern(cumulus),
        Pattern(double_resolution(showers)),
        billows,
        undulation,
        double_resolution(double_resolution(growth)),
    )


def _generate_domes(
    rng: np.random.Generator, size: int, cell_count: int, min_radius: float, max_radius: float
) -> Grid:
    """Return the maximum of radius² - distance² over one random point per cell, in cell units."""
    east, north, fraction = rng.random((3, cell_count, 1, cell_count, 1), np.float32)
    radius = min_radius + (max_radius - min_radius) * fraction
    cell_size = size // cell_count
    offsets = (np.arange(cell_size, dtype=np.float32) + 0.5) / cell_size
    domes = np.full((cell_count, cell_size, cell_count, cell_size), -np.inf, np.float32)
    for row_shift in (-1, 0, 1):
        for column_shift in (-1, 0, 1):
            x, y, r = np.roll((east, north, radius), (row_shift, column_shift), (1, 3))
            dx, dy = offsets + column_shift - x, offsets[:, None, None] + row_shift - y
            np.maximum(domes, (r * r - dx * dx) - dy * dy, out=domes)
    return domes.reshape(size, size)


def _generate_noise(rng: np.random.Generator, size: int, blur_steps: tuple[int, ...]) -> Grid:
    noise = blur_grid(rng.random((size, size), np.float32), blur_steps)
    noise = (noise - noise.mean()) / (1.5 * noise.std())
    return np.asarray(noise / np.sqrt(1 + noise * noise), np.float32)


def _normalise_range(values: FloatArray) -> Grid:
    return np.asarray((values - values.min()) / np.ptp(values), np.float32)
