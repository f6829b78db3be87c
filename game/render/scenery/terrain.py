"""Draws the terrain and water to the horizon, as instances of one grid patch."""

import math

import numpy as np
from panda3d.core import Geom, NodePath, PTA_LVecBase4f

from game.render.frame_context import FrameContext
from game.render.meshes import make_geom, make_grid_indices
from game.render.quality import QualityPreset
from game.render.scenery.cobbles import CobbleRenderer
from game.render.scenery.draw_order import DrawLayer
from game.render.scenery.ground_clutter import GroundClutter
from game.render.scenery.ground_conditions import GroundWeather
from game.render.scenery.horizon_culling import find_hidden_boxes
from game.render.scenery.instancing import Frustum, InstanceBatch, assign_instances
from game.render.scenery.surface_features import SurfaceFeatures
from game.render.scenery.terrain_lod import (
    PATCH_CELLS,
    RESELECT_DISTANCE_M,
    SUBGRID_LOD_COUNT,
    PatchSelector,
    TerrainFeature,
)
from game.render.scenery.terrain_textures import TerrainTextures
from game.render.shader_constants import MAX_STRIPS
from game.render.shader_loader import load_shader
from game.render.uniform_arrays import make_vector_array
from game.world.terrain import Terrain

# Scales the camera's height in LOD distances: a nearby slope is closer than the terrain below.
LOD_HEIGHT_FRACTION = 0.7
_SHORE, _UPLAND, _STRIP = TerrainFeature.SHORE, TerrainFeature.UPLAND, TerrainFeature.STRIP
_FOREST, _WAVES = TerrainFeature.FOREST, TerrainFeature.WAVES
_ALL_LAND = _SHORE | _UPLAND | _STRIP | _FOREST
_ALL_FEATURES = _ALL_LAND | _WAVES
_NEAR_VARIANTS = (
    _FOREST,
    _STRIP | _FOREST,
    _UPLAND | _FOREST,
    _SHORE | _FOREST,
    _SHORE | _STRIP | _FOREST,
    _SHORE | _FOREST | _WAVES,
    _ALL_LAND,
    _ALL_FEATURES,
)
# Each tier's layer, defines and shader variants, cheapest first. A variant omits the code of the
# features that it lacks, but each one adds compile time to the first start on a machine.
_TIERS = (
    (DrawLayer.DETAIL_TERRAIN, ("NEAR", "DETAIL"), (_STRIP, *_NEAR_VARIANTS)),
    (DrawLayer.NEAR_TERRAIN, ("NEAR",), _NEAR_VARIANTS),
    (DrawLayer.FAR_TERRAIN, (), (_SHORE | _FOREST | _WAVES, _UPLAND | _FOREST, _ALL_FEATURES)),
)


def _make_patch(subdivision_count: int) -> Geom:
    side_count = PATCH_CELLS * subdivision_count + 1
    rows, columns = np.divmod(np.arange(side_count * side_count), side_count)
    vertices = np.column_stack([columns, rows, 0 * rows]) / subdivision_count
    return make_geom(make_grid_indices(side_count, side_count), vertices)


class TerrainRenderer:
    def __init__(
        self, parent: NodePath, terrain: Terrain, textures: TerrainTextures, quality: QualityPreset
    ) -> None:
        self._terrain = terrain
        self._selector = PatchSelector(
            terrain.heights, textures.features, terrain.tilt, terrain.strips[:MAX_STRIPS], quality
        )
        self._selection_position = (math.inf, 0.0, 0.0, 0.0)
        morph_ranges = PTA_LVecBase4f()
        for start_m, end_m in self._selector.compute_morph_ranges_m():
            morph_ranges.push_back((start_m, end_m, 0.0, 0.0))
        self._lod_height = make_vector_array(1)
        parent.set_shader_inputs(morph_ranges=morph_ranges, lod_height=self._lod_height)

        patch = _make_patch(1)
        self._tier_starts = np.array([quality.terrain_fine_pattern_lod_count, SUBGRID_LOD_COUNT])
        self._batches: list[InstanceBatch] = []
        self._subdivided_batches = np.zeros(256, np.uint8)  # by the index of the usual batch
        self._wave_range_m = quality.wave_mesh_range_m + RESELECT_DISTANCE_M
        self._batch_by_tier_and_features = np.zeros((len(_TIERS), _ALL_FEATURES + 1), np.uint8)
        for batch_indices, (layer, defines, tier_variants) in zip(
            self._batch_by_tier_and_features, _TIERS, strict=True
        ):
            # Full shading is for graphics cards, which skip a branch that is not taken.
            variants = (_ALL_FEATURES,) if quality.terrain_full_shading else tier_variants
            for features in range(_ALL_FEATURES + 1):
                cheapest = next(
                    variant for variant in variants if TerrainFeature(features) in variant
                )
                batch_indices[features] = len(self._batches) + variants.index(cheapest)
            meshes = [(variant, patch) for variant in variants]
            if "DETAIL" in defines:
                wave_patch = _make_patch(quality.wave_mesh_subdivisions)
                meshes += [(variant, wave_patch) for variant in variants if _WAVES in variant]
            for variant, mesh in meshes:
                if mesh is not patch:
                    self._subdivided_batches[batch_indices[variant]] = len(self._batches)
                batch = InstanceBatch(parent, layer.name, mesh)
                names = [str(feature.name) for feature in variant]
                batch.node.set_shader(load_shader("terrain", quality, *defines, *names))
                layer.assign_node(batch.node)
                self._batches.append(batch)
        self._clutter = GroundClutter(parent, quality)
        self._cobbles = None if quality.winter else CobbleRenderer(parent, quality)
        self._ground_weather = GroundWeather(parent) if quality.weather else None
        self._surface_features = SurfaceFeatures(parent, terrain, quality)

    def update_patches(self, frame: FrameContext, frustum: Frustum) -> None:
        east_m, north_m, alt_m = frame.camera_position
        height_m = max(alt_m - self._terrain.get_elevation_m(east_m, north_m), 0.0)
        lod_height_m = LOD_HEIGHT_FRACTION * height_m
        self._lod_height[0] = (lod_height_m, 0.0, 0.0, 0.0)
        position = east_m, north_m, lod_height_m, alt_m
        if math.dist(position, self._selection_position) > RESELECT_DISTANCE_M:
            self._selection_position = position
            self._patches = self._selector.select_patches(east_m, north_m, lod_height_m)
            self._is_exposed = ~find_hidden_boxes(
                self._patches.boxes, frame.camera_position, RESELECT_DISTANCE_M
            )
            tiers = self._tier_starts.searchsorted(self._patches.levels, side="right")
            self._batch_indices = self._batch_by_tier_and_features[tiers, self._patches.features]
            is_wavy = self._patches.features & int(_WAVES) > 0
            is_wavy &= self._patches.distances_m < self._wave_range_m
            self._batch_indices[is_wavy] = self._subdivided_batches[self._batch_indices[is_wavy]]
        (visible,) = (frustum.test_boxes(self._patches.boxes) & self._is_exposed).nonzero()
        instances = self._patches.instances.take(visible, axis=0)
        assign_instances(self._batches, instances, self._batch_indices[visible])
        levels, features = self._patches.levels[visible], self._patches.features[visible]
        self._clutter.set_patches(instances, levels, frame.camera_position)
        if self._cobbles:
            is_stony = (levels == 0) & (features & int(_SHORE | _UPLAND) > 0)
            self._cobbles.set_patches(instances[is_stony], frame.camera_position)
        if self._ground_weather:
            self._ground_weather.update_uniforms(frame)
        self._surface_features.update_instances(frame, frustum)
