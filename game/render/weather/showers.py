"""A polar table of the mean precipitation between the camera and each point around it.

Precipitation falls in vertical columns, so one texture read integrates it along any ray.
"""

import math

import numpy as np
from panda3d.core import SamplerState

from game.render.meshes import allocate_channels, make_texture
from game.render.shader_constants import SHOWER_RANGE_M, SHOWER_TABLE_ROWS
from game.render.weather.keyframes import Keyframe
from game.render.weather.maps import WeatherMaps

AZIMUTH_COUNT = 128
UPDATE_INTERVAL_M, UPDATE_INTERVAL_BLEND = 10.0, 0.005  # between updates of the table
_RANGES_M = SHOWER_RANGE_M * np.linspace(0, 1, SHOWER_TABLE_ROWS, dtype=np.float32)[:, None] ** 2
_ANGLES = (np.arange(AZIMUTH_COUNT, dtype=np.float32) + 0.5) / AZIMUTH_COUNT * 2 * np.pi - np.pi
_EAST_M, _NORTH_M = _RANGES_M * np.cos(_ANGLES), _RANGES_M * np.sin(_ANGLES)
_HALF_STEPS_M = np.diff(_RANGES_M, axis=0) / 2


class ShowerTable:
    def __init__(self) -> None:
        self.texture = make_texture("shower_table", np.zeros(_EAST_M.shape, np.float32))
        self.texture.wrap_u = SamplerState.WM_repeat
        self.texture.keep_ram_image = True
        (self._means,) = allocate_channels(self.texture, (*_EAST_M.shape, 1), "float32")
        self._means[:] = 0.0
        self._keyframes: tuple[Keyframe, Keyframe] | None = None
        self._position, self._blend = (0.0, 0.0), 0.0

    def update_texels(self, maps: WeatherMaps, east_m: float, north_m: float) -> None:
        """Keep the table until the camera has moved in the drifting air, or time has passed."""
        position = east_m - maps.drift_m[0], north_m - maps.drift_m[1]
        if (
            maps.keyframes is self._keyframes
            and math.dist(position, self._position) < UPDATE_INTERVAL_M
            and abs(maps.blend - self._blend) < UPDATE_INTERVAL_BLEND
        ):
            return
        self._keyframes, self._position, self._blend = maps.keyframes, position, maps.blend
        (samples,) = maps.sample_rasters(east_m + _EAST_M, north_m + _NORTH_M, "precipitation")
        self.texture.modify_ram_image()  # marks it for upload
        self._means[0] = samples[0]
        self._means[1:] = ((samples[1:] + samples[:-1]) * _HALF_STEPS_M).cumsum(0) / _RANGES_M[1:]
