"""How a ski slides on, grips and sinks into each surface. docs/skis.md has the sources."""

from typing import NamedTuple

from game.world.surface_materials import SurfaceName


class SkiSurface(NamedTuple):
    static_friction: float  # force along the ski / load
    sliding_friction: float
    side_grip: float  # maximum force across the ski / load
    sinkage_m: float = 0.0  # at rest, at the design pressure


SKI_SURFACES: dict[SurfaceName, SkiSurface] = {
    "ice": SkiSurface(0.08, 0.05, 0.14),
    "packed_snow": SkiSurface(0.11, 0.07, 0.38, 0.01),
    "snow": SkiSurface(0.14, 0.10, 0.45, 0.035),
    "powder": SkiSurface(0.15, 0.075, 0.52, 0.17),
    "grass": SkiSurface(0.34, 0.26, 0.50),
    "tundra": SkiSurface(0.38, 0.30, 0.55),
    "sand": SkiSurface(0.48, 0.42, 0.55),
    "gravel": SkiSurface(0.52, 0.45, 0.58),
    "rock": SkiSurface(0.52, 0.45, 0.58),
    "water": SkiSurface(0.50, 0.50, 0.50),  # Touching it is a crash.
}
