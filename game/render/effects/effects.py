"""Updates every particle emitter from the snapshot and the flight's events."""

import math
from collections.abc import Sequence

from panda3d.core import LQuaterniond, LVector3d, NodePath

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.structural_parts import Overload
from game.render.cameras.camera_pose import get_velocity_vector, to_tuple
from game.render.effects.mission_props import MissionPropRenderer
from game.render.effects.particle_types import SPARK
from game.render.effects.particles import ParticlePool
from game.render.effects.smoke import SmokeEmitter
from game.render.effects.trails import TrailEmitter
from game.render.effects.water_effects import WaterEffects
from game.render.effects.wheel_tracks import WheelTracks
from game.render.effects.wreck import WreckEmitter
from game.render.frame_context import FrameContext
from game.render.quality import QualityPreset
from game.sim.events import Crash, Damage, Event, Touchdown
from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from game.world.ground import Ground
from game.world.terrain import Terrain

SPARK_COUNT = 70
SPARK_RING_RADIUS_M = 3.5
SPARK_SPREAD_MPS = 9.0


class EffectSystem:
    def __init__(
        self,
        root: NodePath,
        terrain: Terrain,
        aircraft: Aircraft,
        quality: QualityPreset,
        environment: Environment,
    ) -> None:
        self._terrain, self._ground = terrain, Ground(terrain, environment.season)
        self._environment = environment
        self._particles, self._quality = ParticlePool(root, quality), quality
        smoke_sources = [prop.position for prop in terrain.props if prop.kind == "smoke"]
        self._smoke = SmokeEmitter(self._particles, terrain, smoke_sources)
        self.mission_props = MissionPropRenderer(root, self._particles, terrain, quality)
        self._tracks = WheelTracks(root, self._ground, quality)
        self._water = WaterEffects(root, self._particles, terrain, quality, environment)
        self.set_aircraft(aircraft)

    def set_aircraft(self, aircraft: Aircraft) -> None:
        self._trails = TrailEmitter(self._particles, self._terrain, aircraft)
        self._tracks.set_aircraft(aircraft)
        self._water.set_aircraft(aircraft)
        self._wreck = WreckEmitter(self._particles, self._ground, aircraft, self._quality)

    def set_environment(self, environment: Environment) -> None:
        self._environment = environment
        self._water.set_environment(environment)
        self.clear()  # Existing smoke would show the previous wind.

    def clear(self) -> None:
        self._particles.clear()
        self._smoke.clear()
        self._tracks.clear()
        self._water.clear()
        self.mission_props.clear()

    def update_emitters(self, frame: FrameContext, events: Sequence[Event]) -> None:
        self._particles.advance_clock(frame.dt_s)
        self._smoke.emit_particles(frame, self._environment.wind)
        self.mission_props.update_props(frame, self._environment.wind)
        self._trails.emit_particles(frame.dt_s, frame.snapshot)
        self._tracks.extend_tracks(frame.snapshot)
        self._water.update_effects(frame, events)
        self._wreck.emit_particles(frame.dt_s, frame.snapshot)
        for event in events:
            match event:
                case Touchdown() if event.surface != "water":
                    self._trails.on_touchdown(frame.snapshot, event)
                case Damage() | Overload(damage=1.0):
                    self._wreck.on_damage(frame.snapshot)
                case Crash():
                    self._wreck.on_crash(frame.snapshot, event)

    def emit_ring_sparks(self, snapshot: Snapshot) -> None:
        """Emit a ring of sparks that moves with the aircraft, since the passed ring is behind."""
        particles, attitude = self._particles, LQuaterniond(*snapshot.attitude)
        ground_plane = self._terrain.get_tangent_plane(snapshot.east_m, snapshot.north_m)
        centre = LVector3d(*snapshot.position) + attitude.get_forward() * (2 * SPARK_RING_RADIUS_M)
        aircraft_velocity = get_velocity_vector(snapshot)
        for index in range(SPARK_COUNT):
            angle = math.tau * index / SPARK_COUNT
            outward = attitude.xform(LVector3d(math.cos(angle), 0, math.sin(angle)))
            velocity = particles.sample_vector(
                1.6, to_tuple(aircraft_velocity * 1.1 + outward * SPARK_SPREAD_MPS)
            )
            position = to_tuple(centre + outward * SPARK_RING_RADIUS_M)
            particles.spawn_particle(
                SPARK, position, velocity, to_tuple(aircraft_velocity * 0.3), ground_plane
            )

    def destroy_nodes(self) -> None:
        self.mission_props.destroy_nodes()
        self._tracks.destroy_nodes()
        self._water.destroy_nodes()
        self._particles.destroy_nodes()
