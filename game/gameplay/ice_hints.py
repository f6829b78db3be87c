"""Hints and crash advice for airframe ice. Action names are in braces."""

from game.aircraft.icing import HEAVY_ICE, MIN_WARNING_ICE, is_ice_building
from game.sim.events import Crash
from game.sim.snapshot import Snapshot
from game.world.atmosphere import LAPSE_RATE_C_PER_M

MIN_ATTRIBUTED_ICE = 0.25  # which raises the stall speed by 3%
MELTING_TEMPERATURE_C = 1.0
MIN_DESCENT_AGL_M = 100.0
_FLIGHT_CAUSES = ("ground", "tree", "water", "boulder", "hard_landing", "wing_strike")

BUILDING_ICE_HINT = "Ice is building on the wings. Leave the cloud, and keep your speed up"
DESCEND_HINT = "Ice on the wings. Descend clear of cloud, and the warmer air below will melt it"
HEAVY_ICE_HINT = "Heavy ice: the wing stalls sooner. Fly fast, bank gently, and land with power"
ICE_ADVICE = (
    "Ice on the wings cost lift and thrust. Stay out of cloud below 0 °C. If ice builds, leave "
    "the cloud, descend to warmer air, and approach faster than usual."
)


def get_ice_hint(snapshot: Snapshot) -> str:
    """Return "" unless the pilot can do something about the ice."""
    if snapshot.ice < MIN_WARNING_ICE or snapshot.wheels_down:
        return ""
    if is_ice_building(snapshot.in_cloud, snapshot.temperature_c):
        return BUILDING_ICE_HINT
    lowest_c = snapshot.temperature_c + LAPSE_RATE_C_PER_M * (snapshot.agl_m - MIN_DESCENT_AGL_M)
    if snapshot.temperature_c <= 0 and lowest_c > MELTING_TEMPERATURE_C:
        return DESCEND_HINT
    return HEAVY_ICE_HINT if snapshot.ice > HEAVY_ICE else ""


def get_ice_advice(crash: Crash, ice: float) -> str:
    """Return "" unless `ice` can have contributed to `crash`."""
    return ICE_ADVICE if ice > MIN_ATTRIBUTED_ICE and crash.cause in _FLIGHT_CAUSES else ""
