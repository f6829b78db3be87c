"""An aircraft's reference speeds, limits and control response."""

import math
from functools import cached_property

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.limits import get_limits
from game.aircraft.performance import Performance, get_performance
from game.aircraft.pitot import compute_indicated_ratio
from game.autopilot.control_effectiveness import ControlEffectiveness
from game.autopilot.float_technique import FloatTechnique
from game.autopilot.ground_technique import GroundTechnique
from game.common.enums import FlightModelName
from game.common.math_utils import clamp_value
from game.sim.snapshot import Snapshot
from game.world.atmosphere import STANDARD_TEMPERATURE_C, compute_air_density_kg_m3

MASS_STEP_KG, ALT_STEP_M = 10.0, 250.0  # coarse steps, so that cached performance data is reused
MAX_ALT_M, PASS_ALT_M = 6000.0, 750.0
MIN_THRUST_MPS2 = 0.5  # used as a divisor, and a custom aircraft may have no thrust

# Multiples of the stall speed with flaps. Arcade cannot stall, so its ratio may be below 1.
APPROACH_RATIO = {"arcade": 1.15, "realistic": 1.28}
SHORT_APPROACH_RATIO = {"arcade": 0.9, "realistic": 1.17}
MIN_TRICYCLE_APPROACH_RATIO = 1.08  # any slower, the tail would touch before the main wheels
TOUCHDOWN_RATIO = {"arcade": 1.12, "realistic": 1.08}
FLOAT_TOUCHDOWN_RATIO = {"arcade": 1.12, "realistic": 1.0}  # slower, so that the bows are up
ROTATION_RATIO, TRICYCLE_ROTATION_RATIO = 0.9, 1.0
CLIMB_RATIO = 1.4  # multiple of the stall speed without flaps
CRUISE_TO_TOP_SPEED_RATIO = {"arcade": 0.7, "realistic": 0.88}
STALL_MARGIN_DEG = 1.5
ARCADE_MAX_AOA_DEG = 25.0
RATE_GAIN_PER_S = 7.0  # feedback gain on the angular rate error


class FlightEnvelope:
    def __init__(
        self,
        aircraft: Aircraft,
        model: FlightModelName,
        mass_kg: float | None = None,
        sea_level_temperature_c: float = STANDARD_TEMPERATURE_C,
    ) -> None:
        self.aircraft, self.model = aircraft, model
        self._sea_level_temperature_c = sea_level_temperature_c
        # If the stick commands an angular rate, neither trim nor rudder coordination is needed.
        self.is_rate_command = model == "arcade"
        self.technique = GroundTechnique(aircraft)
        self.is_tricycle = self.technique.is_tricycle
        floats = aircraft.fitted_floats
        self.float_technique = FloatTechnique(floats) if floats else None
        self.limits = get_limits(aircraft) if model == "realistic" else None
        self.standing_pitch_deg = aircraft.standing_pitch_deg
        self._mass_kg = (
            round((mass_kg or aircraft.mass.with_pilot_kg) / MASS_STEP_KG) * MASS_STEP_KG
        )
        # In the standard atmosphere, where true and indicated airspeeds are equal.
        self._sea_level = get_performance(
            aircraft, model, self._mass_kg, 0.0, STANDARD_TEMPERATURE_C
        )
        self._stall = self._sea_level.get_stall_point(flaps=1.0)
        self.thrust_mps2 = max(
            self.get_performance(0.0).compute_net_thrust_n() / self._mass_kg, MIN_THRUST_MPS2
        )
        aoa_limit_deg = self._stall.aoa_deg - STALL_MARGIN_DEG
        self.max_aoa_deg = ARCADE_MAX_AOA_DEG if model == "arcade" else aoa_limit_deg

    def get_performance(self, alt_m: float) -> Performance:
        alt_m = round(clamp_value(alt_m, 0.0, MAX_ALT_M) / ALT_STEP_M) * ALT_STEP_M
        return get_performance(
            self.aircraft, self.model, self._mass_kg, alt_m, self._sea_level_temperature_c
        )

    def get_indicated_ratio(self, alt_m: float) -> float:
        """Return indicated airspeed / true airspeed. Nothing in Arcade depends on density."""
        density_kg_m3 = compute_air_density_kg_m3(alt_m, self._sea_level_temperature_c)
        return compute_indicated_ratio(density_kg_m3) if self.model == "realistic" else 1.0

    def get_approach_speed_mps(self, alt_m: float, short_field: float = 0.0) -> float:
        """`short_field` ranges from 0 for a normal approach to 1 for the slowest approach."""
        normal_ratio, short_ratio = APPROACH_RATIO[self.model], SHORT_APPROACH_RATIO[self.model]
        if self.is_tricycle:
            short_ratio = max(short_ratio, MIN_TRICYCLE_APPROACH_RATIO)
        ratio = normal_ratio + (short_ratio - normal_ratio) * short_field
        return self._get_stall_speed_mps(alt_m) * ratio

    def get_climb_speed_mps(self, alt_m: float) -> float:
        return self.climb_speed_mps / self.get_indicated_ratio(alt_m)

    def get_touchdown_speed_mps(self, alt_m: float) -> float:
        ratios = FLOAT_TOUCHDOWN_RATIO if self.float_technique else TOUCHDOWN_RATIO
        return self._get_stall_speed_mps(alt_m) * ratios[self.model]

    def get_rotation_speed_mps(self, alt_m: float) -> float:
        ratio = TRICYCLE_ROTATION_RATIO if self.is_tricycle else ROTATION_RATIO
        return self._get_stall_speed_mps(alt_m) * ratio

    def _get_stall_speed_mps(self, alt_m: float) -> float:
        return self.get_performance(alt_m).get_stall_point(flaps=1.0).speed_mps

    @cached_property
    def climb_speed_mps(self) -> float:
        """An indicated airspeed. The speeds that take an `alt_m` are true airspeeds."""
        return self._sea_level.get_stall_point().speed_mps * CLIMB_RATIO

    @cached_property
    def cruise_speed_mps(self) -> float:
        return max(
            self._sea_level.top_speed_mps * CRUISE_TO_TOP_SPEED_RATIO[self.model],
            self.climb_speed_mps,
        )

    @cached_property
    def climb_angle_deg(self) -> float:
        """The full-throttle climb angle at `climb_speed_mps` and `PASS_ALT_M`."""
        performance = self.get_performance(PASS_ALT_M)
        climb_mps = performance.solve_trim(self.climb_speed_mps, throttle=1.0).climb_mps
        return math.degrees(math.asin(clamp_value(climb_mps / self.climb_speed_mps)))

    def compute_input(
        self, axis: int, target_dps: float, actual_dps: float, snapshot: Snapshot
    ) -> float:
        """Return the input, excluding trim, that brings the rate about `axis` to `target_dps`."""
        if self.model == "arcade":
            arcade = self.aircraft.arcade
            fraction, firmness = target_dps / arcade.rate_dps[axis], arcade.release_damping_gain
            return fraction * (1 + firmness) / (1 + firmness * abs(fraction))
        self._effectiveness.update_conditions(snapshot)
        return self._effectiveness.compute_input(axis, target_dps, actual_dps, RATE_GAIN_PER_S)

    @cached_property
    def _effectiveness(self) -> ControlEffectiveness:
        return ControlEffectiveness(self.aircraft)
