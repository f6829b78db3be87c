"""Bakes sunlight, terrain shadows and sky visibility from a heightmap."""

import math

import numpy as np

from game.common.coordinates import Vector
from game.render.shader_constants import PENUMBRA_ABOVE_M, PENUMBRA_BELOW_M
from game.world.grid import Float16Array, Grid, UInt8Array, split_rows
from game.world.raster_filters import blur_grid
from game.world.terrain import FloatArray

# The sun's disc and the sky around it still light the peaks after its centre has set.
MIN_SUN_HEIGHT = 0.012
_PENUMBRA_M = PENUMBRA_BELOW_M + PENUMBRA_ABOVE_M


def compute_shadow_heights(heights: Grid, cell_m: float, sun_direction: Vector) -> Grid:
    """Return, for each node, the altitude below which terrain occludes the sun."""
    east, north, up = sun_direction
    if abs(east) > abs(north):
        transposed = compute_shadow_heights(
            np.ascontiguousarray(heights.T), cell_m, (north, east, up)
        )
        return np.ascontiguousarray(transposed.T)
    drop_m = cell_m * max(up, MIN_SUN_HEIGHT) / abs(north)
    column_shift = abs(east / north)
    shadow_heights = np.empty_like(heights)
    # Flipped so that light travels toward higher rows and higher columns.
    flip = np.s_[:: -1 if north > 0 else 1, :: -1 if east > 0 else 1]
    flipped_heights, flipped_shadows = heights[flip], shadow_heights[flip]
    flipped_shadows[0] = flipped_heights[0] - drop_m
    for row in range(1, len(flipped_heights)):
        occluder_heights = np.maximum(flipped_heights[row - 1], flipped_shadows[row - 1]) - drop_m
        occluder_heights[1:] += (occluder_heights[:-1] - occluder_heights[1:]) * column_shift
        flipped_shadows[row] = occluder_heights
    return shadow_heights


def bake_sunlight(
    heights: Grid,
    cell_m: float,
    shadow_heights: Grid | Float16Array,
    sun_direction: Vector,
    output: UInt8Array,
) -> None:
    """Write sqrt(fraction of full sunlight) to `output`, for all but the last row and column.

    `shadow_heights` has values for the odd nodes only.
    """
    size = len(heights) - 1
    # Flat terrain receives some light from a very low sun, as its grass and trees would.
    up = max(sun_direction[2], 0.0) * 0.86 + 0.10
    visibility = np.empty(shadow_heights.shape, np.uint8)
    for rows in split_rows(len(shadow_heights)):
        fraction = (
            heights[1::2, 1::2][rows] - shadow_heights[rows] + PENUMBRA_BELOW_M
        ) / _PENUMBRA_M
        visibility[rows] = quantize_to_bytes(fraction.clip(0, 1) ** 2)
    upsample_grid(visibility, output)
    for rows in split_rows(size):
        padded_rows = np.maximum(np.arange(rows.start - 1, rows.stop + 1), 0)
        band = heights[padded_rows] * np.float32(0.5 / cell_m)
        normal_east = np.roll(band[1:-1], 1, 1)[:, :-1] - band[1:-1, 1:]
        normal_north = band[:-2, :-1] - band[2:, :-1]
        normal_length = np.sqrt(normal_east * normal_east + normal_north * normal_north + 1)
        diffuse = (
            normal_east * sun_direction[0] + normal_north * sun_direction[1] + up
        ) / normal_length
        output[rows] = np.sqrt(np.clip(diffuse, 0, 1) * output[rows] * 255)


def compute_sky_visibility(heights: Grid, cell_m: float) -> Grid:
    """Return the visible fraction of the sky at each node: low in valleys, high on ridges."""
    occlusion = np.zeros_like(heights)
    local_mean = heights
    for step in (1, 3, 9):
        local_mean = blur_grid(local_mean, (step,))
        occlusion += (local_mean - heights) * (0.75 / (cell_m * step) / math.sqrt(step))
    # The southern sky is treated as brighter, which gives shadowed slopes visible relief.
    rise_m = np.roll(heights, (-1, -1), (0, 1)) - np.roll(heights, (1, 1), (0, 1))
    occlusion -= np.clip(rise_m * (0.045 / cell_m), -0.13, 0.13)
    return np.asarray(np.clip(0.8 - occlusion, 0.3, 1.0))


def upsample_grid(odd_nodes: UInt8Array, output: UInt8Array | None = None) -> UInt8Array:
    """Return a grid of twice the size, interpolated between `odd_nodes` at its odd indices."""

    def compute_mean(a: UInt8Array, b: UInt8Array) -> UInt8Array:
        return np.asarray((a >> 1) + (b >> 1) + (a & b & 1))

    row_count, column_count = odd_nodes.shape
    upsampled = np.empty((2 * row_count, 2 * column_count), np.uint8) if output is None else output
    upsampled[1::2, 1::2] = odd_nodes
    for band in split_rows(row_count):
        upsampled[1::2, ::2][band] = compute_mean(odd_nodes[band], np.roll(odd_nodes[band], 1, 1))
    for band in split_rows(row_count - 1):
        upsampled[2::2][band] = compute_mean(upsampled[1:-1:2][band], upsampled[3::2][band])
    upsampled[0] = upsampled[1]
    return upsampled


def quantize_to_bytes(fractions: FloatArray) -> UInt8Array:
    return np.asarray(np.clip(fractions * 255 + 0.5, 0, 255), np.uint8)
