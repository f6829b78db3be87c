"""A ski that pivots on a wheel's hub. It is a Tyre that slides, with a ski's coefficients."""

import math

from game.aircraft.gear_config import SKI_FORWARD_FRACTION, ContactConfig, SkiShape
from game.aircraft.ski_config import DESIGN_PRESSURE_PA
from game.common.coordinates import Vector
from game.common.math_utils import clamp_value, map_to_unit
from game.common.units import TICK_S
from game.physics.gear.tyre import Tyre
from game.physics.pose import Pose
from game.world.ground import Ground
from game.world.ski_surfaces import SKI_SURFACES
from game.world.surface_materials import SurfaceMaterial, SurfaceName

STATIC_FADE_MPS = (0.4, 0.05)  # from sliding friction to static friction
PLANING_MPS = 16.0  # halves the sinkage
SINKING_TIME_S = 0.2
BULLDOZING_PER_M = 0.3  # drag / load for each metre of sinkage, from the snow that is pushed aside
THROWN_SNOW_KG_M3 = 50.0  # the density of loose snow × the drag coefficient of the buried tip
MAX_SINKAGE_RADII = 0.45  # of the wheel; it keeps the propeller and the tail out of the snow
RIGGING_PITCH_DEG = 2.0  # where the bungee and the check cable hold a ski in flight
PROTRUDING_TYRE_DRAG = 0.08  # of the load, for a wheel-ski in powder with its wheel down
ARCADE_MIN_SIDE_GRIP = 0.3
HOLDING_FRICTION = 0.7  # of a ski that is tied down or moved by hand


class Ski(Tyre):
    def __init__(
        self, shape: SkiShape, wheel_radius_m: float, unsprung_kg: float, damping: float
    ) -> None:
        super().__init__(wheel_radius_m, unsprung_kg, damping)
        self.shape, self._wheel_radius_m = shape, wheel_radius_m
        self.pitch_deg, self.is_sliding = RIGGING_PITCH_DEG, True
        # The world velocity that a rope or a person imposes on the ski, or None if it is free.
        self.held_velocity: Vector | None = None
        self.paddle = 0.0  # Controls.paddle, while it has an effect
        self._drop_m = self._speed_mps = 0.0

    def set_gear_extension(self, gear_extension: float) -> None:
        self._drop_m = self.shape.compute_drop_m(gear_extension)
        self.radius_m = self._wheel_radius_m + max(self._drop_m, 0.0)

    def sample_ground(self, ground: Ground, hub: Vector) -> bool:
        self._update_sinkage()
        is_touching = super().sample_ground(ground, hub)
        # A lowered wheel sinks into powder until the ski carries the load.
        self.is_sliding = self._drop_m >= 0 or self.surface.name == "powder"
        return is_touching

    def compute_force_n(
        self, velocity: Vector, axle: Vector, omega: Vector | None, load_n: float | None = None
    ) -> Vector:
        self._speed_mps = math.hypot(*velocity)
        if not self.is_sliding:
            return self._compute_traction_n(self.surface, velocity, axle, omega, load_n)
        if held := self.held_velocity:
            velocity = (velocity[0] - held[0], velocity[1] - held[1], velocity[2] - held[2])
        return self._compute_traction_n(self._compute_material(), velocity, axle, None, load_n)

    def update_pitch(self, pose: Pose) -> None:
        """The ski keeps its rigging angle until its heel or its tip meets the ground."""
        length_m = self.shape.length_m
        heel_m = (1 - SKI_FORWARD_FRACTION) * length_m
        gap_m = max(self.clearance_m, 0.0) - min(self._drop_m, 0.0) * (not self.is_sliding)
        free_deg = math.degrees(math.asin(gap_m / heel_m)) if gap_m < heel_m else 180.0
        # The tip rides on the snow that the rest of the ski compacts.
        flat_rad = self.sinkage_m / length_m - math.asin(
            clamp_value(math.sumprod(self.normal, pose.forward_axis))
        )
        flat_deg = math.degrees(flat_rad)
        self.pitch_deg = clamp_value(RIGGING_PITCH_DEG, flat_deg - free_deg, flat_deg + free_deg)

    def _compute_material(self) -> SurfaceMaterial:
        """Return the surface with the ski's friction as its rolling resistance."""
        name, _, _, bump_height_m, bump_wavelength_m = self.surface
        side_grip = SKI_SURFACES[name].side_grip
        friction = compute_ski_friction(
            self.shape, name, self.load_n, self._speed_mps, self.sinkage_m
        )
        if self._drop_m < 0:
            friction += PROTRUDING_TYRE_DRAG
        if self.is_forgiving:
            side_grip = max(side_grip, ARCADE_MIN_SIDE_GRIP)
        if self.held_velocity:
            friction = side_grip = HOLDING_FRICTION
        return SurfaceMaterial(name, side_grip, friction, bump_height_m, bump_wavelength_m)

    def _update_sinkage(self) -> None:
        """Compacted snow does not rebound, so a ski rises only by moving on to fresh snow."""
        target_m = self.is_sliding * compute_sinkage_m(
            self.shape, self.surface.name, self.load_n, self._speed_mps, self._wheel_radius_m
        )
        rate_per_s = 1 / SINKING_TIME_S
        if target_m < self.sinkage_m and self.load_n:
            rate_per_s = min(rate_per_s, self._speed_mps / self.shape.length_m)
        self.sinkage_m += (target_m - self.sinkage_m) * rate_per_s * TICK_S

    def _apply_sinkage(self) -> None:
        self.clearance_m += self.sinkage_m


def compute_ski_friction(
    shape: SkiShape, surface: SurfaceName, load_n: float, speed_mps: float, sinkage_m: float
) -> float:
    """Return the force along the ski / `load_n`."""
    static, friction, _, _ = SKI_SURFACES[surface]
    friction += (static - friction) * map_to_unit(speed_mps, *STATIC_FADE_MPS)
    # Compacting the snow takes load × sinkage of work for each ski length travelled.
    friction += sinkage_m * (1 / shape.length_m + BULLDOZING_PER_M)
    if load_n:
        friction += THROWN_SNOW_KG_M3 / 2 * speed_mps**2 * (shape.width_m * sinkage_m) / load_n
    return friction


def compute_sinkage_m(
    shape: SkiShape, surface: SurfaceName, load_n: float, speed_mps: float, wheel_radius_m: float
) -> float:
    """Return the steady sinkage."""
    pressure_ratio = load_n / shape.area_m2 / DESIGN_PRESSURE_PA
    sinkage_m = SKI_SURFACES[surface].sinkage_m * math.sqrt(pressure_ratio)
    return min(sinkage_m / (1 + (speed_mps / PLANING_MPS) ** 2), MAX_SINKAGE_RADII * wheel_radius_m)


def create_tyre_or_ski(
    config: ContactConfig, width_m: float, unsprung_kg: float, damping: float = 1.0
) -> Tyre:
    if config.ski:
        return Ski(config.ski, config.radius_m, unsprung_kg, damping)
    return Tyre(config.radius_m, unsprung_kg, damping, width_m)
