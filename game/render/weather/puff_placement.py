"""Fills a cloud height field with spheres, largest first. Each is drawn as one billboard."""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.world.grid import Grid, IndexArray
from game.world.weather.weather_map import MAP_CELL_M, MAP_SIZE, MAP_WIDTH_M


class _Level(NamedTuple):
    radius_m: float
    block_size: int  # in texels. A block has at most one stack of spheres.
    stack_limit: int
    min_rise: float  # in radii, above the surface that is already filled


_LEVELS = (
    _Level(860, 8, 5, 1.0),
    _Level(480, 4, 3, 0.9),
    _Level(290, 4, 3, 0.62),
    _Level(165, 2, 2, 0.85),
)
_MAX_STACK = max(level.stack_limit for level in _LEVELS)
_STACK_SPACING = 1.05  # in radii
# A puff is drawn over a deck's upper sheet if its centre is at most this many radii below it.
UPPER_PUFF_RADII = 0.3
_UPPER_PUFF_DEPTH_M = 160.0  # below the sheet, where such a puff is clipped
_RANGE_PER_RADIUS = 42.0
_SOLITARY_RANGE_FACTOR = 2.6  # for a sphere that is the body of a cloud, and not a detail of it


class Puffs(NamedTuple):
    ids: IndexArray  # the same block has the same id in every keyframe
    # Rows: east, north, altitude, radius, the altitude below which it is clipped, the altitude of
    # the upper sheet, and the range at which it has faded out. All are in metres.
    values_m: NDArray[np.float32]


NO_PUFFS = Puffs(np.zeros(0, np.intp), np.zeros((7, 0), np.float32))


def place_puffs(base_m: Grid, top_m: Grid, floor_m: Grid, sheet_m: Grid, detail: float) -> Puffs:
    """Return spheres that approximate the volume between `floor_m` and `top_m`.

    `detail` scales the range of the smaller spheres of a deck.
    """
    top_m = np.maximum(top_m, floor_m)
    filled_m = floor_m.copy()
    # This breaks ties on a flat top.
    jitter = np.random.default_rng(1).random((3, MAP_SIZE, MAP_SIZE), np.float32) - 0.5
    ids, values = [], []
    for level_index, level in enumerate(_LEVELS):
        radius_m = level.radius_m
        centres_m = _erode_by_sphere(top_m, radius_m) + jitter[0] * (0.25 * radius_m)
        for rows, columns in _iter_best_texels(centres_m + radius_m, filled_m, level):
            texels = rows, columns
            centre_m, support_m = centres_m[texels], filled_m[texels]
            is_solitary = support_m <= base_m[texels]
            factors = np.where(sheet_m[texels] > base_m[texels] + 100.0, detail, 1.0)
            range_m = (
                radius_m
                * _RANGE_PER_RADIUS
                * np.where(is_solitary, _SOLITARY_RANGE_FACTOR, factors)
            )
            upper_floor_m = np.maximum(floor_m[texels], sheet_m[texels] - _UPPER_PUFF_DEPTH_M)
            blocks = rows // level.block_size * MAP_SIZE + columns // level.block_size
            for depth in range(level.stack_limit):
                altitude_m = centre_m - depth * _STACK_SPACING * radius_m
                is_used = (altitude_m > support_m - 0.1 * radius_m) | (depth == 0)
                offsets = jitter[1:, (rows + depth) % MAP_SIZE, columns] * min(depth, 1) * 0.6
                east_m, north_m = (np.array([columns, rows]) + 0.5) * MAP_CELL_M - MAP_WIDTH_M / 2
                is_upper = altitude_m + UPPER_PUFF_RADII * radius_m >= sheet_m[texels]
                # Inside a deck, the sheet covers every puff that is drawn before it.
                is_used &= is_upper | (floor_m[texels] < base_m[texels] + 100.0)
                fields = [
                    east_m + offsets[0] * radius_m,
                    north_m + offsets[1] * radius_m,
                    altitude_m,
                    np.full(len(rows), radius_m),
                    np.where(is_upper, upper_floor_m, floor_m[texels]),
                    sheet_m[texels],
                    range_m,
                ]
                values.append(np.array(fields, np.float32)[:, is_used])
                ids.append(((blocks * len(_LEVELS) + level_index) * _MAX_STACK + depth)[is_used])
            _add_spheres(filled_m, rows, columns, centre_m, radius_m)
    return Puffs(np.concatenate(ids), np.hstack(values))


def _erode_by_sphere(top_m: Grid, radius_m: float) -> Grid:
    """Return the highest centre at which a sphere stays under `top_m`, tested at 13 points."""
    centres_m = top_m - radius_m
    for fraction, count, phase in ((0.45, 4, 0.5), (0.8, 8, 0.0)):
        height_m = radius_m * math.sqrt(1 - fraction**2)
        for step in range(count):
            angle = (step + phase) / count * math.tau
            shift = [
                round(fraction * radius_m / MAP_CELL_M * f(angle)) for f in (math.sin, math.cos)
            ]
            np.minimum(centres_m, np.roll(top_m, shift, (0, 1)) - height_m, out=centres_m)
    return centres_m


def _iter_best_texels(
    summits_m: Grid, filled_m: Grid, level: _Level
) -> Iterator[tuple[IndexArray, IndexArray]]:
    """Yield the rows and columns at which a sphere rises furthest above `filled_m` in its block.

    Adjacent blocks are in separate batches, and the caller updates `filled_m` between batches.
    """
    size = level.block_size
    count = MAP_SIZE // (2 * size)
    shape = (count, 2, size, count, 2, size)
    for row_phase, column_phase in product((0, 1), repeat=2):
        batch = np.s_[:, row_phase, :, :, column_phase]
        rises_m = summits_m.reshape(shape)[batch] - filled_m.reshape(shape)[batch]
        rises_m = rises_m.transpose(0, 2, 1, 3).reshape(count, count, -1)
        block_rows, block_columns = (
            rises_m.max(axis=2) > level.min_rise * level.radius_m
        ).nonzero()
        rows, columns = np.divmod(rises_m[block_rows, block_columns].argmax(axis=1), size)
        yield (
            (2 * block_rows + row_phase) * size + rows,
            (2 * block_columns + column_phase) * size + columns,
        )


def _add_spheres(
    filled_m: Grid, rows: IndexArray, columns: IndexArray, centres_m: Grid, radius_m: float
) -> None:
    reach = int(radius_m / MAP_CELL_M)
    offsets = np.indices((2 * reach + 1,) * 2).reshape(2, -1) - reach
    squared_heights = radius_m**2 - (offsets**2).sum(axis=0) * MAP_CELL_M**2
    row_offsets, column_offsets = offsets[:, squared_heights > 0]
    heights_m = np.sqrt(squared_heights[squared_heights > 0], dtype=np.float32)
    indices = (rows[:, None] + row_offsets) % MAP_SIZE * MAP_SIZE
    indices += (columns[:, None] + column_offsets) % MAP_SIZE
    np.maximum.at(filled_m.ravel(), indices.ravel(), (centres_m[:, None] + heights_m).ravel())
