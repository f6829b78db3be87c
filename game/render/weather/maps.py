"""The weather's textures. Each holds an even and an odd keyframe, which shaders blend."""

from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from panda3d.core import SamplerState, Texture

from game.render.meshes import configure_texture, get_channel_views
from game.render.weather.keyframes import Keyframe, KeyframeCache
from game.world.grid import Grid, IndexArray, sample_bilinear
from game.world.raster_filters import blur_grid
from game.world.terrain import FloatArray, Terrain
from game.world.weather.weather import Weather
from game.world.weather.weather_map import (
    MAP_SIZE,
    MAP_WIDTH_M,
    locate_keyframe,
)

MAX_CONTINUOUS_STEP_S = 2.0  # A longer step in time is a seek, which uploads every map at once.


class _KeyframeTexture:
    """Two rasters of an even keyframe in red and green, and of an odd one in blue and alpha."""

    def __init__(
        self, name: str, size: int, dtype: str, select: Callable[[Keyframe], tuple[Any, Any]]
    ) -> None:
        self.texture, self._select = Texture(name), select
        configure_texture(self.texture, (size, size, 4), dtype)
        self.texture.minfilter = self.texture.magfilter = SamplerState.FT_linear
        self._channels = get_channel_views(self.texture.modify_ram_image(), (size, size, 4), dtype)

    def write_keyframe(self, index: int, keyframe: Keyframe) -> None:
        self.texture.modify_ram_image()  # marks it for upload
        for channel, raster in enumerate(self._select(keyframe), index % 2 * 2):
            self._channels[channel][:] = raster


class DeckSample(NamedTuple):
    cover: float
    sheet_m: float


class WeatherMaps:
    def __init__(self, weather: Weather, terrain: Terrain, puff_detail: float) -> None:
        self._weather, self._cache = weather, KeyframeCache(weather, puff_detail)
        ground_m, half = _compute_ground_heights(terrain), MAP_SIZE // 2
        self.ground_m = ground_m
        self._textures = [
            _KeyframeTexture("cloud_map", MAP_SIZE, "float32", lambda k: (k.base_m, k.top_m)),
            _KeyframeTexture("shade_map", MAP_SIZE, "uint8", lambda k: (k.shade, k.relief)),
            _KeyframeTexture("deck_map", half, "float32", lambda k: (k.sheet_m, k.cover)),
            _KeyframeTexture("precipitation_map", half, "float32", lambda k: (k.precipitation, 0)),
            _KeyframeTexture("fog_map", half, "float32", lambda k: (k.fog_top_m, ground_m)),
        ]
        fog_map = self._textures[-1].texture
        fog_map.wrap_u = fog_map.wrap_v = SamplerState.WM_clamp
        self.shader_inputs = {item.texture.name: item.texture for item in self._textures}
        self._pending_writes: deque[tuple[_KeyframeTexture, int]] = deque()
        self._index: int | None = None
        self._t = 0.0

    def advance_time(self, t: float) -> None:
        """Set `keyframes`, `blend`, `odd_weight` and `drift_m`, and upload what has changed."""
        index, self.blend = locate_keyframe(t)
        if index != self._index:
            self._switch_keyframes(index, abs(t - self._t) < MAX_CONTINUOUS_STEP_S)
        self._t = t
        self._cache.prefetch_neighbour(index, self.blend)
        if self._pending_writes:  # One upload a frame, while the channels in use stay as they are.
            texture, written_index = self._pending_writes.popleft()
            texture.write_keyframe(written_index, self._cache.get_keyframe(written_index))
            self.blend = float(written_index == index)
        self.odd_weight = 1 - self.blend if index % 2 else self.blend
        east_mps, north_mps = self._weather.drift_mps
        self.drift_m = east_mps * t % MAP_WIDTH_M, north_mps * t % MAP_WIDTH_M

    def sample_deck(self, east_m: float, north_m: float) -> DeckSample:
        values = self.sample_rasters(np.array([east_m]), np.array([north_m]), "cover", "sheet_m")
        return DeckSample(*(float(value[0]) for value in values))

    def sample_rasters(
        self, east_m: FloatArray, north_m: FloatArray, *names: str
    ) -> list[FloatArray]:
        """Interpolate the drifting, half-resolution fields of `Keyframe` that `names` lists."""
        size = MAP_SIZE // 2
        x = (east_m - self.drift_m[0]) * (size / MAP_WIDTH_M) + (size - 1) / 2
        y = (north_m - self.drift_m[1]) * (size / MAP_WIDTH_M) + (size - 1) / 2
        columns, rows = np.floor(x), np.floor(y)
        u, v = x - columns, y - rows
        indices = _index_corners(rows.astype(np.intp), columns.astype(np.intp), size)
        results = []
        for name in names:
            first, second = (getattr(k, name).take(indices) for k in self.keyframes)
            corners = first + (second - first) * self.blend
            south, north = corners[:, 0] + (corners[:, 1] - corners[:, 0]) * u
            results.append(south + (north - south) * v)
        return results

    def stop_worker(self) -> None:
        self._cache.stop_worker()

    def _switch_keyframes(self, index: int, is_continuous: bool) -> None:
        self.keyframes = self._cache.get_keyframe(index), self._cache.get_keyframe(index + 1)
        if is_continuous and self._index in (index - 1, index + 1) and not self._pending_writes:
            new_index = index + 1 if self._index == index - 1 else index
            self._pending_writes.extend((texture, new_index) for texture in self._textures)
        else:
            self._pending_writes.clear()
            for texture in self._textures:
                for keyframe_index, keyframe in enumerate(self.keyframes, index):
                    texture.write_keyframe(keyframe_index, keyframe)
        self._index = index


def _index_corners(rows: IndexArray, columns: IndexArray, size: int) -> NDArray[np.intp]:
    """Return flat indices into a periodic raster, indexed [row step, column step, position]."""
    row_starts = (np.array([rows, rows + 1]) & size - 1) * size
    return np.asarray(row_starts[:, None] + (np.array([columns, columns + 1]) & size - 1), np.intp)


def _compute_ground_heights(terrain: Terrain) -> Grid:
    """Return a smoothed terrain, near which cloud surfaces fade out."""
    centres_m = ((np.arange(MAP_SIZE // 2) + 0.5) / (MAP_SIZE // 2) - 0.5) * MAP_WIDTH_M
    east_m, north_m = np.meshgrid(centres_m, centres_m)
    heights_m = blur_grid(np.maximum(sample_bilinear(terrain.heights, east_m, north_m), 0), (1,))
    return np.asarray(heights_m + terrain.tilt[0] * east_m + terrain.tilt[1] * north_m, np.float32)
