"""How an aircraft on floats lies at rest in calm water."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from game.aircraft.float_config import WATER_DENSITY_KG_M3, FloatsConfig, compute_hull_shape

MAX_TRIM_SLOPE, BISECTION_COUNT = 0.2, 16


class Flotation(NamedTuple):
    draught_m: float  # at the step
    pitch_deg: float  # of the fuselage


def _find_root(is_below_root: Callable[[float], bool], low: float, high: float) -> float:
    for _ in range(BISECTION_COUNT):
        middle = (low + high) / 2
        low, high = (middle, high) if is_below_root(middle) else (low, middle)
    return (low + high) / 2


def _compute_displacement(
    config: FloatsConfig, draught_m: float, slope: float
) -> tuple[float, float]:
    """Return the mass that the pair displaces, and its moment about the step."""
    volume_m3 = moment_m4 = 0.0
    for station in compute_hull_shape(config).stations:
        depth_m = draught_m - slope * station.forward_m - station.keel_m
        depth_m, chine_m = min(max(depth_m, 0.0), station.height_m), station.chine_m
        mean_m = depth_m**2 / (2 * chine_m) if depth_m < chine_m else depth_m - chine_m / 2
        volume_m3 += station.waterplane_m2 * mean_m
        moment_m4 += station.waterplane_m2 * mean_m * station.forward_m
    return 2 * WATER_DENSITY_KG_M3 * volume_m3, 2 * WATER_DENSITY_KG_M3 * moment_m4


@lru_cache(maxsize=64)
def compute_flotation(config: FloatsConfig, mass_kg: float) -> Flotation:
    """The centre of gravity is taken to be at the aircraft file's origin."""
    _, step_forward_m, keel_m = config.step_m
    rigging_rad = math.radians(config.rigging_deg)

    def find_draught_m(slope: float) -> float:
        return _find_root(
            lambda draught_m: _compute_displacement(config, draught_m, slope)[0] < mass_kg,
            0.0,
            2 * config.depth_m,
        )

    def is_nose_rising(slope: float) -> bool:
        displaced_kg, moment_kg_m = _compute_displacement(config, find_draught_m(slope), slope)
        pitch_rad = math.atan(slope) + rigging_rad
        gravity_arm_m = keel_m * math.sin(pitch_rad) - step_forward_m * math.cos(pitch_rad)
        return moment_kg_m > displaced_kg * gravity_arm_m

    slope = _find_root(is_nose_rising, -MAX_TRIM_SLOPE, MAX_TRIM_SLOPE)
    return Flotation(find_draught_m(slope), math.degrees(math.atan(slope) + rigging_rad))
