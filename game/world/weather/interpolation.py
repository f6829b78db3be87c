"""The interpolation of weather_map.py, applied to texels that are computed on demand."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from game.world.grid import IndexArray
from game.world.terrain import FloatArray
from game.world.weather.weather_map import (
    KEYFRAME_INTERVAL_S,
    MAP_SIZE,
    Keyframe,
    convert_to_texels,
    locate_keyframe,
)

PATCH_SIZE = 16
ROWS_PER_BAND = 32  # limits how long one numpy call can hold the GIL
_PATCH_OFFSETS = np.indices((PATCH_SIZE + 1, PATCH_SIZE + 1)).reshape(2, -1)
_CORNER_OFFSETS = np.array([[0, 0, 1, 1], [0, 1, 0, 1]])[..., None]

type TexelFunction = Callable[[Keyframe, IndexArray, IndexArray], Sequence[FloatArray]]


class FieldSampler:
    """`compute_texels(keyframe, rows, columns)` returns one array for each channel."""

    def __init__(self, compute_texels: TexelFunction, drift_mps: tuple[float, float]) -> None:
        self._compute_texels, self._drift_mps = compute_texels, drift_mps
        self._get_patch = lru_cache(maxsize=32)(self._compute_patch)

    def sample_point(self, east_m: float, north_m: float, t: float) -> list[float]:
        index, blend = locate_keyframe(t)
        first = self._sample_keyframe(index, east_m, north_m, t)
        second = self._sample_keyframe(index + 1, east_m, north_m, t)
        return [a + (b - a) * blend for a, b in zip(first, second, strict=True)]

    def sample_points(
        self, east_m: FloatArray, north_m: FloatArray, t: FloatArray | float
    ) -> FloatArray:
        """Return an array indexed [channel, *position's index]."""
        east_m, north_m, times = np.broadcast_arrays(east_m, north_m, t)
        position = times.ravel() / KEYFRAME_INTERVAL_S
        index, blend = np.floor(position).astype(np.intp), position % 1
        values = []
        for keyframe in (index, index + 1):
            x, y = self._locate_texel(east_m.ravel(), north_m.ravel(), position - keyframe)
            columns, rows = np.floor(x).astype(np.intp), np.floor(y).astype(np.intp)
            corners = self._compute_texels(
                keyframe, rows + _CORNER_OFFSETS[0], columns + _CORNER_OFFSETS[1]
            )
            a, b, c, d = np.stack(corners, axis=1)
            south, north = a + (b - a) * (x - columns), c + (d - c) * (x - columns)
            values.append(south + (north - south) * (y - rows))
        blended = values[0] + (values[1] - values[0]) * blend
        return np.asarray(blended.reshape(len(blended), *east_m.shape))

    def fill_rasters(self, keyframe: int, rasters: Sequence[FloatArray]) -> None:
        indices = np.arange(MAP_SIZE)
        for start in range(0, MAP_SIZE, ROWS_PER_BAND):
            band = slice(start, start + ROWS_PER_BAND)
            channels = self._compute_texels(keyframe, indices[band, None], indices[None])
            for raster, channel in zip(rasters, channels, strict=True):
                raster[band] = channel

    def _locate_texel[Value: (float, FloatArray)](
        self, east_m: Value, north_m: Value, age_keyframes: Value
    ) -> tuple[Value, Value]:
        age_s, (east_mps, north_mps) = age_keyframes * KEYFRAME_INTERVAL_S, self._drift_mps
        return (
            convert_to_texels(east_m - east_mps * age_s),
            convert_to_texels(north_m - north_mps * age_s),
        )

    def _sample_keyframe(
        self, keyframe: int, east_m: float, north_m: float, t: float
    ) -> list[float]:
        x, y = self._locate_texel(east_m, north_m, t / KEYFRAME_INTERVAL_S - keyframe)
        column, row = math.floor(x), math.floor(y)
        u, v = x - column, y - row
        i = row % PATCH_SIZE * (PATCH_SIZE + 1) + column % PATCH_SIZE
        j = i + PATCH_SIZE + 1
        values = []
        for texels in self._get_patch(keyframe, row // PATCH_SIZE, column // PATCH_SIZE):
            south = texels[i] + (texels[i + 1] - texels[i]) * u
            north = texels[j] + (texels[j + 1] - texels[j]) * u
            values.append(south + (north - south) * v)
        return values

    def _compute_patch(self, keyframe: int, patch_row: int, patch_column: int) -> list[list[float]]:
        rows = _PATCH_OFFSETS[0] + patch_row * PATCH_SIZE
        columns = _PATCH_OFFSETS[1] + patch_column * PATCH_SIZE
        return [channel.tolist() for channel in self._compute_texels(keyframe, rows, columns)]
