"""Draws a job's props: crates and jumpers with parachutes, drop targets and camps."""

import math
from collections.abc import Sequence

from panda3d.core import LQuaternionf, NodePath

from game.gameplay.career.mission_props import CRATE_SIZE_M, MissionProp
from game.render.box import build_crate
from game.render.effects import mission_prop_meshes
from game.render.effects.particle_types import SIGNAL_SMOKE, TARGET_SMOKE
from game.render.effects.particles import ParticlePool
from game.render.frame_context import FrameContext
from game.render.meshes import attach_geom
from game.render.quality import QualityPreset
from game.render.scenery.mesh_builder import MeshBuilder, merge_meshes
from game.render.shader_loader import enable_shadow_casting, load_shader
from game.world.terrain import Terrain
from game.world.wind import Wind

CANOPY_RADII_M = {"crate": 1.7, "jumper": 3.8}
SMOKE_TYPES = {"camp": SIGNAL_SMOKE, "target": TARGET_SMOKE}
SWAY_DEG, SWAY_RAD_PER_S = 7.0, 1.3
SPAWN_RATE_HZ = 3.5
WIND_SAMPLE_HEIGHT_M = 6.0


class MissionPropRenderer:
    def __init__(
        self, root: NodePath, particles: ParticlePool, terrain: Terrain, quality: QualityPreset
    ) -> None:
        self._particles, self._terrain = particles, terrain
        self._root = root.attach_new_node("mission props")
        self._root.set_shader(load_shader("vertex_colour", quality))
        enable_shadow_casting(self._root)
        self._models = {
            "crate": build_crate(NodePath("models"), CRATE_SIZE_M, quality),
            "jumper": _create_model_node("jumper", mission_prop_meshes.build_jumper()),
        }
        self._canopy = _create_model_node("canopy", mission_prop_meshes.build_canopy())
        self._nodes: list[tuple[NodePath, NodePath]] = []
        self.props: Sequence[MissionProp] = ()

    def clear(self) -> None:
        self._root.node().remove_all_children()
        self._nodes, self.props = [], ()

    def update_props(self, frame: FrameContext, wind: Wind) -> None:
        """During a flight, props are appended to `self.props` and never removed."""
        for index, prop in enumerate(self.props):
            is_new = index == len(self._nodes)
            if is_new:
                self._nodes.append(self._create_nodes(prop))
            body, canopy = self._nodes[index]
            body.set_pos_quat(frame.to_scene_position(prop.position), LQuaternionf(*prop.attitude))
            if prop.kind in SMOKE_TYPES:  # A new source starts with a full plume.
                self._emit_smoke(
                    prop, SMOKE_TYPES[prop.kind].lifetime_s if is_new else frame.dt_s, frame, wind
                )
            elif prop.inflation:
                radius_m = CANOPY_RADII_M[prop.kind]
                open_radius_m = radius_m * prop.inflation
                sway_deg = SWAY_DEG * math.sin(SWAY_RAD_PER_S * frame.snapshot.t + index)
                scale = (open_radius_m, open_radius_m, radius_m * math.sqrt(prop.inflation))
                canopy.set_pos_hpr_scale(body.get_pos(), (50 * index, sway_deg, 0), scale)
                canopy.show()
            else:
                canopy.hide()

    def destroy_nodes(self) -> None:
        self._root.remove_node()

    def _create_nodes(self, prop: MissionProp) -> tuple[NodePath, NodePath]:
        if prop.kind in self._models:
            return self._models[prop.kind].copy_to(self._root), self._canopy.copy_to(self._root)
        body = _create_model_node(prop.kind, mission_prop_meshes.build_camp(prop, self._terrain))
        body.reparent_to(self._root)
        return body, NodePath("no canopy")

    def _emit_smoke(self, prop: MissionProp, dt_s: float, frame: FrameContext, wind: Wind) -> None:
        particles, (east_m, north_m, alt_m) = self._particles, prop.position
        for age_s in particles.sample_spawn_ages_s(SPAWN_RATE_HZ, dt_s):
            wind_mps = wind.sample_velocity(
                east_m, north_m, alt_m + WIND_SAMPLE_HEIGHT_M, frame.snapshot.t - age_s
            )
            drift = particles.sample_vector(0.3, wind_mps)
            ground_plane = self._terrain.get_tangent_plane(east_m, north_m)
            particles.spawn_particle(
                SMOKE_TYPES[prop.kind], prop.position, (0, 0, 4.0), drift, ground_plane, age_s=age_s
            )


def _create_model_node(name: str, builder: MeshBuilder) -> NodePath:
    return attach_geom(NodePath("models"), name, merge_meshes([builder.build_mesh()]))
