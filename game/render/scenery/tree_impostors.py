"""Draws distant trees as impostors, and streams the chunks that hold all trees."""

import math
from collections import deque

from panda3d.core import BoundingBox, LPoint3f, NodePath

from game.common.coordinates import Vector
from game.render.frame_context import FrameContext
from game.render.quality import QualityPreset
from game.render.scenery import vegetation_chunks, vegetation_meshes
from game.render.scenery.draw_order import DrawLayer
from game.render.scenery.instancing import NO_INSTANCES, Frustum, InstanceBatch
from game.render.scenery.solid_impostors import SolidImpostors
from game.render.scenery.vegetation_atlas import IMPOSTOR_ATLAS_NAME, load_atlas
from game.render.scenery.vegetation_chunks import ChunkKey, TreeChunk
from game.render.shader_loader import enable_shadow_casting, load_shader, make_alpha_coverage_attrib
from game.world.terrain import MAX_OBSTACLE_HEIGHT_M, Terrain

COLLECT_INTERVAL_M = 60.0
STREAMING_INTERVAL_M = 150.0
TELEPORT_DISTANCE_M = 400.0  # a camera move this large in one frame loads all chunks at once
CHUNK_UPDATES_PER_FRAME = 6
_IMPOSTORS_PER_INSTANCE = 32
UNSET_POSITION = (math.inf, 0.0, 0.0)


class TreeImpostors:
    """One chunk loads per frame, before it comes into range."""

    def __init__(self, parent: NodePath, terrain: Terrain, quality: QualityPreset) -> None:
        self._terrain, self._ranges = terrain, quality.tree_ranges
        self._node = parent.attach_new_node("impostors")
        self._parent, self._quality = parent, quality
        self._atlas = load_atlas(IMPOSTOR_ATLAS_NAME, quality)
        self._set_render_state(self._node, DrawLayer.TREE_IMPOSTORS)
        enable_shadow_casting(self._node)
        self._quads = vegetation_meshes.build_quads(_IMPOSTORS_PER_INSTANCE)
        self._solid: SolidImpostors | None = None
        self._warmup_batch: InstanceBatch | None = None
        if quality.solid_far_impostors:
            self._solid = SolidImpostors(self._node, quality)
        else:
            self._node.set_shader(load_shader("tree_impostor", quality, "CHUNK"))
            # Compiles the shader in the first frame, even if no tree is in view.
            self._warmup_batch = InstanceBatch(self._node, "warmup", self._quads)
        self._chunks: dict[ChunkKey, TreeChunk] = {}
        self._batches: dict[ChunkKey, InstanceBatch] = {}  # of the textured impostors
        self._free_batches: list[InstanceBatch] = []
        self._load_queue: deque[ChunkKey] = deque()
        self._update_queue: list[ChunkKey] = []
        self._streaming_position = self._last_position = self._collect_position = UNSET_POSITION
        self._origin = (0.0, 0.0)

    def create_sorted_batch(self) -> InstanceBatch:
        """Return a batch for the impostors that are nearer than the chunks' own."""
        batch = InstanceBatch(
            self._parent, "sorted impostors", self._quads, _IMPOSTORS_PER_INSTANCE
        )
        batch.node.set_shader(load_shader("tree_impostor", self._quality))
        self._set_render_state(batch.node, DrawLayer.SORTED_IMPOSTORS)
        return batch

    def require_chunk(self, key: ChunkKey) -> TreeChunk:
        if key not in self._chunks:
            chunk = self._chunks[key] = vegetation_chunks.load_tree_chunk(self._terrain, key)
            if chunk.impostor_count and not self._solid:
                self._batches[key] = self._acquire_batch(chunk)
        return self._chunks[key]

    def update_chunks(self, frame: FrameContext, frustum: Frustum) -> None:
        teleported = math.dist(frame.camera_position, self._last_position) > TELEPORT_DISTANCE_M
        self._last_position = frame.camera_position
        if self._warmup_batch:
            self._warmup_batch.set_instances(NO_INSTANCES)
        if frame.origin != self._origin:  # the shader positions the trees; this moves their bounds
            self._origin = frame.origin
            self._node.set_pos(-frame.origin[0], -frame.origin[1], 0.0)
        if math.dist(frame.camera_position, self._streaming_position) > STREAMING_INTERVAL_M:
            self._update_load_queue(frame.camera_position)
        for _ in range(len(self._load_queue) if teleported else min(len(self._load_queue), 1)):
            self.require_chunk(self._load_queue.popleft())
            if not self._load_queue:
                self._collect_position = UNSET_POSITION
        if self._solid:
            if math.dist(frame.camera_position, self._collect_position) > COLLECT_INTERVAL_M:
                self._collect_position = centre = frame.camera_position
                self._solid.collect_trees(self._chunks.values(), centre, COLLECT_INTERVAL_M)
            self._solid.update_instances(frustum)
        if teleported or not self._update_queue:
            self._update_queue = list(self._batches)
        queued_count = len(self._update_queue)
        for _ in range(queued_count if teleported else min(queued_count, CHUNK_UPDATES_PER_FRAME)):
            self._update_draw_count(self._update_queue.pop(), frame.camera_position)

    def _set_render_state(self, node: NodePath, layer: DrawLayer) -> None:
        node.set_shader_input("foliage_atlas", self._atlas)
        node.set_attrib(make_alpha_coverage_attrib(self._quality))
        node.set_two_sided(True)
        layer.assign_node(node)

    def _update_load_queue(self, camera_position: Vector) -> None:
        self._streaming_position = camera_position
        keys = vegetation_chunks.find_chunks(
            camera_position[0], camera_position[1], self._ranges.impostor_m + STREAMING_INTERVAL_M
        )
        for key in self._chunks.keys() - keys:
            del self._chunks[key]
            if key in self._batches:
                self._free_batches.append(self._batches.pop(key))
                self._free_batches[-1].set_draw_count(0)
        self._load_queue = deque(key for key in keys if key not in self._chunks)

    def _acquire_batch(self, chunk: TreeChunk) -> InstanceBatch:
        if not self._free_batches:
            self._free_batches.append(
                InstanceBatch(self._node, "chunk", self._quads, _IMPOSTORS_PER_INSTANCE)
            )
        batch = self._free_batches.pop()
        batch.set_instances(chunk.trees[: chunk.impostor_count])
        margin = LPoint3f(MAX_OBSTACLE_HEIGHT_M)
        box = BoundingBox(
            LPoint3f(*chunk.min_corner) - margin / 2, LPoint3f(*chunk.max_corner) + margin
        )
        batch.node.node().set_bounds(box)
        return batch

    def _update_draw_count(self, key: ChunkKey, camera_position: Vector) -> None:
        """Omit the trees that tree_impostor.glsl would scale to zero."""
        if key in self._batches:
            chunk = self._chunks[key]
            distance_m = max(chunk.compute_distance_m(camera_position) - COLLECT_INTERVAL_M, 1.0)
            self._batches[key].set_draw_count(chunk.count_impostors(distance_m, self._ranges))
