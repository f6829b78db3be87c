"""Score viewpoints in any region, so that screenshots need no hard-coded positions."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from game.common.coordinates import compute_bearing_deg, wrap_angle_deg
from game.render.scenery.terrain_lighting import compute_shadow_heights
from game.world import grid
from game.world.grid import CELL_SIZE_M, Grid
from game.world.region import Region
from game.world.sun import compute_sun_direction

_RAY_ANGLES_DEG = np.linspace(-32.0, 32.0, 13)[:, None]
_RANGES_M = np.geomspace(40.0, 25_000.0, 70)
_MIN_ELEVATION_DEG = -25.0
_SHADOW_STRIDE = 4


class Viewpoint(NamedTuple):
    east_m: float
    north_m: float
    alt_m: float
    heading_deg: float


class ViewCriteria(NamedTuple):
    """Weights for the content of a view, and the target skyline elevation and angle to the sun."""

    water_weight: float = 0.0
    forest_weight: float = 0.0
    sunlight_weight: float = 4.0
    skyline_deg: float = 9.0
    sun_offset_deg: float = 100.0


def find_best_view(
    region: Region, viewpoints: Sequence[Viewpoint], hours: Sequence[float], criteria: ViewCriteria
) -> tuple[Viewpoint, float]:
    """Return the viewpoint and hour with the highest score under `criteria`."""
    coarse_heights = region.heights[::_SHADOW_STRIDE, ::_SHADOW_STRIDE]
    shadow_heights_by_hour = {
        hour: compute_shadow_heights(
            coarse_heights, _SHADOW_STRIDE * CELL_SIZE_M, compute_sun_direction(hour)
        )
        for hour in hours
    }
    candidates = [(viewpoint, hour) for viewpoint in viewpoints for hour in hours]
    return max(
        candidates,
        key=lambda c: _score_view(region, c[0], c[1], shadow_heights_by_hour[c[1]], criteria),
    )


def _score_view(
    region: Region, viewpoint: Viewpoint, hour: float, shadow_heights: Grid, criteria: ViewCriteria
) -> float:
    bearings = np.radians(viewpoint.heading_deg + _RAY_ANGLES_DEG)
    east = viewpoint.east_m + np.sin(bearings) * _RANGES_M
    north = viewpoint.north_m + np.cos(bearings) * _RANGES_M
    heights_m = grid.sample_bilinear(region.heights, east, north)
    elevation_deg = np.degrees(np.arctan2(heights_m - viewpoint.alt_m, _RANGES_M))
    skyline_deg = np.maximum.accumulate(np.maximum(elevation_deg, _MIN_ELEVATION_DEG), axis=1)
    # The fraction of the image that each sample covers.
    area = np.diff(skyline_deg, axis=1, prepend=_MIN_ELEVATION_DEG)
    area /= area.sum() + 1e-9

    def score_coverage(mask: np.typing.ArrayLike, target_fraction: float) -> float:
        return min(float((area * np.asarray(mask)).sum()) / target_fraction, 1.0)

    sun = compute_sun_direction(hour)
    sunward_m = grid.sample_bilinear(
        region.heights, east + sun[0] * CELL_SIZE_M, north + sun[1] * CELL_SIZE_M
    )
    incidence = np.clip(sun[2] + (heights_m - sunward_m) / CELL_SIZE_M, 0.0, 0.35) / 0.35
    sunlit = incidence * (heights_m > grid.sample_bilinear(shadow_heights, east, north))
    sun_bearing_deg = compute_bearing_deg(*sun[:2])
    sun_offset_deg = abs(wrap_angle_deg(viewpoint.heading_deg - sun_bearing_deg))
    shadow_alt_m = grid.sample_bilinear(shadow_heights, viewpoint.east_m, viewpoint.north_m)
    is_in_sunlight = viewpoint.alt_m > shadow_alt_m + 5.0
    water = grid.sample_bilinear(region.shore, east, north) < 0
    forest = grid.sample_bilinear(region.cover.forest, east, north) / 255
    snow = grid.sample_bilinear(region.cover.snow, east, north) / 255
    return math.fsum(
        [
            criteria.water_weight * score_coverage(water, 0.15),
            criteria.forest_weight * score_coverage(forest, 0.5),
            criteria.sunlight_weight * score_coverage(sunlit, 0.85),
            1.5 * score_coverage(snow, 0.03),
            1.5 * score_coverage((_RANGES_M > 5000.0) & (heights_m > 200.0), 0.15),
            2.0 * float(is_in_sunlight),
            -0.2 * abs(float(skyline_deg[:, -1].mean()) - criteria.skyline_deg),
            -0.03 * abs(sun_offset_deg - criteria.sun_offset_deg),
        ]
    )
