"""Rasters of how a region's terrain deflects the wind, and of the wakes behind its ridges.

A horizontal vector is a complex number, east + 1j * north. The rasters wrap at their edges, which
are open sea.
"""

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from game.world.grid import CELL_SIZE_M, Grid
from game.world.raster_filters import blur_grid
from game.world.terrain import Terrain

NODE_STRIDE = 8
NODE_SPACING_M = NODE_STRIDE * CELL_SIZE_M
MEAN_ELEVATION_BLUR_STEPS = (1, 3, 7)
DEPTH_SCALE_M = 130.0  # the layer of moving air is e times deeper over land this much lower
MAX_LOG_DEPTH = 1.7
ITERATION_COUNT = 10
MAX_CREST_SPEED_UP = 0.25  # a soft limit, because the linear flow overestimates it
MAX_FUNNEL_SPEED_UP = 0.45
FUNNEL_WALL_GRADIENT = 0.2  # from a valley's axis to its lower wall, for 76% of that speed-up
FUNNEL_WALL_DISTANCES = (2, 5, 9)  # in nodes
WAKE_GRADIENT = math.tan(math.radians(15.0))  # the flow separates from a steeper lee slope
WAKE_SCAN_STEPS = (1, 2, 4, 8)  # in nodes; they sum to the length of the longest wake
RIM_HEIGHT_M = 100.0  # above the mean elevation

type ComplexGrid = NDArray[np.complex64]


class TerrainFlow(NamedTuple):
    """For a wind of unit speed. Row 0 and column 0 are those of world/grid.py."""

    velocity: ComplexGrid  # up to `rim_m`
    rim_m: Grid  # the altitude above which the deflection fades
    wake_top_m: Grid  # the altitude of the shear layer that trails from an upwind crest
    wake_depth_m: Grid  # from that layer to the terrain; 0 outside a wake


class _Relief(NamedTuple):
    elevation_m: Grid
    rim_m: Grid
    eastward_flow: ComplexGrid
    northward_flow: ComplexGrid


_RELIEF_CACHE: WeakKeyDictionary[Terrain, _Relief] = WeakKeyDictionary()


def compute_terrain_flow(terrain: Terrain, downwind: complex) -> TerrainFlow:
    """`downwind` is a unit vector."""
    if terrain not in _RELIEF_CACHE:
        _RELIEF_CACHE[terrain] = _analyse_relief(terrain)
    elevation_m, rim_m, eastward_flow, northward_flow = _RELIEF_CACHE[terrain]
    velocity = downwind.real * eastward_flow + downwind.imag * northward_flow
    speed = np.abs(velocity) + 1e-6
    direction = velocity / speed
    speed = np.minimum(1 + MAX_CREST_SPEED_UP * np.tanh((speed - 1) / MAX_CREST_SPEED_UP), speed)
    speed *= 1 + MAX_FUNNEL_SPEED_UP * _compute_confinement(elevation_m, direction)
    wake_top_m = _compute_wake_top_m(elevation_m, downwind)
    return TerrainFlow(direction * speed, rim_m, wake_top_m, wake_top_m - elevation_m)


def _analyse_relief(terrain: Terrain) -> _Relief:
    elevation_m = np.maximum(terrain.heights[:-1:NODE_STRIDE, :-1:NODE_STRIDE], 0.0)
    mean_m = blur_grid(elevation_m, MEAN_ELEVATION_BLUR_STEPS)
    smooth_m = 0.4 * elevation_m + 0.6 * blur_grid(elevation_m, (1,))
    depth = np.exp(MAX_LOG_DEPTH * np.tanh((mean_m - smooth_m) / (DEPTH_SCALE_M * MAX_LOG_DEPTH)))
    rim_m = np.maximum(mean_m, smooth_m) + RIM_HEIGHT_M
    return _Relief(elevation_m, rim_m, solve_layer_flow(depth, 1), solve_layer_flow(depth, 1j))


def solve_layer_flow(depth: Grid, mean_velocity: complex) -> ComplexGrid:
    """Return the irrotational flow that conserves mass in a layer of relative `depth`.

    It follows deep valleys, barely crosses them, and accelerates where the layer is shallow. This
    is Eyre and Milton's iteration on (depth + 1) × velocity, with one Fourier projection a step.
    """
    frequencies = np.fft.fftfreq(len(depth))
    wave_vectors = frequencies + 1j * frequencies[:, None]
    reflection = -np.exp(2j * np.angle(wave_vectors)).astype(np.complex64)
    contrast = (depth - 1) / (depth + 1)
    polarisation = np.full(depth.shape, 2 * mean_velocity, np.complex64)
    for _ in range(ITERATION_COUNT):
        spectrum = np.fft.fft2((contrast * polarisation).conj(), norm="forward")
        mean = 2 * mean_velocity + spectrum[0, 0].conjugate()
        spectrum *= reflection
        spectrum[0, 0] = mean
        polarisation = np.fft.ifft2(spectrum, norm="forward")
    return np.asarray(polarisation / (depth + 1), np.complex64)


def _compute_confinement(elevation_m: Grid, direction: ComplexGrid) -> Grid:
    """Return 0..1: how steeply the land rises on both sides of a flow along `direction`."""
    size = len(elevation_m)
    rows, columns = np.arange(size)[:, None], np.arange(size)
    walls = np.zeros((2, size, size), np.float32)
    for distance in FUNNEL_WALL_DISTANCES:
        row_offsets = np.rint(direction.real * distance).astype(np.intp)
        column_offsets = np.rint(-direction.imag * distance).astype(np.intp)
        for wall, sign in zip(walls, (1, -1), strict=True):
            indexes = (rows + sign * row_offsets) * size + columns + sign * column_offsets
            rise_m = elevation_m.take(indexes, mode="wrap") - elevation_m
            np.maximum(wall, rise_m / (distance * NODE_SPACING_M), out=wall)
    return blur_grid(np.tanh(walls.min(axis=0) / FUNNEL_WALL_GRADIENT), (1,))


def _compute_wake_top_m(elevation_m: Grid, downwind: complex) -> Grid:
    """Return the highest surface that descends downwind from the terrain at WAKE_GRADIENT."""
    top_m = elevation_m
    for step in WAKE_SCAN_STEPS:
        upwind_m = _shift_grid(_shift_grid(top_m, step * downwind.imag, 0), step * downwind.real, 1)
        top_m = np.maximum(top_m, upwind_m - WAKE_GRADIENT * step * NODE_SPACING_M)
    return top_m


def _shift_grid(values: Grid, shift: float, axis: int) -> Grid:
    whole_shift = math.floor(shift)
    near, far = np.roll(values, whole_shift, axis), np.roll(values, whole_shift + 1, axis)
    return near + (far - near) * (shift - whole_shift)
