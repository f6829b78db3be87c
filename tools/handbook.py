"""Fly the handbook cards and compare each metric with the real aircraft's published value.

python -m tools.handbook
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from game.gameplay.card_session import CardSession
from game.gameplay.flight_test.measurements import (
    FlightLog,
    measure_climb_rate_mps,
    measure_landing_roll_m,
    measure_stall_speed_mps,
    measure_take_off_roll_m,
    measure_top_speed_mps,
    record_flight,
)
from game.sim.card import FlightCard, find_card, load_card
from game.storage.region_cache import open_region

AIRCRAFT = ("pipit", "marten", "ibex", "jaeger")

HandbookValue = float | tuple[float, float]  # a range, where the sources disagree


class PerformanceMetric(NamedTuple):
    card_suffix: str
    label: str
    measure: Callable[[FlightLog], float]
    tolerance: tuple[float, float]  # lower and upper limits, as fractions of the handbook value
    handbook_values: tuple[HandbookValue, ...]  # in the order of AIRCRAFT

    def compute_limits(self, aircraft: str) -> tuple[float, float]:
        reference = self.handbook_values[AIRCRAFT.index(aircraft)]
        if isinstance(reference, tuple):
            return reference
        return reference * self.tolerance[0], reference * self.tolerance[1]


SPEED_TOLERANCE = (0.95, 1.05)
METRICS = (
    PerformanceMetric(
        "stall-flaps-down",
        "stall, flaps down, m/s",
        measure_stall_speed_mps,
        SPEED_TOLERANCE,
        (19.2, (23, 27), 26.8, 27.7),
    ),
    PerformanceMetric(
        "stall-flaps-up",
        "stall, flaps up, m/s",
        measure_stall_speed_mps,
        SPEED_TOLERANCE,
        (21.0, (27, 31), 29.8, 31.9),
    ),
    PerformanceMetric(
        "top-speed",
        "level top speed, m/s",
        measure_top_speed_mps,
        SPEED_TOLERANCE,
        (58.1, (63, 72), 64.3, (77.7, 80)),
    ),
    PerformanceMetric(
        "climb", "best climb, m/s", measure_climb_rate_mps, (0.9, 1.1), (4.88, 5.1, 5.13, 4.67)
    ),
    PerformanceMetric(
        "take-off", "take-off roll, m", measure_take_off_roll_m, (0.85, 1.15), (61, 165, 197, 274)
    ),
    PerformanceMetric(
        "landing",
        "landing roll, m (at most)",
        measure_landing_roll_m,
        (0.6, 1.0),
        (107, 150, 127, 224),
    ),
)


def load_handbook_card(aircraft: str, card_suffix: str) -> FlightCard:
    return load_card(find_card(Path(f"handbook-{aircraft}-{card_suffix}")))


def fly_card(card: FlightCard) -> FlightLog:
    return record_flight(CardSession(card, Path("handbook"), open_region))


def main() -> int:
    print("| Flown (handbook) |", " | ".join(name.title() for name in AIRCRAFT), "|")
    print("|---" * (1 + len(AIRCRAFT)) + "|")
    failure_count = 0
    for metric in METRICS:
        cells = []
        for aircraft, reference in zip(AIRCRAFT, metric.handbook_values, strict=True):
            measured = metric.measure(fly_card(load_handbook_card(aircraft, metric.card_suffix)))
            low, high = metric.compute_limits(aircraft)
            is_in_range = low <= measured <= high
            failure_count += not is_in_range
            reference_text = (
                f"{reference[0]} to {reference[1]}" if isinstance(reference, tuple) else reference
            )
            measured_text = f"{measured:#.3g}".rstrip(".")
            cells.append(f"{measured_text} ({reference_text}){'' if is_in_range else ' MISSED'}")
        print(f"| {metric.label} |", " | ".join(cells), "|")
    return 1 if failure_count else 0


if __name__ == "__main__":
    sys.exit(main())
