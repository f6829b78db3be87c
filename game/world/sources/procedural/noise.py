"""Seeded noise. opensimplex is slow, so one table is sampled, then cropped and upsampled."""

import numpy as np
import opensimplex

from game.world import portable_math
from game.world.grid import HALF_EXTENT_M, Grid
from game.world.sources.procedural.distributions import draw_normal
from game.world.sources.procedural.rasters import upsample_cubic
from game.world.terrain import FloatArray

_TABLE_SIZE = 112
_TABLE_STEP = 0.55


class NoiseGenerator:
    def __init__(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed % 2**64)
        coordinates = np.arange(_TABLE_SIZE) * _TABLE_STEP
        simplex = opensimplex.OpenSimplex(int(self.rng.integers(2**31)))
        table = simplex.noise2array(coordinates, coordinates)
        self._table: Grid = (table / table.std()).astype(np.float32)

    def generate_field(
        self, grid_size: int, feature_size_m: float, max_octaves: int = 3, persistence: float = 0.5
    ) -> Grid:
        """Return fractal noise over the region, with mean 0 and standard deviation about 1.

        `feature_size_m` is the width of the largest features, rounded to a power of two of cells.
        """
        base_level = round(
            float(portable_math.log(2 * HALF_EXTENT_M / feature_size_m)) / portable_math.LN_2
        )
        size = min((2 << base_level) + 1, grid_size)
        total = self._generate_octave(size)
        weights = [1.0]
        while len(weights) < max_octaves and size < grid_size:
            size = 2 * size - 1
            weights.append(weights[-1] * persistence)
            total = upsample_cubic(total, size) + weights[-1] * self._generate_octave(size)
        return upsample_cubic(total / float(np.sqrt(np.square(weights).sum())), grid_size)

    def generate_1d(self, coordinates: FloatArray) -> FloatArray:
        """Return cosine-interpolated value noise in [-1, 1], with one knot per unit."""
        coordinates = coordinates - coordinates.min() + self.rng.random()
        knots = 2 * self.rng.random(int(coordinates.max()) + 2) - 1
        fraction, knot = np.modf(coordinates)
        before, after = knots[knot.astype(int)], knots[knot.astype(int) + 1]
        cosine = portable_math.make_phasor(np.pi * fraction).real
        return np.asarray(before + (after - before) * (1 - cosine) / 2)

    def _generate_octave(self, size: int) -> Grid:
        if size > _TABLE_SIZE:  # Larger than the table, so upsample white noise.
            half_size = size // 2 + 1
            return upsample_cubic(
                draw_normal(self.rng, half_size * half_size).reshape(half_size, half_size), size
            )
        row, column = self.rng.integers(_TABLE_SIZE - size, size=2)
        window = self._table[row : row + size, column : column + size]
        return np.rot90(window, int(self.rng.integers(4))).copy()
