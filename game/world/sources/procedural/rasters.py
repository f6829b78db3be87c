"""Raster operations. Every grid spans the region, with 2**k + 1 nodes per side."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from game.world import portable_math
from game.world.grid import HALF_EXTENT_M, Grid, IndexArray, Mask, sample_bilinear, split_rows
from game.world.sources.procedural.fourier import compute_circular_convolution
from game.world.terrain import FloatArray

# Positions are complex numbers, east + 1j * north, so that a rotation is a multiplication.
PositionArray = NDArray[np.complexfloating]

MAX_EDGE_DISTANCE_CELLS = 11  # twice its square fits in a uint8


def get_cell_size_m(grid_size: int) -> float:
    return 2 * HALF_EXTENT_M / (grid_size - 1)


def make_axis_m(grid_size: int) -> Grid:
    return np.linspace(-HALF_EXTENT_M, HALF_EXTENT_M, grid_size, dtype=np.float32)


def make_node_positions(grid_size: int) -> PositionArray:
    return np.asarray(make_axis_m(grid_size)[None, :] + 1j * make_axis_m(grid_size)[:, None])


def find_nearest_nodes(positions: PositionArray, grid_size: int) -> tuple[IndexArray, IndexArray]:
    """Return the row and column indices of the node nearest to each position."""
    rows, columns = (
        np.clip(
            np.rint((coordinate + HALF_EXTENT_M) / get_cell_size_m(grid_size)), 0, grid_size - 1
        ).astype(np.intp)
        for coordinate in (positions.imag, positions.real)
    )
    return rows, columns


def sample_layer(layer: Grid, positions: PositionArray) -> FloatArray:
    return sample_bilinear(layer, positions.real, positions.imag)


def get_window(
    centre: complex, half_size_m: float, grid_size: int
) -> tuple[tuple[slice, slice], PositionArray]:
    """Return the slices of a square window around `centre`, and the positions of its nodes."""
    corners = centre + np.array([-half_size_m, half_size_m]) * (1 + 1j)
    rows, columns = (slice(low, high + 1) for low, high in find_nearest_nodes(corners, grid_size))
    axis = make_axis_m(grid_size).astype(np.float64)
    return (rows, columns), axis[None, columns] + 1j * axis[rows, None]


def map_linear(values: FloatArray, at_zero: float, at_one: float) -> Grid:
    """Map `values` linearly from [`at_zero`, `at_one`] to [0, 1], and clamp the result."""
    fraction = np.asarray((values - at_zero) * (1 / (at_one - at_zero)), np.float32)
    return np.clip(fraction, 0, 1, out=fraction)


def map_smoothstep(values: FloatArray, at_zero: float, at_one: float) -> Grid:
    """Apply the smoothstep curve to `map_linear`."""
    fraction = map_linear(values, at_zero, at_one)
    return np.asarray(fraction * fraction * (3 - 2 * fraction))


def upsample_cubic(grid: Grid, grid_size: int) -> Grid:
    """Double the resolution by cubic interpolation up to `grid_size`, and crop any excess."""
    while len(grid) < grid_size:
        size = len(grid)
        padded = np.pad(grid, 1, mode="edge")
        upsampled_rows = np.empty((size + 2, 2 * size - 1), np.float32)
        upsampled_rows[:, ::2] = padded[:, 1:-1]
        upsampled_rows[:, 1::2] = _interpolate_midpoints(padded.T).T
        grid = np.empty((2 * size - 1, 2 * size - 1), np.float32)
        grid[::2] = upsampled_rows[1:-1]
        grid[1::2] = _interpolate_midpoints(upsampled_rows)
    return grid[:grid_size, :grid_size]


def upsample_rows_linear(grid: Grid, rows: slice) -> Grid:
    """Return `rows` of `grid` at double resolution, interpolated linearly. `rows.start` is even."""
    coarse = grid[rows.start // 2 : rows.stop // 2 + 1]
    fine = np.empty((2 * len(coarse) - 1, 2 * len(grid) - 1), np.float32)
    fine[::2, ::2] = coarse
    fine[::2, 1::2] = (coarse[:, 1:] + coarse[:, :-1]) / 2
    fine[1::2] = (fine[2::2] + fine[:-2:2]) / 2
    return fine[: rows.stop - rows.start]


def _interpolate_midpoints(rows: Grid) -> Grid:
    midpoints = rows[1:-2] + rows[2:-1]
    midpoints *= 9
    midpoints -= rows[:-3]
    midpoints -= rows[3:]
    midpoints /= 16
    return midpoints


def warp_grid(grid: Grid, east_m: Grid, north_m: Grid) -> Grid:
    """Resample `grid` at offsets (`east_m`, `north_m`), which bends grid-aligned features."""
    axis = make_axis_m(len(grid))
    warped = np.empty_like(grid)
    for rows in split_rows(len(grid)):
        warped[rows] = sample_bilinear(grid, axis + east_m[rows], axis[rows, None] + north_m[rows])
    return warped


def blur_grid(grid: Grid, pass_count: int = 1) -> Grid:
    """Apply a binomial blur, whose standard deviation is sqrt(`pass_count` / 2) cells."""
    grid = np.pad(grid, pass_count, mode="edge")
    for _ in range(pass_count):
        grid = grid[1:] + grid[:-1]
        grid = grid[1:] + grid[:-1]
        grid = grid[:, 1:] + grid[:, :-1]
        grid = grid[:, 1:] + grid[:, :-1]
        grid /= 16
    return grid


def compute_weighted_mean(
    totals: FloatArray, weights: FloatArray, kernel_radius_m: float
) -> FloatArray:
    """Smooth `totals / weights` with a long-tailed kernel that reaches across the whole region."""
    grid_size = len(weights)
    size = 2 * (grid_size - 1)
    offset = (
        np.minimum(np.arange(size), size - np.arange(size))
        * get_cell_size_m(grid_size)
        / kernel_radius_m
    )
    falloff = 1 + offset[:, None] ** 2 + offset[None, :] ** 2
    # The kernel is real, so one complex convolution smooths both layers.
    layers = np.pad((totals + 1j * weights).astype(np.complex128), (0, size - grid_size))
    kernel = 1 / (falloff * falloff * falloff)
    smoothed = compute_circular_convolution(layers, kernel)[:grid_size, :grid_size]
    return np.asarray(smoothed.real / smoothed.imag)


def compute_local_maximum(grid: Grid, radius_cells: float, stride: int = 1) -> Grid:
    """Return the maximum within `radius_cells` of every `stride`-th node."""
    radius, size = int(radius_cells), len(grid)
    padded = np.pad(grid, radius, mode="edge")
    maximum = grid[::stride, ::stride].copy()
    for row, column in np.ndindex(2 * radius + 1, 2 * radius + 1):
        if portable_math.hypot(row - radius, column - radius) <= radius_cells:
            shifted = padded[row : row + size : stride, column : column + size : stride]
            np.maximum(maximum, shifted, out=maximum)
    return maximum


def compute_signed_distance_m(inside: Mask) -> Grid:
    """Return the distance to the mask's edge, negative inside, up to MAX_EDGE_DISTANCE_CELLS."""
    cells = _compute_distance_cells(inside) - _compute_distance_cells(~inside)
    return np.asarray((cells - np.sign(cells) / 2) * get_cell_size_m(len(inside)))


