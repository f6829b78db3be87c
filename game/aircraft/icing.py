"""Airframe ice, from 0 (clean) to 1: its accretion, its shedding and its aerodynamic cost."""

from game.common.math_utils import clamp_value, map_to_unit
from game.world.weather.weather import WeatherSample

# At ice = 1. Each cost is proportional to the ice.
PEAK_LIFT_LOSS = 0.25  # fraction of a wing's lift_max
LIFT_SLOPE_LOSS = 0.08
ADDED_DRAG_COEFFICIENT = 0.014  # on every surface, and it includes the struts
PROPELLER_EFFICIENCY_LOSS = 0.2

REFERENCE_AIRSPEED_MPS = 45.0
ACCRETION_TIME_S = 300.0  # from 0 to 1, at the reference airspeed and the worst temperature
PRECIPITATION_GAIN = 0.6  # a precipitating cloud holds more water
# Near 0 C, part of the water runs off unfrozen. In very cold cloud it is already ice crystals.
FREEZING_RANGE_C, LIQUID_WATER_RANGE_C = (0.0, -3.0), (-22.0, -8.0)
MELTING_TIME_S_C = 240.0  # from 1 to 0 at the reference airspeed, times the temperature
STILL_AIR_MELTING_FRACTION = 0.2
SUBLIMATION_TIME_S = 2400.0  # from 1 to 0 at the reference airspeed, in freezing clear air

MIN_WARNING_ICE = 0.03  # any thinner, the pilot could not see it
HEAVY_ICE = 0.5


def compute_icing_intensity(temperature_c: float) -> float:
    """Return the accretion rate in cloud at `temperature_c` / the rate at the worst temperature."""
    freezing_fraction = map_to_unit(temperature_c, *FREEZING_RANGE_C)
    return freezing_fraction * map_to_unit(temperature_c, *LIQUID_WATER_RANGE_C)


def is_ice_building(in_cloud: bool, temperature_c: float) -> bool:
    return in_cloud and compute_icing_intensity(temperature_c) > 0


def compute_ice_rate_per_s(weather: WeatherSample, airspeed_mps: float) -> float:
    speed_ratio = airspeed_mps / REFERENCE_AIRSPEED_MPS
    if weather.temperature_c > 0:
        heat_transfer = max(speed_ratio, STILL_AIR_MELTING_FRACTION)
        return -weather.temperature_c * heat_transfer / MELTING_TIME_S_C
    if not weather.in_cloud:
        return -speed_ratio / SUBLIMATION_TIME_S
    water_flux = speed_ratio * (1 + PRECIPITATION_GAIN * weather.precipitation)
    return water_flux * compute_icing_intensity(weather.temperature_c) / ACCRETION_TIME_S


def accumulate_ice(ice: float, weather: WeatherSample, airspeed_mps: float, dt_s: float) -> float:
    return clamp_value(ice + compute_ice_rate_per_s(weather, airspeed_mps) * dt_s, 0.0)
