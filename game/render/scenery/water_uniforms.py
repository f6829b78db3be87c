"""The uniforms of waves.glsl: the sea state near the camera."""

import math

from panda3d.core import NodePath

from game.common.math_utils import map_to_unit
from game.render.frame_context import FrameContext
from game.render.uniform_arrays import make_vector_array
from game.world.environment import DEFAULT_ENVIRONMENT
from game.world.terrain import Terrain
from game.world.water import Water, compute_ripple
from game.world.waves import MAX_WAVE_COUNT, SeaState

RIPPLE_DRIFT_FRACTION = 0.1  # of the wind's velocity
GLASSY_RIPPLE_GAIN, LIGHT_AIR_RIPPLE_GAIN = 0.05, 0.45
RIPPLE_GAIN_PER_MPS, MAX_RIPPLE_GAIN = 0.14, 1.8
WHITECAP_WIND_RANGE_MPS = (6.0, 13.0)
SWELL_TILE_M = 100.0  # the ripples' drift in which the swell's pattern moves by one period
# The sea state is the aircraft's while it is this near the camera, so that its floats match.
FOCUS_RANGE_M = 80.0


class WaterUniforms:
    def __init__(self, root: NodePath, terrain: Terrain) -> None:
        self._terrain, self._environment = terrain, DEFAULT_ENVIRONMENT
        self._water = Water(terrain, DEFAULT_ENVIRONMENT)
        self._swell_offset = (0.0, 0.0)
        self._wind, self._waves = make_vector_array(2), make_vector_array(MAX_WAVE_COUNT)
        root.set_shader_inputs(water_wind=self._wind, waves=self._waves)

    def update_uniforms(self, frame: FrameContext) -> None:
        if frame.environment is not self._environment:
            self._environment = frame.environment
            self._water = Water(self._terrain, frame.environment)
        camera = complex(*frame.camera_position[:2])
        offset = complex(frame.snapshot.east_m, frame.snapshot.north_m) - camera
        focus = camera + offset * FOCUS_RANGE_M / max(abs(offset), FOCUS_RANGE_M)
        sea_state = self._water.sample_sea_state(focus.real, focus.imag, frame.snapshot.t)
        self._update_wind(sea_state, frame.dt_s)
        self._update_waves(sea_state, frame)

    def _update_wind(self, sea_state: SeaState, dt_s: float) -> None:
        wind_mps, ripple = sea_state.wind_mps, compute_ripple(sea_state.wind_mps)
        east_mps, north_mps = (RIPPLE_DRIFT_FRACTION * value for value in sea_state[:2])
        gain = min(LIGHT_AIR_RIPPLE_GAIN + RIPPLE_GAIN_PER_MPS * wind_mps, MAX_RIPPLE_GAIN)
        gain = GLASSY_RIPPLE_GAIN + (gain - GLASSY_RIPPLE_GAIN) * ripple
        whitecaps = map_to_unit(wind_mps, *WHITECAP_WIND_RANGE_MPS)
        self._wind[0] = (east_mps, north_mps, gain, whitecaps)
        (u, v), step = self._swell_offset, dt_s / SWELL_TILE_M
        self._swell_offset = (u + east_mps * step) % 1.0, (v + north_mps * step) % 1.0
        self._wind[1] = (*self._swell_offset, 1.0 - ripple, sea_state.wave_height_m)

    def _update_waves(self, sea_state: SeaState, frame: FrameContext) -> None:
        """Each phase is that at the floating origin, which single precision could not compute."""
        waves = sea_state.list_waves()
        for index, wave in enumerate(waves):
            phase = wave.k_east * frame.origin[0] + wave.k_north * frame.origin[1]
            phase += wave.phase - wave.omega * frame.snapshot.t
            self._waves[index] = (wave.k_east, wave.k_north, phase % math.tau, wave.amplitude_m)
        for index in range(len(waves), MAX_WAVE_COUNT):
            self._waves[index] = (0.0, 0.0, 0.0, 0.0)
