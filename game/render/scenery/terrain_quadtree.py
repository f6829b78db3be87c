"""Per-square values of the region, aggregated for every patch size."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.world.grid import HALF_EXTENT_M, IndexArray
from game.world.terrain import FloatArray


def reduce_squares(nodes: NDArray[Any], cell_count: int, operation: np.ufunc) -> NDArray[Any]:
    """Reduce each square of `cell_count` cells a side with `operation`, including its edges."""
    for _ in range(2):
        interior = operation.reduce(nodes[:-1].reshape(-1, cell_count, nodes.shape[1]), axis=1)
        nodes = np.ascontiguousarray(operation(interior, nodes[cell_count::cell_count]).T)
    return nodes


def build_pyramid_levels(squares: NDArray[Any], operation: np.ufunc) -> list[NDArray[Any]]:
    """Return `squares` and its successive 2 × 2 reductions by `operation`, down to 1 × 1."""
    tables = [squares]
    while len(tables[-1]) > 1:
        rows = operation(tables[-1][::2], tables[-1][1::2])
        tables.append(operation(rows[:, ::2], rows[:, 1::2]))
    return tables


class TerrainQuadtree:
    def __init__(self, tables: Sequence[NDArray[Any]], sizes_m: FloatArray) -> None:
        """`tables` are pyramid levels, [..., row, column]. `sizes_m` is each LOD's patch size."""
        sides = np.array([table.shape[-1] for table in tables])
        # Each LOD reads the finest table in which one square contains a whole patch.
        table_indices = np.minimum(
            (2 * HALF_EXTENT_M / sides).searchsorted(sizes_m), len(tables) - 1
        )
        self._starts, self._sides = np.cumsum([0, *sides**2])[table_indices], sides[table_indices]
        self._values: NDArray[Any] = np.hstack(
            [table.reshape(*table.shape[:-2], -1) for table in tables]
        )

    def sample_patches(
        self, levels: IndexArray, east_m: FloatArray, north_m: FloatArray
    ) -> NDArray[Any]:
        """Return the values at the given patch centres, clamped to the region's edge."""
        sides = self._sides[levels]
        column, row = (
            np.minimum(
                np.maximum(coordinate_m / (2 * HALF_EXTENT_M) + 0.5, 0) * sides, sides - 1
            ).astype(int)
            for coordinate_m in (east_m, north_m)
        )
        return np.asarray(self._values.take(self._starts[levels] + row * sides + column, axis=-1))
