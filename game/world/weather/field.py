"""The formula of the weather: its value at any texel of any keyframe's map."""

from typing import NamedTuple

import numpy as np

from game.common.coordinates import convert_heading_to_vector
from game.world.grid import Grid, IndexArray
from game.world.season import Season
from game.world.terrain import FloatArray, Terrain
from game.world.weather.config import CloudLowering, WeatherConfig
from game.world.weather.front import Front, locate_texels
from game.world.weather.orography import FOG_CLEARANCE_M, compute_fog_basins, compute_upslope
from game.world.weather.patterns import generate_patterns, read_periodic
from game.world.weather.weather_map import (
    KEYFRAME_INTERVAL_S,
    MAP_CELL_M,
    MAP_SIZE,
    NO_FOG_M,
    Keyframe,
)
from game.world.wind import Wind

CLOUD_WIND_FACTOR = 1.4  # the wind above the boundary layer / the wind at 10 m
UPSLOPE_WEIGHT, GROWTH_WEIGHT = 0.55, 0.45  # sum to 1, which keeps the local cover within 0..1
DECK_COVER = 0.55  # above this cover, domes merge into a deck
DRY_THICKNESS_M, RAINING_THICKNESS_M = 100.0, 300.0  # of cloud with no and full precipitation
SHOWER_EDGE = 0.45  # the range of the shower pattern over which precipitation reaches its maximum
LOWERING_PRECIPITATION = 0.12
_FOG_AMOUNTS = (1.0, 1.0, 0.0, 0.0, 0.75, 1.0)
_FOG_HOURS: dict[Season, tuple[float, ...]] = {
    "summer": (0.0, 6.5, 10.5, 16.5, 18.5, 24.0),
    "autumn": (0.0, 8.0, 12.0, 16.0, 18.0, 24.0),
    "winter": (0.0, 10.5, 13.5, 14.0, 16.0, 24.0),
}


class CloudTexels(NamedTuple):
    base_m: FloatArray
    top_m: FloatArray
    precipitation: FloatArray


class _LoweringTexels(NamedTuple):
    weight: FloatArray
    base_m: FloatArray


def _evaluate_lowering(
    lowering: CloudLowering, keyframe: Keyframe, rows: IndexArray, columns: IndexArray
) -> _LoweringTexels:
    east_m, north_m = locate_texels(rows, columns)
    distance_m = np.sqrt((east_m - lowering.east_m) ** 2 + (north_m - lowering.north_m) ** 2)
    times, bases_m = (
        (lowering.start_t, lowering.end_t),
        (lowering.start_base_m, lowering.end_base_m),
    )
    base_m = np.asarray(np.interp(keyframe * KEYFRAME_INTERVAL_S, times, bases_m), np.float32)
    return _LoweringTexels(_apply_smoothstep(2 - 2 * distance_m / lowering.radius_m), base_m)


def _apply_smoothstep(values: FloatArray) -> FloatArray:
    fraction = np.clip(values, 0, 1)
    return np.asarray(fraction * fraction * (3 - 2 * fraction))


def compute_fog_amount(hour: FloatArray | float, season: Season) -> Grid:
    """Return 0..1. The morning sun evaporates fog, and it forms again in the evening."""
    return np.asarray(np.interp(hour % 24, _FOG_HOURS[season], _FOG_AMOUNTS), np.float32)


