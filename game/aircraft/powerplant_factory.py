"""Match an aircraft's propeller to the speed that its airframe can reach."""

import math
from functools import lru_cache

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.bluff_body_drag import BluffBodyDrag
from game.aircraft.powerplant import Powerplant
from game.aircraft.realistic import RealisticConfig, list_fuselage_boxes
from game.common.coordinates import ZERO
from game.common.enums import FlightModelName
from game.world.atmosphere import SEA_LEVEL_DENSITY_KG_M3

MIN_DRAG_AREA_M2 = 0.01  # used as a divisor, and a custom aircraft may have no drag


@lru_cache(maxsize=32)
def get_powerplant(aircraft: Aircraft, model: FlightModelName) -> Powerplant:
    """The design speed is at least the top speed, so level flight never overspeeds an engine."""
    if model == "arcade":
        design_speed_mps = aircraft.arcade.drag_mps * math.sqrt(aircraft.arcade.thrust_n)
    else:
        design_speed_mps = _compute_zero_lift_top_speed_mps(aircraft, aircraft.realistic)
    propeller = aircraft.realistic.propeller
    return Powerplant(aircraft.engine, propeller, design_speed_mps, model == "realistic")


def _compute_zero_lift_top_speed_mps(aircraft: Aircraft, config: RealisticConfig) -> float:
    """Return the speed at which the parasitic drag alone absorbs the useful power."""
    fuselage = BluffBodyDrag("", list_fuselage_boxes(aircraft.hull), config.fuselage_drag_scale)
    drag_area_m2 = -fuselage.compute_force(0.0, 1.0, 0.0, ZERO, 1.0).force_n[1]
    for surface in config.surface:
        drag_area_m2 += surface.drag * surface.area_m2 * (2 if surface.at_m[0] else 1)
    useful_w = 1000 * config.propeller.power_kw * config.propeller.blade_efficiency
    return math.cbrt(2 * useful_w / (SEA_LEVEL_DENSITY_KG_M3 * max(drag_area_m2, MIN_DRAG_AREA_M2)))
