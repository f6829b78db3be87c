"""Open water: its depth, current and waves. Physics and the renderer share them."""

import math
from functools import partial
from math import sin
from typing import NamedTuple

import numpy as np

from game.common.math_utils import map_to_unit
from game.world.air_lattice import AirLattice
from game.world.environment import Environment
from game.world.grid import sample_bilinear
from game.world.ground import get_ground_season
from game.world.land_cover import COVER_THRESHOLD
from game.world.river_currents import MIN_CURRENT_MPS, sample_current_mps
from game.world.seasonal_cover import sample_layer
from game.world.terrain import Terrain
from game.world.waves import MAX_FETCH_M, SeaState, Wave
from game.world.wind import REFERENCE_HEIGHT_M, Wind

BED_GRADIENT, BED_CURVATURE_PER_M = 0.12, 0.001  # of the depth, with the distance from the shore
MAX_DEPTH_M, MAX_RIVER_DEPTH_M = 30.0, 1.6
FULL_CURRENT_DEPTH_M = 0.6  # the current slows to 0 at the bank
WAVE_SHORE_RANGE_M = (2.0, 26.0)  # from the shore: for no waves, and for their full height
WAVE_CURRENT_LIMIT_MPS = 1.0  # a river has ripples, and no waves
RIPPLE_WIND_RANGE_MPS = (0.5, 3.0)  # for glassy water, and for water that is fully rippled

_FETCH_EDGES_M = np.linspace(0.0, 1.0, 25) ** 2 * MAX_FETCH_M
_FETCH_RANGES_M = (_FETCH_EDGES_M[1:] + _FETCH_EDGES_M[:-1]) / 2
_FETCH_OFFSETS_M = np.exp(1j * np.radians([-20, -10, 0, 10, 20]))[:, None] * _FETCH_RANGES_M
# A lattice node may be this far inland from the water that interpolates it.
_IS_WITHIN_CELL = _FETCH_RANGES_M < 270.0


class WaterSample(NamedTuple):
    """What varies slowly enough to be sampled once for a whole float."""

    depth_m: float = 0.0  # of the bed, below Terrain.get_elevation_m; 0 on land and ice
    current_east_mps: float = 0.0
    current_north_mps: float = 0.0
    ripple: float = 0.0  # 0 on glassy water, up to 1
    wave_height_m: float = 0.0  # significant height, from trough to crest
    wave_scale: float = 0.0  # wave_height_m / that of the SeaState
    waves: tuple[Wave, ...] = ()


class Water:
    """A pure function of position and time, so it has no state to rewind."""

    def __init__(self, terrain: Terrain, environment: Environment) -> None:
        self.terrain, self._ice = terrain, None
        if get_ground_season(terrain, environment.season) == "winter":
            self._ice = terrain.winter_cover.ice
        wind = environment.wind.create_steady_wind()
        self._sea_states = (
            AirLattice(partial(_compute_sea_state, terrain, wind)) if wind.speed_mps else None
        )

    def sample(self, east_m: float, north_m: float, t: float) -> WaterSample:
        offshore_m = self.get_offshore_distance_m(east_m, north_m)
        if not offshore_m:
            return WaterSample()
        east_mps, north_mps = sample_current_mps(self.terrain, east_m, north_m)
        current_mps = math.hypot(east_mps, north_mps)
        river_weight = min(current_mps / MIN_CURRENT_MPS, 1.0)
        max_depth_m = 1 / (river_weight / MAX_RIVER_DEPTH_M + (1 - river_weight) / MAX_DEPTH_M)
        bed_depth_m = offshore_m * (BED_GRADIENT + BED_CURVATURE_PER_M * offshore_m)
        depth_m = max_depth_m * math.tanh(bed_depth_m / max_depth_m)
        current_scale = min(depth_m / FULL_CURRENT_DEPTH_M, 1.0)
        sea_state = self.sample_sea_state(east_m, north_m, t)
        wave_scale = map_to_unit(offshore_m, *WAVE_SHORE_RANGE_M)
        wave_scale *= map_to_unit(current_mps, WAVE_CURRENT_LIMIT_MPS, 0.0)
        return WaterSample(
            depth_m,
            east_mps * current_scale,
            north_mps * current_scale,
            max(compute_ripple(sea_state.wind_mps), river_weight),
            sea_state.wave_height_m * wave_scale,
            wave_scale,
            sea_state.list_waves(wave_scale),
        )

    def get_offshore_distance_m(self, east_m: float, north_m: float) -> float:
        """Return the distance to the shore, or 0 on land and ice."""
        if self._ice is not None and sample_layer(self._ice, east_m, north_m) > COVER_THRESHOLD:
            return 0.0
        return max(-sample_layer(self.terrain.shore, east_m, north_m), 0.0)

    def sample_sea_state(self, east_m: float, north_m: float, t: float) -> SeaState:
        """It is defined on land too, where it describes the water nearby."""
        if self._sea_states is None:
            return SeaState()
        return SeaState(*self._sea_states.sample_trilinear(east_m, north_m, t))

    def compute_wave_offset_m(
        self, east_m: float, north_m: float, t: float, sample: WaterSample
    ) -> float:
        """Return the surface's height above its mean level. `sample` was taken nearby."""
        offset_m = 0.0
        for amplitude_m, k_east, k_north, omega, phase in sample.waves:
            offset_m += amplitude_m * sin(k_east * east_m + k_north * north_m - omega * t + phase)
        return offset_m


def compute_ripple(wind_mps: float) -> float:
    """Return the wind's part of WaterSample.ripple."""
    return map_to_unit(wind_mps, *RIPPLE_WIND_RANGE_MPS)


def _compute_sea_state(
    terrain: Terrain, wind: Wind, east_m: float, north_m: float, t: float
) -> SeaState:
    """The fetch is the mean length of open water along a fan of rays that point upwind."""
    alt_m = terrain.get_elevation_m(east_m, north_m) + REFERENCE_HEIGHT_M
    east_mps, north_mps, _ = wind.sample_velocity(east_m, north_m, alt_m, t)
    velocity = complex(east_mps, north_mps)
    points = complex(east_m, north_m) - _FETCH_OFFSETS_M * (velocity / (abs(velocity) + 1e-9))
    is_water = sample_bilinear(terrain.shore, points.real, points.imag) < 0
    is_open = np.logical_and.accumulate(is_water | _IS_WITHIN_CELL, axis=1) & is_water
    return SeaState(east_mps, north_mps, float((is_open @ np.diff(_FETCH_EDGES_M)).mean()))
