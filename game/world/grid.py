"""The square grid that a region's layers share, and interpolation between its nodes.

A layer is indexed [row, column]: rows run south to north and columns west to east, and the centre
node is the origin. Samples outside the grid are clamped to the edge, which is open sea.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.world.terrain import FloatArray

GRID_SIZE = 2049
CELL_SIZE_M = 24.0
HALF_EXTENT_M = CELL_SIZE_M * (GRID_SIZE - 1) / 2

NIBBLE_STEP = 17
_ROWS_PER_BAND = 48

Grid = NDArray[np.float32]
UInt8Array = NDArray[np.uint8]
Float16Array = NDArray[np.float16]
IndexArray = NDArray[np.intp]
Mask = NDArray[np.bool_]

# Row k, multiplied by four consecutive nodes, gives the Catmull-Rom coefficient of t**k.
CATMULL_ROM = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2


class NibbleLayer:
    """A layer of multiples of NIBBLE_STEP, packed in 4 bits each. Indexing returns uint8 values."""

    def __init__(self, packed: UInt8Array, shift: int) -> None:
        self._packed, self._shift = packed, shift

    def __len__(self) -> int:
        return len(self._packed)

    def __getitem__(self, index: Any) -> UInt8Array:
        return np.asarray((self._packed[index] >> self._shift & 15) * np.uint8(NIBBLE_STEP))

    def __setitem__(self, index: Any, values: UInt8Array) -> None:
        other_nibble = self._packed[index] & np.uint8(0xF0 >> self._shift)
        self._packed[index] = other_nibble | values // NIBBLE_STEP << self._shift

    def ravel(self) -> NibbleLayer:
        return NibbleLayer(self._packed.ravel(), self._shift)


AnyLayer = Grid | Float16Array | UInt8Array | NibbleLayer


def split_rows(row_count: int) -> list[slice]:
    """Split the rows into bands, so that temporary arrays are small and stay in the CPU cache."""
    return [
        slice(row, min(row + _ROWS_PER_BAND, row_count))
        for row in range(0, row_count, _ROWS_PER_BAND)
    ]


def locate_cell(coordinate_m: ArrayLike, grid_size: int) -> tuple[IndexArray, FloatArray]:
    """Return the cell index along one axis and the fractional position within that cell.

    The index is clamped to leave one node on each side for cubic interpolation.
    """
    cells_per_m = (grid_size - 1) / (2 * HALF_EXTENT_M)
    index = (np.asarray(coordinate_m, np.float64) + HALF_EXTENT_M) * cells_per_m
    index = np.maximum(index, 1.0)
    index = np.minimum(index, grid_size - 3.0)
    cell = index.astype(np.intp)
    return cell, index - cell


def sample_bilinear(layer: AnyLayer, east_m: ArrayLike, north_m: ArrayLike) -> FloatArray:
    """Interpolate `layer`, which may have any size but must span the region."""
    grid_size, flat = len(layer), layer.ravel()
    (column, u), (row, v) = locate_cell(east_m, grid_size), locate_cell(north_m, grid_size)
    index = row * grid_size + column
    south = flat[index] * (1 - u) + flat[index + 1] * u
    north = flat[index + grid_size] * (1 - u) + flat[index + grid_size + 1] * u
    return np.asarray(south + (north - south) * v)


def sample_bicubic(layer: Grid, east_m: ArrayLike, north_m: ArrayLike) -> FloatArray:
    """Catmull-Rom interpolation: exact at the nodes and on a plane, with a continuous gradient."""
    grid_size, flat = len(layer), layer.ravel()
    (column, u), (row, v) = locate_cell(east_m, grid_size), locate_cell(north_m, grid_size)
    corner = (row - 1) * grid_size + column - 1
    a, b, c, d = compute_cubic_weights(u)
    total = np.zeros(np.shape(corner))
    for row_offset, weight in enumerate(compute_cubic_weights(v)):
        row_values = flat[row_offset * grid_size :]
        total += weight * (
            row_values[corner] * a
            + row_values[1:][corner] * b
            + row_values[2:][corner] * c
            + row_values[3:][corner] * d
        )
    return total


def compute_cubic_weights(t: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray, FloatArray]:
    complement = 1 - t
    before, after = -0.5 * t * complement * complement, -0.5 * t * t * complement
    return before, complement - 2 * before + after, t + before - 2 * after, after
