"""The full-resolution heightmap: flat valley floors, eroded mountains and water.

A height is floor + relief. The floor is a smooth surface through the levels of all rivers, lakes
and the sea, and is also the water surface. The relief is zero in the valleys.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from game.world.grid import GRID_SIZE, Grid, split_rows
from game.world.portable_math import compute_modulus
from game.world.sources.procedural import erosion, float32_math, rasters
from game.world.sources.procedural.island import OUTLINE_GRID_SIZE, IslandOutline, IslandParameters
from game.world.sources.procedural.noise import NoiseGenerator
from game.world.sources.procedural.rasters import (
    PositionArray,
    blur_grid,
    map_linear,
    map_smoothstep,
    upsample_cubic,
)
from game.world.sources.procedural.rivers import (
    LAKE_DEPTH_M,
    MIN_HALF_WIDTH_M,
    SAMPLE_SPACING_M,
    Lake,
    River,
    make_braids,
)

HALF_GRID_SIZE = GRID_SIZE // 2 + 1
QUARTER_GRID_SIZE = GRID_SIZE // 4 + 1
MAX_RIVER_DISTANCE_M = 130.0
# The relief is zero within this distance of water, so that interpolation keeps the water flat.
LEVEL_BANK_WIDTH_M = 38.0
# Grid size, iteration count, relaxation, and the progress fraction to report afterwards.
_EROSION_STAGES = (
    (QUARTER_GRID_SIZE, 9, 0.5, 0.15),
    (HALF_GRID_SIZE, 5, 0.4, 0.4),
    (GRID_SIZE, 1, 0.45, 0.65),
)


class Landform(NamedTuple):
    heights: Grid
    relief: Grid  # height above the valley floor
    shore: Grid  # distance to any water; rivers count within MAX_RIVER_DISTANCE_M
    coast: Grid  # distance to the sea or a lake
    gravel_distance: Grid  # distance to river gravel, at half resolution
    courses: list[PositionArray]  # river polylines, ending at still water or a confluence


def make_landform(
    outline: IslandOutline,
    rivers: list[River],
    lakes: list[Lake],
    parameters: IslandParameters,
    noise: NoiseGenerator,
    report_progress: Callable[[float], None],
) -> Landform:
    relief, valley_distance_m = _erode_mountains(
        outline, rivers, parameters, noise, report_progress
    )
    relief = _add_relief_detail(relief, valley_distance_m, noise)
    flood_m = _compute_flood_depth(outline, lakes, noise)
    coast = _compute_coast_distance(outline, relief[::2, ::2], valley_distance_m, flood_m, noise)
    report_progress(0.85)
    river_shore, gravel_distance = _compute_river_distances(rivers, noise)
    shore = np.minimum(coast, river_shore)

    relief -= upsample_cubic(np.maximum(flood_m, 0), GRID_SIZE)
    np.maximum(relief, 0, out=relief)
    relief *= relief / (relief + 25)  # rounds the foot of each slope
    hummock_noise = noise.generate_field(HALF_GRID_SIZE, 700, 3, 0.45)
    terrace = map_smoothstep(gravel_distance + 45 * hummock_noise.clip(-3, 1), 110, 190)
    relief += upsample_cubic(
        1.8 * map_smoothstep(gravel_distance, 0, 250) * np.abs(hummock_noise + 1) + 3.5 * terrace,
        GRID_SIZE,
    )
    for rows in split_rows(GRID_SIZE):
        inland = map_smoothstep(coast[rows], LEVEL_BANK_WIDTH_M, 190)
        relief[rows] *= inland * map_smoothstep(
            river_shore[rows], LEVEL_BANK_WIDTH_M, MAX_RIVER_DISTANCE_M
        )
    del river_shore
    floor = _compute_floor(outline, rivers, lakes, coast)
    _scale_to_summit(relief, floor, parameters.summit_m)
    courses = [_trim_at_still_water(river.course, coast) for river in rivers]
    return Landform(
        floor + relief, relief, shore, coast, gravel_distance, [c for c in courses if len(c) > 20]
    )


def _erode_mountains(
    outline: IslandOutline,
    rivers: list[River],
    parameters: IslandParameters,
    noise: NoiseGenerator,
    report_progress: Callable[[float], None],
) -> tuple[Grid, Grid]:
    """Return the relief, and the half-resolution distance to a valley floor or the coast."""
    valley_points = np.concatenate([river.axis[::8] for river in rivers])
    half_widths_m = np.concatenate([river.valley_half_width_m[::8] for river in rivers])
    valley_m = rasters.compute_disc_distance_m(
        valley_points, half_widths_m, 700.0, QUARTER_GRID_SIZE
    )
    valley_m += 55 * noise.generate_field(QUARTER_GRID_SIZE, 700, 2)
    inland_m = upsample_cubic(outline.inland_m, QUARTER_GRID_SIZE)
    inland_m += 110 * noise.generate_field(QUARTER_GRID_SIZE, 1000, 3, 0.6)
    valley_distance_m = np.minimum(valley_m, inland_m)
    ruggedness = upsample_cubic(outline.ruggedness * parameters.steepness, QUARTER_GRID_SIZE)
    ruggedness *= 0.5 + 0.5 * map_linear(valley_distance_m, 0, 400)
    ruggedness *= float32_math.exp(0.16 * noise.generate_field(QUARTER_GRID_SIZE, 1500, 2))

    relief = erosion.upsample_heights(outline.heights, outline.drainage)
    for grid_size, iteration_count, relaxation, progress_fraction in _EROSION_STAGES:
        valley_distance_m = upsample_cubic(valley_distance_m, grid_size)
        ruggedness = upsample_cubic(ruggedness, grid_size)
        outlets = valley_distance_m <= 0
        relief = np.where(outlets, np.float32(0), relief + np.float32(0.01) * valley_distance_m)
        if grid_size == GRID_SIZE:
            valley_distance_m = np.ascontiguousarray(valley_distance_m[::2, ::2])
        flow_weights = erosion.draw_flow_weights(grid_size, noise.rng)
        drainage = erosion.erode_heights(
            relief, outlets, ruggedness, iteration_count, relaxation, flow_weights
        )
        if grid_size < GRID_SIZE:
            relief = erosion.upsample_heights(relief, drainage)
        del flow_weights, drainage
        report_progress(progress_fraction)
    return relief, valley_distance_m


def _scale_to_summit(relief: Grid, floor: Grid, summit_m: float) -> None:
    """Raise high `relief` in place, until the highest peak is at `summit_m`.

    The uplift varies slowly, so it adds height without steepening every slope.
    """
    mean_relief = blur_grid(relief[::8, ::8], 30)
    uplift = upsample_cubic(
        map_smoothstep(mean_relief, 150, float(np.percentile(mean_relief, 99.5))), GRID_SIZE
    )
    for rows in split_rows(GRID_SIZE):
        uplift[rows] *= map_linear(relief[rows], 0, 1100)
    is_uplifted = uplift > 0.1
    uplift *= ((summit_m - floor[is_uplifted] - relief[is_uplifted]) / uplift[is_uplifted]).min()
    relief += uplift


def _add_relief_detail(relief: Grid, valley_distance_m: Grid, noise: NoiseGenerator) -> Grid:
    """Warp the relief away from the valleys, and add ridged noise at high elevations."""
    warp_weight = map_smoothstep(valley_distance_m, -50, 650)
    east_m, north_m = (
        upsample_cubic(
            100 * warp_weight * noise.generate_field(HALF_GRID_SIZE, 1500, 4, 0.42), GRID_SIZE
        )
        for _ in "xy"
    )
    relief = rasters.warp_grid(relief, east_m, north_m)
    del east_m, north_m
    relief += (blur_grid(relief) - relief) * (0.3 + 0.7 * map_linear(relief, 700, 100))
    ridged_noise = 0.8 - np.abs(noise.generate_field(GRID_SIZE, 380, 3, 0.55))
    relief += 12 * ridged_noise * map_linear(relief, 100, 1400)
    return relief


def _compute_flood_depth(outline: IslandOutline, lakes: list[Lake], noise: NoiseGenerator) -> Grid:
    """Return the still water depth above the valley floors, at half resolution; negative if dry."""
    flood_m = upsample_cubic(outline.flood_m, HALF_GRID_SIZE).copy()
    shore_noise = noise.generate_field(HALF_GRID_SIZE, 800, 3, 0.55)
    flood_m += 2.0 * (np.minimum(shore_noise, 2) - 2)
    for lake in lakes:
        window, positions = rasters.get_window(lake.centre, lake.radius_m, HALF_GRID_SIZE)
        relative_radius = compute_modulus(positions - lake.centre) / lake.radius_m + 0.1 * (
            1.2 - shore_noise[window].clip(-2, 1.2)
        )
        flood_m[window] = np.maximum(flood_m[window], LAKE_DEPTH_M * (1 - relative_radius))
    return flood_m


def _compute_coast_distance(
    outline: IslandOutline,
    relief: Grid,
    valley_distance_m: Grid,
    flood_m: Grid,
    noise: NoiseGenerator,
) -> Grid:
    """Return the signed distance to the sea or a lake."""
    # Treating valley floors as concave makes lakes and fjords taper at their ends.
    is_still_water = relief + 14 * map_linear(valley_distance_m, -350, 0) < flood_m
    is_still_water |= upsample_cubic(outline.inland_m, HALF_GRID_SIZE) < -400
    coast_m = blur_grid(rasters.compute_signed_distance_m(is_still_water), 2)
    beach_weight = map_smoothstep(noise.generate_field(OUTLINE_GRID_SIZE, 3000, 1), 0.1, 1.0)
    beach_weight *= map_linear(outline.inland_m, 2500, 900)
    # Beaches extend from a smoothed copy of the coast, so that they span coves.
    smoothed_coast_m = upsample_cubic(blur_grid(coast_m[::2, ::2], 8), HALF_GRID_SIZE)
    beach_m = (
        smoothed_coast_m
        - 160
        + 300
        * upsample_cubic(beach_weight, HALF_GRID_SIZE)
        * map_linear(smoothed_coast_m, -520, -250)
    )
    return upsample_cubic(blur_grid(np.maximum(coast_m, beach_m)), GRID_SIZE)


def _compute_river_distances(rivers: list[River], noise: NoiseGenerator) -> tuple[Grid, Grid]:
    """Return the signed distances to river water and to river gravel."""
    water_points, water_radii_m, gravel_points, gravel_radii_m = [], [], [], []
    for river in rivers:
        braids, braid_half_width_m = make_braids(river, noise)
        along_m = np.arange(len(braid_half_width_m)) * SAMPLE_SPACING_M
        width_scale = 1 + 0.3 * np.abs(noise.generate_1d(along_m / 170))
        half_width_m = (
            np.maximum(river.half_width_m * (1 - braid_half_width_m / 600), MIN_HALF_WIDTH_M)
            * width_scale
        )
        water_points += [river.course, braids]
        water_radii_m += [half_width_m, np.full(len(braids), MIN_HALF_WIDTH_M)]
        # A gravel bar forms on the inside of each bend, which faces the valley's axis.
        inward = (river.axis - river.course) * 0.3
        outwash_m = 30 * map_linear(along_m, 1400, 100)  # extra gravel near the source
        gravel_points += [(river.course + inward)[::3], braids[::3]]
        gravel_radii_m += [
            (half_width_m + compute_modulus(inward) + 0.3 * braid_half_width_m + outwash_m)[::3],
            np.full(len(braids), 50.0)[::3],
        ]
    join = np.concatenate
    return (
        rasters.compute_disc_distance_m(
            join(water_points), join(water_radii_m), MAX_RIVER_DISTANCE_M, GRID_SIZE
        ),
        rasters.compute_disc_distance_m(
            join(gravel_points), join(gravel_radii_m), 260.0, HALF_GRID_SIZE
        ),
    )


def _compute_floor(
    outline: IslandOutline, rivers: list[River], lakes: list[Lake], coast: Grid
) -> Grid:
    valley_points = np.concatenate([river.axis for river in rivers])
    levels_m = np.concatenate([river.level_m for river in rivers])
    nodes = rasters.find_nearest_nodes(valley_points, OUTLINE_GRID_SIZE)
    weights = 4.0 * (outline.flood_m > 0)
    levels = np.zeros_like(weights)
    np.add.at(weights, nodes, 1.0)
    np.add.at(levels, nodes, levels_m)
    mean_level_m = rasters.compute_weighted_mean(levels, weights, 520.0)
    # Where a river is at sea level, its tributaries must not raise the floor.
    tidal = valley_points[levels_m == 0][::8]
    tidal_m = rasters.compute_disc_distance_m(
        tidal, np.full(len(tidal), 350.0), 700.0, OUTLINE_GRID_SIZE
    )
    mean_level_m *= map_smoothstep(tidal_m, 0, 700)
    floor = upsample_cubic(np.maximum(mean_level_m, 0).astype(np.float32), HALF_GRID_SIZE)
    near_water = 1 - map_smoothstep(coast[::2, ::2], 110, 480)
    sea_weight = near_water.copy()
    for lake in lakes:
        window, positions = rasters.get_window(lake.centre, lake.radius_m + 700, HALF_GRID_SIZE)
        lake_weight = map_smoothstep(
            compute_modulus(positions - lake.centre) - lake.radius_m, 700, 500
        )
        floor[window] += lake_weight * near_water[window] * (lake.level_m - floor[window])
        sea_weight[window] *= 1 - lake_weight
    return rasters.upsample_rows_linear(floor * (1 - sea_weight), slice(0, GRID_SIZE))


def _trim_at_still_water(course: PositionArray, coast: Grid) -> PositionArray:
    """Return `course` without its final part inside the sea or a lake."""
    (flowing_indices,) = (rasters.sample_layer(coast, course) > -10).nonzero()
    return course[: flowing_indices.max(initial=-2) + 2]
