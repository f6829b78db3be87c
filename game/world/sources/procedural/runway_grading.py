"""Blend each strip's plane into the heightmap."""

import numpy as np

from game.world import obstacle_clearance, portable_math
from game.world.grid import CELL_SIZE_M, GRID_SIZE, Grid, Mask
from game.world.sources.procedural import float32_math, rasters
from game.world.sources.procedural.landform import Landform
from game.world.sources.procedural.rasters import PositionArray, map_smoothstep
from game.world.strip import Strip
from game.world.terrain import FloatArray

SHOULDER_M = 4.0
# Bicubic sampling uses nodes up to two cells away, so all those nodes must lie on the plane.
_INTERPOLATION_RADIUS_M = 2 * CELL_SIZE_M
_BLEND_DISTANCE_M = 150.0


def compute_strip_distance_m(
    strip: Strip, positions: PositionArray, end_margin_m: float = 0.0
) -> FloatArray:
    """Return the distance from `positions` to `strip`, with its ends extended by `end_margin_m`."""
    along_m, right_m = strip.compute_offsets_m(positions.real, positions.imag)
    past_end_m = np.maximum(np.abs(along_m) - strip.length_m / 2 - end_margin_m, 0)
    return portable_math.hypot(past_end_m, np.maximum(np.abs(right_m) - strip.width_m / 2, 0))


def get_strip_window(strip: Strip, margin_m: float) -> tuple[tuple[slice, slice], PositionArray]:
    return rasters.get_window(
        complex(strip.east_m, strip.north_m), strip.length_m / 2 + margin_m, GRID_SIZE
    )


def grade_strips(landform: Landform, strips: list[Strip], detail_noise: Grid) -> Mask:
    """Modify `landform.heights` in place. Return a mask of the nodes that must not change again."""
    heights, shore = landform.heights, landform.shore
    fixed = landform.coast < 0
    for strip in strips:
        window, positions = get_strip_window(strip, 400.0)
        along_m, _ = strip.compute_offsets_m(positions.real, positions.imag)
        plane_m = strip.elevation_m + along_m * portable_math.compute_gradient(strip.slope_deg)
        distance_m = (
            compute_strip_distance_m(strip, positions, obstacle_clearance.OVERRUN_M)
            - SHOULDER_M
            - _INTERPOLATION_RADIUS_M
        )
        blend_m = _BLEND_DISTANCE_M * float32_math.exp(0.25 * detail_noise[window].clip(-2, 1.5))
        weight = (1 - map_smoothstep(distance_m / blend_m, 0, 1)) ** 2
        weight *= np.maximum(
            map_smoothstep(shore[window], 0, 60), 1 - map_smoothstep(distance_m, 0, 50)
        )
        weight *= map_smoothstep(landform.coast[window], -50, -25)
        heights[window] += (weight * (plane_m - heights[window])).astype(np.float32)
        fixed[window] |= distance_m <= 0
        # Site selection only samples the approach, so cut any terrain between its samples.
        ceiling_m = obstacle_clearance.compute_obstacle_ceiling_m(
            strip, positions.real, positions.imag, CELL_SIZE_M
        )
        is_cut = ~fixed[window] & np.isfinite(ceiling_m)
        cut_heights = np.minimum(heights[window], ceiling_m)
        heights[window] = np.where(is_cut, cut_heights, heights[window])
    return fixed
