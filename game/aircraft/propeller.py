"""Propeller thrust, slipstream and moments from shaft power, by actuator disc theory."""

import math

from game.aircraft.component_config import EngineConfig
from game.aircraft.engine import Engine
from game.aircraft.forces import Airflow, Force
from game.aircraft.icing import PROPELLER_EFFICIENCY_LOSS
from game.aircraft.powerplant import PropellerConfig, compute_power_lapse
from game.common.coordinates import ZERO, Vector
from game.world.atmosphere import SEA_LEVEL_DENSITY_KG_M3

# P-factor: at a positive angle of attack, the thrust line moves toward the descending blade.
P_FACTOR_OFFSET_RADII = 0.8
SWIRL_RADIUS_RADII = 0.42  # where the slipstream's angular momentum is taken to act
# The wing's root straightens this fraction of the swirl, which cancels as much of the torque.
WING_SWIRL_RECOVERY = 0.4
# With no airspeed the slipstream mixes with still air, and this fraction of its swirl is left.
STATIC_SWIRL_FRACTION = 0.1
MIN_TORQUE_RPM_FRACTION = 0.25
REVERSE_FADE_MPS = 1.0


def compute_reverse_thrust(
    engine_config: EngineConfig, air: Airflow, engine: Engine, power_lapse: float = 1.0
) -> Force:
    """While grounded, use the ground velocity, or a headwind would let the aircraft reverse."""
    s, u, w = air.ground_velocity_mps if air.grounded else (air.s, air.u, air.w)
    cosine = max(u, 0.0) / max(math.hypot(s, u, w), REVERSE_FADE_MPS)
    thrust_n = -engine_config.reverse_n * power_lapse * engine.reverse * cosine
    return Force("reverse", (0.0, thrust_n, 0.0))


class PropellerModel:
    def __init__(
        self, config: PropellerConfig, engine_config: EngineConfig, torque_enabled: bool
    ) -> None:
        self._config = config
        self._engine_config = engine_config
        self._torque_enabled = torque_enabled
        self._disc_m2 = math.pi * engine_config.propeller_radius_m**2
        self._inertia_kg_m2 = config.compute_inertia_kg_m2(engine_config)
        self._rotation_sign = 1 if config.rotation == "clockwise" else -1
        self.set_ice(0.0)
        self.slipstream_mps = 0.0  # velocity added in the far wake
        self.swirl_mps = 0.0  # the slipstream's velocity to the right, above its axis at the tail

    def set_ice(self, ice: float) -> None:
        self._efficiency = self._config.blade_efficiency * (1 - PROPELLER_EFFICIENCY_LOSS * ice)

    def compute_power_lapse(self, density: float) -> float:
        return compute_power_lapse(self._engine_config, density / SEA_LEVEL_DENSITY_KG_M3)

    def compute_force(self, air: Airflow, engine: Engine, density: float) -> Force:
        config, u = self._config, air.u
        power_fraction = engine.power_fraction * (1 - engine.reverse)
        drag_coefficient = config.windmill_drag * engine.drag_factor * (1 - power_fraction)
        windmill_n = -0.5 * density * u * abs(u) * self._disc_m2 * drag_coefficient
        shaft_w = 1000 * config.power_kw * power_fraction * config.compute_speed_power_fraction(u)
        shaft_w *= compute_power_lapse(self._engine_config, density / SEA_LEVEL_DENSITY_KG_M3)
        useful_w = shaft_w * self._efficiency
        if useful_w < 1.0:
            self.slipstream_mps = shaft_w = disc_thrust_n = 0.0
            disc_mps = 1.0  # It only divides zeros.
        else:
            # Power = 2 × density × area × v² × (v - u) for the speed v through the disc: a cubic.
            u_third, loading = max(u, 0.0) / 3, useful_w / (4 * density * self._disc_m2)
            root = math.cbrt(u_third**3 + loading + math.sqrt(loading * (loading + 2 * u_third**3)))
            disc_mps = u_third + root + u_third * u_third / root
            self.slipstream_mps = 2 * (disc_mps - 3 * u_third)
            disc_thrust_n = useful_w / disc_mps
        torque_nm = ZERO
        if self._torque_enabled:
            torque_nm = self._compute_moments(
                air, engine.rpm, shaft_w, disc_thrust_n, disc_mps, density
            )
        thrust_n = (0.0, windmill_n + disc_thrust_n, 0.0)
        return Force("thrust", thrust_n, self._engine_config.propeller_m, torque_nm)

    def _compute_moments(
        self,
        air: Airflow,
        rpm: float,
        shaft_w: float,
        thrust_n: float,
        disc_mps: float,
        density: float,
    ) -> Vector:
        """Return the sum of torque, P-factor and gyroscopic precession, and set `swirl_mps`."""
        sign, radius_m = self._rotation_sign, self._engine_config.propeller_radius_m
        torque_rpm = max(rpm, MIN_TORQUE_RPM_FRACTION * self._engine_config.max_rpm)
        wake_nm = sign * (1 - WING_SWIRL_RECOVERY) * shaft_w / (torque_rpm * math.tau / 60)
        mass_flow_kg_per_s = density * self._disc_m2 * disc_mps
        coflow = max(air.u, 0.0) / disc_mps if shaft_w else 0.0
        tail_nm = wake_nm * (STATIC_SWIRL_FRACTION + (1 - STATIC_SWIRL_FRACTION) * coflow**2)
        self.swirl_mps = tail_nm / (mass_flow_kg_per_s * SWIRL_RADIUS_RADII * radius_m)
        offset_m = sign * P_FACTOR_OFFSET_RADII * radius_m
        p_factor_nm_per_mps = thrust_n * offset_m / math.hypot(disc_mps, air.s, air.w)
        momentum_nm_s = sign * self._inertia_kg_m2 * rpm * math.tau / 60
        omega_x, _, omega_z = air.angular_velocity
        return (
            momentum_nm_s * omega_z - p_factor_nm_per_mps * air.s,
            -wake_nm,
            -momentum_nm_s * omega_x - p_factor_nm_per_mps * air.w,
        )
