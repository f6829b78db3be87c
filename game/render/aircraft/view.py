"""Draws the aircraft, in the exterior view or the cockpit view."""

import math

import numpy as np
from panda3d.core import (
    BoundingVolume,
    CullBinManager,
    GeomNode,
    GraphicsOutput,
    LQuaternionf,
    NodePath,
)

from game.aircraft.aircraft_file import Aircraft
from game.common.coordinates import Vector
from game.render.aircraft.airspeed_indicator import AirspeedIndicator
from game.render.aircraft.cabin_glass import attach_cabin_glass
from game.render.aircraft.gear.fitted_model import load_fitted_model
from game.render.aircraft.gear.joints import FittedGearAnimator
from game.render.aircraft.ice_view import IceView
from game.render.aircraft.model import apply_shaders, find_part, get_cached_model
from game.render.aircraft.node_animation import (
    AIRFRAME_JOINTS,
    AIRFRAME_SLIDERS,
    COCKPIT_JOINTS,
    JointAnimator,
)
from game.render.aircraft.paint import AircraftPainter
from game.render.aircraft.propeller import PropellerView
from game.render.aircraft.shadow import AircraftShadow
from game.render.aircraft.surface_uniforms import SurfaceUniforms
from game.render.aircraft.wreck_view import WreckView
from game.render.frame_context import FrameContext
from game.render.quality import QualityPreset
from game.render.shader_loader import (
    SHADOW_CAMERA_MASK,
    enable_shadow_casting,
)
from game.world.terrain import Terrain

# Panda3D's opaque bin is 20 and its transparent bin 30. The exterior view draws the terrain, then
# the shadow, then the aircraft. The cockpit view draws the aircraft first, so that the depth test
# rejects the terrain behind the panel.
CULL_BIN_ORDERS = {"cockpit": 15, "aircraft_shadow": 27, "aircraft": 28}
EXTERIOR_ONLY_NODES = ("pilot", "glass", "cabin_outside")


def _use_box_bounds(cockpit: NodePath) -> None:
    """The camera is inside the bounding spheres of the cockpit's meshes, so none gets culled."""
    for mesh in cockpit.find_all_matches("**/+GeomNode"):
        node = mesh.node()
        assert isinstance(node, GeomNode)
        node.set_bounds_type(BoundingVolume.BT_box)
        for index in range(node.get_num_geoms()):
            node.modify_geom(index).set_bounds_type(BoundingVolume.BT_box)


class AircraftView:
    def __init__(
        self,
        root: NodePath,
        window: GraphicsOutput,
        aircraft: Aircraft,
        terrain: Terrain,
        quality: QualityPreset,
    ) -> None:
        model, shadow_proxy = load_fitted_model(aircraft, window.get_gsg())
        apply_shaders(model, quality)
        self.model = model
        self._cockpit = find_part(model, "cockpit")
        cached = get_cached_model(model)
        self._uniforms = SurfaceUniforms(model, aircraft.gear, cached.windows)
        self.painter = AircraftPainter(model, cached.paint, cached.registration, cached.gear_paint)
        if quality.cabin_glass:
            attach_cabin_glass(model, self._cockpit, quality)
        _use_box_bounds(self._cockpit)
        self._exterior_nodes = [find_part(model, name) for name in EXTERIOR_ONLY_NODES]
        self._airframe_joints = JointAnimator(model, AIRFRAME_JOINTS, AIRFRAME_SLIDERS)
        is_fitted = aircraft.gear_kind != "wheels"
        self._gear_joints = FittedGearAnimator(model, aircraft) if is_fitted else None
        self._cockpit_joints = JointAnimator(model, COCKPIT_JOINTS)
        self._airspeed_indicator = AirspeedIndicator(model, aircraft)
        self._propeller = PropellerView(model, quality)
        self._cockpit_view: bool | None = None

        eye_node = model.find("**/eye")
        x, y, z = (
            eye_node.get_pos(model) if eye_node else (0.0, 0.0, float(shadow_proxy.max_corner_m[2]))
        )
        self.pilot_eye: Vector = (x, y, z)
        self.radius_m = math.hypot(
            *np.maximum(-shadow_proxy.min_corner_m, shadow_proxy.max_corner_m)
        )

        bins = CullBinManager.get_global_ptr()
        for name, order in CULL_BIN_ORDERS.items():
            if bins.find_bin(name) < 0:
                bins.add_bin(name, CullBinManager.BT_state_sorted, order)
        self._shadow = AircraftShadow(root, shadow_proxy, aircraft, terrain, quality)
        self._wreck = WreckView(root, model, self._shadow, aircraft, terrain, quality)
        self._ice = IceView(root, model, quality)
        enable_shadow_casting(model, is_aircraft=True)
        for name in ("glass", "propeller_disc"):
            find_part(model, name).hide(SHADOW_CAMERA_MASK)
        for decal in model.find_all_matches("**/registration*"):
            decal.hide(SHADOW_CAMERA_MASK)
        model.reparent_to(root)
        model.prepare_scene(window.get_gsg())

    def update_pose(self, frame: FrameContext, sun_direction: Vector, cockpit_view: bool) -> None:
        snapshot = frame.snapshot
        if cockpit_view != self._cockpit_view:
            self._set_cockpit_view(cockpit_view)
        self.model.set_pos_quat(
            frame.to_scene_position(snapshot.position), LQuaternionf(*snapshot.attitude)
        )
        self._airframe_joints.update_joints(snapshot)
        if self._gear_joints:
            self._gear_joints.update_joints(snapshot)
        self._propeller.update_rotation(frame.dt_s, snapshot, cockpit_view)
        self._uniforms.update_condition(frame.dt_s, snapshot)
        self._shadow.update_projection(frame, sun_direction, self.model.get_mat())
        self._ice.update_ice(frame)
        self._wreck.update_parts(frame, sun_direction)
        if cockpit_view:
            camera_position = frame.to_scene_position(frame.camera_position)
            self._uniforms.update_cabin_light(sun_direction, camera_position)
            self._cockpit_joints.update_joints(snapshot)
            self._airspeed_indicator.update_reading(snapshot)

    def destroy_nodes(self) -> None:
        self._wreck.destroy_nodes()
        self._ice.node.remove_node()
        self.model.remove_node()
        self._shadow.node.remove_node()

    def _set_cockpit_view(self, cockpit_view: bool) -> None:
        self._cockpit_view = cockpit_view
        self.model.set_bin("cockpit" if cockpit_view else "aircraft", 0)
        for node in (self._cockpit, *self._exterior_nodes):
            if (node is self._cockpit) == cockpit_view:
                node.show()
            else:
                node.hide()
