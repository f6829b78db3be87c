"""A compliant tyre on the terrain's tangent plane.

Bullet's own contacts give spurious impulses at triangle edges and creep on slopes, so a tyre is two
springs: one normal to the ground, and one tangential between the rim and the contact patch. The
tangential spring holds a parked aircraft stationary, and slips at the friction limit. Rolling
relaxes its deflection over RELAXATION_M, which gives a lateral force that grows with slip angle.
"""

import math

from game.aircraft.hydroplaning import compute_planing_loads
from game.common.coordinates import ZERO, Vector
from game.common.math_utils import clamp_value, map_to_unit
from game.common.units import TICK_S
from game.physics.gear.contact import ContactPatch
from game.world.ground import Ground
from game.world.surface_materials import SurfaceMaterial
from game.world.terrain import Terrain

# These four are per kilogram of unsprung mass, which keeps the integration stable at TICK_S.
SPRING_N_PER_M = 8000.0
DAMPER_NS_PER_M = 100.0
TREAD_SPRING_N_PER_M = 4000.0
TREAD_DAMPER_NS_PER_M = 80.0
RELAXATION_M = 0.3
BUMP_FADE_IN_MPS = (0.5, 3.0)

# Meeting water outside these limits is a crash at once.
MIN_SKIM_MPS, MAX_SKIM_MPS, MAX_SKIM_SINK_MPS = 5.0, 50.0, 2.5
MAX_IMMERSION_RADII = 0.7
WATER_SIDE_DRAG_RATIO = 3.0  # of the drag per unit of speed, across the tyre and along it
ARCADE_PLANING_SPEED_RATIO = 1.45  # a tyre planes as if it were this much faster
FULL_SPRAY_W = 15_000.0  # the power that one tyre loses to the water
BEACH_GRADIENT = 0.05  # at which a tyre climbs out of the water


def measure_ground_plane(terrain: Terrain, position: Vector) -> tuple[float, Vector]:
    """Return the distance of `position` above the terrain's tangent plane, and its normal."""
    height_m, slope_east, slope_north = terrain.get_tangent_plane(position[0], position[1])
    normal_z = 1 / math.hypot(slope_east, slope_north, 1.0)
    normal = (-slope_east * normal_z, -slope_north * normal_z, normal_z)
    return (position[2] - height_m) * normal_z, normal


def compute_bump_height_m(surface: SurfaceMaterial, east_m: float, north_m: float) -> float:
    """Sum two oblique waves, one phase-modulated, so that no heading has periodic bumps."""
    wavenumber = math.tau / surface.bump_wavelength_m
    first_wave = math.sin(wavenumber * (0.83 * east_m + 0.56 * north_m))
    second_wave = math.sin(
        wavenumber * (0.71 * north_m - 0.47 * east_m) + 1.3 * math.sin(0.37 * east_m)
    )
    return surface.bump_height_m * 0.5 * (first_wave + second_wave)


