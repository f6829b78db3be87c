"""A job offer and its fee."""

import math
from collections.abc import Sequence

import msgspec

from game.common.coordinates import Vector
from game.common.math_utils import map_to_unit
from game.gameplay.career.career_config import JobKind, load_career_config
from game.gameplay.course import Course
from game.gameplay.site_guide import is_site
from game.world.strip import Strip

FEE_STEP = 5
CHART_POINT_STRIDE = 8
EASY_LENGTH_M, HARD_LENGTH_M = 440.0, 110.0
HARD_ELEVATION_M = 1200.0
LENGTH_WEIGHT, ELEVATION_WEIGHT, ONE_WAY_WEIGHT = 0.72, 0.16, 0.12


class DropZone(msgspec.Struct, frozen=True):
    """The target point for dropped payloads."""

    position: Vector
    along_m: float  # distance along the route, which passes over `position`


class Job(msgspec.Struct, frozen=True):
    turn: int  # the job is valid only in this career turn
    kind: JobKind
    text: str
    course: Course
    max_units: int
    drop_zone: DropZone | None = None
    search_area: Vector | None = None  # centre of the area, offset from the camp
    time_limit_s: float | None = None

    @property
    def destination(self) -> Strip:
        return self.course.destination

    @property
    def title(self) -> str:
        if self.search_area:
            return self.kind.name
        return f"{self.kind.name}{', then' if self.drop_zone else ' to'} {self.destination.name}"

    @property
    def chart_points(self) -> Sequence[Vector]:
        """The planned route for a chart. Empty for a search, as it would reveal the camp."""
        path = self.course.route.path
        return () if self.search_area else (*path.points[::CHART_POINT_STRIDE], path.points[-1])

    def compute_fee(self, unit_count: int) -> int:
        pay = load_career_config().pay
        distance_km = compute_strip_distance_m(self.course.departure, self.destination) / 1000
        load_pay = unit_count * self.kind.unit_kg * (pay.per_kg + pay.per_kg_km * distance_km)
        base_fee = pay.per_flight + pay.per_km * distance_km + load_pay
        difficulty = compute_difficulty(self.destination)
        site_bonus = pay.site_bonus * is_site(self.destination)
        multiplier = self.kind.pay_multiplier * (1 + pay.difficulty_bonus * difficulty + site_bonus)
        return FEE_STEP * round(base_fee * multiplier / FEE_STEP)


def compute_strip_distance_m(first: Strip, second: Strip) -> float:
    return math.hypot(first.east_m - second.east_m, first.north_m - second.north_m)


def compute_difficulty(strip: Strip) -> float:
    """Return a value from 0 (long, low, two-way strip) to 1 (short, high, one-way strip)."""
    return (
        LENGTH_WEIGHT * map_to_unit(strip.length_m, EASY_LENGTH_M, HARD_LENGTH_M)
        + ELEVATION_WEIGHT * map_to_unit(strip.elevation_m, 0.0, HARD_ELEVATION_M)
        + ONE_WAY_WEIGHT * (len(strip.corridors) == 1)
    )
