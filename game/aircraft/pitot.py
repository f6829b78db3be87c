"""Indicated airspeed, as a pitot-static instrument measures it."""

import math

from game.aircraft.forces import Airflow
from game.common.math_utils import map_to_unit
from game.world.atmosphere import SEA_LEVEL_DENSITY_KG_M3

# A pitot tube recovers none of the dynamic pressure at the first angle between the flow and its
# axis, and all of it within the second.
NO_RECOVERY_COSINE, FULL_RECOVERY_COSINE = (math.cos(math.radians(deg)) for deg in (65.0, 20.0))


def compute_indicated_ratio(density_kg_m3: float) -> float:
    """Return indicated airspeed / true airspeed, for a flow along the pitot tube's axis."""
    return math.sqrt(density_kg_m3 / SEA_LEVEL_DENSITY_KG_M3)


def compute_indicated_airspeed_mps(air: Airflow) -> float:
    """The pitot tube points along the forward axis."""
    speed_mps = math.hypot(air.s, air.u, air.w)
    if air.u < FULL_RECOVERY_COSINE * speed_mps:
        recovery = map_to_unit(air.u / speed_mps, NO_RECOVERY_COSINE, FULL_RECOVERY_COSINE)
        speed_mps *= math.sqrt(recovery)
    return speed_mps * compute_indicated_ratio(air.density_kg_m3)
