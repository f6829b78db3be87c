"""An aircraft's structural limits: the values in its file, and derived values for the rest."""

import functools
import math
from typing import NamedTuple

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.performance import get_performance

NEGATIVE_LOAD_RATIO = -0.4  # of max_load_g
# A derived speed is the larger of a multiple of the level top speed and of the stall speed.
NEVER_EXCEED_TOP_SPEED_RATIO, NEVER_EXCEED_STALL_RATIO = 1.25, 3.2
FLAPS_TOP_SPEED_RATIO, FLAPS_STALL_RATIO = 0.9, 1.8
# The speed limit at a flap position is flaps_mps / position ** this: 1.41 times at a quarter.
FLAP_POSITION_EXPONENT = 0.25


class Limits(NamedTuple):
    """Speeds are indicated airspeeds."""

    never_exceed_mps: float
    flaps_mps: float  # with the flaps fully down
    max_load_g: float
    min_load_g: float

    def compute_flap_limit_mps(self, flaps: float) -> float:
        """Return the flaps' speed limit at position `flaps`, 0..1. It is infinite at 0."""
        return self.flaps_mps / math.pow(flaps, FLAP_POSITION_EXPONENT) if flaps > 0 else math.inf

    def compute_max_flaps(self, indicated_mps: float) -> float:
        """Return the largest flap position, 0..1, that is within its limit at `indicated_mps`."""
        if indicated_mps <= self.flaps_mps:
            return 1.0
        return math.pow(self.flaps_mps / indicated_mps, 1 / FLAP_POSITION_EXPONENT)


@functools.lru_cache(maxsize=64)
def get_limits(aircraft: Aircraft) -> Limits:
    config = aircraft.realistic.limits
    never_exceed_mps = config.never_exceed_mps or max(
        _derive_speed_mps(aircraft, NEVER_EXCEED_TOP_SPEED_RATIO, NEVER_EXCEED_STALL_RATIO),
        config.flaps_mps or 0.0,
    )
    flaps_mps = config.flaps_mps or min(
        _derive_speed_mps(aircraft, FLAPS_TOP_SPEED_RATIO, FLAPS_STALL_RATIO), never_exceed_mps
    )
    min_load_g = config.min_load_g or NEGATIVE_LOAD_RATIO * config.max_load_g
    return Limits(never_exceed_mps, flaps_mps, config.max_load_g, min_load_g)


def _derive_speed_mps(aircraft: Aircraft, top_speed_ratio: float, stall_ratio: float) -> float:
    """At sea level, where indicated and true airspeed are equal, and with the flaps up."""
    light = get_performance(aircraft, "realistic", aircraft.mass.with_pilot_kg)
    heavy = get_performance(aircraft, "realistic", aircraft.mass.gross_kg)
    return max(
        top_speed_ratio * light.top_speed_mps, stall_ratio * heavy.get_stall_point().speed_mps
    )
