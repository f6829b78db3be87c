"""Smoke from chimneys and camp fires. It follows the simulated wind, as a cue for the pilot."""

import math
from collections.abc import Sequence

from game.common.coordinates import Vector
from game.render.effects.particle_types import CHIMNEY_SMOKE
from game.render.effects.particles import ParticlePool
from game.render.frame_context import FrameContext
from game.render.shader_constants import PARTICLE_RANGE_M
from game.world.terrain import Terrain
from game.world.wind import Wind

MAX_ACTIVE_SOURCES = 6
SELECTION_INTERVAL_S = 1.0
WIND_SAMPLE_HEIGHT_M = 8.0
BASE_SPAWN_RATE_HZ = 3.0
SPAWNS_PER_M = 0.5  # Wind stretches the plume, which then needs more particles to look continuous.
MAX_SPAWN_RATE_HZ = 7.0
TURBULENCE_MPS = 0.16


class SmokeEmitter:
    def __init__(
        self, particles: ParticlePool, terrain: Terrain, sources: Sequence[Vector]
    ) -> None:
        self._particles = particles
        self._ground_planes = {
            source: terrain.get_tangent_plane(source[0], source[1]) for source in sources
        }
        self.clear()

    def clear(self) -> None:
        self._active_sources: list[Vector] = []
        self._since_selection_s = math.inf

    def emit_particles(self, frame: FrameContext, wind: Wind) -> None:
        for source in self._active_sources:
            self._emit_from_source(source, frame.dt_s, frame.snapshot.t, wind)
        self._since_selection_s += frame.dt_s
        if self._since_selection_s < SELECTION_INTERVAL_S:
            return
        self._since_selection_s = 0.0
        in_range = [
            source
            for source in self._ground_planes
            if math.dist(source, frame.camera_position) < PARTICLE_RANGE_M
        ]
        in_range.sort(key=lambda source: math.dist(source, frame.camera_position))
        nearest = in_range[:MAX_ACTIVE_SOURCES]
        for source in nearest:
            if source not in self._active_sources:  # A new source starts with a full plume.
                self._emit_from_source(source, CHIMNEY_SMOKE.lifetime_s, frame.snapshot.t, wind)
        self._active_sources = nearest

    def _emit_from_source(self, source: Vector, dt_s: float, time_s: float, wind: Wind) -> None:
        particles = self._particles
        rate_hz = min(BASE_SPAWN_RATE_HZ + SPAWNS_PER_M * wind.speed_mps, MAX_SPAWN_RATE_HZ)
        for age_s in particles.sample_spawn_ages_s(rate_hz, dt_s):
            spawn_time_s = time_s - age_s
            wind_mps = wind.sample_velocity(
                source[0], source[1], source[2] + WIND_SAMPLE_HEIGHT_M, spawn_time_s
            )
            # The eddy depends on spawn time, which curls the plume without changing its mean.
            phase = spawn_time_s * 0.9 + source[0]
            eddy = (
                wind_mps[0] + TURBULENCE_MPS * math.sin(phase),
                wind_mps[1] + TURBULENCE_MPS * math.sin(phase * 0.7),
                wind_mps[2],
            )
            drift = particles.sample_vector(TURBULENCE_MPS / 2, eddy)
            particles.spawn_particle(
                CHIMNEY_SMOKE, source, (0, 0, 1.2), drift, self._ground_planes[source], age_s=age_s
            )
