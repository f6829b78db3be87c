"""The positions of the sun and the moon, for each season and hour.

The paths are chosen for play, and are not those of a real latitude or date.
"""

import math
from typing import NamedTuple

from game.common.coordinates import Vector, convert_heading_to_vector
from game.common.math_utils import clamp_value
from game.world.season import DEFAULT_SEASON, Season

DEFAULT_HOUR = 18.0
HOUR_RANGE = (0.0, 23.5)  # that a player can select
NOON_HOUR, MOON_TRANSIT_HOUR = 13.0, 23.5
# Below this sun elevation no cloud is sunlit, and the moon is the key light.
MOONLIGHT_SUN_ELEVATION_DEG = -4.0
_KEY_LIGHT_FADE_DEG = 2.5
_DARKNESS_RANGE_DEG = (2.0, -7.0)  # the sun's elevations at a darkness of 0 and of 1


class _SkyPaths(NamedTuple):
    half_day_h: float
    noon_elevation_deg: float
    midnight_elevation_deg: float
    moon_mean_elevation_deg: float
    moon_amplitude_deg: float


# The moon is above the horizon throughout every night.
_PATHS: dict[Season, _SkyPaths] = {
    "summer": _SkyPaths(9.9, 50.0, -6.5, 2.0, 13.0),
    "autumn": _SkyPaths(7.9, 36.0, -21.0, 9.0, 19.0),
    "winter": _SkyPaths(3.6, 18.0, -34.0, 20.0, 17.0),
}


def get_sunrise_hour(season: Season = DEFAULT_SEASON) -> float:
    return NOON_HOUR - _PATHS[season].half_day_h


def get_sunset_hour(season: Season = DEFAULT_SEASON) -> float:
    return NOON_HOUR + _PATHS[season].half_day_h


def compute_sun_elevation_deg(hour: float, season: Season = DEFAULT_SEASON) -> float:
    half_day_h, noon_deg, midnight_deg, *_ = _PATHS[season]
    from_noon_h = abs(math.remainder(hour - NOON_HOUR, 24))
    if from_noon_h <= half_day_h:
        return noon_deg * math.cos(from_noon_h / half_day_h * math.pi / 2)
    # The exponent makes the rate of descent continuous at sunset.
    half_night_h = 12 - half_day_h
    exponent = noon_deg * math.pi / 2 / half_day_h * half_night_h / -midnight_deg
    return midnight_deg * (1 - math.pow((12 - from_noon_h) / half_night_h, exponent))


def compute_sun_direction(hour: float, season: Season = DEFAULT_SEASON) -> Vector:
    """Return the unit vector toward the sun."""
    return _make_direction(hour - NOON_HOUR, compute_sun_elevation_deg(hour, season))


def compute_moon_direction(hour: float, season: Season = DEFAULT_SEASON) -> Vector:
    """Return the unit vector toward the moon, which is always a few days short of full."""
    paths, since_transit_h = _PATHS[season], hour - MOON_TRANSIT_HOUR
    offset_deg = paths.moon_amplitude_deg * math.cos(since_transit_h * math.pi / 12)
    return _make_direction(since_transit_h, paths.moon_mean_elevation_deg + offset_deg)


def compute_key_light_direction(hour: float, season: Season = DEFAULT_SEASON) -> Vector:
    """Return the unit vector toward the light that casts shadows: the sun, or else the moon."""
    if compute_sun_elevation_deg(hour, season) < MOONLIGHT_SUN_ELEVATION_DEG:
        return compute_moon_direction(hour, season)
    return compute_sun_direction(hour, season)


def compute_key_light_weight(hour: float, season: Season = DEFAULT_SEASON) -> float:
    """Return 1, falling to 0 at the moment when the key light changes between sun and moon."""
    offset_deg = compute_sun_elevation_deg(hour, season) - MOONLIGHT_SUN_ELEVATION_DEG
    return min(abs(offset_deg) / _KEY_LIGHT_FADE_DEG, 1.0)


def compute_darkness(hour: float, season: Season = DEFAULT_SEASON) -> float:
    """Return 0 by day, rising from just before sunset to 1 at the end of civil twilight."""
    day_deg, night_deg = _DARKNESS_RANGE_DEG
    fraction = (compute_sun_elevation_deg(hour, season) - day_deg) / (night_deg - day_deg)
    return clamp_value(fraction, 0.0, 1.0)


def _make_direction(since_transit_h: float, elevation_deg: float) -> Vector:
    east, north = convert_heading_to_vector(180.0 + 15.0 * since_transit_h)
    elevation = math.radians(elevation_deg)
    return east * math.cos(elevation), north * math.cos(elevation), math.sin(elevation)
