"""The appearance and motion parameters of each particle type."""

from typing import NamedTuple

from game.common.units import GRAVITY_MPS2
from game.render.effects.particles import ParticleType
from game.render.effects.sprites import Sprite
from game.world.surface_materials import WET_FRICTION_COEFFICIENTS, SurfaceName


def _apply_gravity(particle_type: ParticleType) -> ParticleType:
    """Return `particle_type` with `rise_mps` set to its terminal velocity under gravity."""
    return particle_type._replace(rise_mps=-GRAVITY_MPS2 * particle_type.drag_time_s)


class SurfaceParticles(NamedTuple):
    """The particles that a surface emits: a suspended cloud, and debris that falls back."""

    cloud: ParticleType
    debris: ParticleType


_DUST = ParticleType(Sprite.PUFF, (0.82, 0.77, 0.68), 0.7, 3.4, 0.2, 2.3, 0.55, 0.3)
_DEBRIS = _apply_gravity(
    ParticleType(Sprite.SPECKS, (0.42, 0.39, 0.35), 1.0, 1.0, 0.15, 0.5, 1.2, 0.0)
)
_WHITE = (0.93, 0.96, 1.0)

SURFACE_PARTICLES: dict[SurfaceName, SurfaceParticles] = {
    "gravel": SurfaceParticles(_DUST, _DEBRIS),
    "sand": SurfaceParticles(
        _DUST._replace(colour=(0.86, 0.75, 0.55), opacity=0.75, end_radius_m=2.6),
        _DEBRIS._replace(colour=(0.66, 0.56, 0.40)),
    ),
    "grass": SurfaceParticles(
        _DUST._replace(colour=(0.70, 0.67, 0.46), opacity=0.28, lifetime_s=2.2, end_radius_m=1.6),
        _DEBRIS._replace(colour=(0.45, 0.50, 0.22), drag_time_s=0.5),
    ),
    "tundra": SurfaceParticles(
        _DUST._replace(colour=(0.68, 0.55, 0.42), opacity=0.4, lifetime_s=2.6, end_radius_m=1.8),
        _DEBRIS._replace(colour=(0.42, 0.26, 0.16)),
    ),
    "rock": SurfaceParticles(_DUST._replace(colour=(0.70, 0.69, 0.67), opacity=0.3), _DEBRIS),
    "snow": SurfaceParticles(
        _DUST._replace(colour=_WHITE, opacity=0.85, lifetime_s=2.8, end_radius_m=2.6, rise_mps=0.1),
        _DEBRIS._replace(colour=_WHITE),
    ),
    "ice": SurfaceParticles(
        _DUST._replace(colour=_WHITE, opacity=0.25, lifetime_s=1.8, end_radius_m=1.5, rise_mps=0.0),
        _DEBRIS._replace(colour=_WHITE, opacity=0.4),
    ),
    "packed_snow": SurfaceParticles(
        _DUST._replace(colour=_WHITE, opacity=0.6, lifetime_s=2.6, end_radius_m=2.3, rise_mps=0.1),
        _DEBRIS._replace(colour=_WHITE),
    ),
    "powder": SurfaceParticles(
        _DUST._replace(colour=_WHITE, opacity=0.95, lifetime_s=3.4, end_radius_m=3.2, rise_mps=0.2),
        _DEBRIS._replace(colour=_WHITE, end_radius_m=0.9),
    ),
    "water": SurfaceParticles(
        _DUST._replace(colour=_WHITE, opacity=0.9, lifetime_s=1.6, end_radius_m=2.2, rise_mps=-0.3),
        _DEBRIS._replace(colour=_WHITE, end_radius_m=0.8),
    ),
}
_SPRAY = SurfaceParticles(
    _DUST._replace(
        colour=(0.82, 0.85, 0.88), opacity=0.3, lifetime_s=0.9, end_radius_m=1.2, rise_mps=-0.5
    ),
    _DEBRIS._replace(colour=(0.74, 0.77, 0.80), opacity=0.8),
)
MIN_SPRAY_WETNESS = 0.3


def get_surface_particles(surface: SurfaceName, wetness: float) -> SurfaceParticles:
    """Wet soil throws spray instead of dust."""
    is_wet_soil = wetness > MIN_SPRAY_WETNESS and surface in WET_FRICTION_COEFFICIENTS
    return _SPRAY if is_wet_soil else SURFACE_PARTICLES[surface]


CHIMNEY_SMOKE = ParticleType(Sprite.PUFF, (0.80, 0.82, 0.86), 0.62, 14.0, 0.1, 3.6, 0.8, 1.25)
SIGNAL_SMOKE = ParticleType(Sprite.PUFF, (1.0, 0.5, 0.2), 1.3, 48.0, 0.3, 26.0, 2.0, 4.5)
TARGET_SMOKE = ParticleType(Sprite.PUFF, (0.95, 0.3, 0.35), 0.9, 18.0, 0.2, 6.0, 1.0, 1.6)
WRECK_SMOKE = ParticleType(Sprite.PUFF, (0.26, 0.26, 0.28), 0.6, 7.0, 0.1, 2.1, 0.8, 1.7)
STEAM = WRECK_SMOKE._replace(colour=_WHITE, opacity=0.35, lifetime_s=4.0, end_radius_m=2.0)
SPLASH = _apply_gravity(ParticleType(Sprite.SPRAY, _WHITE, 1.5, 2.6, 0.5, 1.9, 1.3, 0.0))
SPRAY_SHEET = _apply_gravity(ParticleType(Sprite.SPRAY, _WHITE, 1.0, 1.15, 0.14, 0.8, 0.8, 0.0))
SPRAY_DROPS = _apply_gravity(ParticleType(Sprite.SPECKS, _WHITE, 1.5, 1.1, 0.1, 0.42, 1.1, 0.0))
SPRAY_MIST = ParticleType(Sprite.PUFF, _WHITE, 0.14, 1.7, 0.4, 1.7, 0.5, -0.4)
_SNOW_WHITE = (1.0, 1.08, 1.2)  # The snow around it adds a blue light.
THROWN_SNOW = _apply_gravity(
    ParticleType(Sprite.SPRAY, _SNOW_WHITE, 1.3, 1.1, 0.15, 0.85, 0.45, 0.0)
)

METAL_SHARD = _apply_gravity(
    ParticleType(Sprite.SHARD, (0.27, 0.28, 0.29), 1.0, 90.0, 0.08, 0.08, 2.0, 0.0)
)
_LEAF = _apply_gravity(
    ParticleType(Sprite.SHARD, (0.3, 0.42, 0.2), 1.0, 12.0, 0.11, 0.11, 0.3, 0.0)
)
LEAVES = (_LEAF, _LEAF._replace(colour=(0.72, 0.55, 0.17)))  # spruce and birch
SPLINTERS = _apply_gravity(
    ParticleType(Sprite.SHARD, (0.42, 0.31, 0.2), 1.0, 30.0, 0.13, 0.13, 0.9, 0.0)
)

SPARK = ParticleType(Sprite.GLOW, (1.0, 0.5, 0.16), 2.2, 1.3, 0.5, 0.25, 1.6, 0.0)
