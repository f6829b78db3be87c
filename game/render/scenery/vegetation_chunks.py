"""Loads trees and boulders in chunks, in the instance format of placed_object.glsl."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.common.coordinates import Vector
from game.common.math_utils import clamp_value
from game.render.quality import TreeRanges
from game.render.scenery.instancing import InstanceArray
from game.render.scenery.vegetation_species import (
    MAX_UNDERSTOREY_OFFSET_M,
    classify_trees,
    scatter_understorey,
)
from game.render.shader_constants import HEIGHT_STEPS_PER_M, RADIUS_STEPS_PER_M
from game.world import grid
from game.world.scatter import BIRCH, TILE_SIZE_M, ScatterInstances
from game.world.terrain import Terrain

CHUNK_TILES = 2
CHUNK_M = CHUNK_TILES * TILE_SIZE_M
MAX_CREST_HEIGHT_M = 15.0  # above the surrounding terrain
_CREST_SAMPLE_OFFSETS_M = 34.0 * np.array([[1 + 1j], [1 - 1j], [-1 + 1j], [-1 - 1j]])
_KIND_SHIFT, _KIND_MASK = 24, 31
_NORMAL_FLOAT_BIT = 1 << 30  # a driver may flush a denormal number to zero
ChunkKey = tuple[int, int]


def pack_instances(objects: ScatterInstances, kinds: NDArray[np.int32] | int = 0) -> InstanceArray:
    """Return (east, north, base, bits) for each object, sorted by rank.

    `bits` has the bit pattern of an integer: the PlantKind, then rank, height and radius in one
    byte each. Its sign is negative for a broad object.
    """
    rank, height, radius = (
        np.minimum(values * scale, 255).astype(np.int32)
        for values, scale in (
            (objects.rank, 256),
            (objects.height_m, HEIGHT_STEPS_PER_M),
            (objects.radius_m, RADIUS_STEPS_PER_M),
        )
    )
    pattern = _NORMAL_FLOAT_BIT | kinds << _KIND_SHIFT | rank << 16 | height << 8 | radius
    bits = pattern.astype(np.int32).view(np.float32) * np.where(objects.species == BIRCH, -1, 1)
    instances = np.array([objects.east_m, objects.north_m, objects.base_m, bits], np.float32).T
    return instances[np.argsort(rank)]


def unpack_kinds(instances: InstanceArray) -> NDArray[np.uint8]:
    return (instances[:, 3].view(np.int32) >> _KIND_SHIFT & _KIND_MASK).astype(np.uint8)


def unpack_ranks(instances: InstanceArray) -> NDArray[np.float32]:
    return (instances[:, 3].view(np.int32) >> 16 & 255).astype(np.float32) / np.float32(256)


def compute_max_rank[Distance: (float, NDArray[np.float32])](
    distance_m: Distance, ranges: TreeRanges
) -> Distance:
    """Return the rank above which tree_impostor.glsl scales a tree at `distance_m` to zero."""
    fade = 3.0 - 3.0 * distance_m / ranges.impostor_m
    fade = (fade + 1.0 - abs(fade - 1.0)) / 2  # min(fade, 1), for a scalar or an array
    return 1.3 * ranges.full_density_m**2 * fade / (distance_m * distance_m)


class TreeChunk(NamedTuple):
    trees: InstanceArray  # sorted by rank, so that any prefix is evenly distributed
    impostor_count: int  # the remaining trees are on crests, and have no impostor
    min_corner: Vector  # of the bounding box of the trees' bases
    max_corner: Vector

    def compute_distance_m(self, position: Vector) -> float:
        spans = zip(self.min_corner, position, self.max_corner, strict=True)
        return math.hypot(*[max(low - value, value - high, 0.0) for low, value, high in spans])

    def count_impostors(self, distance_m: float, ranges: TreeRanges) -> int:
        """Return the length of the prefix of `trees` that may have a size at `distance_m`."""
        return math.ceil(
            clamp_value(compute_max_rank(distance_m, ranges), 0.0) * self.impostor_count
        )


def load_tree_chunk(terrain: Terrain, key: ChunkKey) -> TreeChunk:
    i, j = key
    objects = terrain.generate_trees(i * CHUNK_TILES, j * CHUNK_TILES, CHUNK_TILES)
    # Coarse terrain LODs lower the crests, which would leave their trees floating.
    surrounding_m = grid.sample_bilinear(
        terrain.heights,
        objects.east_m + _CREST_SAMPLE_OFFSETS_M.real,
        objects.north_m + _CREST_SAMPLE_OFFSETS_M.imag,
    )
    exposure = (objects.base_m - surrounding_m.mean(axis=0)) / MAX_CREST_HEIGHT_M
    trees = pack_instances(
        objects._replace(rank=np.maximum(objects.rank, exposure)), classify_trees(terrain, objects)
    )
    bases_m = trees[:, 2] if len(trees) else np.zeros(1)
    return TreeChunk(
        trees,
        int((exposure < 1).sum()),
        (i * CHUNK_M, j * CHUNK_M, float(bases_m.min())),
        ((i + 1) * CHUNK_M, (j + 1) * CHUNK_M, float(bases_m.max())),
    )


def load_understorey(
    terrain: Terrain, trees: InstanceArray, centre: Vector, radius_m: float
) -> InstanceArray:
    """Return the understorey of those `trees` whose plants may be within `radius_m` of `centre`."""
    east_m, north_m, _, _ = trees.T.astype(np.float64)
    is_near = (
        np.hypot(east_m - centre[0], north_m - centre[1]) < radius_m + MAX_UNDERSTOREY_OFFSET_M
    )
    return pack_instances(*scatter_understorey(terrain, east_m[is_near], north_m[is_near]))


def load_boulders(terrain: Terrain, key: ChunkKey) -> InstanceArray:
    return pack_instances(
        terrain.generate_boulders(key[0] * CHUNK_TILES, key[1] * CHUNK_TILES, CHUNK_TILES)
    )


def find_chunks(east_m: float, north_m: float, radius_m: float) -> list[ChunkKey]:
    """Return the keys of the chunks within `radius_m`, nearest first."""
    steps = np.arange(-math.ceil(radius_m / CHUNK_M), math.ceil(radius_m / CHUNK_M) + 1)
    i, j = steps + int(east_m // CHUNK_M), steps + int(north_m // CHUNK_M)
    east_distances_m, north_distances_m = (
        np.maximum(np.abs((index + 0.5) * CHUNK_M - coordinate_m) - CHUNK_M / 2, 0.0)
        for index, coordinate_m in ((i, east_m), (j, north_m))
    )
    distances_m = np.hypot(east_distances_m[:, None], north_distances_m)
    columns, rows = (distances_m < radius_m).nonzero()
    order = np.argsort(distances_m[columns, rows])
    return list(zip(i[columns[order]].tolist(), j[rows[order]].tolist(), strict=True))
