"""The low-resolution outline of the island: its coast, mountain ranges and drainage."""

from typing import NamedTuple

import numpy as np

from game.world import grid, portable_math
from game.world.grid import HALF_EXTENT_M, Grid
from game.world.portable_math import make_phasor, multiply_complex
from game.world.sources.procedural import erosion, float32_math, rasters
from game.world.sources.procedural.distributions import draw_uniform
from game.world.sources.procedural.noise import NoiseGenerator
from game.world.sources.procedural.rasters import make_node_positions, map_linear, map_smoothstep

OUTLINE_GRID_SIZE = 257
SEA_MARGIN_M = 1500.0  # the minimum distance from land to the region's edge
_MIN_ISLAND_WIDTH_M = 41_000.0
_MAJOR_RIVER_AREA_M2 = 40e6
_MIN_MAJOR_RIVER_LENGTH_M = 24_000.0


class IslandParameters(NamedTuple):
    """The global parameters of an island, drawn at random for each seed."""

    summit_m: float
    steepness: float
    tree_line_m: float
    snow_line_m: float
    birch_bias: float  # from -1 (nearly all spruce) to 1 (more birch)
    fjord_length_m: float
    valley_width_scale: float
    lake_count: int

    @classmethod
    def draw_random(cls, rng: np.random.Generator) -> IslandParameters:
        tree_line_m = draw_uniform(rng, 600, 780)
        return cls(
            summit_m=draw_uniform(rng, 2080, 2500),
            steepness=draw_uniform(rng, 0.92, 1.1),
            tree_line_m=tree_line_m,
            snow_line_m=tree_line_m + draw_uniform(rng, 430, 560),
            birch_bias=draw_uniform(rng, -0.7, 0.7),
            fjord_length_m=draw_uniform(rng, 3500, 7500),
            valley_width_scale=draw_uniform(rng, 0.9, 1.15),
            lake_count=int(rng.integers(3, 8)),
        )


class IslandOutline(NamedTuple):
    inland_m: Grid  # approximate distance from the open coast; negative at sea
    ruggedness: Grid  # the gradient of the steepest slopes
    flood_m: Grid  # terrain less than this height above its valley floor is below sea level
    heights: Grid
    drainage: erosion.Drainage


def make_outline(noise: NoiseGenerator, parameters: IslandParameters) -> IslandOutline:
    """Generate outlines, which are cheap, until one is wide enough and has enough major rivers."""
    while True:
        outline = _generate_outline(noise, parameters)
        is_dry = outline.flood_m < 0
        is_major_river = is_dry.ravel()[outline.drainage.nodes] & (
            outline.drainage.area_m2 > _MAJOR_RIVER_AREA_M2
        )
        width_cells = max((outline.inland_m > 300).any(axis).sum() for axis in (0, 1))
        cell_size_m = rasters.get_cell_size_m(OUTLINE_GRID_SIZE)
        if (
            is_major_river.sum() * cell_size_m >= _MIN_MAJOR_RIVER_LENGTH_M
            and width_cells * cell_size_m >= _MIN_ISLAND_WIDTH_M
        ):
            return outline


def _generate_outline(noise: NoiseGenerator, parameters: IslandParameters) -> IslandOutline:
    grid_size = OUTLINE_GRID_SIZE
    inland_m = _generate_coast_distance(noise)
    ruggedness = _generate_ruggedness(noise, inland_m)
    stride = 8
    heights = _generate_initial_heights(noise, inland_m[::stride, ::stride])
    while True:
        sea = inland_m[::stride, ::stride] <= 0
        heights = np.where(sea, 0, np.maximum(heights, 0)).astype(np.float32)
        heights = _fill_depressions(heights, sea)
        flow_weights = erosion.draw_flow_weights(len(heights), noise.rng)
        drainage = erosion.erode_heights(
            heights, sea, ruggedness[::stride, ::stride], 3 + stride, 0.35, flow_weights
        )
        if stride == 1:
            break
        heights, stride = erosion.upsample_heights(heights, drainage), stride // 2
        cell_size_m = rasters.get_cell_size_m(len(heights))
        east_m, north_m = (
            1.15 * cell_size_m * noise.generate_field(len(heights), 8 * cell_size_m, 2)
            for _ in "xy"
        )
        heights = rasters.warp_grid(heights, east_m, north_m)
    submergence = map_smoothstep(noise.generate_field(grid_size, 20_000, 1), -0.8, 0.8)
    flood_extent_m = 500 + parameters.fjord_length_m * submergence
    flood_m = (35 + 110 * submergence) * np.clip(1 - inland_m / flood_extent_m, -1, 1)
    return IslandOutline(inland_m, ruggedness, flood_m.astype(np.float32), heights, drainage)


