"""Drives the wake and the spray from snapshots and events."""

import math
from collections.abc import Sequence

from panda3d.core import NodePath

from game.aircraft.aircraft_file import Aircraft
from game.common.math_utils import map_to_unit
from game.render.effects.particles import ParticlePool
from game.render.effects.spray import SprayEmitter
from game.render.effects.wake import Wake
from game.render.effects.water_contacts import list_water_contacts
from game.render.frame_context import FrameContext
from game.render.quality import QualityPreset
from game.sim.events import Crash, Event, Touchdown
from game.world.environment import Environment
from game.world.terrain import Terrain
from game.world.water import Water

SPLASH_SINK_RANGE_MPS = (0.0, 3.0)
SPLASH_DELAY_S = 0.25  # how long a touchdown waits for a snapshot with a contact in the water


class WaterEffects:
    def __init__(
        self,
        root: NodePath,
        particles: ParticlePool,
        terrain: Terrain,
        quality: QualityPreset,
        environment: Environment,
    ) -> None:
        self._water = Water(terrain, environment)
        self._wake, self._spray = Wake(root, quality), SprayEmitter(particles, quality)
        self._touchdown: Touchdown | None = None

    def set_aircraft(self, aircraft: Aircraft) -> None:
        self._contacts = [contact for contact in aircraft.list_contacts() if contact.is_main]

    def set_environment(self, environment: Environment) -> None:
        self._water = Water(self._water.terrain, environment)

    def clear(self) -> None:
        self._touchdown = None
        self._wake.clear()

    def update_effects(self, frame: FrameContext, events: Sequence[Event]) -> None:
        snapshot = frame.snapshot
        contacts = (
            [] if snapshot.crashed else list_water_contacts(snapshot, self._contacts, self._water)
        )
        for event in events:
            if isinstance(event, Touchdown) and event.surface == "water":
                self._touchdown = event
            elif isinstance(event, Crash):
                self._add_crash_ring(event)
        if self._touchdown and contacts:
            size = map_to_unit(self._touchdown.sink_mps, *SPLASH_SINK_RANGE_MPS)
            for contact in contacts if snapshot.t < self._touchdown.t + SPLASH_DELAY_S else ():
                self._spray.emit_splash(contact, size, snapshot.wind_mps)
                position = contact.root.real, contact.root.imag, contact.level_m
                self._wake.add_splash(position, contact.water, 0.15 + 0.35 * size)
            self._touchdown = None
        for contact in contacts:
            self._spray.emit_particles(frame.dt_s, contact, snapshot.wind_mps)
        self._wake.extend_trails(frame.dt_s, contacts)

    def destroy_nodes(self) -> None:
        self._wake.destroy_nodes()

    def _add_crash_ring(self, crash: Crash) -> None:
        east_m, north_m, _ = crash.position
        sample = self._water.sample(east_m, north_m, crash.t)
        # The ring would spread over a nearby shore, so shallow water has a smaller one.
        size = map_to_unit(math.hypot(*crash.velocity_mps), -15.0, 25.0) * min(sample.depth_m, 1.0)
        if size:
            level_m = self._water.terrain.get_elevation_m(east_m, north_m)
            self._wake.add_splash((east_m, north_m, level_m), sample, size)
