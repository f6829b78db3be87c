"""Draws the parts in Snapshot.detached_parts, and removes them from the aircraft's model."""

from collections import deque
from collections.abc import Collection, Iterator, Sequence

import numpy as np
from msgspec.structs import replace
from panda3d.core import Geom, GeomNode, LPoint3f, LQuaternionf, NodePath, SceneGraphReducer

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.breakup_layout import (
    BreakupLayout,
    PartName,
    compute_breakup_layout,
    measure_extent_m,
)
from game.common.coordinates import Vector
from game.physics.debris_field import PartPose
from game.render.aircraft.fractured_model import MESH_INDEX_TAG, FracturedModel, IndexedGeoms
from game.render.aircraft.model import get_cached_model
from game.render.aircraft.shadow import AircraftShadow
from game.render.aircraft.shadow_proxy import ShadowProxy
from game.render.aircraft.skin_fragments import SkinFragments
from game.render.frame_context import FrameContext
from game.render.meshes import attach_geom
from game.render.quality import QualityPreset
from game.render.shader_loader import enable_shadow_casting, load_shader
from game.sim.snapshot import Snapshot
from game.world.terrain import FloatArray, Terrain

PREPARATION_DELAY_FRAMES = 10  # so that start-up is no slower
PREPARATION_INTERVAL_FRAMES = 3
SHADOW_CHORD_MARGIN_M = 0.6


def mask_shadow_coverage(
    proxy: ShadowProxy, layout: BreakupLayout, names: Collection[PartName]
) -> FloatArray:
    """Return the coverage of `proxy` without the parts in `names`."""
    coverage = proxy.coverage.copy()
    offsets_m = ((np.arange(len(coverage)) + 0.5) / len(coverage) - 0.5) * proxy.size_m
    x, y, _ = (proxy.min_corner_m + proxy.max_corner_m)[:, None] / 2 + offsets_m
    for part in (layout.parts[name] for name in names):
        if part.cut and part.cut.axis == 1:
            coverage[y * part.cut.sign > part.cut.offset_m] = 0
            continue
        aft_m, front_m = measure_extent_m(part.boxes, 1, 1)
        rows = (y > aft_m - SHADOW_CHORD_MARGIN_M) & (y < front_m + SHADOW_CHORD_MARGIN_M)
        if part.cut:
            coverage[np.outer(rows, x * part.cut.sign > part.cut.offset_m), :3] = 0
        elif side := np.sign(part.centre_m[0]):
            coverage[np.outer(rows, x * side > layout.cabin.boxes[0].size_m[0] / 2), :2] = 0
    return coverage


def _replace_geoms(mesh: NodePath, geoms: IndexedGeoms) -> None:
    """Each of `geoms` takes the render state of its original."""
    node = mesh.node()
    assert isinstance(node, GeomNode)
    states = list(node.get_geom_states())
    node.remove_all_geoms()
    for geom, index in geoms:
        node.add_geom(geom, states[index])
    # A mesh is cut in chunks, and each chunk would be a draw call.
    reducer = SceneGraphReducer()
    reducer.collect_vertex_data(node, SceneGraphReducer.CVD_one_node_only)
    reducer.unify(node, False)