class Tyre(ContactPatch):
    def __init__(
        self, radius_m: float, unsprung_kg: float, damping: float = 1.0, width_m: float = 0.0
    ) -> None:
        """Only skimming water needs `width_m`."""
        super().__init__()
        self.radius_m, self._width_m = radius_m, width_m
        self.is_sliding = False  # on a ski or on water, so that the ground does not turn the wheel
        self.is_forgiving = False  # set by the owner, in Arcade
        self.sinkage_m = 0.0  # below the surface of snow or water
        self.spray = 0.0
        self.pitch_deg = 0.0  # of a ski
        self.rolling_mps = 0.0
        self.normal: Vector = (0.0, 0.0, 1.0)
        self._unsprung_kg, self._damping = unsprung_kg, damping
        self._forward_deflection_m = self._lateral_deflection_m = 0.0

    def release_deflection(self) -> None:
        self._forward_deflection_m = self._lateral_deflection_m = 0.0

    def sample_ground(self, ground: Ground, hub: Vector) -> bool:
        """Update the surface, normal and clearance under `hub`. Return True if the tyre touches."""
        self.surface = surface = ground.get_surface(hub[0], hub[1])
        height_m, self.normal = measure_ground_plane(ground.terrain, hub)
        self.clearance_m = height_m - self.radius_m
        if surface.bump_height_m:
            # Bumps are not rendered, so they fade out at rest to match the visible terrain.
            bump_gain = map_to_unit(abs(self.rolling_mps), *BUMP_FADE_IN_MPS)
            self.clearance_m -= bump_gain * compute_bump_height_m(surface, hub[0], hub[1])
        if self.sinkage_m:
            self._apply_sinkage()
        if self.clearance_m >= 0:
            self.load_n = 0.0
            self.release_deflection()
        return self.clearance_m < 0

    def compute_force_n(
        self, velocity: Vector, axle: Vector, omega: Vector | None, load_n: float | None = None
    ) -> Vector:
        """Return the ground's force on the tread.

        `omega` is the wheel's angular velocity, or None if the wheel rolls freely. `load_n`
        replaces the tyre's own normal force, for a suspension that solves for it.
        """
        if self.surface.name == "water":
            return self._compute_skimming_force_n(velocity, axle)
        return self._compute_traction_n(self.surface, velocity, axle, omega, load_n)

    def _apply_sinkage(self) -> None:
        """On land, a tyre that was skimming rises gradually, as it would up a beach."""
        self.is_sliding, self.spray = False, 0.0
        if self.surface.name == "water":
            self.sinkage_m = 0.0
            return
        rise_m = BEACH_GRADIENT * max(abs(self.rolling_mps), MIN_SKIM_MPS) * TICK_S
        self.sinkage_m = max(self.sinkage_m - rise_m, 0.0)
        self.clearance_m += self.sinkage_m

    def _compute_skimming_force_n(self, velocity: Vector, axle: Vector) -> Vector:
        """The tyre's spring and the water are in series, so they share the penetration."""
        vx, vy, vz = velocity
        speed_mps, penetration_m = math.hypot(vx, vy), -self.clearance_m
        is_ditching = not self.load_n and -vz > MAX_SKIM_SINK_MPS
        if is_ditching or not MIN_SKIM_MPS < speed_mps < MAX_SKIM_MPS:
            self.water_crash = "water"
            return ZERO
        planing_mps = speed_mps * (ARCADE_PLANING_SPEED_RATIO if self.is_forgiving else 1.0)
        dimensions_m = self.radius_m, self._width_m
        water_n, _ = compute_planing_loads(*dimensions_m, penetration_m, planing_mps, -vz)
        tyre_n = self._unsprung_kg * SPRING_N_PER_M * penetration_m
        self.sinkage_m = penetration_m * tyre_n / (tyre_n + water_n)
        self.load_n = load_n = tyre_n * water_n / (tyre_n + water_n)
        _, drag_ratio = compute_planing_loads(*dimensions_m, self.sinkage_m, planing_mps, -vz)
        is_dug_in = self.sinkage_m > MAX_IMMERSION_RADII * self.radius_m
        self.water_crash = "tyre_dig_in" if is_dug_in else None
        self.is_sliding, self.rolling_mps = True, speed_mps
        self.spray = min(load_n * drag_ratio * speed_mps / FULL_SPRAY_W, 1.0)
        self.release_deflection()
        drag_ns_per_m = load_n * drag_ratio / speed_mps
        side_mps = (WATER_SIDE_DRAG_RATIO - 1) * (vx * axle[0] + vy * axle[1])
        return (
            -drag_ns_per_m * (vx + side_mps * axle[0]),
            -drag_ns_per_m * (vy + side_mps * axle[1]),
            load_n,
        )

    def _compute_traction_n(
        self,
        surface: SurfaceMaterial,
        velocity: Vector,
        axle: Vector,
        omega: Vector | None,
        load_n: float | None,
    ) -> Vector:
        (nx, ny, nz), (ax, ay, az), (vx, vy, vz) = self.normal, axle, velocity
        scale = self._unsprung_kg
        if load_n is None:
            closing_mps = -(vx * nx + vy * ny + vz * nz)
            damper_n = DAMPER_NS_PER_M * self._damping * closing_mps
            load_n = max(scale * (damper_n - SPRING_N_PER_M * self.clearance_m), 0.0)
        self.load_n = load_n
        fx, fy, fz = ny * az - nz * ay, nz * ax - nx * az, nx * ay - ny * ax
        length = math.hypot(fx, fy, fz)
        if length < 1e-3:
            return ZERO
        fx, fy, fz = fx / length, fy / length, fz / length
        sx, sy, sz = fy * nz - fz * ny, fz * nx - fx * nz, fx * ny - fy * nx

        self.rolling_mps = forward_slip = vx * fx + vy * fy + vz * fz
        lateral_slip = vx * sx + vy * sy + vz * sz
        if omega is not None:
            forward_slip += self.radius_m * (omega[0] * sx + omega[1] * sy + omega[2] * sz)
            lateral_slip -= self.radius_m * (omega[0] * fx + omega[1] * fy + omega[2] * fz)

        spring, damper = scale * TREAD_SPRING_N_PER_M, scale * TREAD_DAMPER_NS_PER_M
        relaxation = 1 + abs(self.rolling_mps) * TICK_S / RELAXATION_M
        forward_m = (self._forward_deflection_m + forward_slip * TICK_S) / relaxation
        lateral_m = (self._lateral_deflection_m + lateral_slip * TICK_S) / relaxation
        forward_n = -spring * forward_m - damper * forward_slip
        lateral_n = -spring * lateral_m - damper * lateral_slip
        if omega is None:
            drag_n = surface.rolling_resistance * load_n
            forward_n = clamp_value(forward_n, -drag_n, drag_n)
            forward_m = clamp_value(forward_m, -drag_n / spring, drag_n / spring)
        demand_n, grip_n = math.hypot(forward_n, lateral_n), surface.friction_coefficient * load_n
        if demand_n > grip_n:
            forward_n, lateral_n = forward_n * grip_n / demand_n, lateral_n * grip_n / demand_n
            retained = min(grip_n / (spring * math.hypot(forward_m, lateral_m) + 1e-9), 1.0)
            forward_m, lateral_m = forward_m * retained, lateral_m * retained
        self._forward_deflection_m, self._lateral_deflection_m = forward_m, lateral_m
        return (
            load_n * nx + forward_n * fx + lateral_n * sx,
            load_n * ny + forward_n * fy + lateral_n * sy,
            load_n * nz + forward_n * fz + lateral_n * sz,
        )