def _generate_coast_distance(noise: NoiseGenerator) -> Grid:
    grid_size, rng = OUTLINE_GRID_SIZE, noise.rng
    positions = make_node_positions(grid_size)
    rotated = multiply_complex(positions, make_phasor(draw_uniform(rng, 0, np.pi)))
    stretch = draw_uniform(rng, 1.0, 1.15)
    inland_m = 22_300 - portable_math.hypot(rotated.real / stretch, rotated.imag * stretch)
    inland_m += 2300 * noise.generate_field(grid_size, 12_000, 5, 0.55)
    warped = positions + 1300 * (
        noise.generate_field(grid_size, 8000, 4) + 1j * noise.generate_field(grid_size, 8000, 4)
    )
    gulf_angles_rad = 2 * np.pi * (rng.random() + np.arange(rng.integers(0, 3)) * 0.41)
    for gulf_direction in make_phasor(gulf_angles_rad):
        # A gulf is a wedge of sea that opens along gulf_direction.
        apex_m = draw_uniform(rng, 8000, 16_000)
        outward = multiply_complex(warped, gulf_direction.conjugate()) - apex_m
        half_width_m = np.maximum(outward.real, 0) * draw_uniform(rng, 0.1, 0.45)
        gulf_m = portable_math.hypot(np.minimum(outward.real, 0), outward.imag) - 700 - half_width_m
        inland_m = np.minimum(inland_m, 1.5 * gulf_m)
    islet_noise = (
        noise.generate_field(grid_size, 2500, 2)
        - 0.3
        - map_linear(noise.generate_field(grid_size, 12_000, 1), 1, -1)
    )
    islets_m = np.minimum(900 * islet_noise + inland_m / 5, inland_m + 3500)
    inland_m = np.maximum(inland_m, islets_m)
    to_edge_m = (
        HALF_EXTENT_M - SEA_MARGIN_M - np.maximum(np.abs(positions.real), np.abs(positions.imag))
    )
    to_edge_m -= 2700 * map_smoothstep(noise.generate_field(grid_size, 6000, 4, 0.6), -2, 2.5)
    smoothing_m = 700  # the scale of the smooth minimum, which never exceeds the exact minimum
    smooth_minimum_m = (
        -portable_math.logaddexp(-inland_m / smoothing_m, -to_edge_m / smoothing_m) * smoothing_m
    )
    return np.asarray(smooth_minimum_m, np.float32)


def _generate_ruggedness(noise: NoiseGenerator, inland_m: Grid) -> Grid:
    """Return winding belts of high gradient among lower hills, with gaps that become passes."""
    grid_size = OUTLINE_GRID_SIZE
    belts = 1 - map_smoothstep(np.abs(noise.generate_field(grid_size, 24_000, 3, 0.55)), 0.2, 1.5)
    massifs = map_smoothstep(noise.generate_field(grid_size, 12_000, 2), -1.6, 0.6)
    passes = map_smoothstep(np.abs(noise.generate_field(grid_size, 14_000, 2, 0.3)), 0.0, 0.3)
    uplift = (0.65 * belts + 0.35 * massifs) * (0.45 + 0.55 * passes)
    uplift *= 0.5 + 0.5 * map_linear(inland_m, 0, 5000)
    return np.asarray(0.36 + 1.35 * float32_math.power(uplift, 1.2), np.float32)


def _generate_initial_heights(noise: NoiseGenerator, inland_m: Grid) -> Grid:
    """Return heights with enough noise that streams merge into a few long, winding rivers."""
    height_noise = noise.generate_field(len(inland_m), 7000, 3, 0.6)
    return np.asarray(
        np.sqrt(np.maximum(inland_m, 0)) * 4 * float32_math.exp(0.5 * height_noise), np.float32
    )


def _fill_depressions(heights: Grid, sea: grid.Mask) -> Grid:
    """Fill each pit to its spill level, by lowering an infinite surface until it converges."""
    filled: Grid = np.where(sea, heights, np.float32(np.inf))
    while True:
        padded = np.pad(filled, 1, mode="edge")
        neighbour_min: Grid = np.stack([padded[2:], padded[:-2], padded[1:-1]]).min(axis=0)
        neighbour_min = np.stack(
            [neighbour_min[:, 2:], neighbour_min[:, :-2], neighbour_min[:, 1:-1]]
        ).min(axis=0)
        spill_level: Grid = np.maximum(heights, neighbour_min + np.float32(0.05))
        lowered: Grid = np.minimum(filled, spill_level)
        if np.array_equal(lowered, filled):
            return filled
        filled = lowered
