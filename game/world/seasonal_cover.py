"""The layers that summer and winter add to a terrain. Physics, renderer and chart share them.

They are derived from the stored layers, and have the same layout. Each is present where its
bilinearly interpolated value exceeds COVER_THRESHOLD.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from game.world.grid import (
    CELL_SIZE_M,
    HALF_EXTENT_M,
    Float16Array,
    Grid,
    Mask,
    NibbleLayer,
    UInt8Array,
    split_rows,
)

if TYPE_CHECKING:  # region.py imports this module.
    from game.world.region import Prop

PACKED_RADIUS_M = 34.0  # around each building, tent and windsock
_PACKED_RAMP_M = 2 * CELL_SIZE_M  # wide enough for bilinear interpolation to keep a disc round
_LAKE_SHORE_DISTANCE_M = -80.0  # no river is twice this wide
_MIN_LAKE_LEVEL_M = 1.0
_LAKE_GROWTH_STEP_COUNT = 10  # of two cells each, from a lake's interior into its bays
_SUMMER_SNOW_LINE_M, _SUMMER_SNOW_RAMP_M = 1500.0, 420.0
_SNOW_LINE_PER_NORTH_GRADIENT_M = 260.0
_SNOW_LINE_PER_CONVEXITY = 22.0
_CONVEXITY_CELLS = 2


class WinterCover(NamedTuple):
    ice: UInt8Array  # applies only to water
    packed_snow: UInt8Array  # the ground of villages and camps, without the strips


def compute_winter_cover(heights: Grid, shore: Float16Array, props: Sequence[Prop]) -> WinterCover:
    return WinterCover(_compute_lake_ice(heights, shore), _compute_packed_snow(len(heights), props))


def compute_summer_snow(heights: Grid, snow: NibbleLayer) -> UInt8Array:
    """Return the part of `snow` that lasts the summer: high, on north faces and in gullies."""
    result, step = np.zeros(heights.shape, np.uint8), _CONVEXITY_CELLS
    for band in split_rows(len(heights) - 2 * step):
        rows, columns = slice(band.start + step, band.stop + step), slice(step, -step)
        centre, south = heights[rows, columns], heights[band, columns]
        north = heights[rows.start + step : rows.stop + step, columns]
        mean = (north + south + heights[rows, 2 * step :] + heights[rows, : -2 * step]) / 4
        snow_line_m = (north - south) * (_SNOW_LINE_PER_NORTH_GRADIENT_M / (2 * step * CELL_SIZE_M))
        snow_line_m += _SUMMER_SNOW_LINE_M + _SNOW_LINE_PER_CONVEXITY * (centre - mean)
        fraction = ((centre - snow_line_m) / _SUMMER_SNOW_RAMP_M + 0.5).clip(0, 1)
        result[rows, columns] = snow[rows, columns] * fraction
    return result


def sample_layer(layer: UInt8Array | Float16Array, east_m: float, north_m: float) -> float:
    """The scalar form of `grid.sample_bilinear`, for the tick."""
    last = len(layer) - 1
    x = min(max((east_m / HALF_EXTENT_M + 1) * last / 2, 0.0), last - 1.0)
    y = min(max((north_m / HALF_EXTENT_M + 1) * last / 2, 0.0), last - 1.0)
    column, row = int(x), int(y)
    corners: list[list[float]] = layer[row : row + 2, column : column + 2].tolist()
    (a, b), (c, d), u, v = *corners, x - column, y - row
    return (a + (b - a) * u) * (1.0 - v) + (c + (d - c) * u) * v


def _compute_lake_ice(heights: Grid, shore: Float16Array) -> UInt8Array:
    """A lake is wide, level and above the sea. A river slopes, so the ice ends at its mouth."""
    levels_m, shore_m = heights[::2, ::2], shore[::2, ::2].astype(np.float32)
    is_lake: Mask = (shore_m < _LAKE_SHORE_DISTANCE_M) & (levels_m > _MIN_LAKE_LEVEL_M)
    is_level_north, is_level_east = levels_m[1:] == levels_m[:-1], np.diff(levels_m) == 0
    is_lake[1:] &= is_level_north
    for _ in range(_LAKE_GROWTH_STEP_COUNT):
        _dilate_mask(is_lake, is_level_north, is_level_east)
    _dilate_mask(is_lake, np.True_, np.True_)  # covers the cells that the shoreline crosses
    ice = (is_lake * np.uint8(15)).repeat(2, axis=0).repeat(2, axis=1)[1:, 1:]
    for axis in (0, 1):
        ice = np.roll(ice, 1, axis) + np.roll(ice, -1, axis) + 2 * ice
    return np.asarray(ice + (ice >> 4), np.uint8)


def _dilate_mask(mask: Mask, joins_north: Mask | np.bool_, joins_east: Mask | np.bool_) -> None:
    """Grow `mask` in place by one node, across the edges that the other arguments allow."""
    mask[1:] |= mask[:-1] & joins_north
    mask[:-1] |= mask[1:] & joins_north
    mask[:, 1:] |= mask[:, :-1] & joins_east
    mask[:, :-1] |= mask[:, 1:] & joins_east


def _compute_packed_snow(grid_size: int, props: Sequence[Prop]) -> UInt8Array:
    packed = np.zeros((grid_size, grid_size), np.uint8)
    nodes_m = np.linspace(-HALF_EXTENT_M, HALF_EXTENT_M, grid_size)
    reach_m = PACKED_RADIUS_M + _PACKED_RAMP_M / 2
    for east_m, north_m, _ in (prop.position for prop in props if prop.kind != "marker"):
        rows, columns = (
            slice(*nodes_m.searchsorted((centre_m - reach_m, centre_m + reach_m)))
            for centre_m in (north_m, east_m)
        )
        distances_m = np.hypot(nodes_m[columns] - east_m, nodes_m[rows, None] - north_m)
        weights = ((reach_m - distances_m) / _PACKED_RAMP_M).clip(0, 1) * 255
        packed[rows, columns] = np.maximum(packed[rows, columns], weights)
    return packed
