"""A particle pool. Python writes each particle once, at spawn, and the shader animates it."""

import heapq
import random
import struct
from typing import NamedTuple

from panda3d.core import NodePath, TransparencyAttrib

from game.common.coordinates import ZERO, Vector
from game.render.effects.sprites import Sprite, build_sprite_atlas
from game.render.meshes import (
    DataTexture,
    attach_geom,
    disable_culling,
    make_geom,
    make_quad_indices,
    make_texture,
)
from game.render.quality import QualityPreset
from game.render.shader_loader import load_shader

POOL_SIZE = 1024
PARTICLES_PER_INSTANCE = 32
TEXELS_PER_PARTICLE = 6
PARTICLE_RECORD = struct.Struct(f"{4 * TEXELS_PER_PARTICLE}f")
QUAD_CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))
DRAW_ORDER = 20

GroundPlane = tuple[float, float, float]  # `Terrain.get_tangent_plane` at the spawn position


class ParticleType(NamedTuple):
    sprite: Sprite
    colour: Vector  # a display colour, not linear
    opacity: float
    lifetime_s: float
    start_radius_m: float
    end_radius_m: float
    drag_time_s: float  # the time constant with which its velocity approaches the air's
    rise_mps: float  # terminal vertical velocity in still air; negative if it falls


class ParticlePool:
    def __init__(self, root: NodePath, quality: QualityPreset) -> None:
        self.rng = random.Random(1)
        self._spawn_data = DataTexture("spawn_data", TEXELS_PER_PARTICLE, POOL_SIZE)
        vertices = [(x, y, slot) for slot in range(PARTICLES_PER_INSTANCE) for x, y in QUAD_CORNERS]
        self._node = attach_geom(
            root, "particles", make_geom(make_quad_indices(PARTICLES_PER_INSTANCE), vertices)
        )
        disable_culling(self._node)
        self._node.set_shader(load_shader("particles", quality))
        self._node.set_shader_input("spawn_data", self._spawn_data.texture)
        self._node.set_shader_input("sprites", make_texture("sprites", build_sprite_atlas()))
        self._node.set_shader_input("particles_per_instance", PARTICLES_PER_INSTANCE)
        self._node.set_transparency(TransparencyAttrib.M_alpha)
        self._node.set_depth_write(False)
        self._node.set_two_sided(True)
        self._node.set_bin("fixed", DRAW_ORDER)
        self.clear()

    def clear(self) -> None:
        self._spawn_data.map_texels().fill(0.0)
        self._clock_s = self._last_expiry_s = 0.0
        self._expiry_heap: list[tuple[float, int]] = []  # of the slots that are drawn
        self.advance_clock(0.0)

    def advance_clock(self, dt_s: float) -> None:
        self._clock_s += dt_s
        self._node.set_shader_input("clock_s", self._clock_s)
        if (
            self._clock_s >= self._last_expiry_s
            and len(self._expiry_heap) != PARTICLES_PER_INSTANCE
        ):
            self._expiry_heap.clear()
            self._add_slots()

    def _add_slots(self) -> None:
        """Slots are added on demand, because each costs a software renderer four vertices."""
        start = len(self._expiry_heap)
        for slot in range(start, start + PARTICLES_PER_INSTANCE):
            heapq.heappush(self._expiry_heap, (0.0, slot))
        self._node.set_instance_count(len(self._expiry_heap) // PARTICLES_PER_INSTANCE)

    def spawn_particle(
        self,
        particle_type: ParticleType,
        position: Vector,
        velocity_mps: Vector,
        wind_mps: Vector,
        ground_plane: GroundPlane,
        opacity_scale: float = 1.0,
        age_s: float = 0.0,
    ) -> None:
        """Add a particle that is `age_s` old. In a full pool it replaces the next to expire."""
        seed = self.rng.random()
        lifetime_s = particle_type.lifetime_s * (0.7 + 0.3 * seed)
        size_scale = self.rng.uniform(0.75, 1.25)
        if self._expiry_heap[0][0] > self._clock_s and len(self._expiry_heap) < POOL_SIZE:
            self._add_slots()
        slot, expiry_s = self._expiry_heap[0][1], self._clock_s - age_s + lifetime_s
        heapq.heapreplace(self._expiry_heap, (expiry_s, slot))
        self._last_expiry_s = max(self._last_expiry_s, expiry_s)
        drift_mps = wind_mps[0], wind_mps[1], wind_mps[2] + particle_type.rise_mps
        radii_m = particle_type.start_radius_m * size_scale, particle_type.end_radius_m * size_scale
        PARTICLE_RECORD.pack_into(
            self._spawn_data.map_texels().data,
            slot * PARTICLE_RECORD.size,
            *(*position, self._clock_s - age_s),
            *(*velocity_mps, lifetime_s),
            *(*drift_mps, particle_type.drag_time_s),
            *(*particle_type.colour, particle_type.opacity * opacity_scale),
            *(*radii_m, particle_type.sprite, seed),
            *(*ground_plane, 0.0),
        )

    def sample_vector(self, max_offset: float, centre: Vector = ZERO) -> Vector:
        """Return a random vector within `max_offset` of `centre` on each axis."""
        sample = self.rng.random
        return (
            centre[0] + max_offset * (2 * sample() - 1),
            centre[1] + max_offset * (2 * sample() - 1),
            centre[2] + max_offset * (2 * sample() - 1),
        )

    def sample_spawn_ages_s(self, rate_hz: float, dt_s: float) -> list[float]:
        """Return spawn ages spread over the last `dt_s`, so particles do not bunch by frame."""
        count = int(rate_hz * dt_s + self.rng.random())
        return [dt_s * (index + self.rng.random()) / count for index in range(count)]

    def destroy_nodes(self) -> None:
        self._node.remove_node()
