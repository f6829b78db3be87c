"""Outcrops, talus and driftwood, placed at the region's grid nodes. They have no collision.

Outcrops and talus are therefore confined to slopes that are too steep to land on, and driftwood is
thinner than a tyre.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from panda3d.core import Geom, NodePath, Shader

from game.render.frame_context import FrameContext
from game.render.quality import QualityPreset
from game.render.scenery import surface_feature_meshes as meshes
from game.render.scenery.instancing import NO_INSTANCES, Frustum, InstanceBatch, assign_instances
from game.render.shader_constants import CENTRE_NODE
from game.render.shader_loader import enable_shadow_casting, load_shader
from game.world.grid import CELL_SIZE_M, Grid, IndexArray, Mask
from game.world.land_cover import COVER_THRESHOLD
from game.world.terrain import Terrain

MIN_OUTCROP_SLOPE, MIN_TALUS_SLOPE = 0.62, 0.45
_VARIANT_COUNT = 3
_COLLECT_INTERVAL_M = 48.0
_BOUNDING_RADIUS_M = 40.0
_DRIFTWOOD_STRIP_MARGIN_M = 30.0
_OUTCROP_DENSITY, _DRIFTWOOD_DENSITY = 0.42, 0.6


class NodeWindow(NamedTuple):
    """A square of grid nodes. Its border is valid only as the neighbours of the other nodes."""

    indices: tuple[IndexArray, IndexArray]  # a column of row indices, and a row of column indices
    variates: Grid  # from 0 to 1; a hash of each node's indices


class Placement(NamedTuple):
    is_present: Mask
    direction: NDArray[np.complex64]  # east + 1j * north; each shader documents its meaning


class SurfaceFeatures:
    def __init__(self, parent: NodePath, terrain: Terrain, quality: QualityPreset) -> None:
        variants = range(_VARIANT_COUNT)
        node = parent.attach_new_node("surface features")
        self._layers = (
            _FeatureLayer(
                node.attach_new_node("outcrops"),
                [meshes.build_outcrop(seed, quality.outcrop_block_count) for seed in variants],
                load_shader("outcrop", quality),
                quality.outcrop_range_m,
                place_outcrops,
            ),
            _FeatureLayer(
                node.attach_new_node("talus"),
                [meshes.build_talus(seed, quality.talus_block_count) for seed in variants],
                load_shader("outcrop", quality, "TALUS"),
                quality.talus_range_m,
                place_talus,
            ),
            _FeatureLayer(
                node.attach_new_node("driftwood"),
                [meshes.build_driftwood(seed) for seed in variants],
                load_shader("driftwood", quality),
                quality.driftwood_range_m,
                place_driftwood,
            ),
        )
        self._terrain = terrain

    def update_instances(self, frame: FrameContext, frustum: Frustum) -> None:
        for layer in self._layers:
            layer.update_instances(self._terrain, frame, frustum)


class _FeatureLayer:
    def __init__(
        self,
        node: NodePath,
        variants: Sequence[Geom],
        shader: Shader,
        range_m: float,
        place_features: Callable[[Terrain, NodeWindow], Placement],
    ) -> None:
        self._batches = [InstanceBatch(node, node.name, geom) for geom in variants]
        node.set_shader(shader)
        node.set_shader_input("range_m", range_m)
        enable_shadow_casting(node)
        self._max_distance_m = range_m + CELL_SIZE_M
        self._radius_m = self._max_distance_m + _COLLECT_INTERVAL_M
        self._place_features = place_features
        self._collect_position = (math.inf, 0.0, 0.0)
        self._instances = NO_INSTANCES

    def update_instances(self, terrain: Terrain, frame: FrameContext, frustum: Frustum) -> None:
        if math.dist(frame.camera_position, self._collect_position) > _COLLECT_INTERVAL_M:
            self._collect_position = frame.camera_position
            self._collect_instances(terrain)
        if len(self._instances):
            offsets_m = self._positions.T - np.array(frame.camera_position, np.float32)
            in_range = np.einsum("ij,ij->i", offsets_m, offsets_m) < self._max_distance_m**2
            visible = in_range & frustum.test_spheres(self._positions, _BOUNDING_RADIUS_M)
            assign_instances(self._batches, self._instances[visible], self._variants[visible])
        else:
            for batch in self._batches:
                batch.set_draw_count(0)

    def _collect_instances(self, terrain: Terrain) -> None:
        """Collect, nearest first, every feature that may be in range before the next call."""
        window = make_node_window(terrain, *self._collect_position[:2], self._radius_m)
        is_present, directions = self._place_features(terrain, window)
        row_offsets, column_offsets = is_present.nonzero()
        rows, columns = window.indices[0][row_offsets, 0], window.indices[1][column_offsets]
        cells = np.array([columns, rows]) - CENTRE_NODE
        positions = np.vstack([cells * CELL_SIZE_M, terrain.heights[rows, columns]])
        distances_m = np.linalg.norm(positions.T - self._collect_position, axis=1)
        order = np.argsort(distances_m)[: np.count_nonzero(distances_m < self._radius_m)]
        directions = directions[is_present]
        self._instances = np.array([*cells, directions.real, directions.imag], np.float32).T[order]
        self._positions = positions[:, order].astype(np.float32)
        variants = (window.variates[is_present] * 997).astype(np.intp) % _VARIANT_COUNT
        self._variants = variants[order].astype(np.uint8)


def make_node_window(
    terrain: Terrain, east_m: float, north_m: float, radius_m: float
) -> NodeWindow:
    half_count = math.ceil(radius_m / CELL_SIZE_M) + 2
    offsets = np.arange(-half_count, half_count + 1)
    rows, columns = (
        (offsets + round(centre_m / CELL_SIZE_M + CENTRE_NODE)).clip(0, len(terrain.heights) - 1)
        for centre_m in (north_m, east_m)
    )
    bits = (rows[:, None] * 4099 + columns).astype(np.uint32) * np.uint32(0x9E3779B1)
    bits = (bits ^ bits >> np.uint32(15)) * np.uint32(0x85EBCA6B)
    return NodeWindow((rows[:, None], columns), (bits / 2**32).astype(np.float32))


def place_outcrops(terrain: Terrain, window: NodeWindow) -> Placement:
    gradients = _compute_gradients(terrain.heights[window.indices])
    rock = terrain.cover.rock[window.indices] / np.float32(255)
    is_present = _erode_mask(np.abs(gradients) > MIN_OUTCROP_SLOPE)
    return Placement(is_present & (window.variates < rock * _OUTCROP_DENSITY), gradients)


def place_talus(terrain: Terrain, window: NodeWindow) -> Placement:
    gradients, cover = _compute_gradients(terrain.heights[window.indices]), terrain.cover
    is_present = _erode_mask(np.abs(gradients) > MIN_TALUS_SLOPE)
    is_present &= window.variates * 255 < cover.scree[window.indices]
    for layer in (cover.rock, cover.snow):
        is_present &= layer[window.indices] < COVER_THRESHOLD
    return Placement(is_present, gradients)


def place_driftwood(terrain: Terrain, window: NodeWindow) -> Placement:
    """Floods leave driftwood on gravel and sand, within a few metres of the water."""
    shore_m, cover = terrain.shore[window.indices].astype(np.float32), terrain.cover
    is_present = (cover.gravel[window.indices] | cover.sand[window.indices]) > COVER_THRESHOLD
    is_present &= (shore_m > 3) & (shore_m < 24) & (window.variates < _DRIFTWOOD_DENSITY)
    north_m, east_m = ((index - CENTRE_NODE) * CELL_SIZE_M for index in window.indices)
    for strip in terrain.strips:
        distance_m = math.hypot(strip.east_m - east_m.mean(), strip.north_m - north_m.mean())
        if distance_m < strip.length_m + len(shore_m) * CELL_SIZE_M:
            along_m, right_m = strip.compute_offsets_m(east_m, north_m)
            is_present &= (np.abs(along_m) > strip.length_m / 2 + _DRIFTWOOD_STRIP_MARGIN_M) | (
                np.abs(right_m) > strip.width_m / 2 + _DRIFTWOOD_STRIP_MARGIN_M
            )
    return Placement(is_present, _compute_gradients(shore_m))


def _compute_gradients(values: Grid) -> NDArray[np.complex64]:
    north, east = np.gradient(values, CELL_SIZE_M)
    return np.asarray(east + 1j * north, np.complex64)


def _erode_mask(mask: Mask) -> Mask:
    """Keep the nodes whose eight neighbours are all set."""
    for axis in (0, 1):
        mask = mask & np.roll(mask, 1, axis) & np.roll(mask, -1, axis)
    return mask
