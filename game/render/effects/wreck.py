"""Emits a crash's debris, and the wreck's smoke."""

import math

from panda3d.core import LQuaterniond, LVector3d

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.breakup_layout import PartName
from game.common.coordinates import Vector
from game.common.math_utils import map_to_unit
from game.common.units import TICK_S
from game.render.cameras.camera_pose import to_tuple
from game.render.effects import particle_types
from game.render.effects.particles import ParticlePool, ParticleType
from game.render.effects.sprites import Sprite
from game.render.quality import QualityPreset
from game.sim.events import WATER_CAUSES, Crash
from game.sim.snapshot import Snapshot
from game.world.ground import Ground

DEBRIS_VELOCITY_FRACTION = 0.35  # of the aircraft's velocity, inherited by debris
MAX_DEBRIS_SPEED_MPS = 14.0
SMOKE_SPAWN_RATE_HZ = 8.0
SLIDING_SPAWNS_PER_M = 0.45
CONTACT_HEIGHT_M = 1.3  # of a body's centre; below it, the body disturbs the surface
MAX_SLIDING_SPEED_MPS = 30.0
MIN_IMPACT_SINK_MPS = 3.0


class WreckEmitter:
    def __init__(
        self, particles: ParticlePool, ground: Ground, aircraft: Aircraft, quality: QualityPreset
    ) -> None:
        self._particles, self._puff_fraction = particles, quality.wreck_puff_fraction
        self._ground, self._terrain = ground, ground.terrain
        self._engine_offset_m = LVector3d(*aircraft.engine.propeller_m) * 0.7
        self._previous: Snapshot | None = None

    def on_crash(self, snapshot: Snapshot, event: Crash) -> None:
        severity = 0.3 + 0.7 * map_to_unit(math.hypot(*event.velocity_mps), 3.0, 35.0)
        bursts = [] if event.cause in WATER_CAUSES else [(particle_types.METAL_SHARD, 14, 9.0, 9.0)]
        if event.cause == "tree":
            bursts += [(leaves, 60, 16.0, 7.0) for leaves in particle_types.LEAVES]
        else:
            self._emit_impact(snapshot, event.position, severity)
        if event.cause in ("tree", "building"):
            bursts += [(particle_types.SPLINTERS, 20, 8.0, 7.0)]
        for particle_type, count, spread_mps, up_mps in bursts:
            self._emit_burst(
                snapshot,
                event.position,
                particle_type,
                count * severity,
                spread_mps * severity,
                up_mps * severity,
            )

    def on_damage(self, snapshot: Snapshot) -> None:
        self._emit_burst(snapshot, snapshot.position, particle_types.METAL_SHARD, 8, 3.0, 3.0)

    def emit_particles(self, dt_s: float, snapshot: Snapshot) -> None:
        previous, self._previous = self._previous, snapshot
        if not snapshot.crashed and not snapshot.detached_parts:
            return
        positions = self._list_positions(snapshot)
        if snapshot.crashed:
            engine = to_tuple(
                LVector3d(*snapshot.position)
                + LQuaterniond(*snapshot.attitude).xform(self._engine_offset_m)
            )
            self._emit_smoke(dt_s, snapshot, positions.get("engine", engine))
        # Time jumps when a replay seeks, and a body has then not moved between its positions.
        if previous and 0 < (elapsed_s := snapshot.t - previous.t) < 2 * dt_s + TICK_S:
            for name, start in self._list_positions(previous).items():
                if (end := positions.get(name, start)) != start:
                    self._emit_ground_contact(snapshot, start, end, elapsed_s, name is None)

    def _list_positions(self, snapshot: Snapshot) -> dict[PartName | None, Vector]:
        """The key None is the cabin, which is listed only after a crash."""
        positions: dict[PartName | None, Vector] = {
            part.name: part.position for part in snapshot.detached_parts
        }
        if snapshot.crashed:
            positions[None] = snapshot.position
        return positions

    def _emit_smoke(self, dt_s: float, snapshot: Snapshot, engine: Vector) -> None:
        particles = self._particles
        for age_s in particles.sample_spawn_ages_s(SMOKE_SPAWN_RATE_HZ, dt_s):
            ground_plane = self._terrain.get_tangent_plane(engine[0], engine[1])
            is_in_water = self._ground.get_surface(engine[0], engine[1]).name == "water"
            smoke = particle_types.STEAM if is_in_water else particle_types.WRECK_SMOKE
            wind = particles.sample_vector(0.3, snapshot.wind_mps)
            particles.spawn_particle(
                smoke, engine, particles.sample_vector(0.4), wind, ground_plane, age_s=age_s
            )

    def _emit_ground_contact(
        self, snapshot: Snapshot, start: Vector, end: Vector, elapsed_s: float, is_cabin: bool
    ) -> None:
        """Emit dust or spray for a body that moved from `start` to `end`, if it lands or slides."""
        elevation_m = self._terrain.get_elevation_m(end[0], end[1])
        if end[2] - elevation_m > CONTACT_HEIGHT_M:
            return
        scale, sink_mps = 1.0 if is_cabin else 0.25, (start[2] - end[2]) / elapsed_s
        if start[2] - elevation_m > CONTACT_HEIGHT_M and sink_mps > MIN_IMPACT_SINK_MPS:
            self._emit_impact(snapshot, end, scale * map_to_unit(sink_mps, 0.0, 20.0))
        speed_mps = min(math.dist(start, end) / elapsed_s, MAX_SLIDING_SPEED_MPS)
        count = scale * SLIDING_SPAWNS_PER_M * max(speed_mps - 1.5, 0.0) * elapsed_s
        surface = self._ground.get_surface(end[0], end[1]).name
        for particle_type in particle_types.get_surface_particles(surface, snapshot.wetness):
            self._emit_burst(
                snapshot, (end[0], end[1], elevation_m), particle_type, count, 3.0, 3.0
            )

    def _emit_impact(self, snapshot: Snapshot, position: Vector, severity: float) -> None:
        surface = self._ground.get_surface(position[0], position[1]).name
        cloud, debris = particle_types.get_surface_particles(surface, snapshot.wetness)
        size = 0.4 + 0.6 * severity
        cloud = cloud._replace(
            opacity=1.0, lifetime_s=3.2, start_radius_m=0.7, end_radius_m=3.4 * size
        )
        debris = debris._replace(lifetime_s=2.2, start_radius_m=0.4, end_radius_m=1.1 * size)
        bursts = [(cloud, 25, 12.0, 4.0), (debris, 18, 8.0, 9.0)]
        if surface == "water":
            bursts.append((particle_types.SPLASH._replace(end_radius_m=1.5 * size), 32, 4.5, 12.0))
        for particle_type, count, spread_mps, up_mps in bursts:
            self._emit_burst(
                snapshot,
                position,
                particle_type,
                count * severity,
                spread_mps * size,
                up_mps * size,
            )

    def _emit_burst(
        self,
        snapshot: Snapshot,
        source: Vector,
        particle_type: ParticleType,
        count: float,
        spread_mps: float,
        up_mps: float,
    ) -> None:
        particles = self._particles
        if particle_type.sprite == Sprite.PUFF:
            count *= self._puff_fraction
            opacity = particle_type.opacity / self._puff_fraction
            particle_type = particle_type._replace(opacity=opacity)
        fraction = min(
            DEBRIS_VELOCITY_FRACTION, MAX_DEBRIS_SPEED_MPS / max(snapshot.ground_speed_mps, 1.0)
        )
        base_velocity = (snapshot.v_east_mps * fraction, snapshot.v_north_mps * fraction, 0.0)
        for _ in range(int(count + particles.rng.random())):
            east_m, north_m, alt_m = particles.sample_vector(0.8, source)
            ground_plane = self._terrain.get_tangent_plane(east_m, north_m)
            east_mps, north_mps, _ = particles.sample_vector(spread_mps, base_velocity)
            velocity = (east_mps, north_mps, up_mps * particles.rng.uniform(0.3, 1.4))
            position = (east_m, north_m, max(alt_m, ground_plane[0] + 0.2))
            particles.spawn_particle(
                particle_type, position, velocity, snapshot.wind_mps, ground_plane
            )
