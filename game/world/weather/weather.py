"""The weather at a position and a time: a pure function of the configuration and its seed."""

from typing import NamedTuple

import numpy as np

from game.common.math_utils import map_to_unit
from game.world.season import DEFAULT_SEASON, Season
from game.world.sun import DEFAULT_HOUR
from game.world.terrain import FloatArray, Terrain
from game.world.weather.config import CLEAR_WEATHER, WeatherConfig
from game.world.weather.field import CloudField, FogField
from game.world.weather.front import Front
from game.world.weather.interpolation import FieldSampler
from game.world.weather.orography import measure_relief
from game.world.weather.presets import CLEAR_VISIBILITY_M as CLEAR_VISIBILITY_M
from game.world.weather.presets import (
    AirMass,
    compute_wind_scale,
    create_preset_wind,
    resolve_air_mass,
)
from game.world.weather.weather_map import (
    KEYFRAME_INTERVAL_S,
    MAP_SIZE,
    NO_FOG_M,
    WeatherColumns,
    WeatherMap,
    convert_to_texels,
)
from game.world.wind import Wind

STANDARD_TEMPERATURE_C = 15.0
LAPSE_RATE_C_PER_M = 0.0065
SNOW_TEMPERATURE_C = 1.0  # precipitation is snow in colder air
CLOUD_VISIBILITY_M, FOG_VISIBILITY_M = 60.0, 150.0
RAIN_VISIBILITY_M, SNOW_VISIBILITY_M = 1500.0, 500.0  # at a precipitation of 1, in clean air
FULL_THERMAL_THICKNESS_M = 500.0
AMBIENT_WETNESS = 0.85  # between showers, as a fraction of their precipitation


class WeatherSample(NamedTuple):
    in_cloud: bool = False  # or in fog
    visibility_m: float = CLEAR_VISIBILITY_M
    precipitation: float = 0.0  # 0 to 1
    is_snow: bool = False
    temperature_c: float = STANDARD_TEMPERATURE_C
    wetness: float = 0.0  # of the ground below, 0 to 1


class WeatherColumn(NamedTuple):
    """The fields of `WeatherMap` at one position."""

    base_m: float
    top_m: float
    fog_top_m: float
    precipitation: float


class Convection(NamedTuple):
    cumulus: float  # the strength of the cumulus overhead, 0 to 1; 0 under a deck
    turbulence: float  # 0 to 1, which is the centre of a storm cell
    base_m: float
    top_m: float
    wind_scale: float  # multiplies `Weather.wind`; it is 1 ahead of a front


def compute_visibility_m[Value: (float, FloatArray)](
    air: AirMass, precipitation: Value, is_snow: bool
) -> Value:
    """Return the visibility outside cloud. The extinctions of haze and precipitation add."""
    opacity = precipitation * air.precipitation_opacity
    ratio = air.visibility_m / (SNOW_VISIBILITY_M if is_snow else RAIN_VISIBILITY_M)
    return air.visibility_m / (1 + opacity * ratio)


