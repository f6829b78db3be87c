"""The rasters of the weather at one keyframe, and the rule that interpolates them.

A raster is indexed [row, column], south to north and west to east, and spans the region. Values
lie at texel centres, so the texture coordinate of a position is `position / MAP_WIDTH_M + 0.5`.

At time t, with `index, blend = locate_keyframe(t)`, a field is the linear blend of maps `index`
and `index + 1`. Each is read bilinearly at `position - drift_mps * (t - map.t)`, and repeats.
`fog_top_m` does not drift, and is clamped to the edge.
"""

import math
from typing import NamedTuple

from game.world.grid import HALF_EXTENT_M, Grid, IndexArray
from game.world.terrain import FloatArray

MAP_SIZE = 512
MAP_WIDTH_M = 2 * HALF_EXTENT_M
MAP_CELL_M = MAP_WIDTH_M / MAP_SIZE
KEYFRAME_INTERVAL_S = 48.0
NO_FOG_M = -1000.0

type Keyframe = int | IndexArray  # an array gives each texel its own


class WeatherMap(NamedTuple):
    t: float
    drift_mps: tuple[float, float]  # east and north; the same at every keyframe
    base_m: Grid  # defined, and smooth, outside cloud too
    top_m: Grid  # below `base_m` where there is no cloud
    fog_top_m: Grid  # below the ground where there is no fog
    precipitation: Grid  # 0 to 1, from the ground up to `top_m`


class WeatherColumns(NamedTuple):
    """The fields of `WeatherMap` at an array of positions."""

    base_m: FloatArray
    top_m: FloatArray
    fog_top_m: FloatArray
    precipitation: FloatArray


def locate_keyframe(t: float) -> tuple[int, float]:
    """Return the index of the last keyframe at or before `t`, and the weight of the next one."""
    position = t / KEYFRAME_INTERVAL_S
    index = math.floor(position)
    return index, position - index


def convert_to_texels[Value: (float, FloatArray)](coordinate_m: Value) -> Value:
    """Return the fractional index along one axis, which is whole at a texel's centre."""
    return coordinate_m / MAP_CELL_M + (MAP_SIZE - 1) / 2