class WreckView:
    """Parts are children of `model`, so that they inherit its shader inputs."""

    def __init__(
        self,
        root: NodePath,
        model: NodePath,
        shadow: AircraftShadow,
        aircraft: Aircraft,
        terrain: Terrain,
        quality: QualityPreset,
    ) -> None:
        self._root, self._model, self._shadow = root, model, shadow
        self._aircraft, self._terrain, self._quality = aircraft, terrain, quality
        self._proxy = get_cached_model(model).shadow_proxy
        self._layout = compute_breakup_layout(aircraft)
        self._fractured = FracturedModel(model, self._layout)
        self._steps, self._frame_count = self._iter_preparation_steps(), 0
        self._remainders: list[tuple[NodePath, NodePath]] = []  # each original, and its copy
        self._container = NodePath("wreck")
        self._parts: dict[PartName, NodePath] = {}
        self._part_shadows: dict[PartName, AircraftShadow] = {}
        self._shadow_inputs: dict[PartName, object] = {}
        self._fragments: SkinFragments | None = None

    def update_parts(self, frame: FrameContext, sun_direction: Vector) -> None:
        """Call after the model has been posed."""
        poses = [pose for pose in frame.snapshot.detached_parts if pose.name in self._layout.parts]
        self._frame_count += 1
        is_due = self._frame_count % PREPARATION_INTERVAL_FRAMES == 0
        if is_due and self._frame_count > PREPARATION_DELAY_FRAMES:
            next(self._steps, None)
        if not poses and not self._parts:
            return
        names = [pose.name for pose in poses]
        if any(name not in names for name in self._parts):
            self.restore_model()
        if new_poses := [pose for pose in poses if pose.name not in self._parts]:
            self._detach_parts(new_poses, frame.snapshot)
        for pose in poses:
            position = frame.to_scene_position(pose.position)
            self._parts[pose.name].set_pos_quat(self._root, position, LQuaternionf(*pose.attitude))
            self._update_part_shadow(frame, sun_direction, pose)
        if self._fragments:
            self._fragments.update_fragments(frame, self._root)

    def destroy_nodes(self) -> None:
        self.restore_model()
        self._steps = iter(())  # An unfinished generator refers to `self`, which is a cycle.

    def restore_model(self) -> None:
        if not self._parts:
            return
        for shadow in self._part_shadows.values():
            shadow.node.detach_node()
        self._container.remove_node()
        self._container, self._fragments = NodePath("wreck"), None
        self._parts, self._shadow_inputs = {}, {}
        self._show_original_meshes()
        self._update_shadow()

    def _detach_parts(self, poses: Sequence[PartPose], snapshot: Snapshot) -> None:
        fractured = self._fractured
        deque(self._steps, maxlen=0)  # Finish the preparation, if the crash came that early.
        self._show_original_meshes()
        if not self._parts:
            self._container.reparent_to(self._model)
            if fractured.skin:
                self._fragments = SkinFragments(self._container, self._terrain, fractured.skin)
        for pose in poses:
            self._parts[pose.name] = self._create_part(pose.name)
            if shadow := self._part_shadows.get(pose.name):
                shadow.node.reparent_to(self._root)
            if self._fragments:
                velocity = (snapshot.v_east_mps, snapshot.v_north_mps, 0.0)
                self._fragments.spawn_fragments(pose.position, velocity)
        self._show_remainders()
        self._update_shadow()

    def _create_part(self, name: PartName) -> NodePath:
        """Copy the model's nodes, which keeps their joint angles and visibility."""
        part = self._container.attach_new_node(name)
        enable_shadow_casting(part)  # It may leave the aircraft's own cascade.
        body_axes = part.attach_new_node("body axes")
        body_axes.set_pos(-LPoint3f(*self._layout.parts[name].centre_m))
        for child in self._model.children:
            if child != self._container and child.name != "cockpit":
                child.copy_to(body_axes)
        for mesh in body_axes.find_all_matches("**/+GeomNode"):
            tag = mesh.get_tag(MESH_INDEX_TAG)
            _replace_geoms(mesh, self._fractured.meshes[int(tag)].detached[name] if tag else [])
        for branch in body_axes.children:
            if branch.get_bounds().is_empty():
                branch.remove_node()
        if caps := self._fractured.caps.get(name):
            self._attach_cap(self._container, caps[0])
            self._attach_cap(body_axes, caps[1])
        return part

    def _attach_cap(self, parent: NodePath, geom: Geom) -> None:
        cap = attach_geom(parent, "cap", geom)
        cap.set_shader(load_shader("vertex_colour", self._quality))
        cap.set_two_sided(True)

    def _iter_preparation_steps(self) -> Iterator[bool]:
        yield from self._fractured.iter_steps()
        proxies = self._fractured.shadow_proxies
        while proxies:
            name, proxy = proxies.popitem()
            shadow = AircraftShadow(self._root, proxy, self._aircraft, self._terrain, self._quality)
            shadow.show_wheel_contacts(False)
            shadow.node.detach_node()
            self._part_shadows[name] = shadow
            yield True

    def _update_part_shadow(self, frame: FrameContext, sun: Vector, pose: PartPose) -> None:
        shadow, inputs = self._part_shadows.get(pose.name), (pose, sun, frame.origin)
        if not shadow or inputs == self._shadow_inputs.get(pose.name):
            return
        self._shadow_inputs[pose.name] = inputs
        east_m, north_m, alt_m = pose.position
        agl_m = alt_m - self._terrain.get_elevation_m(east_m, north_m)
        snapshot = Snapshot(east_m=east_m, north_m=north_m, agl_m=agl_m, clearance_m=agl_m - 0.5)
        matrix = self._parts[pose.name].get_mat(self._root)
        shadow.update_projection(replace(frame, snapshot=snapshot), sun, matrix)

    def _show_remainders(self) -> None:
        """The original meshes are hidden and not edited, so that a repaint still reaches them."""
        for mesh in self._fractured.meshes:
            if any(name in self._parts for name in mesh.intact):
                remainder = mesh.path.copy_to(mesh.path.get_parent())
                _replace_geoms(remainder, mesh.list_remaining_geoms(self._parts))
                mesh.path.hide()
                self._remainders.append((mesh.path, remainder))

    def _show_original_meshes(self) -> None:
        for original, remainder in self._remainders:
            original.show()
            remainder.remove_node()
        self._remainders = []

    def _update_shadow(self) -> None:
        shadow = self._shadow
        shadow.set_coverage(mask_shadow_coverage(self._proxy, self._layout, self._parts))
        shadow.show_wheel_contacts(not self._parts)
