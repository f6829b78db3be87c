"""Derives the surface current, which carries a floating aircraft and the drawn ripples."""

from weakref import WeakKeyDictionary

import numpy as np

from game.world.grid import CELL_SIZE_M, HALF_EXTENT_M, Grid, UInt8Array
from game.world.raster_filters import blur_grid
from game.world.seasonal_cover import sample_layer
from game.world.terrain import Terrain

MAP_SIZE_PX = 512
CURRENT_STEP_MPS = 1 / 32  # the step of the current map's bytes, centred on 128
MIN_CURRENT_MPS, MAX_CURRENT_MPS = 1.5, 3.2
_SPEED_PER_ROOT_GRADIENT_MPS = 14.0  # Chézy's formula: speed grows with the root of the gradient.
# The current slows to rest where the water nearby is this far from a shore, as in a lake.
_RIVER_HALF_WIDTH_M, _LAKE_HALF_WIDTH_M = 50.0, 110.0

_current_maps: WeakKeyDictionary[Terrain, UInt8Array] = WeakKeyDictionary()


def get_current_map(terrain: Terrain) -> UInt8Array:
    """Return the east and north current over the region, in CURRENT_STEP_MPS about 128."""
    if terrain not in _current_maps:
        _current_maps[terrain] = _compute_current_map(terrain)
    return _current_maps[terrain]


def sample_current_mps(terrain: Terrain, east_m: float, north_m: float) -> tuple[float, float]:
    if not terrain.rivers:
        return 0.0, 0.0
    # The map has a value at the centre of each texel, and a layer has one at each corner.
    scale, currents = MAP_SIZE_PX / (MAP_SIZE_PX - 1), get_current_map(terrain)
    x_m, y_m = (east_m + CELL_SIZE_M / 2) * scale, (north_m + CELL_SIZE_M / 2) * scale
    east, north = (round(sample_layer(currents[..., axis], x_m, y_m), 6) for axis in (0, 1))
    return (east - 128) * CURRENT_STEP_MPS, (north - 128) * CURRENT_STEP_MPS


def _compute_current_map(terrain: Terrain) -> UInt8Array:
    sums = np.zeros((3, MAP_SIZE_PX, MAP_SIZE_PX), np.float32)  # east, north and sample count
    for river in terrain.rivers:
        east_m, north_m = river.T
        tangents = np.gradient(river, axis=0)
        lengths_m = np.hypot(*tangents.T) + 1e-6
        gradients = -np.gradient(terrain.get_elevations_m(east_m, north_m)) / lengths_m
        speeds_mps = MIN_CURRENT_MPS + _SPEED_PER_ROOT_GRADIENT_MPS * np.sqrt(gradients.clip(0))
        speeds_mps = speeds_mps.clip(max=MAX_CURRENT_MPS)
        columns, rows = ((river.T / HALF_EXTENT_M + 1) * (MAP_SIZE_PX / 2)).astype(np.intp)
        values = *(tangents.T * (speeds_mps / lengths_m)), 1.0
        for total, value in zip(sums, values, strict=True):
            np.add.at(total, (rows, columns), value)
    # The wide blur reaches the side channels, and the narrow one keeps the main channel's bends.
    east, north, count = (3 * total + blur_grid(total, (1, 2)) for total in sums)
    weights = _compute_river_weights(terrain) / (count + 0.05)
    currents_mps = np.stack([east, north], axis=-1) * weights[..., None]
    return np.asarray(currents_mps / CURRENT_STEP_MPS + 128.5, np.uint8)


def _compute_river_weights(terrain: Terrain) -> Grid:
    """Return 1 in a channel and 0 in open water, including its margins and its bays."""
    nodes = ((np.arange(MAP_SIZE_PX) + 0.5) / MAP_SIZE_PX * (len(terrain.shore) - 1)).astype(int)
    offshore_m = -terrain.shore[np.ix_(nodes, nodes)].astype(np.float32)
    for axis in (0, 0, 1, 1):
        neighbours = np.maximum(np.roll(offshore_m, 1, axis), np.roll(offshore_m, -1, axis))
        offshore_m = np.maximum(offshore_m, neighbours)
    weights = (_LAKE_HALF_WIDTH_M - offshore_m) / (_LAKE_HALF_WIDTH_M - _RIVER_HALF_WIDTH_M)
    return np.asarray(weights.clip(0, 1), np.float32)
