"""A point of a float that solid ground can support: a part of the keel, or an amphibious wheel."""

from game.common.coordinates import Vector
from game.physics.gear.tyre import Tyre
from game.world.surface_materials import SurfaceMaterial

# Per kilogram of the float's displacement, which keeps the integration stable at TICK_S.
SPRING_N_PER_M, DAMPER_NS_PER_M, CRUSH_N = 130.0, 4.0, 45.0
MAX_SPRING_N = 8.0  # A keel that meets a step in the ground, such as the edge of ice, climbs it.
TREAD_MASS_FRACTION = 0.01
KEEL_FRICTION_RATIO = 0.65  # to a tyre's grip on the same surface
SMALL_WHEEL_RESISTANCE_RATIO = 1.3  # to a bush tyre's rolling resistance
MAX_BRAKE_FRICTION = 0.45


class FloatSupport(Tyre):
    def __init__(self, displacement_kg: float) -> None:
        super().__init__(0.0, TREAD_MASS_FRACTION * displacement_kg)
        self._scale_kg = displacement_kg

    def compute_reaction_n(
        self,
        surface: SurfaceMaterial,
        penetration_m: float,
        velocity: Vector,
        axle: Vector,
        brake: float | None,
    ) -> Vector:
        """Set `normal` first. `brake` is None for a keel, which slides in every direction."""
        (nx, ny, nz), (vx, vy, vz) = self.normal, velocity
        closing_mps = -(vx * nx + vy * ny + vz * nz)
        elastic_n = (
            min(SPRING_N_PER_M * penetration_m, MAX_SPRING_N) + DAMPER_NS_PER_M * closing_mps
        )
        grip = surface.friction_coefficient
        if brake is None:
            resistance = grip = KEEL_FRICTION_RATIO * grip
        else:
            resistance = SMALL_WHEEL_RESISTANCE_RATIO * surface.rolling_resistance
            resistance += MAX_BRAKE_FRICTION * brake
        self.surface = SurfaceMaterial(surface.name, grip, resistance, 0.0, 1.0)
        load_n = self._scale_kg * min(max(elastic_n, 0.0), CRUSH_N)
        return self.compute_force_n(velocity, axle, None, load_n)
