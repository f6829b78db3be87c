"""The [realistic.propeller] table, and the constants that the engine's dynamics derive from it."""

import math
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from game.aircraft.component_config import EngineConfig, UnitFraction
from game.common.math_utils import clamp_value, map_to_unit

PISTON_FRICTION_FRACTION = 0.132  # friction loss / sea-level power; independent of density
TURBINE_LAPSE_EXPONENT = 0.7  # turbine power is proportional to density ** this
DEFAULT_SPOOL_S = {"piston": 0.2, "radial": 0.6, "turboprop": 0.7}
# The time in which the rated torque would accelerate the unloaded rotor to max_rpm.
DEFAULT_ROTOR_TIME_S = 0.75
ROTOR_TIME_LIMITS_S = (0.3, 20.0)  # the lower limit keeps the integration stable
MIN_DESIGN_SPEED_MPS = 15.0

# The airflow's torque on the blades at the design speed / the rated torque.
FIXED_PITCH_WINDMILL_TORQUE, CONSTANT_SPEED_WINDMILL_TORQUE = 0.34, 0.6
# The fine stop absorbs this fraction of the static power at max_rpm, so the governor has a margin.
FINE_STOP_POWER_FRACTION, MIN_FINE_STOP = 0.95, 0.3
COARSE_STOP_SPEED_RATIO = 1.2  # multiple of the design speed, at full power


class PropellerConfig(
    msgspec.Struct, frozen=True, rename={"static_power_fraction": "static_power_share"}
):
    """The [realistic.propeller] table. A key that is None has a default for each engine kind."""

    power_kw: Annotated[float, Meta(ge=0, le=10_000)]
    blade_efficiency: UnitFraction  # fraction of shaft power left after blade drag and swirl
    static_power_fraction: UnitFraction = 1.0  # At rest, stalled blades limit the engine's power.
    full_power_mps: Annotated[float, Meta(ge=1, le=300)] = 60.0
    windmill_drag: Annotated[float, Meta(ge=0, le=1)] = 0.04  # drag coefficient of the disc at idle
    pitch: Literal["fixed", "constant_speed", "feathering"] | None = None
    spool_s: Annotated[float, Meta(ge=0.1, le=15)] | None = None  # from idle to 90% of the power
    inertia_kg_m2: Annotated[float, Meta(ge=0.01, le=1000)] | None = None
    rotation: Literal["clockwise", "anticlockwise"] = "clockwise"  # seen from behind

    def compute_speed_power_fraction(self, forward_mps: float) -> float:
        """Return the fraction of the engine's power that the blades absorb at `forward_mps`."""
        static_weight = map_to_unit(forward_mps, self.full_power_mps, 0.0)
        return 1 - (1 - self.static_power_fraction) * static_weight

    def compute_inertia_kg_m2(self, engine: EngineConfig) -> float:
        default_kg_m2 = (
            DEFAULT_ROTOR_TIME_S * 1000 * self.power_kw / _get_max_rad_per_s(engine) ** 2
        )
        return self.inertia_kg_m2 or default_kg_m2


def _get_max_rad_per_s(engine: EngineConfig) -> float:
    return engine.max_rpm * math.tau / 60


def compute_power_lapse(engine: EngineConfig, density_ratio: float) -> float:
    """Return the available power / the sea-level power."""
    if engine.kind == "turboprop":
        return math.pow(density_ratio, TURBINE_LAPSE_EXPONENT)
    return max(density_ratio - (1 - density_ratio) * PISTON_FRICTION_FRACTION, 0.0)


class Powerplant:
    """Constants for `Engine`. Torques are fractions of the rated torque.

    The propeller absorbs density ratio × (blade_load × n² - windmill_torque × v²), where n is
    rpm / max_rpm and v is the airspeed / `design_speed_mps`. The blade pitch sets blade_load.
    """

    def __init__(
        self,
        engine: EngineConfig,
        propeller: PropellerConfig,
        design_speed_mps: float,
        is_realistic: bool,
    ) -> None:
        """At `design_speed_mps`, full throttle turns a fixed-pitch propeller at max_rpm."""
        self.propeller, self.is_realistic = propeller, is_realistic
        self.design_speed_mps = max(design_speed_mps, MIN_DESIGN_SPEED_MPS)
        default_pitch = {"piston": "fixed", "radial": "constant_speed", "turboprop": "feathering"}
        pitch = propeller.pitch or default_pitch[engine.kind]
        self.has_governor, self.can_feather = pitch != "fixed", pitch == "feathering"
        self.spool_s = propeller.spool_s or DEFAULT_SPOOL_S[engine.kind]
        self.rotor_time_s = DEFAULT_ROTOR_TIME_S
        if propeller.inertia_kg_m2 and propeller.power_kw:
            momentum_w_s = propeller.inertia_kg_m2 * _get_max_rad_per_s(engine) ** 2
            rotor_time_s = momentum_w_s / (1000 * propeller.power_kw)
            self.rotor_time_s = clamp_value(rotor_time_s, *ROTOR_TIME_LIMITS_S)

        if self.has_governor:
            self.windmill_torque = CONSTANT_SPEED_WINDMILL_TORQUE
            static_torque = FINE_STOP_POWER_FRACTION * propeller.static_power_fraction
            self.fine_stop = max(static_torque, MIN_FINE_STOP)
            self.coarse_stop = 1 + self.windmill_torque * COARSE_STOP_SPEED_RATIO**2
        else:
            self.windmill_torque = FIXED_PITCH_WINDMILL_TORQUE
            self.fine_stop = self.coarse_stop = 1 + self.windmill_torque
        self.idle_speed = min(engine.idle_rpm / engine.max_rpm, 1.0)
        self.idle_torque = self.fine_stop * self.idle_speed**2
