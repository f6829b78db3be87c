"""Derive [arcade] constants from an aircraft's mass, engine and Realistic airframe.

The ratios are fitted to the shipped aircraft. They use only closed formulas, so that a change to
the Realistic model's code does not move an aircraft's Arcade constants or its records.
"""

import math
from typing import Any

from game.aircraft.component_config import EngineConfig, HullBox, MassConfig
from game.aircraft.realistic import RealisticConfig
from game.common.math_utils import clamp_value
from game.common.units import GRAVITY_MPS2
from game.world.atmosphere import SEA_LEVEL_DENSITY_KG_M3

STATIC_THRUST_RATIO = 1.35  # of the propeller's static thrust, by momentum theory
MAX_THRUST_TO_WEIGHT = 1.0  # with only the pilot aboard; more would allow a vertical climb
MIN_DRAG_TO_WEIGHT = 0.2  # at top speed; gives a glider a finite drag_mps
TOP_SPEED_RATIO, TOP_SPEED_RANGE_MPS = 1.45, (50.0, 140.0)
# Forces per kg of gross mass. Lift falls with wing loading; the reference is the Pipit's.
LIFT_PER_KG, WING_DRAG_PER_KG, FIN_DRAG_PER_KG, GROUND_GUARD_PER_KG = 0.063, 0.032, 0.025, 1.2
REFERENCE_WING_LOADING_KG_M2, LIFT_LOADING_EXPONENT = 48.0, 0.15
# Pitch, roll and yaw, at the reference span. A longer wing rotates more slowly.
REFERENCE_SPAN_M, RATES_DPS, RATE_SCALE_RANGE = 10.73, (45.0, 100.0, 30.0), (0.4, 1.4)
RATE_SPAN_EXPONENTS = (0.5, 1.0, 0.5)
TIME_CONSTANTS_S = (0.21, 0.23, 0.27)  # of each rate, at gross mass
FLAPS_LIFT_PER_DEG, FLAPS_DRAG_PER_DEG = 0.009, 0.024

# The values of the keys that do not depend on the aircraft.
CONSTANT_VALUES: dict[str, Any] = {
    "drag_point_m": (0.0, -0.4, 0.0),
    "air_brake_per_s": 0.2,
    "release_firmness": 1.0,
    "level_below_deg": 10.0,
    "level_per_s": 0.8,
    "weathervane_per_s": 1.6,
    "ground_control_mps": (12.0, 24.0),
    "ground_turn_mps2": 3.0,
    "ground_track_per_s": 3.0,
}


def derive_arcade_values(
    mass: MassConfig,
    engine: EngineConfig,
    hull: tuple[HullBox, ...],
    realistic: RealisticConfig,
    span_m: float,
    flaps_deg: float,
) -> dict[str, Any]:
    """Return the values of the [arcade] keys that depend on the aircraft."""
    density, gross_kg = SEA_LEVEL_DENSITY_KG_M3, mass.gross_kg
    power_w = 1000 * realistic.propeller.power_kw * realistic.propeller.blade_efficiency
    disc_m2 = math.pi * engine.propeller_radius_m**2
    thrust_n = min(
        STATIC_THRUST_RATIO * math.cbrt(2 * density * disc_m2 * power_w**2),
        MAX_THRUST_TO_WEIGHT * mass.with_pilot_kg * GRAVITY_MPS2,
    )
    panels = [(panel, panel.area_m2 * (2 if panel.at_m[0] else 1)) for panel in realistic.surface]
    wing_m2 = sum(area_m2 for panel, area_m2 in panels if panel.kind == "wing")
    frontal_m2 = max(
        (box.size_m[0] * box.size_m[2] for box in hull if box.part != "wing"), default=0
    )
    drag_m2 = frontal_m2 * realistic.fuselage_drag_scale[1]
    drag_m2 += sum(panel.drag * area_m2 for panel, area_m2 in panels)
    top_speed_mps = clamp_value(
        TOP_SPEED_RATIO * math.cbrt(2 * power_w / (density * max(drag_m2, 0.01))),
        *TOP_SPEED_RANGE_MPS,
    )
    loading_ratio = REFERENCE_WING_LOADING_KG_M2 * wing_m2 / gross_kg
    rates_dps = [
        rate_dps * clamp_value((REFERENCE_SPAN_M / span_m) ** exponent, *RATE_SCALE_RANGE)
        for rate_dps, exponent in zip(RATES_DPS, RATE_SPAN_EXPONENTS, strict=True)
    ]
    torques_nm = [
        gross_kg * radius_m**2 * math.radians(rate_dps) / time_s
        for radius_m, rate_dps, time_s in zip(
            mass.gyration_m, rates_dps, TIME_CONSTANTS_S, strict=True
        )
    ]
    top_speed_drag_n = max(thrust_n, MIN_DRAG_TO_WEIGHT * mass.with_pilot_kg * GRAVITY_MPS2)
    values = {
        "thrust_n": thrust_n,
        "lift_n_per_mps": LIFT_PER_KG * gross_kg * loading_ratio**LIFT_LOADING_EXPONENT,
        "drag_mps": top_speed_mps / math.sqrt(top_speed_drag_n),
        "wing_drag": WING_DRAG_PER_KG * gross_kg,
        "fin_drag": FIN_DRAG_PER_KG * gross_kg,
        "flaps_lift": 1 + FLAPS_LIFT_PER_DEG * flaps_deg,
        "flaps_drag": 1 + FLAPS_DRAG_PER_DEG * flaps_deg,
        "ground_guard_nm_per_deg": GROUND_GUARD_PER_KG * gross_kg,
    }
    return {key: _round_value(value) for key, value in values.items()} | {
        "torque_nm": tuple(map(_round_value, torques_nm)),
        "rate_dps": tuple(map(_round_value, rates_dps)),
    }


def _round_value(value: float) -> float:
    """Round to three significant digits, so that a fingerprint is the same on every processor."""
    return float(f"{value:.3g}")
