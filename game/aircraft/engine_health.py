"""Fuel feed, temperature and wear: the slow processes that make an engine lose power."""

from typing import Literal

import msgspec

from game.common.math_utils import clamp_value, map_to_unit

# Replays store an index into this, so only append to it.
EngineWarning = Literal["none", "overspeed", "overheat", "sputter", "rough"]

SPUTTER_ENDURANCE_S = 12.0  # the engine misfires with less fuel than this
UNPORTING_LOAD_G = -0.1  # below this load factor, the tank's outlet draws air
FEED_EMPTY_S, FEED_REFILL_S = 5.0, 2.0
SPUTTER_FEED_LEVEL = 0.6
MISFIRE_PROBABILITIES = (0.25, 0.8)  # as the fuel begins to run out, and at the end
MISFIRE_POWER_FRACTION = 0.1
MISFIRE_SAMPLE_S = 0.2

OVERSPEED_WARNING_RATIO, OVERSPEED_WEAR_RATIO = 1.05, 1.06  # multiples of max_rpm
OVERSPEED_GRACE_S = 3.0
OVERSPEED_WEAR_PER_S = 2.0  # times the excess over OVERSPEED_WEAR_RATIO
MAX_WEAR_PER_S = 0.1
# The temperature settles at 1 at full power with no airflow, and at 0 with full cooling.
FULL_COOLING_SPEED_RATIO = 0.3  # multiple of the design speed
HEAT_TIME_CONSTANT_S = 60.0
OVERHEAT_WARNING, OVERHEAT_LIMIT = 0.75, 0.87
OVERHEAT_WEAR_PER_S = 0.015
PARTIAL_FAILURE_WEAR, PARTIAL_POWER_FRACTION = 0.5, 0.55


class EngineHealth(msgspec.Struct, frozen=True, gc=False):
    feed_level: float = 1.0  # of the fuel between the tank and the cylinders, 0..1
    endurance_s: float = float("inf")  # of the fuel in the tank, at the current flow
    temperature: float = 0.0
    overspeed_s: float = 0.0  # the duration of the current overspeed
    wear: float = 0.0  # the engine seizes at 1

    @property
    def has_fuel(self) -> bool:
        return self.endurance_s > 0 and self.feed_level > 0

    @property
    def starvation(self) -> float:
        """0 with a full supply of fuel, rising to 1 as it ends."""
        return max(
            map_to_unit(self.feed_level, SPUTTER_FEED_LEVEL, 0.0),
            map_to_unit(self.endurance_s, SPUTTER_ENDURANCE_S, 0.0),
        )

    @property
    def warning(self) -> EngineWarning:
        """The most urgent condition of a running engine."""
        if self.overspeed_s:
            return "overspeed"
        if self.temperature > OVERHEAT_WARNING:
            return "overheat"
        if self.starvation:
            return "sputter"
        return "rough" if self.wear >= PARTIAL_FAILURE_WEAR else "none"

    def compute_power_limit(self, t: float) -> float:
        """Return the fraction of the commanded power that the engine produces at time `t`."""
        limit = PARTIAL_POWER_FRACTION if self.wear >= PARTIAL_FAILURE_WEAR else 1.0
        if starvation := self.starvation:
            low, high = MISFIRE_PROBABILITIES
            # A quadratic Weyl sequence: irregular, uniform in 0..1, and the same after a rewind.
            sample = int(t / MISFIRE_SAMPLE_S) ** 2 * 0.6180339887 % 1.0
            if sample < low + (high - low) * starvation:
                return limit * MISFIRE_POWER_FRACTION
        return limit

    def apply_stress(
        self, dt_s: float, rpm_ratio: float, heating: float, speed_ratio: float, load_g: float
    ) -> EngineHealth:
        """Return the state after `dt_s`. `heating` is the power fraction that heats the heads."""
        feed_rate_per_s = -1 / FEED_EMPTY_S if load_g < UNPORTING_LOAD_G else 1 / FEED_REFILL_S
        steady_temperature = heating * map_to_unit(speed_ratio, FULL_COOLING_SPEED_RATIO, 0.0)
        temperature_change = (steady_temperature - self.temperature) * dt_s / HEAT_TIME_CONSTANT_S
        wear_per_s = 0.0
        if self.temperature > OVERHEAT_LIMIT and temperature_change >= 0:
            wear_per_s = OVERHEAT_WEAR_PER_S
        if self.overspeed_s > OVERSPEED_GRACE_S and rpm_ratio > OVERSPEED_WEAR_RATIO:
            wear_per_s += OVERSPEED_WEAR_PER_S * (rpm_ratio - OVERSPEED_WEAR_RATIO)
        return EngineHealth(
            clamp_value(self.feed_level + feed_rate_per_s * dt_s, 0.0),
            self.endurance_s,
            self.temperature + temperature_change,
            self.overspeed_s + dt_s if rpm_ratio > OVERSPEED_WARNING_RATIO else 0.0,
            self.wear + min(wear_per_s, MAX_WEAR_PER_S) * dt_s,
        )
