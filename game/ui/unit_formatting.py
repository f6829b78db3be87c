"""Format SI quantities for display, in knots and feet or in metric units."""

from typing import NamedTuple

from game.common.units import FEET_PER_M, KNOTS_PER_MPS, M_PER_NAUTICAL_MILE


class Unit(NamedTuple):
    symbol: str
    per_si: float
    step: float = 1
    decimals: int = 0

    def format_number(self, si_value: float) -> str:
        rounded = round(si_value * self.per_si / self.step) * self.step
        return f"{rounded:,.{self.decimals}f}".replace("-", "−")

    def format_quantity(self, si_value: float) -> str:
        return f"{self.format_number(si_value)} {self.symbol}"


class UnitFormatter(NamedTuple):
    speed: Unit
    height: Unit
    climb: Unit
    length: Unit
    long_distance: Unit
    weight: Unit

    def format_distance(self, distance_m: float) -> str:
        is_short = distance_m * self.long_distance.per_si < 0.3
        unit = self.length._replace(step=10) if is_short else self.long_distance
        return unit.format_quantity(distance_m)


_POUNDS_PER_KG = 2.20462
_FEET, _METRES = Unit("ft", FEET_PER_M), Unit("m", 1)

UNIT_FORMATTERS = {
    "knots": UnitFormatter(
        speed=Unit("kt", KNOTS_PER_MPS),
        height=_FEET,
        climb=Unit("ft/min", FEET_PER_M * 60, step=10),
        length=_FEET,
        long_distance=Unit("nm", 1 / M_PER_NAUTICAL_MILE, step=0.1, decimals=1),
        weight=Unit("lb", _POUNDS_PER_KG),
    ),
    "metric": UnitFormatter(
        speed=Unit("km/h", 3.6),
        height=_METRES,
        climb=Unit("m/s", 1, step=0.1, decimals=1),
        length=_METRES,
        long_distance=Unit("km", 0.001, step=0.1, decimals=1),
        weight=Unit("kg", 1),
    ),
}


def format_temperature(temperature_c: float) -> str:
    return f"{round(temperature_c)} °C".replace("-", "−")


def format_hour(hour: float) -> str:
    return f"{int(hour):02}:{round(hour % 1 * 60):02}"


def format_duration(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"