class CloudField:
    def __init__(
        self, front: Front, terrain: Terrain | None, wind: Wind, config: WeatherConfig
    ) -> None:
        self._front, self._lowering = front, config.lowering
        self._patterns = generate_patterns(config.seed)
        self._upslope = compute_upslope(terrain, wind.from_deg) * min(wind.speed_mps / 2, 1.0)
        # A drift of whole texels per keyframe aligns the two maps, so blending does not blur them.
        texels_per_mps = KEYFRAME_INTERVAL_S / MAP_CELL_M
        east, north = convert_heading_to_vector(wind.from_deg + 180.0)
        distance = CLOUD_WIND_FACTOR * wind.speed_mps * texels_per_mps
        self._column_step, self._row_step = round(east * distance), round(north * distance)
        self.drift_mps = self._column_step / texels_per_mps, self._row_step / texels_per_mps

    def compute_texels(
        self, keyframe: Keyframe, rows: IndexArray, columns: IndexArray
    ) -> CloudTexels:
        patterns = self._patterns
        air = self._front.compute_texel_air(keyframe * KEYFRAME_INTERVAL_S, rows, columns)
        upslope = read_periodic(self._upslope, rows, columns)
        lowering = self._lowering and _evaluate_lowering(self._lowering, keyframe, rows, columns)
        rows, columns = rows - keyframe * self._row_step, columns - keyframe * self._column_step
        # This pattern moves relative to the clouds, so that each one grows and decays.
        growth = read_periodic(patterns.growth, rows + keyframe, columns - 2 * keyframe)
        billows = read_periodic(patterns.billows, rows, columns)
        undulation = read_periodic(patterns.undulation, rows, columns)

        lift = UPSLOPE_WEIGHT * upslope + GROWTH_WEIGHT * growth
        shower_excess = read_periodic(patterns.showers.values, rows, columns)
        shower_excess -= patterns.showers.get_threshold(air.shower_cover * (1 + 0.5 * lift))
        shower = _apply_smoothstep(shower_excess / SHOWER_EDGE)

        # `lift` has a mean of 0, so the mean cover is unchanged.
        cover = air.cover + np.minimum(air.cover, 1 - air.cover) * lift
        cover = cover + (1 - cover) * shower * air.shower_cloud * np.minimum(4 * air.cover, 1)
        if lowering:
            cover = cover + (1 - cover) * lowering.weight
        profile = self._compute_profile(cover, rows, columns)

        base_m = air.base_m + air.base_relief_m * (0.7 * undulation - upslope - shower)
        base_m = base_m + air.base_relief_m * 0.5 * (0.6 - billows)
        depth_m = air.depth_m * (1 - air.top_relief * (0.8 - 0.8 * billows + 0.2 * undulation))
        tower = np.clip(shower_excess, 0, 1)
        depth_m = depth_m + air.tower_m * tower / np.sqrt(tower + 0.1) * (0.8 + 0.3 * billows)
        max_top_m, precipitation = air.base_m + depth_m, air.precipitation * shower
        if lowering:
            base_m = base_m + (lowering.base_m - base_m) * lowering.weight
            max_top_m = np.maximum(max_top_m, base_m + RAINING_THICKNESS_M * lowering.weight)
            precipitation = np.maximum(precipitation, LOWERING_PRECIPITATION * lowering.weight)
        thickness_m = (max_top_m - base_m) * profile
        saturation = (thickness_m - DRY_THICKNESS_M) / (RAINING_THICKNESS_M - DRY_THICKNESS_M)
        precipitation = precipitation * np.clip(saturation, 0, 1)
        return CloudTexels(base_m, base_m + thickness_m, precipitation)

    def _compute_profile(self, cover: FloatArray, rows: IndexArray, columns: IndexArray) -> Grid:
        """Return the thickness as a fraction of the depth. It is negative outside cloud."""
        cumulus = self._patterns.cumulus
        excess = read_periodic(cumulus.values, rows, columns) - cumulus.get_threshold(cover)
        dome = excess / np.sqrt(np.abs(excess) + 0.08)
        deck = np.clip((cover - DECK_COVER) / (1 - DECK_COVER), 0, 1) ** 2
        profile = dome / (np.abs(dome) * deck + (1 - deck))
        return np.asarray(np.minimum(profile, 1), np.float32)


class FogField:
    def __init__(self, front: Front, terrain: Terrain | None, season: Season, hour: float) -> None:
        self._front, self._season, self._hour = front, season, hour
        self._bottom_m, self._fraction = compute_fog_basins(terrain)

    def compute_texels(
        self, keyframe: Keyframe, rows: IndexArray, columns: IndexArray
    ) -> tuple[FloatArray]:
        """Return the fog's top."""
        rows, columns = np.clip(rows, 0, MAP_SIZE - 1), np.clip(columns, 0, MAP_SIZE - 1)
        hour = self._hour + keyframe * KEYFRAME_INTERVAL_S / 3600
        air = self._front.compute_texel_air(keyframe * KEYFRAME_INTERVAL_S, rows, columns)
        depth_m = air.fog_depth_m * compute_fog_amount(hour, self._season)
        rise_m = depth_m + np.minimum(depth_m, FOG_CLEARANCE_M)
        top_m = self._bottom_m[rows, columns] + rise_m * self._fraction[rows, columns]
        # A smoothed floor can lie above a gorge, so the last of the fog is lowered out of it.
        return (top_m + NO_FOG_M * np.clip(1 - rise_m / FOG_CLEARANCE_M, 0, 1) ** 2,)
