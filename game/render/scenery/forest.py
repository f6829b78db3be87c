"""Draws the trees, the understorey and the boulders that are near enough to sort."""

import math
from functools import lru_cache, partial

import numpy as np
from panda3d.core import NodePath

from game.common.coordinates import Vector
from game.render.frame_context import FrameContext
from game.render.quality import QualityPreset
from game.render.scenery import vegetation_chunks
from game.render.scenery.blob_shadows import create_blob_shadows
from game.render.scenery.boulders import build_boulders
from game.render.scenery.draw_order import DrawLayer
from game.render.scenery.instancing import Frustum, InstanceBatch, assign_instances
from game.render.scenery.tree_impostors import COLLECT_INTERVAL_M, UNSET_POSITION, TreeImpostors
from game.render.scenery.vegetation_atlas import CARD_ATLAS_NAME, load_atlas
from game.render.scenery.vegetation_meshes import PlantMesh
from game.render.scenery.vegetation_models import build_plant
from game.render.scenery.vegetation_palette import pack_palette
from game.render.scenery.vegetation_species import TREE_KINDS, PlantKind
from game.render.scenery.vegetation_wind import VegetationWind
from game.render.shader_constants import TREE_TRANSITION_START
from game.render.shader_loader import (
    MAIN_CAMERA_MASK,
    enable_shadow_casting,
    load_shader,
    make_alpha_coverage_attrib,
)
from game.render.uniform_arrays import make_vector_array
from game.world.terrain import MAX_OBSTACLE_HEIGHT_M, Terrain
from game.world.wind import Wind

SHADOW_MESH_RANGE_M = 90.0  # impostors cast the shadows beyond this
_CROWN_HEIGHT_M = 9.0  # levels of detail depend on the distance to this point above a tree's base
_BOULDERS_PER_INSTANCE = 8
_KIND_COUNT = _BOULDER_KIND = len(PlantKind)


