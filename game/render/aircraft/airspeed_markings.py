"""The airspeed indicator's scale and coloured arcs, computed for an aircraft and a flight model."""

import functools
import math
from typing import NamedTuple

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.limits import get_limits
from game.aircraft.performance import get_performance
from game.common.enums import FlightModelName
from game.common.math_utils import clamp_value
from game.common.units import KNOTS_PER_MPS

SWEEP_DEG = 320.0
SCALE_MARGIN_RATIO = 1.08  # of the full scale to the highest marking
MAX_LABEL_INTERVALS = 8
LABEL_STEPS_KNOTS = (10, 20, 40, 60, 100)
# The top of the green arc. The ratio is typical of light aircraft (an estimate).
NORMAL_TO_NEVER_EXCEED_RATIO = 0.8

SpeedRange = tuple[float, float]


class AirspeedMarkings(NamedTuple):
    """Speeds are in knots. The red line is at the top of `yellow`; Arcade has neither."""

    white: SpeedRange
    green: SpeedRange
    yellow: SpeedRange | None
    label_step_knots: int
    full_scale_knots: int

    def map_to_deg(self, knots: float) -> float:
        """Return the needle's angle, clockwise from the top."""
        return SWEEP_DEG * clamp_value(knots / self.full_scale_knots, 0, 1.05)


@functools.lru_cache(maxsize=16)
def get_airspeed_markings(aircraft: Aircraft, model: FlightModelName) -> AirspeedMarkings:
    """Realistic's stall speeds are at gross mass, as on a real dial. Arcade's range is unladen."""
    mass_kg = aircraft.mass.gross_kg if model == "realistic" else aircraft.mass.with_pilot_kg
    performance = get_performance(aircraft, model, mass_kg)
    clean_knots, flaps_knots = (
        performance.get_stall_point(flaps).speed_mps * KNOTS_PER_MPS for flaps in (0.0, 1.0)
    )
    if model == "realistic":
        limits = get_limits(aircraft)
        max_knots = limits.never_exceed_mps * KNOTS_PER_MPS
        normal_knots = NORMAL_TO_NEVER_EXCEED_RATIO * max_knots
        white = flaps_knots, limits.flaps_mps * KNOTS_PER_MPS
        green, yellow = (clean_knots, normal_knots), (normal_knots, max_knots)
    else:
        max_knots = performance.top_speed_mps * KNOTS_PER_MPS
        white, green, yellow = (flaps_knots, clean_knots), (clean_knots, max_knots), None
    scale_knots = SCALE_MARGIN_RATIO * max_knots
    step_knots = next(
        (step for step in LABEL_STEPS_KNOTS if scale_knots <= step * MAX_LABEL_INTERVALS),
        LABEL_STEPS_KNOTS[-1],
    )
    tick_knots = step_knots // 2
    return AirspeedMarkings(
        white, green, yellow, step_knots, math.ceil(scale_knots / tick_knots) * tick_knots
    )
