"""Tree and boulder placement: a pure function of the seed and the land cover, never stored."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.world import grid, obstacle_clearance, portable_math
from game.world.grid import Float16Array, Grid, IndexArray, Mask, NibbleLayer
from game.world.land_cover import LandCover
from game.world.strip import Strip
from game.world.terrain import MAX_OBSTACLE_HEIGHT_M, FloatArray, Obstacle

TILE_SIZE_M = 192.0
TREES_PER_TILE_SIDE = 16
BOULDERS_PER_TILE_SIDE = 6
SPRUCE, BIRCH = 0, 1

_MIN_SHORE_DISTANCE_M = 4.0
_MAX_CROWN_RADIUS_M = 6.0


class ScatterInstances(NamedTuple):
    """Trees or boulders, as parallel arrays."""

    east_m: FloatArray
    north_m: FloatArray
    base_m: FloatArray
    height_m: FloatArray
    radius_m: FloatArray
    species: NDArray[np.uint8]  # SPRUCE or BIRCH; 0 for a boulder
    rank: FloatArray  # uniform in [0, 1]; lower ranks are drawn to a greater distance

    def select_instances(self, selection: Mask | IndexArray) -> ScatterInstances:
        return ScatterInstances._make(column[selection] for column in self)

    def to_obstacles(self, kind: Literal["tree", "boulder"]) -> list[Obstacle]:
        rows = zip(*(column.tolist() for column in self[:5]), strict=True)
        return [Obstacle(kind, *row) for row in rows]


class ScatterGenerator:
    def __init__(
        self,
        seed: int,
        heights: Grid,
        shore: Float16Array,
        cover: LandCover[NibbleLayer],
        strips: Sequence[Strip],
        clearings: FloatArray,
    ) -> None:
        self._seed = seed
        self._heights = heights
        self._shore = shore
        self._cover = cover
        self._strips = strips
        self._clearings = clearings

    def generate_trees(self, i: int, j: int, tile_count: int) -> ScatterInstances:
        east, north, variates = _make_jittered_lattice(
            self._seed, i, j, tile_count, TREES_PER_TILE_SIDE
        )
        density = grid.sample_bilinear(self._cover.forest, east, north) / 255
        accepted = variates[1] < density
        east, north, density = east[accepted], north[accepted], density[accepted]
        rank, _, size_variate, radius_variate, species_variate, _ = variates[:, accepted]
        is_birch = species_variate * 255 < grid.sample_bilinear(self._cover.birch, east, north)
        # Trees are shorter where the density is low: at forest edges and near the tree line.
        height_fraction = (0.5 + 0.5 * density) * (
            0.5 + 0.3 * size_variate + 0.2 * np.square(size_variate * size_variate)
        )
        height = MAX_OBSTACLE_HEIGHT_M * height_fraction * np.where(is_birch, 0.75, 1.0)
        radius = height * np.where(is_birch, 0.25, 0.17) * (0.85 + 0.3 * radius_variate)
        base = grid.sample_bicubic(self._heights, east, north)
        instances = ScatterInstances(
            east, north, base, height, radius, is_birch.astype(np.uint8), rank
        )
        return self._remove_excluded(instances, i, j, tile_count)

    def generate_boulders(self, i: int, j: int, tile_count: int) -> ScatterInstances:
        east, north, variates = _make_jittered_lattice(
            ~self._seed, i, j, tile_count, BOULDERS_PER_TILE_SIDE
        )
        scree = grid.sample_bilinear(self._cover.scree, east, north)
        tundra = grid.sample_bilinear(self._cover.tundra, east, north)
        accepted = variates[1] * 255 < 0.6 * scree + 0.12 * tundra + 3.0
        east, north = east[accepted], north[accepted]
        rank, _, size_variate, radius_variate, _, _ = variates[:, accepted]
        height = 0.7 + 2.6 * (size_variate * size_variate * size_variate)
        base = grid.sample_bicubic(self._heights, east, north)
        species = np.zeros(len(east), np.uint8)
        instances = ScatterInstances(
            east, north, base, height, height * (0.8 + 0.5 * radius_variate), species, rank
        )
        return self._remove_excluded(instances, i, j, tile_count)

    def find_nearby_strips(self, i: float, j: float, tile_count: int = 1) -> list[Strip]:
        """Return the strips whose clearance volumes may overlap the square of tiles."""
        east_m, north_m = (i + tile_count / 2) * TILE_SIZE_M, (j + tile_count / 2) * TILE_SIZE_M
        search_radius_m = tile_count * TILE_SIZE_M / math.sqrt(2) + _MAX_CROWN_RADIUS_M + 70.0
        return [
            strip
            for strip in self._strips
            for along_m, right_m in [strip.compute_offsets_m(east_m, north_m)]
            if abs(right_m) < search_radius_m
            and abs(along_m)
            < search_radius_m + strip.length_m / 2 + obstacle_clearance.STRAIGHT_SEGMENT_M
        ]

    def _remove_excluded(
        self, instances: ScatterInstances, i: int, j: int, tile_count: int
    ) -> ScatterInstances:
        """Remove the instances in water, in a clearing or in a strip's clearance volume."""
        east, north = instances.east_m, instances.north_m
        keep = grid.sample_bilinear(self._shore, east, north) > _MIN_SHORE_DISTANCE_M
        for strip in self.find_nearby_strips(i, j, tile_count):
            ceiling_m = obstacle_clearance.compute_obstacle_ceiling_m(
                strip, east, north, instances.radius_m
            )
            keep &= instances.base_m + instances.height_m < ceiling_m
        centre = (np.array([i, j]) + tile_count / 2) * TILE_SIZE_M
        distance_m = np.abs(self._clearings[:, :2] - centre).max(axis=1, initial=0.0)
        is_near = distance_m < tile_count * TILE_SIZE_M / 2 + self._clearings[:, 2]
        for x, y, radius_m in self._clearings[is_near]:
            keep &= portable_math.hypot(east - x, north - y) > radius_m
        return instances.select_instances(keep)


def _make_jittered_lattice(
    seed: int, i: int, j: int, tile_count: int, cells_per_tile: int
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Return a jittered (east, north) for each lattice cell, and six uniform variates per cell.

    The variates are a hash (the SplitMix64 finalizer) of the cell's indices, so they depend on
    neither `tile_count` nor the version of numpy.
    """
    offsets = np.arange(tile_count * cells_per_tile)
    columns, rows = i * cells_per_tile + offsets, j * cells_per_tile + offsets
    bits = ((rows[:, None] << 20) + columns).ravel().astype(np.int64).view(np.uint64)
    bits = (bits + np.uint64(seed * 0x632BE59BD9B4E019 % 2**64)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    octets = (bits ^ bits >> np.uint64(31)).astype("<u8").view(np.uint8).reshape(-1, 8)
    variates = (octets.T + 0.5) / 256
    row, column = np.divmod(np.arange(len(octets)), len(offsets))
    spacing_m = TILE_SIZE_M / cells_per_tile
    return (
        (columns[column] + variates[6]) * spacing_m,
        (rows[row] + variates[7]) * spacing_m,
        variates[:6],
    )
