"""Emits the spray of floats and skimming tyres."""

from game.common.coordinates import Vector
from game.common.math_utils import map_to_unit
from game.render.effects import particle_types
from game.render.effects.particles import ParticlePool, ParticleType
from game.render.effects.water_contacts import WaterContact
from game.render.quality import QualityPreset

SHEET_RATE_HZ, DROP_RATE_HZ, MIST_RATE_HZ = 170.0, 60.0, 16.0  # for each contact, at full strength
SPRAY_SPEED_RANGE_MPS = (2.5, 9.0)
SPLASH_PARTICLE_COUNT = 46
REFERENCE_BEAM_M = 0.74  # of a hull whose particles have the radii of their types


def compute_spray_strength(speed_mps: float, effort: float) -> float:
    """It follows the water's drag, so it peaks at the hump."""
    return map_to_unit(speed_mps, *SPRAY_SPEED_RANGE_MPS) * min(0.3 + 0.8 * effort, 1.5)


class SprayEmitter:
    def __init__(self, particles: ParticlePool, quality: QualityPreset) -> None:
        self._particles, self._fraction = particles, quality.spray_fraction

    def emit_particles(self, dt_s: float, contact: WaterContact, wind_mps: Vector) -> None:
        strength = compute_spray_strength(abs(contact.velocity_mps), contact.effort)
        sample_motion = self._sample_chine_spray if contact.length_m else self._sample_rooster_tail
        for particle_type, rate_hz in (
            (particle_types.SPRAY_SHEET, SHEET_RATE_HZ),
            (particle_types.SPRAY_DROPS, DROP_RATE_HZ),
            (particle_types.SPRAY_MIST, MIST_RATE_HZ),
        ):
            rate_hz *= strength * self._fraction
            for age_s in self._particles.sample_spawn_ages_s(rate_hz, dt_s):
                self._spawn_particle(
                    particle_type, contact, wind_mps, age_s, *sample_motion(contact, strength)
                )

    def emit_splash(self, contact: WaterContact, size: float, wind_mps: Vector) -> None:
        """Throw water to both sides of `contact`. `size` is from 0 to 1."""
        rng = self._particles.rng
        for index in range(round(SPLASH_PARTICLE_COUNT * self._fraction * (0.3 + size))):
            particle_type = particle_types.SPRAY_SHEET if index % 3 else particle_types.SPRAY_DROPS
            particle_type = particle_type._replace(lifetime_s=0.9 + 0.6 * size, end_radius_m=0.9)
            right = contact.forward * -1j * rng.choice((-1, 1))
            offset = right * contact.beam_m / 2 + contact.forward * rng.uniform(-1.0, 1.0)
            velocity = contact.velocity_mps * rng.uniform(0.4, 0.95)
            velocity += right * rng.uniform(1.0, 3.0 + 5.0 * size)
            up_mps = rng.uniform(1.5, 3.0 + 5.0 * size)
            self._spawn_particle(particle_type, contact, wind_mps, 0.0, offset, velocity, up_mps)

    def _sample_chine_spray(
        self, hull: WaterContact, strength: float
    ) -> tuple[complex, complex, float]:
        """Return a particle's offset from the root, its horizontal velocity and its climb rate."""
        rng, speed_mps = self._particles.rng, min(abs(hull.velocity_mps), 16.0)
        # The spray rails keep most of the water away from the propeller, between the floats.
        side = hull.side if rng.random() < 0.75 else -hull.side
        reach = rng.uniform(0.35, 1.0) * (1.0 if side == hull.side else 0.5)
        right = hull.forward * -1j * side
        offset = right * hull.beam_m / 2 - hull.forward * hull.length_m * rng.uniform(0.0, 0.2)
        velocity = hull.velocity_mps * rng.uniform(0.55, 0.85) + right * 0.5 * speed_mps * reach
        return offset, velocity, reach * (1.6 + 4.2 * min(strength, 1.2)) * rng.uniform(0.7, 1.1)

    def _sample_rooster_tail(
        self, tyre: WaterContact, strength: float
    ) -> tuple[complex, complex, float]:
        rng, speed_mps = self._particles.rng, abs(tyre.velocity_mps)
        velocity = tyre.velocity_mps * rng.uniform(0.5, 0.75)
        velocity += tyre.forward * -1j * (tyre.side * 0.8 + rng.gauss(0.0, 0.9))
        return 0j, velocity, speed_mps * rng.uniform(0.08, 0.2 + 0.08 * strength)

    def _spawn_particle(
        self,
        particle_type: ParticleType,
        contact: WaterContact,
        wind_mps: Vector,
        age_s: float,
        offset: complex,
        velocity_mps: complex,
        up_mps: float,
    ) -> None:
        point = contact.root + offset - contact.velocity_mps * age_s
        scale = max(contact.beam_m / REFERENCE_BEAM_M, 0.9)
        self._particles.spawn_particle(
            particle_type._replace(end_radius_m=particle_type.end_radius_m * scale),
            (point.real, point.imag, contact.level_m + 0.05),
            (velocity_mps.real, velocity_mps.imag, up_mps),
            wind_mps,
            (contact.level_m, 0.0, 0.0),
            self._fraction**-0.5,
            age_s,
        )
