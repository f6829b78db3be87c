"""The [balance] table of an aircraft file: stations and the centre-of-gravity envelope."""

import itertools
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from game.aircraft.component_config import BodyPosition, Kilograms, Metres
from game.common.math_utils import map_to_unit
from game.common.toml_schema import normalize_name

MAX_LOAD_STATIONS = 8  # The load sheet draws them in one row.


class Station(msgspec.Struct, frozen=True):
    """A station with at_m[0] > 0 is mirrored on the left, and each side takes half its load."""

    name: Annotated[str, Meta(min_length=1, max_length=24)]
    kind: Literal["seat", "cargo", "tank"]  # a seat also takes freight
    at_m: BodyPosition
    max_kg: Kilograms = 0.0  # Tanks share mass.fuel_capacity_kg in this proportion, or equally.

    def __post_init__(self) -> None:
        if self.kind != "tank" and not self.max_kg:
            raise ValueError(f"max_kg must be given, and above 0, for a {self.kind} station")


class CgLimit(msgspec.Struct, frozen=True):
    """The permitted range of the centre of gravity at one mass, ahead of the file's origin."""

    mass_kg: Kilograms
    forward_m: Metres
    aft_m: Metres

    def __post_init__(self) -> None:
        if self.aft_m >= self.forward_m:
            raise ValueError(
                f"aft_m must be less than forward_m, found {self.aft_m:g} and {self.forward_m:g}; "
                "a position behind the origin is negative"
            )


class BalanceConfig(msgspec.Struct, frozen=True, rename={"stations": "station", "limits": "limit"}):
    stations: Annotated[tuple[Station, ...], Meta(max_length=16)] = ()
    limits: Annotated[tuple[CgLimit, ...], Meta(max_length=8)] = ()
    pilot_m: BodyPosition | None = None  # only drawn: the origin already includes the pilot

    def __post_init__(self) -> None:
        names = [normalize_name(station.name) for station in self.stations]
        for index, name in enumerate(names):
            if name in names[:index]:
                raise ValueError(f"station[{index}].name: {name!r} is used by an earlier station")
        if (count := len(self.load_stations)) > MAX_LOAD_STATIONS:
            raise ValueError(
                f"station: at most {MAX_LOAD_STATIONS} may be seats or cargo, found {count}"
            )
        if len({bool(tank.max_kg) for tank in self.tanks}) > 1:
            raise ValueError("station: give max_kg for every tank or for none")
        for lower, upper in itertools.pairwise(self.limits):
            if upper.mass_kg <= lower.mass_kg:
                raise ValueError(
                    "limit: mass_kg must increase from each entry to the next, "
                    f"found {upper.mass_kg:g} after {lower.mass_kg:g}"
                )

    @property
    def tanks(self) -> list[Station]:
        return [station for station in self.stations if station.kind == "tank"]

    @property
    def load_stations(self) -> list[Station]:
        """The seat and cargo stations, from nose to tail."""
        stations = (station for station in self.stations if station.kind != "tank")
        return sorted(stations, key=lambda station: -station.at_m[1])

    def interpolate_limit(self, mass_kg: float) -> CgLimit:
        """`limits` must not be empty. Its first and last entries apply beyond its mass range."""
        for lower, upper in itertools.pairwise(self.limits):
            if mass_kg <= upper.mass_kg:
                fraction = map_to_unit(mass_kg, lower.mass_kg, upper.mass_kg)
                forward_m = lower.forward_m + (upper.forward_m - lower.forward_m) * fraction
                aft_m = lower.aft_m + (upper.aft_m - lower.aft_m) * fraction
                return CgLimit(mass_kg, forward_m, aft_m)
        return self.limits[-1]

    def compute_excess_m(self, mass_kg: float, cg_forward_m: float) -> float:
        """Return the distance outside the envelope: positive ahead of it, negative behind it."""
        if not self.limits:
            return 0.0
        limit = self.interpolate_limit(mass_kg)
        return max(cg_forward_m - limit.forward_m, 0.0) + min(cg_forward_m - limit.aft_m, 0.0)
