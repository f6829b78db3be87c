"""The conditions of a flight, shared by physics, planner, renderer, audio and replay."""

from typing import NamedTuple

from game.world.mountain_wind import create_local_wind
from game.world.season import DEFAULT_SEASON, Season
from game.world.sun import DEFAULT_HOUR
from game.world.terrain import Terrain
from game.world.weather.config import CLEAR_WEATHER, WeatherConfig
from game.world.weather.weather import Weather
from game.world.wind import Wind


class Environment(NamedTuple):
    hour: float = DEFAULT_HOUR  # at t = 0
    wind: Wind = Wind()
    season: Season = DEFAULT_SEASON
    weather: Weather = Weather()
    clock_rate: float = 1.0  # seconds of the day for each second of flight; 0 stops the sun

    def get_hour(self, t: float) -> float:
        return (self.hour + self.clock_rate * t / 3600) % 24


DEFAULT_ENVIRONMENT = Environment()  # a calm, clear early evening in autumn


def create_environment(
    terrain: Terrain,
    config: WeatherConfig = CLEAR_WEATHER,
    season: Season = DEFAULT_SEASON,
    hour: float = DEFAULT_HOUR,
    wind: Wind | None = None,
) -> Environment:
    """If `wind` is None, it is that of `config`'s preset. Terrain and weather then change it."""
    weather = Weather(config, terrain, season, hour, wind)
    return Environment(hour, create_local_wind(terrain, weather, season, hour), season, weather)
