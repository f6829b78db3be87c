"""The cloud and fog around the camera, as planes that shaders can intersect with a ray."""

import math
from typing import NamedTuple

from game.common.coordinates import Vector
from game.common.math_utils import map_to_unit
from game.render.shader_constants import FULL_SHADE_THICKNESS_M, VISIBILITY_OPTICAL_DEPTH
from game.render.weather.keyframes import DECK_COVERS, SHEET_DEPTH_M
from game.render.weather.maps import WeatherMaps
from game.world.weather.presets import AirMass
from game.world.weather.weather import (
    LAPSE_RATE_C_PER_M,
    RAIN_VISIBILITY_M,
    SNOW_TEMPERATURE_C,
    SNOW_VISIBILITY_M,
    Weather,
)

SLOPE_STEP_M = 60.0
PROXIMITY_RANGE_M = 110.0  # A cloud starts to hide the view ahead at this distance.
_SNOW_BLEND_M = 15.0
_STORM_THICKNESSES_M = (500.0, 2600.0)


class CameraWeather(NamedTuple):
    """A depth is positive inside the cloud or the fog. A fraction or weight is 0 to 1."""

    air: AirMass
    top_normal: Vector  # points into the cloud
    top_depth_m: float
    base_depth_m: float
    cloud_depth_m: float
    fog_depth_m: float
    sheet_height_m: float  # above the deck's upper sheet
    proximity: float  # 1 in cloud
    height_fraction: float  # between the base and the top
    top_weight: float  # 1 above the middle of the deck
    shade: float  # as in `Keyframe`
    deck_weight: float
    overcast: float
    darkness: float
    snowfall: float
    snow_level_m: float
    precipitation_per_m: float  # the extinction at a precipitation of 1


def sample_camera_weather(
    weather: Weather, maps: WeatherMaps, position: Vector, t: float
) -> CameraWeather:
    east_m, north_m, alt_m = position
    air = weather.sample_air_mass(east_m, north_m, t)
    base_m, top_m, fog_top_m, precipitation = weather.sample_column(east_m, north_m, t)
    # Further below the base, `proximity` is 0 and nothing reads the plane of the top.
    needs_slope = weather.has_cloud and alt_m > base_m - PROXIMITY_RANGE_M
    east_slope, north_slope = (
        (
            weather.sample_column(east_m + east, north_m + north, t).top_m
            - weather.sample_column(east_m - east, north_m - north, t).top_m
        )
        / (2 * SLOPE_STEP_M)
        if needs_slope
        else 0.0
        for east, north in ((SLOPE_STEP_M, 0.0), (0.0, SLOPE_STEP_M))
    )
    scale = 1 / math.hypot(east_slope, north_slope, 1.0)
    top_depth_m, base_depth_m = (top_m - alt_m) * scale, alt_m - base_m
    cloud_depth_m = min(top_depth_m, base_depth_m)
    thickness_m = max(top_m - base_m, 0.0)
    proximity = map_to_unit(cloud_depth_m, -PROXIMITY_RANGE_M, -10.0) * weather.has_cloud
    # Below the base, the plane of the top says nothing about whether there is cloud.
    proximity *= map_to_unit((top_m - base_m) * scale, -PROXIMITY_RANGE_M, 0.0)

    cover, sheet_m = maps.sample_deck(east_m, north_m)
    deck_top_m = sheet_m + SHEET_DEPTH_M
    below_deck = map_to_unit(alt_m, deck_top_m, min(base_m + 100.0, deck_top_m - 100.0))
    immersion = map_to_unit(min(top_m - alt_m, cloud_depth_m * 6), 0.0, 220.0)
    fog_depth_m = fog_top_m - alt_m
    overcast = max(
        map_to_unit(cover, 0.4, 0.9) * below_deck,
        0.9 * immersion,
        0.9 * map_to_unit(fog_depth_m, 0.0, 70.0),
    )
    darkness = map_to_unit(sheet_m - base_m, *_STORM_THICKNESSES_M) + 0.3 * precipitation
    darkness += 0.3 * air.turbulence

    snow_level_m = (air.temperature_c - SNOW_TEMPERATURE_C) / LAPSE_RATE_C_PER_M
    snowfall = map_to_unit(min(alt_m, top_m) - snow_level_m, -_SNOW_BLEND_M, _SNOW_BLEND_M)
    inverse_visibility = snowfall / SNOW_VISIBILITY_M + (1 - snowfall) / RAIN_VISIBILITY_M
    return CameraWeather(
        air,
        (east_slope * scale, north_slope * scale, -scale),
        top_depth_m,
        base_depth_m,
        cloud_depth_m,
        fog_depth_m,
        alt_m - sheet_m,
        proximity * proximity,
        map_to_unit(alt_m, base_m, max(top_m, base_m + 50.0)),
        1 - below_deck,
        min(math.sqrt(thickness_m / FULL_SHADE_THICKNESS_M), 1.0),
        map_to_unit(cover, *DECK_COVERS),
        overcast,
        min(darkness, 1.0) * below_deck,
        snowfall,
        snow_level_m,
        VISIBILITY_OPTICAL_DEPTH * inverse_visibility * air.precipitation_opacity,
    )