class Weather:
    def __init__(
        self,
        config: WeatherConfig = CLEAR_WEATHER,
        terrain: Terrain | None = None,
        season: Season = DEFAULT_SEASON,
        hour: float = DEFAULT_HOUR,
        wind: Wind | None = None,
    ) -> None:
        """`hour` is that of t = 0. If `wind` is None, the preset's is used."""
        self.config, self._terrain = config, terrain
        self.wind = wind or create_preset_wind(config, terrain, season)
        relief_m = measure_relief(terrain)
        ahead = resolve_air_mass(config, season, *relief_m)
        behind = resolve_air_mass(config.front or config, season, *relief_m)
        behind = behind._replace(wind_scale=compute_wind_scale(config))
        self.front = Front(config.front, ahead, behind)
        self.sea_level_temperature_c = ahead.temperature_c  # ahead of any front

        # Whether each can occur at any position and time.
        self.has_cloud = bool(ahead.cover or behind.cover or config.lowering)
        self.has_fog = bool(ahead.fog_depth_m or behind.fog_depth_m)
        self.has_precipitation = bool(
            ahead.precipitation or behind.precipitation or config.lowering
        )
        self.is_clear = not (self.has_cloud or self.has_fog)  # Haze may still limit visibility.

        self.drift_mps = (0.0, 0.0)
        self._clouds: FieldSampler | None = None
        self._fog: FieldSampler | None = None
        if self.has_cloud:
            clouds = CloudField(self.front, terrain, self.wind, config)
            self.drift_mps = clouds.drift_mps
            self._clouds = FieldSampler(clouds.compute_texels, clouds.drift_mps)
        if self.has_fog:
            fog = FogField(self.front, terrain, season, hour)
            self._fog = FieldSampler(fog.compute_texels, (0.0, 0.0))
        self._empty_column = WeatherColumn(ahead.base_m, ahead.base_m - 100.0, NO_FOG_M, 0.0)

    def sample(self, east_m: float, north_m: float, alt_m: float, t: float) -> WeatherSample:
        air = self.sample_air_mass(east_m, north_m, t)
        temperature_c = air.temperature_c - LAPSE_RATE_C_PER_M * alt_m
        if self.is_clear:
            return WeatherSample(False, air.visibility_m, 0.0, False, temperature_c)
        base_m, top_m, fog_top_m, ground_precipitation = self.sample_column(east_m, north_m, t)
        precipitation = ground_precipitation if alt_m <= max(base_m, top_m) else 0.0
        is_snow = precipitation > 0 and temperature_c < SNOW_TEMPERATURE_C
        visibility_m = compute_visibility_m(air, precipitation, is_snow)
        in_cloud, in_fog = base_m <= alt_m <= top_m and base_m < top_m, alt_m < fog_top_m
        if in_cloud or in_fog:
            visibility_m = 1 / (
                1 / visibility_m + in_cloud / CLOUD_VISIBILITY_M + in_fog / FOG_VISIBILITY_M
            )
        wetness = self._compute_wetness(air, ground_precipitation, east_m, north_m)
        return WeatherSample(
            in_cloud or in_fog, visibility_m, precipitation, is_snow, temperature_c, wetness
        )

    def sample_air_mass(self, east_m: float, north_m: float, t: float) -> AirMass:
        """Return the values that vary only across a front: cover, haze, temperature and others."""
        return self.front.compute_air(east_m, north_m, t)

    def sample_column(self, east_m: float, north_m: float, t: float) -> WeatherColumn:
        base_m, top_m, fog_top_m, precipitation = self._empty_column
        if self._clouds:
            base_m, top_m, precipitation = self._clouds.sample_point(east_m, north_m, t)
        if self._fog:
            (fog_top_m,) = self._fog.sample_point(east_m, north_m, t)
        return WeatherColumn(base_m, top_m, fog_top_m, precipitation)

    def sample_columns(
        self, east_m: FloatArray, north_m: FloatArray, t: FloatArray | float
    ) -> WeatherColumns:
        """The array form of `sample_column`. The arguments are broadcast together."""
        shape = np.broadcast_shapes(np.shape(east_m), np.shape(north_m), np.shape(t))
        base_m, top_m, fog_top_m, precipitation = (
            np.full(shape, value) for value in self._empty_column
        )
        if self._clouds:
            base_m, top_m, precipitation = self._clouds.sample_points(east_m, north_m, t)
        if self._fog:
            (fog_top_m,) = self._fog.sample_points(east_m, north_m, t)
        return WeatherColumns(base_m, top_m, fog_top_m, precipitation)

    def sample_visibilities_m(
        self, east_m: FloatArray, north_m: FloatArray, alt_m: FloatArray, t: FloatArray | float
    ) -> FloatArray:
        """Return the visibility outside cloud and fog, for altitudes below the cloud."""
        columns, rows = (np.rint(convert_to_texels(m)).astype(np.intp) for m in (east_m, north_m))
        air = self.front.compute_texel_air(t, rows, columns)
        precipitation = self.sample_columns(east_m, north_m, t).precipitation
        is_snow = air.temperature_c - LAPSE_RATE_C_PER_M * alt_m < SNOW_TEMPERATURE_C
        in_snow_m, in_rain_m = (compute_visibility_m(air, precipitation, s) for s in (True, False))
        return np.where(is_snow, in_snow_m, in_rain_m)

    def sample_convection(self, east_m: float, north_m: float, t: float) -> Convection:
        air = self.sample_air_mass(east_m, north_m, t)
        base_m, top_m, _, precipitation = self.sample_column(east_m, north_m, t)
        cumulus = map_to_unit(top_m - base_m, 0.0, FULL_THERMAL_THICKNESS_M)
        cumulus *= map_to_unit(air.cover, 1.0, 0.6)
        return Convection(cumulus, air.turbulence * precipitation, base_m, top_m, air.wind_scale)

    def build_map(self, keyframe_index: int) -> WeatherMap:
        """It is safe to call this from a worker thread."""
        base_m, top_m, fog_top_m, precipitation = (
            np.full((MAP_SIZE, MAP_SIZE), value, np.float32) for value in self._empty_column
        )
        if self._clouds:
            self._clouds.fill_rasters(keyframe_index, (base_m, top_m, precipitation))
        if self._fog:
            self._fog.fill_rasters(keyframe_index, (fog_top_m,))
        t = keyframe_index * KEYFRAME_INTERVAL_S
        return WeatherMap(t, self.drift_mps, base_m, top_m, fog_top_m, precipitation)

    def _compute_wetness(
        self, air: AirMass, precipitation: float, east_m: float, north_m: float
    ) -> float:
        if not (air.precipitation or precipitation):
            return 0.0
        elevation_m = self._terrain.get_elevation_m(east_m, north_m) if self._terrain else 0.0
        ground_c = air.temperature_c - LAPSE_RATE_C_PER_M * elevation_m
        liquid_fraction = map_to_unit(ground_c, SNOW_TEMPERATURE_C - 1, SNOW_TEMPERATURE_C + 1)
        return min(AMBIENT_WETNESS * air.precipitation + precipitation, 1.0) * liquid_fraction
