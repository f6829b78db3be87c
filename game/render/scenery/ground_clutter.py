"""Grass, herbs and shrubs, which are height cues in the flare. They have no collision."""

import numpy as np
from numpy.typing import NDArray
from panda3d.core import Geom, NodePath

from game.common.coordinates import Vector
from game.render.meshes import make_geom
from game.render.quality import ClutterLayer, QualityPreset
from game.render.scenery.instancing import InstanceArray, InstanceBatch
from game.render.scenery.vegetation_meshes import (
    QUAD_CORNERS,
    QUAD_TRIANGLES,
    Float64Array,
    to_points,
)
from game.render.shader_loader import load_shader, make_alpha_coverage_attrib
from game.world.grid import CELL_SIZE_M

SHRUB_LOD = 2  # the level of detail whose patches are 48 m square
_HERB_PATCH_CELLS, _SHRUB_PATCH_CELLS = 0.5, 2
# The increments of a two-dimensional low-discrepancy sequence, which leaves no bald spots.
_SEQUENCE_STEPS = np.array([0.7548777, 0.5698403])


class GroundClutter:
    def __init__(self, parent: NodePath, quality: QualityPreset) -> None:
        def create_batch(layer: ClutterLayer, cards: Float64Array, *defines: str) -> InstanceBatch:
            batch = InstanceBatch(
                parent, "ground_clutter", _build_scatter_geom(layer.plant_count, cards)
            )
            batch.node.set_shader(load_shader("ground_clutter", quality, *defines))
            batch.node.set_shader_input("clutter_scales", (layer.range_m, layer.scale))
            batch.node.set_attrib(make_alpha_coverage_attrib(quality))
            batch.node.set_two_sided(True)
            return batch

        herb_layers = () if quality.winter else quality.herb_layers  # The snow buries them.
        shrub_layers = () if quality.winter else quality.shrub_layers
        self._herb_batches = [
            (layer.range_m, create_batch(layer, np.zeros((1, 3)))) for layer in herb_layers
        ]
        self._shrub_batches = [
            create_batch(layer, _make_shrub_cards(quality.cards_per_shrub), "SHRUB")
            for layer in shrub_layers
        ]

    def set_patches(
        self, patches: InstanceArray, levels: NDArray[np.intp], camera_position: Vector
    ) -> None:
        finest = patches[levels == 0]
        half_size_m = _HERB_PATCH_CELLS * CELL_SIZE_M / 2
        offsets_m = finest[:, :2] * CELL_SIZE_M + half_size_m - camera_position[:2]
        distances_m = np.hypot(*np.maximum(np.abs(offsets_m) - half_size_m, 0.0).T)
        for range_m, batch in self._herb_batches:
            batch.set_instances(finest[distances_m < range_m])
        for batch in self._shrub_batches:
            # Snap finer patches to their 48 m square, so that shrubs stay put across LOD changes.
            squares = patches[levels <= SHRUB_LOD]
            squares[:, :2] -= squares[:, :2] % _SHRUB_PATCH_CELLS
            _, unique_indices = np.unique(squares[:, 0] + 1j * squares[:, 1], return_index=True)
            batch.set_instances(squares[unique_indices])


def _build_scatter_geom(plant_count: int, card_centres: Float64Array) -> Geom:
    """The `placement` column is a plant's xy on the patch, a random seed and its rank."""
    rng = np.random.default_rng(plant_count)
    positions = np.arange(plant_count)[:, None] * _SEQUENCE_STEPS
    positions += rng.normal(0.0, 0.3, positions.shape) / np.sqrt(plant_count)
    placements = np.column_stack([positions % 1, rng.random((plant_count, 2))])
    card_count, corner_count = plant_count * len(card_centres), len(QUAD_CORNERS)
    return make_geom(
        np.arange(card_count)[:, None, None] * corner_count + QUAD_TRIANGLES,
        np.tile(card_centres, (plant_count, 1)).repeat(corner_count, axis=0),
        corner=np.tile(QUAD_CORNERS, (card_count, 1)),
        placement=placements.repeat(len(card_centres) * corner_count, axis=0),
    )


def _make_shrub_cards(card_count: int) -> Float64Array:
    """Return the cards' centres, in a spiral over a low dome."""
    heights = np.linspace(1.0, 0.25, card_count)
    directions = np.exp(2.4j * np.arange(card_count))
    return to_points(0.68 * np.sqrt(1 - heights**2) * directions, 0.8 * heights)
