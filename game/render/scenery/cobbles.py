"""Loose stones on the nearest terrain patches. They are too low to need collision."""

import numpy as np
from panda3d.core import Geom, NodePath

from game.common.coordinates import Vector
from game.render.meshes import make_geom
from game.render.quality import QualityPreset
from game.render.scenery.instancing import InstanceArray, InstanceBatch
from game.render.shader_loader import REFLECTION_CAMERA_MASK, load_shader
from game.world.grid import CELL_SIZE_M

_PEBBLE_RANGE_M = 30.0
_PEBBLE_MAX_RADIUS_M, _STONE_MAX_RADIUS_M = 0.11, 0.24
_PATCH_SIZE_M = CELL_SIZE_M / 2
_SIDE_COUNT = 6
# The relative radius and height of each ring of vertices, below one apex.
_RINGS = ((1.0, 0.0), (0.74, 0.68))


class CobbleRenderer:
    """Draws sparse stones over the finest level of detail, and dense pebbles near the camera."""

    def __init__(self, parent: NodePath, quality: QualityPreset) -> None:
        def create_batch(count: int, max_radius_m: float, range_m: float) -> InstanceBatch:
            batch = InstanceBatch(parent, "cobbles", _build_cobble_geom(count))
            batch.node.set_shader(load_shader("cobble", quality))
            batch.node.set_shader_inputs(max_radius_m=max_radius_m, range_m=range_m)
            batch.node.hide(REFLECTION_CAMERA_MASK)
            return batch

        stone_range_m = 0.85 * quality.terrain_lod_ranges_m[0]
        self._stones = create_batch(quality.stone_count, _STONE_MAX_RADIUS_M, stone_range_m)
        self._pebbles = None
        if quality.cobble_count:
            self._pebbles = create_batch(
                quality.cobble_count, _PEBBLE_MAX_RADIUS_M, _PEBBLE_RANGE_M
            )

    def set_patches(self, patches: InstanceArray, camera_position: Vector) -> None:
        """`patches` are the visible patches of the finest level that may have stones."""
        self._stones.set_instances(patches)
        if self._pebbles:
            offsets_m = patches[:, :2] * CELL_SIZE_M + _PATCH_SIZE_M / 2 - camera_position[:2]
            gaps_m = np.maximum(np.abs(offsets_m) - _PATCH_SIZE_M / 2, 0.0)
            self._pebbles.set_instances(patches[np.hypot(*gaps_m.T) < _PEBBLE_RANGE_M])


def _build_cobble_geom(count: int) -> Geom:
    """Build `count` domes of unit size. `placement` is a dome's xy on the patch and a seed."""
    rng = np.random.default_rng(count)
    sides = np.arange(_SIDE_COUNT)
    radii, heights = np.array(_RINGS).T[:, :, None]
    turns = (sides + 0.5 * np.arange(len(_RINGS))[:, None]) / _SIDE_COUNT
    rings = radii * np.exp(2j * np.pi * turns) * rng.uniform(0.85, 1.1, (count, *turns.shape))
    outlines = np.column_stack([rings.reshape(count, -1), np.zeros(count)])
    outlines = outlines.real + 1j * outlines.imag * rng.uniform(0.6, 0.9, (count, 1))
    outlines *= np.exp(2j * np.pi * rng.random((count, 1)))
    levels = np.append(heights.repeat(_SIDE_COUNT), 0.9) * rng.uniform(0.9, 1.1, outlines.shape)
    lower, following = sides, (sides + 1) % _SIDE_COUNT
    upper, next_upper, apex = lower + _SIDE_COUNT, following + _SIDE_COUNT, 2 * _SIDE_COUNT
    faces = np.hstack(
        [
            (lower, following, upper),
            (following, next_upper, upper),
            (upper, next_upper, np.full(_SIDE_COUNT, apex)),
        ]
    ).T
    vertex_count = outlines.shape[1]
    return make_geom(
        np.arange(count)[:, None, None] * vertex_count + faces,
        np.stack([outlines.real, outlines.imag, levels], axis=-1).reshape(-1, 3),
        placement=rng.random((count, 3)).repeat(vertex_count, axis=0),
    )
