"""The air motion that weather adds: thermals, showers' downdraughts and turbulence."""

import math
from typing import NamedTuple

from game.common.coordinates import convert_heading_to_vector
from game.common.math_utils import map_to_unit
from game.world.season import Season
from game.world.sun import compute_sun_elevation_deg
from game.world.weather.weather import Weather

THERMAL_MPS = 3.2  # under an isolated cumulus, with a high sun
THERMAL_SUN_ELEVATIONS_DEG = (3.0, 30.0)  # for no thermals, and for full strength
THERMAL_TURBULENCE_FRACTION = 0.3  # peak gust / updraught; sinking air is smooth
STORM_DOWNDRAUGHT_MPS, STORM_TURBULENCE_MPS = 4.5, 7.0  # at the centre of a storm cell
SINK_RADIUS_M = 800.0
_SINK_DIRECTIONS = [convert_heading_to_vector(heading_deg) for heading_deg in range(0, 360, 72)]


class AirMotion(NamedTuple):
    vertical_mps: float
    turbulence_mps: float  # the peak gust
    top_m: float  # the altitude that both reach
    wind_scale: float


def compute_air_motion(
    weather: Weather, season: Season, hour: float, east_m: float, north_m: float, t: float
) -> AirMotion:
    """`hour` is that of t = 0. This is too slow to call in every tick."""
    cumulus, turbulence, base_m, top_m, wind_scale = weather.sample_convection(east_m, north_m, t)
    sun_elevation_deg = compute_sun_elevation_deg(hour + t / 3600, season)
    thermal_mps = THERMAL_MPS * map_to_unit(sun_elevation_deg, *THERMAL_SUN_ELEVATIONS_DEG)
    if thermal_mps:
        # Subtracting the surrounding mean conserves mass: what rises under a cloud sinks around it.
        surrounding = sum(
            weather.sample_convection(
                east_m + east * SINK_RADIUS_M, north_m + north * SINK_RADIUS_M, t
            ).cumulus
            for east, north in _SINK_DIRECTIONS
        )
        thermal_mps *= cumulus - surrounding / len(_SINK_DIRECTIONS)
    shower = math.sqrt(max(turbulence, 0.0))  # Even a light shower drags air down.
    return AirMotion(
        thermal_mps * (1 - shower) - STORM_DOWNDRAUGHT_MPS * shower,
        THERMAL_TURBULENCE_FRACTION * max(thermal_mps, 0.0) + STORM_TURBULENCE_MPS * turbulence,
        max(base_m, top_m),
        wind_scale,
    )