class ForestRenderer:
    """Also sets the uniforms of plants.glsl on `parent`, for the ground clutter."""

    def __init__(self, parent: NodePath, terrain: Terrain, quality: QualityPreset) -> None:
        self._terrain, self._quality, self._ranges = terrain, quality, quality.tree_ranges
        ranges = self._ranges
        self._wind = VegetationWind(parent, terrain)
        parent.set_shader_inputs(
            plant_colours=pack_palette(quality), foliage_atlas=load_atlas(CARD_ATLAS_NAME, quality)
        )
        self._node = parent.attach_new_node("forest")
        DrawLayer.TREE_MESHES.assign_node(self._node)
        self._uniforms = make_vector_array(3)
        self._uniforms[1] = (
            ranges.full_density_m,
            ranges.impostor_m,
            ranges.sorted_m,
            ranges.understorey_m,
        )
        self._uniforms[2] = (ranges.near_mesh_m, ranges.middle_mesh_m, SHADOW_MESH_RANGE_M, 0.0)
        self._node.set_shader_input("forest_lod", self._uniforms)
        self._load_boulders = lru_cache(maxsize=64)(
            partial(vegetation_chunks.load_boulders, terrain)
        )
        self._collect_position = UNSET_POSITION

        meshes = [build_plant(kind) for kind in PlantKind]
        self._mesh_batches = [
            *self._create_batches(meshes, quality.near_tree_detail),
            *self._create_batches(meshes, quality.middle_tree_detail),
        ]
        self._impostors = TreeImpostors(self._node, terrain, quality)
        self._sorted_impostors = self._impostors.create_sorted_batch()
        self._boulders = self._create_boulder_batch()
        self._shadow_meshes: list[InstanceBatch] = []
        if quality.shadow_maps:
            self._shadow_meshes = self._create_batches(meshes, quality.middle_tree_detail)
            self._shadow_impostors = self._impostors.create_sorted_batch()
            self._shadow_boulders = self._create_boulder_batch()
            for batch in (*self._shadow_meshes, self._shadow_impostors, self._shadow_boulders):
                batch.node.hide(MAIN_CAMERA_MASK)
                enable_shadow_casting(batch.node)
        shadow_range_m = quality.tree_blob_shadow_range_m
        self._blob_shadows = (
            create_blob_shadows(self._node, quality, shadow_range_m) if shadow_range_m else None
        )

    def update_instances(self, frame: FrameContext, frustum: Frustum, wind: Wind) -> None:
        ranges = self._ranges
        self._wind.update_uniforms(frame, wind)
        self._impostors.update_chunks(frame, frustum)
        east_m, north_m, alt_m = frame.camera_position
        lod_centre = east_m, north_m, alt_m - _CROWN_HEIGHT_M
        if math.dist(lod_centre, self._collect_position) > COLLECT_INTERVAL_M:
            self._collect_instances(lod_centre)
        # Chunks start slightly before the sorted batch ends, so that rounding never drops a tree.
        self._uniforms[0] = (*lod_centre, ranges.sorted_m - 0.02)
        visible = frustum.test_spheres(
            self._positions, MAX_OBSTACLE_HEIGHT_M * (2 if self._blob_shadows else 1)
        ).nonzero()[0]
        offsets = self._positions.take(visible, axis=1) - np.array(lod_centre, np.float32)[:, None]
        offsets *= offsets
        distances_m = np.sqrt(offsets[0] + offsets[1] + offsets[2])
        instances, kinds = self._instances.take(visible, axis=0), self._kinds[visible]

        has_mesh = distances_m < self._mesh_ranges_m[visible]
        is_middle = distances_m[has_mesh] > ranges.near_mesh_m
        batch_indices = kinds[has_mesh] + is_middle * np.uint8(_KIND_COUNT)
        assign_instances(self._mesh_batches, instances.compress(has_mesh, axis=0), batch_indices)
        in_range, is_tree = distances_m < ranges.sorted_m, kinds < len(TREE_KINDS)
        has_impostor = distances_m > TREE_TRANSITION_START * ranges.middle_mesh_m
        self._sorted_impostors.set_instances(
            instances.compress(has_impostor & in_range & is_tree, axis=0)
        )
        is_boulder = kinds == _BOULDER_KIND
        self._boulders.set_instances(instances.compress(in_range & is_boulder, axis=0))
        if self._blob_shadows:
            has_shadow = distances_m < self._quality.tree_blob_shadow_range_m
            self._blob_shadows.set_instances(instances[has_shadow & (is_tree | is_boulder)])

    def _collect_instances(self, lod_centre: Vector) -> None:
        """Collect, nearest first, every object that may be in range before the next call."""
        self._collect_position, ranges = lod_centre, self._ranges
        radius_m = ranges.sorted_m + COLLECT_INTERVAL_M
        keys = vegetation_chunks.find_chunks(lod_centre[0], lod_centre[1], radius_m)
        trees = np.vstack([self._impostors.require_chunk(key).trees for key in keys])
        understorey = vegetation_chunks.load_understorey(
            self._terrain, trees, lod_centre, ranges.understorey_m + COLLECT_INTERVAL_M
        )
        instances = np.vstack([trees, understorey, *(self._load_boulders(key) for key in keys)])
        kinds = vegetation_chunks.unpack_kinds(instances)
        kinds[len(trees) + len(understorey) :] = _BOULDER_KIND
        offsets = instances[:, :3] - np.array(lod_centre, np.float32)
        distances_m = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
        in_range = (distances_m < radius_m).nonzero()[0]
        order = in_range[np.argsort(distances_m[in_range])]
        self._instances, self._kinds = instances, kinds = instances[order], kinds[order]
        self._positions = np.ascontiguousarray(instances[:, :3].T)
        is_tree, is_boulder = kinds < len(TREE_KINDS), kinds == _BOULDER_KIND
        self._mesh_ranges_m = np.select(
            [is_tree, ~is_boulder], [ranges.middle_mesh_m, ranges.understorey_m], 0.0
        )
        if self._shadow_meshes:
            shadow_ranges_m = np.where(is_tree, SHADOW_MESH_RANGE_M, ranges.understorey_m)
            is_near = distances_m[order] < shadow_ranges_m + COLLECT_INTERVAL_M
            assign_instances(self._shadow_meshes, instances[is_near], kinds[is_near])
            self._shadow_impostors.set_instances(instances[is_tree])
            self._shadow_boulders.set_instances(instances[is_boulder])

    def _create_batches(self, meshes: list[PlantMesh], detail: float) -> list[InstanceBatch]:
        """Create a batch for each PlantKind, with the parts of its mesh that `detail` keeps."""
        batches = []
        for kind, mesh in zip(PlantKind, meshes, strict=True):
            geom = mesh.select_detail(detail).to_geom()
            batches.append(InstanceBatch(self._node, "tree meshes", geom))
            node = batches[-1].node
            defines = ["DRAPED"] if kind == PlantKind.LOG else []
            node.set_shader(load_shader("tree", self._quality, *defines))
            node.set_attrib(make_alpha_coverage_attrib(self._quality))
            node.set_two_sided(True)
        return batches

    def _create_boulder_batch(self) -> InstanceBatch:
        geom = build_boulders(_BOULDERS_PER_INSTANCE, self._quality.boulder_side_count)
        batch = InstanceBatch(self._node, "boulders", geom, _BOULDERS_PER_INSTANCE)
        batch.node.set_shader(load_shader("boulder", self._quality))
        batch.node.set_shader_input("range_m", self._ranges.sorted_m)
        return batch
