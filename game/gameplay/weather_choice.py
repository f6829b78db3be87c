"""The weather, season, hour and wind that a player chooses for a flight."""

import random
from typing import Literal, NamedTuple

import numpy as np

from game.common.coordinates import convert_heading_to_vector
from game.common.enums import MAX_SEED
from game.world.environment import Environment, create_environment
from game.world.season import DEFAULT_SEASON, Season
from game.world.strip import Strip
from game.world.sun import DEFAULT_HOUR, compute_sun_direction, get_sunrise_hour, get_sunset_hour
from game.world.terrain import Terrain
from game.world.weather.config import FrontConfig, WeatherConfig, WeatherPreset
from game.world.weather.presets import create_preset_wind
from game.world.wind import Wind

type WeatherName = WeatherPreset | Literal["changing"]

FRONT_ARRIVAL_RANGE_S = (900.0, 1500.0)
SEED_CANDIDATE_COUNT = 8
FOG_HOURS_AFTER_SUNRISE = 1.5
_EVENING_HOURS: dict[Season, float] = {
    "summer": get_sunset_hour("summer") - 3.5,
    "autumn": DEFAULT_HOUR,
    "winter": get_sunset_hour("winter") - 2.0,
}


def _is_suitable_start(environment: Environment, strip: Strip, heading_deg: float) -> bool:
    """Whether fair weather has sunlight on `strip`, and showery weather a shower in view ahead."""
    weather = environment.weather
    air = weather.front.ahead
    if air.precipitation:
        east, north = convert_heading_to_vector(heading_deg)
        ahead_m = np.array([0.0, 1500.0, 2500.0, 3500.0])
        here, *ahead = weather.sample_columns(
            strip.east_m + east * ahead_m, strip.north_m + north * ahead_m, 0.0
        ).precipitation
        return bool(here < 0.3 * air.precipitation and max(ahead) > 0.7 * air.precipitation)
    east, north, up = compute_sun_direction(environment.hour, environment.season)
    if weather.config.preset != "fair" or up <= 0:
        return True
    alts_m = air.base_m + np.linspace(0.0, air.depth_m, 9)
    ranges_m = (alts_m - strip.elevation_m) / up
    columns = weather.sample_columns(
        strip.east_m + east * ranges_m, strip.north_m + north * ranges_m, 0.0
    )
    return bool((columns.top_m < alts_m).all())


class WeatherChoice(NamedTuple):
    """A value of None is chosen to suit the others."""

    name: WeatherName = "fair"
    season: Season = DEFAULT_SEASON
    hour: float | None = None
    wind_mps: float | None = None
    wind_from_deg: float | None = None  # None is a headwind for the take-off
    gust_fraction: float | None = None  # gust speed / wind speed
    seed: int = 0

    def get_hour(self) -> float:
        """By default, an hour of low sunlight: morning in fog, and otherwise evening."""
        if self.hour is not None:
            return self.hour
        morning_hour = get_sunrise_hour(self.season) + FOG_HOURS_AFTER_SUNRISE
        hour = morning_hour if self.name == "valley_fog" else _EVENING_HOURS[self.season]
        return round(2 * hour) / 2

    def create_environment(self, terrain: Terrain, strip: Strip, heading_deg: float) -> Environment:
        """The flight leaves `strip` on `heading_deg`. The first seed that suits it is used."""
        for index in range(SEED_CANDIDATE_COUNT):
            candidate = self._replace(seed=(self.seed * SEED_CANDIDATE_COUNT + index) % MAX_SEED)
            environment = candidate._create_seeded_environment(terrain, strip, heading_deg)
            if _is_suitable_start(environment, strip, heading_deg):
                break
        return environment

    def _create_seeded_environment(
        self, terrain: Terrain, strip: Strip, heading_deg: float
    ) -> Environment:
        from_deg = heading_deg if self.wind_from_deg is None else self.wind_from_deg
        if self.name == "changing":
            config = WeatherConfig("fair", seed=self.seed, front=self._plan_front(strip, from_deg))
        else:
            config = WeatherConfig(self.name, seed=self.seed)
        default = create_preset_wind(config, terrain, self.season)
        speed_mps = default.speed_mps if self.wind_mps is None else self.wind_mps
        gust_fraction = self.gust_fraction
        if gust_fraction is None:
            gust_fraction = default.gust_mps / (default.speed_mps or 1.0)
        wind = Wind(from_deg, speed_mps, gust_fraction * speed_mps, terrain, self.seed)
        return create_environment(terrain, config, self.season, self.get_hour(), wind)

    def _plan_front(self, strip: Strip, from_deg: float) -> FrontConfig:
        rng = random.Random(self.seed)
        showers: WeatherPreset = "snow" if self.season == "winter" else "rain"
        presets: tuple[WeatherPreset, ...] = (showers, showers, "storm")
        return FrontConfig(
            rng.choice(presets),
            from_deg=from_deg % 360,
            arrival_s=rng.uniform(*FRONT_ARRIVAL_RANGE_S),
            east_m=strip.east_m,
            north_m=strip.north_m,
        )
