"""What the weather takes from the terrain: its scale, its windward slopes and its valleys."""

import numpy as np

from game.common.coordinates import convert_heading_to_vector
from game.world.grid import Grid
from game.world.raster_filters import blur_grid, double_resolution
from game.world.terrain import Terrain
from game.world.valleys import NODE_STRIDE, find_valleys
from game.world.weather.weather_map import MAP_CELL_M, MAP_SIZE

FIELD_RIDGE_M = 800.0  # assumed where there are no ridges
MIN_RELIEF_M = 600.0
LOWLAND_PERCENTILE, RIDGE_PERCENTILE = 10, 75
FULL_UPSLOPE_GRADIENT = 0.12
FOG_CLEARANCE_M = 40.0  # how far below a valley's floor the top of evaporated fog lies
FIELD_FOG_FRACTION = 0.6


def measure_relief(terrain: Terrain | None) -> tuple[float, float]:
    """Return the elevations of the lowland and of the ridges."""
    if terrain is None or terrain.id is None:
        return 0.0, FIELD_RIDGE_M
    heights = terrain.heights[::32, ::32]
    land = np.sort(heights[heights >= min(1.0, float(heights.max()))])
    lowland_m, ridge_m = (
        float(land[len(land) * percentile // 100])
        for percentile in (LOWLAND_PERCENTILE, RIDGE_PERCENTILE)
    )
    return lowland_m, max(ridge_m, lowland_m + MIN_RELIEF_M)


def compute_upslope(terrain: Terrain | None, wind_from_deg: float) -> Grid:
    """Return a map that is 1 on windward slopes and -1 in their lee, with a mean near 0."""
    if terrain is None or terrain.id is None:
        return np.zeros((1, 1), np.float32)
    heights = blur_grid(terrain.heights[:-1:NODE_STRIDE, :-1:NODE_STRIDE], (1, 2, 4, 7))
    east, north = convert_heading_to_vector(wind_from_deg + 180.0)
    north_gradient, east_gradient = np.gradient(heights, 2 * MAP_CELL_M)
    upslope = (east * east_gradient + north * north_gradient) / FULL_UPSLOPE_GRADIENT
    return double_resolution(np.asarray(upslope / np.sqrt(1 + upslope * upslope), np.float32))


def compute_fog_basins(terrain: Terrain | None) -> tuple[Grid, Grid]:
    """Return maps of the fog's top at a depth of 0, and of the fraction of its depth to add."""
    if terrain is None or terrain.id is None:
        ones = np.ones((MAP_SIZE, MAP_SIZE), np.float32)
        return -FOG_CLEARANCE_M * ones, FIELD_FOG_FRACTION * ones
    floor_m, enclosure = (raster[:-1, :-1] for raster in find_valleys(terrain.heights))
    # Cold air drains off high ground, and the surface of what collects is nearly level.
    lowland_m, ridge_m = measure_relief(terrain)
    drainage = np.clip((floor_m - lowland_m) / (0.6 * (ridge_m - lowland_m)), 0, 1)
    fraction = blur_grid(np.minimum(1.5 * enclosure, 1 - drainage), (1, 2))
    return double_resolution(floor_m - FOG_CLEARANCE_M), double_resolution(fraction)
