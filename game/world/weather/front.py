"""The air mass at a position and a time, on either side of a front or within it."""

from typing import Any

import numpy as np

from game.common.coordinates import convert_heading_to_vector
from game.common.math_utils import clamp_value
from game.world.grid import IndexArray
from game.world.terrain import FloatArray
from game.world.weather.config import FrontConfig
from game.world.weather.presets import AirMass
from game.world.weather.weather_map import MAP_CELL_M, MAP_SIZE, MAP_WIDTH_M

SEAM_WIDTH_M = 2500.0  # inside each edge of the map
_HALF_WIDTH_M = MAP_WIDTH_M / 2


def _fold_coordinate(coordinate_m: float) -> float:
    """Return a periodic, continuous coordinate, which is `coordinate_m` inside the seams."""
    wrapped_m = (coordinate_m + _HALF_WIDTH_M) % MAP_WIDTH_M - _HALF_WIDTH_M
    return wrapped_m * min((_HALF_WIDTH_M - abs(wrapped_m)) / SEAM_WIDTH_M, 1.0)


_TEXEL_COORDINATES_M = np.array(
    [_fold_coordinate((index + 0.5) * MAP_CELL_M - _HALF_WIDTH_M) for index in range(MAP_SIZE)],
    np.float32,
)


def locate_texels(rows: IndexArray, columns: IndexArray) -> tuple[FloatArray, FloatArray]:
    """Return the east and north coordinates, which repeat continuously beyond the map."""
    return _TEXEL_COORDINATES_M[columns % MAP_SIZE], _TEXEL_COORDINATES_M[rows % MAP_SIZE]


class Front:
    """If `config` is None, `ahead` applies everywhere."""

    def __init__(self, config: FrontConfig | None, ahead: AirMass, behind: AirMass) -> None:
        self._config, self.ahead, self.behind = config, ahead, behind
        self._upstream = convert_heading_to_vector(config.from_deg if config else 0.0)

    def compute_weight(self, east_m: float, north_m: float, t: float) -> float:
        """Return 0 ahead of the front and 1 behind it."""
        if self._config is None:
            return 0.0
        east_m, north_m = _fold_coordinate(east_m), _fold_coordinate(north_m)
        return clamp_value(self._compute_progress(self._config, east_m, north_m, t), 0.0)

    def compute_air(self, east_m: float, north_m: float, t: float) -> AirMass:
        weight = self.compute_weight(east_m, north_m, t)
        return (
            self.ahead
            if weight == 0
            else self.behind
            if weight == 1
            else self._blend_values(weight)
        )

    def compute_texel_air(
        self, t: float | FloatArray, rows: IndexArray, columns: IndexArray
    ) -> AirMass:
        """A value that differs across the front is an array, with one element for each texel."""
        if self._config is None:
            return self.ahead
        east_m, north_m = locate_texels(rows, columns)
        return self._blend_values(
            np.clip(self._compute_progress(self._config, east_m, north_m, t), 0, 1)
        )

    def _compute_progress[Value: (float, FloatArray)](
        self, config: FrontConfig, east_m: Value, north_m: Value, t: Value | float
    ) -> Value:
        east, north = self._upstream
        upstream_m = (east_m - config.east_m) * east + (north_m - config.north_m) * north
        return (upstream_m + (t - config.arrival_s) * config.speed_mps) / config.width_m + 0.5

    def _blend_values(self, weight: Any) -> AirMass:
        complement = 1 - weight
        return AirMass._make(
            ahead if ahead == behind else ahead * complement + behind * weight
            for ahead, behind in zip(self.ahead, self.behind, strict=True)
        )
