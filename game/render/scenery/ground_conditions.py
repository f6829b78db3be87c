"""What the season and the weather do to the ground's appearance."""

from dataclasses import replace

from panda3d.core import NodePath

from game.render.frame_context import FrameContext
from game.render.quality import QualityPreset
from game.render.uniform_arrays import make_vector_array
from game.world.ground import get_ground_season
from game.world.season import Season
from game.world.terrain import Terrain
from game.world.weather.weather import LAPSE_RATE_C_PER_M, SNOW_TEMPERATURE_C

_FULL_DUSTING_PRECIPITATION = 0.6


class GroundWeather:
    """Sets the uniform of ground_weather.glsl on `parent`, from the weather at the aircraft."""

    def __init__(self, parent: NodePath) -> None:
        self._uniforms = make_vector_array(1)
        parent.set_shader_input("ground_weather", self._uniforms)

    def update_uniforms(self, frame: FrameContext) -> None:
        weather, snapshot = frame.environment.weather, frame.snapshot
        # A snapshot's own wetness changes in steps, which the whole landscape would show.
        wetness = weather.sample(*snapshot.position, snapshot.t).wetness
        air = weather.sample_air_mass(snapshot.east_m, snapshot.north_m, snapshot.t)
        snow_line_m = max((air.temperature_c - SNOW_TEMPERATURE_C) / LAPSE_RATE_C_PER_M, 0.0)
        dusting = min(air.precipitation / _FULL_DUSTING_PRECIPITATION, 1.0)
        self._uniforms[0] = (wetness, snow_line_m, dusting, 0.0)


def adapt_preset_to_ground(
    preset: QualityPreset, terrain: Terrain, season: Season
) -> QualityPreset:
    ground_season = get_ground_season(terrain, season)
    return replace(preset, summer=ground_season == "summer", winter=ground_season == "winter")
