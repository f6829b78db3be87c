"""Run the stages that generate a region from a seed."""

from collections.abc import Callable
from typing import get_args

import numpy as np

from game.world.grid import GRID_SIZE, Grid
from game.world.region import (
    HEIGHT_STEP_M,
    MAX_SHORE_DISTANCE_M,
    MIN_SHORE_DISTANCE_M,
    SHORE_STEP_M,
    ProgressCallback,
    Region,
)
from game.world.sources.procedural import names, runway_grading, site_selection
from game.world.sources.procedural.cover_generation import make_cover
from game.world.sources.procedural.island import IslandParameters, make_outline
from game.world.sources.procedural.landform import Landform, make_landform
from game.world.sources.procedural.noise import NoiseGenerator
from game.world.sources.procedural.prop_placement import make_props
from game.world.sources.procedural.rivers import flatten_uphill_segments, make_rivers
from game.world.sources.procedural.site_scoring import count_home_neighbours
from game.world.strip import Strip, StripKind

MIN_STRIP_COUNT = 16
MIN_NEIGHBOUR_COUNT = 3
MIN_LONG_STRIP_COUNT = 5


def generate_region(seed: int, report_progress: ProgressCallback) -> Region:
    noise = NoiseGenerator(seed)
    parameters, landform, strips = _generate_usable_island(noise, report_progress)
    report_progress(0.84, "Grading the strips")
    detail_noise = noise.generate_field(GRID_SIZE, 190, 3, 0.7)
    flatten_uphill_segments(
        landform.heights,
        landform.courses,
        runway_grading.grade_strips(landform, strips, detail_noise),
    )
    report_progress(0.87, "Planting the forests")
    cover_pairs = make_cover(landform, strips, parameters, noise, detail_noise)
    heights, shore, courses = landform.heights, landform.shore, landform.courses
    del landform, detail_noise
    heights = _quantize_layer(heights.clip(min=0), HEIGHT_STEP_M)
    shore = _quantize_layer(shore.clip(MIN_SHORE_DISTANCE_M, MAX_SHORE_DISTANCE_M), SHORE_STEP_M)
    return Region(
        seed=seed,
        name=names.choose_island_name(noise.rng),
        heights=heights,
        shore=shore,
        cover_pairs=cover_pairs,
        strips=names.assign_strip_names(strips, noise.rng),
        props=make_props(strips, heights, shore, noise.rng),
        rivers=[
            np.column_stack([course.real, course.imag])[::2].astype(np.float32)
            for course in courses
        ],
    )


def _generate_usable_island(
    noise: NoiseGenerator, report_progress: ProgressCallback
) -> tuple[IslandParameters, Landform, list[Strip]]:
    """Generate islands until one has the required strips. Retries are rare."""

    def make_stage_callback(start: float, end: float, text: str) -> Callable[[float], None]:
        return lambda fraction: report_progress(start + (end - start) * fraction, text)

    while True:
        report_progress(0.02, "Raising the island")
        parameters = IslandParameters.draw_random(noise.rng)
        outline = make_outline(noise, parameters)
        report_progress(0.08, "Finding the rivers")
        rivers, lakes = make_rivers(outline, parameters, noise)
        report_erosion = make_stage_callback(0.1, 0.55, "Carving the mountains")
        landform = make_landform(outline, rivers, lakes, parameters, noise, report_erosion)
        site_finder = site_selection.SiteFinder(landform, parameters, noise.rng)
        strips = site_selection.choose_sites(
            site_finder, make_stage_callback(0.58, 0.84, "Scouting for strips")
        )
        if _has_required_strips(strips):
            return parameters, landform, strips
        del landform, site_finder


def _has_required_strips(strips: list[Strip]) -> bool:
    if len(strips) < MIN_STRIP_COUNT or {s.kind for s in strips} != set(get_args(StripKind)):
        return False
    return (
        count_home_neighbours(strips) >= MIN_NEIGHBOUR_COUNT
        and sum(strip.length_m >= 300 for strip in strips[1:]) >= MIN_LONG_STRIP_COUNT
        and min(strip.length_m for strip in strips) <= 120
    )


def _quantize_layer(layer: Grid, step: float) -> Grid:
    """Round to the storage precision, so that a generated region equals a loaded one."""
    return np.asarray(np.rint(layer / step) * step + 0.0, np.float32)
