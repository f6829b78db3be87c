"""Convert a target angular rate to a control deflection in the Realistic model."""

import math
from functools import cached_property

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.performance import Performance, get_performance
from game.sim.snapshot import Snapshot
from game.world.atmosphere import SEA_LEVEL_DENSITY_KG_M3

PITCH, ROLL, YAW = range(3)
MIN_ACCELERATION_DPS2 = 25.0  # bounds the gain of an ineffective control


class ControlEffectiveness:
    """Control power, measured once and then scaled by dynamic pressure, slipstream and mass.

    Dividing by the control power gives the same response from the stall to a dive. Call
    `update_conditions` before the other methods.
    """

    def __init__(self, aircraft: Aircraft) -> None:
        self._aircraft, self._reference_kg = aircraft, aircraft.mass.with_pilot_kg
        self.performance = get_performance(aircraft, "realistic", self._reference_kg)
        self.reference_mps = self.performance.get_stall_point().speed_mps
        self._idle_power = self.performance.compute_control_power(self.reference_mps)
        powered_dps2 = self.performance.compute_control_power(
            self.reference_mps, throttle=1.0
        ).acceleration_dps2
        self._slipstream_dps2 = [
            a - b for a, b in zip(powered_dps2, self._idle_power.acceleration_dps2, strict=True)
        ]
        # Ratios to the reference condition.
        self.density_ratio = self.inverse_mass_ratio = self._pressure_ratio = 1.0
        self._throttle = 0.0

    @cached_property
    def iced_performance(self) -> Performance:
        return get_performance(self._aircraft, "realistic", self._reference_kg, ice=1.0)

    def update_conditions(self, snapshot: Snapshot) -> None:
        self.density_ratio = snapshot.air_density_kg_m3 / SEA_LEVEL_DENSITY_KG_M3
        self.inverse_mass_ratio = self._reference_kg / snapshot.mass_kg
        self._throttle = snapshot.throttle
        self._pressure_ratio = (
            self.density_ratio * (snapshot.airspeed_mps / self.reference_mps) ** 2
        )

    def compute_gain(self, axis: int, gain_per_s: float) -> float:
        """Return the input per deg/s of error that reduces the error at the rate `gain_per_s`."""
        idle_dps2 = self._idle_power.acceleration_dps2[axis] * self._pressure_ratio
        acceleration_dps2 = (
            idle_dps2 + self._slipstream_dps2[axis] * self._throttle
        ) * self.inverse_mass_ratio
        return gain_per_s / max(acceleration_dps2, MIN_ACCELERATION_DPS2)

    def compute_input(
        self, axis: int, target_dps: float, actual_dps: float, gain_per_s: float
    ) -> float:
        """Return the feedforward against aerodynamic damping plus the rate error feedback."""
        damping_per_s = (
            self._idle_power.damping_per_s[axis]
            * math.sqrt(self._pressure_ratio)
            * self.inverse_mass_ratio
        )
        feedforward_dps = target_dps * damping_per_s / gain_per_s
        return self.compute_gain(axis, gain_per_s) * (feedforward_dps + target_dps - actual_dps)
