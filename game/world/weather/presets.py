"""The values of each preset, and how a configuration overrides them."""

import random
from typing import NamedTuple

from game.world.season import Season
from game.world.terrain import Terrain
from game.world.weather.config import AirMassConfig, WeatherConfig, WeatherPreset
from game.world.wind import Wind

CLEAR_VISIBILITY_M = 37_000.0
PREVAILING_WIND_DEG, WIND_SPREAD_DEG = 240, 60
MAX_DEFAULT_WIND_SCALE = 2.5
_SEASON_INDICES: dict[Season, int] = {"summer": 0, "autumn": 1, "winter": 2}
_SEASON_WIND_FACTORS: dict[Season, float] = {"summer": 0.8, "autumn": 1.0, "winter": 1.1}


class Preset(NamedTuple):
    temperatures_c: tuple[float, float, float]  # at sea level in summer, autumn and winter
    wind_mps: float = 0.0
    gust_mps: float = 0.0
    visibility_m: float = CLEAR_VISIBILITY_M
    cover: float = 0.0
    base_fraction: float = 1.5  # 0 is the lowland's elevation and 1 is the ridges'
    depth_m: float = 850.0
    base_relief_m: float = 0.0
    tower_m: float = 0.0
    shower_cover: float = 0.0
    precipitation: float = 0.0
    turbulence: float = 0.0
    fog_depth_m: float = 0.0


# fmt: off
PRESETS: dict[WeatherPreset, Preset] = {
    "clear": Preset((22, 15, -12)),
    "fair": Preset((20, 12, -10), 3.0, 0.5, cover=0.24, base_relief_m=20),
    "overcast": Preset((15, 8, -6), 4.0, 1.5, 22_000, 1.0, 0.85, 550, 110),
    "valley_fog": Preset((14, 6, -14), 0.5, 0.0, 30_000, fog_depth_m=190),
    "rain": Preset((13, 8, 4), 5.5, 2.5, 18_000, 1.0, 0.85, 1000, 120, 500, 0.3, 0.7, 0.15),
    "snow": Preset((0, -2, -9), 4.5, 2.0, 16_000, 1.0, 0.8, 900, 110, 400, 0.35, 0.7, 0.1),
    "storm": Preset((19, 10, -4), 10.0, 6.0, 20_000, 1.0, 0.95, 1300, 130, 4000, 0.22, 1.0, 1.0),
}
# fmt: on


class AirMass(NamedTuple):
    """A preset with its overrides applied. Across a front, each value is interpolated."""

    cover: float
    base_m: float  # the mean
    depth_m: float  # the greatest, apart from towers
    base_relief_m: float  # the amplitude of the base's variation
    top_relief: float  # the fraction of `depth_m` by which the top varies
    tower_m: float  # the extra depth above a shower
    shower_cover: float  # the fraction of the area that has showers
    shower_cloud: float  # 1 if a shower adds cloud to `cover`
    precipitation: float  # at the centre of a shower, 0 to 1
    precipitation_opacity: float  # 1 if precipitation reduces `visibility_m`
    turbulence: float  # at the centre of a shower, 0 to 1
    fog_depth_m: float
    visibility_m: float  # outside cloud and precipitation
    temperature_c: float  # at sea level
    wind_scale: float = 1.0


def resolve_air_mass(
    config: AirMassConfig, season: Season, lowland_m: float, ridge_m: float
) -> AirMass:
    """A value that `config` gives is exact: it has none of the preset's variation."""
    preset, base_m, top_m = PRESETS[config.preset], config.cloud_base_m, config.cloud_top_m
    cover = config.cloud_cover
    if cover is None:
        # A base or a top on a cloudless preset describes a deck.
        cover = preset.cover or float(base_m is not None or top_m is not None)
    base_relief_m = preset.base_relief_m if base_m is None else 0.0
    if base_m is None:
        base_m = lowland_m + preset.base_fraction * (ridge_m - lowland_m)
        if top_m is not None:
            base_m = min(base_m, max(top_m - preset.depth_m, top_m / 2))
            base_relief_m = min(base_relief_m, (top_m - base_m) / 4)
    temperature_c = config.temperature_c
    if temperature_c is None:
        temperature_c = float(preset.temperatures_c[_SEASON_INDICES[season]])
    return AirMass(
        cover=cover,
        base_m=base_m,
        depth_m=preset.depth_m if top_m is None else top_m - base_m,
        base_relief_m=base_relief_m,
        top_relief=0.35 if top_m is None else 0.0,
        tower_m=preset.tower_m if top_m is None else 0.0,
        shower_cover=preset.shower_cover,
        shower_cloud=float(config.cloud_cover is None),
        precipitation=preset.precipitation if cover else 0.0,
        precipitation_opacity=float(config.visibility_m is None),
        turbulence=preset.turbulence,
        fog_depth_m=preset.fog_depth_m,
        visibility_m=config.visibility_m or preset.visibility_m,
        temperature_c=temperature_c,
    )


def compute_wind_scale(config: WeatherConfig) -> float:
    """Return the ratio of the wind speed behind the front of `config` to that ahead of it."""
    front = config.front
    if front is None:
        return 1.0
    if front.wind_scale is not None:
        return front.wind_scale
    ahead_mps, behind_mps = (max(PRESETS[side.preset].wind_mps, 2.0) for side in (config, front))
    return min(behind_mps / ahead_mps, MAX_DEFAULT_WIND_SCALE)


def create_preset_wind(config: WeatherConfig, terrain: Terrain | None, season: Season) -> Wind:
    preset, factor = PRESETS[config.preset], _SEASON_WIND_FACTORS[season]
    if config.front:
        from_deg, speed_mps = config.front.from_deg, max(preset.wind_mps, 2.0)
    elif preset.wind_mps:
        offset_deg = random.Random(config.seed).randint(-WIND_SPREAD_DEG, WIND_SPREAD_DEG)
        from_deg, speed_mps = float(PREVAILING_WIND_DEG + offset_deg), preset.wind_mps
    else:
        return Wind()
    region = terrain if terrain and terrain.id else None
    return Wind(from_deg % 360, speed_mps * factor, preset.gust_mps * factor, region, config.seed)
