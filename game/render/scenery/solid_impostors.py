"""Draws the most distant trees as untextured polygons, for a software renderer."""

from collections.abc import Iterable

import numpy as np
from panda3d.core import NodePath

from game.common.coordinates import Vector
from game.render.quality import QualityPreset
from game.render.scenery.instancing import NO_INSTANCES, Frustum, InstanceBatch
from game.render.scenery.vegetation_chunks import TreeChunk, compute_max_rank, unpack_ranks
from game.render.scenery.vegetation_meshes import repeat_mesh
from game.render.shader_loader import load_shader
from game.world.terrain import MAX_OBSTACLE_HEIGHT_M

_COPIES_PER_INSTANCE = 64
# Each vertex is (across, brightness, up). There is no trunk, so a crown darkens downward and ends
# near the ground.
_CONIFER = np.array([(-1.1, 0.5, 0.0), (1.1, 0.5, 0.0), (0.0, 0.92, 1.0)])
_BROADLEAF = np.array(
    [
        (0.0, 0.4, 0.02),
        (1.2, 0.64, 0.38),
        (0.68, 0.93, 0.98),
        (-0.68, 0.95, 0.98),
        (-1.2, 0.66, 0.38),
    ]
)


class SolidImpostors:
    """Culls tree by tree, which costs far less than a software renderer's vertex shader."""

    def __init__(self, parent: NodePath, quality: QualityPreset) -> None:
        self._ranges = quality.tree_ranges
        self._batches = []
        for outline, defines in ((_CONIFER, []), (_BROADLEAF, ["BROADLEAF"])):
            fan = np.array([(0, index, index + 1) for index in range(1, len(outline) - 1)])
            geom = repeat_mesh(_COPIES_PER_INSTANCE, fan, outline)
            self._batches.append(InstanceBatch(parent, "solid", geom, _COPIES_PER_INSTANCE))
            self._batches[-1].node.set_shader(load_shader("solid_impostor", quality, *defines))
        self.collect_trees((), (0.0, 0.0, 0.0), 0.0)

    def collect_trees(self, chunks: Iterable[TreeChunk], centre: Vector, margin_m: float) -> None:
        """Keep the trees that have a size from some position within `margin_m` of `centre`."""
        candidates = [NO_INSTANCES]
        for chunk in chunks:
            distance_m = max(chunk.compute_distance_m(centre) - margin_m, 1.0)
            candidates.append(chunk.trees[: chunk.count_impostors(distance_m, self._ranges)])
        trees = np.concatenate(candidates)
        east_m, north_m = (trees[:, axis] - np.float32(centre[axis]) for axis in (0, 1))
        distances_m = np.maximum(np.sqrt(east_m * east_m + north_m * north_m) - margin_m, 1.0)
        has_size = unpack_ranks(trees) < compute_max_rank(distances_m, self._ranges)
        is_broad = trees[:, 3] < 0
        self._trees = [trees.compress(has_size & mask, axis=0) for mask in (~is_broad, is_broad)]
        self._positions = [np.ascontiguousarray(group[:, :3].T) for group in self._trees]

    def update_instances(self, frustum: Frustum) -> None:
        for batch, trees, bases in zip(self._batches, self._trees, self._positions, strict=True):
            is_visible = frustum.test_spheres(bases, MAX_OBSTACLE_HEIGHT_M)
            batch.set_instances(trees.compress(is_visible, axis=0))
