"""The friction, rolling resistance and roughness of each surface."""

from typing import Literal, NamedTuple

SurfaceName = Literal[
    "grass", "gravel", "sand", "snow", "tundra", "rock", "water", "ice", "packed_snow", "powder"
]


class SurfaceMaterial(NamedTuple):
    name: SurfaceName
    friction_coefficient: float  # maximum lateral or braking force / wheel load
    rolling_resistance: float  # rolling drag / wheel load
    bump_height_m: float  # bumps are not rendered, so this is at most a tyre's tread depth
    bump_wavelength_m: float


SURFACE_MATERIALS: dict[SurfaceName, SurfaceMaterial] = {
    surface.name: surface
    for surface in (
        SurfaceMaterial("grass", 0.60, 0.045, 0.008, 5.0),
        SurfaceMaterial("gravel", 0.68, 0.055, 0.012, 2.2),
        SurfaceMaterial("sand", 0.55, 0.095, 0.006, 3.5),
        SurfaceMaterial("snow", 0.28, 0.080, 0.010, 7.0),
        SurfaceMaterial("tundra", 0.58, 0.070, 0.018, 3.0),
        SurfaceMaterial("rock", 0.75, 0.040, 0.020, 2.0),
        SurfaceMaterial("water", 0.50, 0.500, 0.0, 1.0),
        SurfaceMaterial("ice", 0.10, 0.015, 0.002, 9.0),
        SurfaceMaterial("packed_snow", 0.32, 0.040, 0.005, 6.0),
        # A wheel sinks into powder and ploughs it, so both forces exceed those of tread on snow.
        SurfaceMaterial("powder", 0.45, 0.300, 0.012, 7.0),
    )
}
# The friction coefficient of saturated ground. docs/seasons.md has the sources.
WET_FRICTION_COEFFICIENTS: dict[SurfaceName, float] = {
    "grass": 0.33,
    "gravel": 0.47,
    "sand": 0.50,
    "tundra": 0.33,
    "rock": 0.50,
}


def apply_wetness(surface: SurfaceMaterial, wetness: float) -> SurfaceMaterial:
    """`wetness` is from 0 (dry) to 1 (saturated)."""
    dry = surface.friction_coefficient
    wet = WET_FRICTION_COEFFICIENTS.get(surface.name, dry)
    return surface._replace(friction_coefficient=dry + (wet - dry) * wetness)
