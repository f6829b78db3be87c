"""Selects the terrain patches to draw and their levels of detail (LODs).

Each level has twice the cell size of the previous one, and about twice the range. Near the end of
its range, a level's odd vertices morph onto their even neighbours. It therefore matches the next
level where they meet, with no popping and no cracks.
"""

import math
from collections.abc import Sequence
from enum import IntFlag
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.render.quality import QualityPreset
from game.render.scenery.instancing import InstanceArray
from game.render.scenery.terrain_quadtree import (
    TerrainQuadtree,
    build_pyramid_levels,
    reduce_squares,
)
from game.render.shader_constants import STRIP_RANGE_M, TERRAIN_LOD_COUNT
from game.world.grid import CELL_SIZE_M, HALF_EXTENT_M, Grid, UInt8Array
from game.world.strip import Strip

PATCH_CELLS = 8
SUBGRID_LOD_COUNT = 4  # the levels that are finer than the region's grid
RESELECT_DISTANCE_M = 5.0  # a selection stays valid while the camera is within this distance
FEATURE_CELLS = 2
_BOUNDS_CELLS = 8
_OVERSHOOT_M = 8.0  # how far the bicubic surface can exceed the heights of its nodes


class TerrainFeature(IntFlag):
    """Cover that a patch may have besides meadow. Each is a macro in terrain.frag."""

    SHORE = 1  # water, gravel or sand
    UPLAND = 2  # tundra, scree, rock or snow
    STRIP = 4  # a strip or its verge
    FOREST = 8
    WAVES = 16  # water that is not a river


class PatchSelection(NamedTuple):
    """The selected patches, nearest first."""

    instances: InstanceArray  # south-west corner in grid cells, level, nearest strip's index
    boxes: InstanceArray
    levels: NDArray[np.intp]
    features: UInt8Array
    distances_m: NDArray[np.float64]  # to the nearest point


class PatchSelector:
    def __init__(
        self,
        heights: Grid,
        features: UInt8Array,
        tilt: tuple[float, float],
        strips: Sequence[Strip],
        quality: QualityPreset,
    ) -> None:
        self._tilt = tilt
        self._outer_ranges_m = np.array(quality.terrain_lod_ranges_m)
        levels = np.arange(TERRAIN_LOD_COUNT)
        self._sizes_m = PATCH_CELLS * CELL_SIZE_M * 2.0 ** (levels - SUBGRID_LOD_COUNT)
        self._inner_ranges_m = np.array([-1.0, *self._outer_ranges_m[:-1]])
        pair_count = math.ceil((self._outer_ranges_m / (2 * self._sizes_m)).max())
        self._grid_offsets = np.arange(-2 * pair_count, 2 * pair_count + 2)
        self._bounds = TerrainQuadtree(_build_bounds_pyramid(heights, strips), self._sizes_m)
        self._features = TerrainQuadtree(
            build_pyramid_levels(features, np.bitwise_or), self._sizes_m
        )
        # Beyond the region, every map repeats its border, which is usually open sea.
        low_m, high_m = (float(reduce(_get_border(heights))) for reduce in (np.min, np.max))
        self._outer_bounds_m = (high_m + low_m) / 2, (high_m - low_m) / 2 + _OVERSHOOT_M
        self._outer_features = np.bitwise_or.reduce(_get_border(features))

    def compute_morph_ranges_m(self) -> list[tuple[float, float]]:
        """Return, for each level, the distances at which its morph starts and ends."""
        min_starts = self._inner_ranges_m + self._sizes_m * math.sqrt(2) + RESELECT_DISTANCE_M
        starts = np.maximum(min_starts, 0.7 * self._outer_ranges_m)
        ends = self._outer_ranges_m - RESELECT_DISTANCE_M
        return list(zip(starts.tolist(), ends.tolist(), strict=True))

    def select_patches(self, east_m: float, north_m: float, height_m: float) -> PatchSelection:
        """Distances assume level terrain at `height_m` below the camera."""
        camera = np.array([east_m, north_m])[:, None, None]
        size = self._sizes_m[:, None]
        corners = (camera // (2 * size) * 2 + self._grid_offsets) * size
        patch_distances = _compute_squared_distances(corners, size, camera, height_m)
        parent_distances = _compute_squared_distances(
            corners - self._grid_offsets % 2 * size, 2 * size, camera, height_m
        )
        outer, inner = self._outer_ranges_m[:, None, None], self._inner_ranges_m[:, None, None]
        selected = (parent_distances < outer**2) & (patch_distances >= inner * np.abs(inner))
        order = np.argsort(patch_distances[selected])
        level, row, column = (index[order] for index in selected.nonzero())

        west, south = corners[0, level, column], corners[1, level, row]
        half_size = self._sizes_m[level] / 2
        east, north = west + half_size, south + half_size
        centre_z, half_height, strip = self._bounds.sample_patches(level, east, north)
        is_outside = (np.abs(east) > HALF_EXTENT_M) | (np.abs(north) > HALF_EXTENT_M)
        centre_z[is_outside], half_height[is_outside] = self._outer_bounds_m
        centre_z += self._tilt[0] * east + self._tilt[1] * north
        half_height += (abs(self._tilt[0]) + abs(self._tilt[1])) * half_size
        instances = np.array(
            [west / CELL_SIZE_M, south / CELL_SIZE_M, level, strip], np.float32
        ).T.copy()
        boxes = np.array([east, north, centre_z, half_size, half_size, half_height], np.float32)
        features = self._features.sample_patches(level, east, north)
        features[is_outside] = self._outer_features
        features[self._inner_ranges_m[level] > STRIP_RANGE_M] &= np.uint8(~TerrainFeature.STRIP)
        distances_m = np.sqrt(patch_distances[selected][order])
        return PatchSelection(instances, boxes, level, features, distances_m)


def _get_border[Value: np.generic](raster: NDArray[Value]) -> NDArray[Value]:
    """Return the outer two rows and columns: textures omit the last of each."""
    edges = [0, 1, -2, -1]
    return np.concatenate([raster[edges].ravel(), raster[:, edges].ravel()])


def _compute_squared_distances(
    corners: NDArray[np.float64],
    size: NDArray[np.float64],
    camera: NDArray[np.float64],
    height_m: float,
) -> NDArray[np.float64]:
    """Measure from `camera` to each square's nearest point, indexed [level, row, column]."""
    before, beyond = corners - camera, camera - corners - size
    gaps = np.maximum(before, beyond)
    east, north = np.maximum(gaps, 0.0) ** 2
    return np.asarray(east[:, None, :] + (north + height_m**2)[:, :, None])


def _build_bounds_pyramid(heights: Grid, strips: Sequence[Strip]) -> list[Grid]:
    """Return each pyramid level's centre height, half height range and nearest strip's index."""
    minima, maxima = (
        build_pyramid_levels(reduce_squares(heights, _BOUNDS_CELLS, operation), operation)
        for operation in (np.minimum, np.maximum)
    )
    positions = np.array([complex(s.east_m, s.north_m) for s in strips] or [0j], np.complex64)
    tables = []
    for low, high in zip(minima, maxima, strict=True):
        fractions = (np.arange(len(low)) + 0.5) / len(low) - 0.5
        centres = (fractions * 2 * HALF_EXTENT_M).astype(np.float32)
        nearest = np.abs((centres + 1j * centres[:, None])[..., None] - positions).argmin(axis=-1)
        table = [(high + low) / 2, (high - low) / 2 + _OVERSHOOT_M, nearest]
        tables.append(np.array(table, np.float32))
    return tables
