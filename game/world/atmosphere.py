"""The standard atmosphere, shifted to any sea-level temperature at the standard pressure."""

import math

SEA_LEVEL_DENSITY_KG_M3 = 1.225
STANDARD_TEMPERATURE_C = 15.0
ZERO_CELSIUS_K = 273.15
STANDARD_TEMPERATURE_K = ZERO_CELSIUS_K + STANDARD_TEMPERATURE_C
LAPSE_RATE_C_PER_M = 0.0065
SPEED_OF_SOUND_MPS = 340.0
TROPOPAUSE_M = 11_000.0
DENSITY_EXPONENT = 4.256
STRATOSPHERE_SCALE_HEIGHT_M = 6341.6
MIN_ALTITUDE_M = -5000.0  # a sloping FlatTerrain has no lowest point


def compute_air_density_kg_m3(
    alt_m: float, sea_level_temperature_c: float = STANDARD_TEMPERATURE_C
) -> float:
    if alt_m > TROPOPAUSE_M:
        decay = math.exp((TROPOPAUSE_M - alt_m) / STRATOSPHERE_SCALE_HEIGHT_M)
        return compute_air_density_kg_m3(TROPOPAUSE_M, sea_level_temperature_c) * decay
    sea_level_k = ZERO_CELSIUS_K + sea_level_temperature_c
    temperature_ratio = 1 - LAPSE_RATE_C_PER_M / sea_level_k * max(alt_m, MIN_ALTITUDE_M)
    sea_level_kg_m3 = SEA_LEVEL_DENSITY_KG_M3 * (STANDARD_TEMPERATURE_K / sea_level_k)
    return sea_level_kg_m3 * math.pow(temperature_ratio, DENSITY_EXPONENT)