def _compute_distance_cells(mask: Mask) -> Grid:
    squared_distances = (~mask).view(np.uint8) * np.uint8(MAX_EDGE_DISTANCE_CELLS**2)
    for _ in range(2):
        minimum = squared_distances.copy()
        for step in range(1, MAX_EDGE_DISTANCE_CELLS):
            candidates = squared_distances + np.uint8(step * step)
            np.minimum(minimum[step:], candidates[:-step], out=minimum[step:])
            np.minimum(minimum[:-step], candidates[step:], out=minimum[:-step])
        squared_distances = np.ascontiguousarray(minimum.T)
    return np.asarray(np.sqrt(squared_distances, dtype=np.float32))


def iter_stencil_rows(
    positions: PositionArray, radius_m: float, grid_size: int
) -> Iterator[tuple[IndexArray, Grid]]:
    """Yield the flat indices and distances of the nodes around `positions`, one row at a time."""
    rows, columns = find_nearest_nodes(positions, grid_size)
    axis = make_axis_m(grid_size)
    radius = int(np.ceil(radius_m / get_cell_size_m(grid_size)))
    offsets = np.arange(-radius, radius + 1)
    columns = np.clip(columns[:, None] + offsets, 0, grid_size - 1)
    east_squared = (axis[columns] - positions.real[:, None].astype(np.float32)) ** 2
    for row_offset in offsets:
        row = np.clip(rows + row_offset, 0, grid_size - 1)
        north_squared = (axis[row] - positions.imag.astype(np.float32)) ** 2
        yield row[:, None] * grid_size + columns, np.sqrt(east_squared + north_squared[:, None])


def compute_disc_distance_m(
    positions: PositionArray, radii_m: FloatArray, max_distance_m: float, grid_size: int
) -> Grid:
    """Return the distance to the nearest disc, negative inside it, up to `max_distance_m`."""
    distance = np.full(grid_size * grid_size, max_distance_m, np.float32)
    radii = radii_m.astype(np.float32)[:, None]
    for index, centre_distance_m in iter_stencil_rows(
        positions, max_distance_m + float(radii.max(initial=0)), grid_size
    ):
        np.minimum.at(distance, index.ravel(), (centre_distance_m - radii).ravel())
    return distance.reshape(grid_size, grid_size)


def compute_slope(heights: Grid, rows: slice = slice(0, None)) -> Grid:
    """Return the magnitude of the gradient of `heights`, for `rows`."""
    start, stop, _ = rows.indices(len(heights))
    margin = min(start, 1)
    north, east = np.gradient(heights[start - margin : stop + 1], get_cell_size_m(len(heights)))
    return np.asarray(np.sqrt(north * north + east * east))[margin : margin + stop - start]
