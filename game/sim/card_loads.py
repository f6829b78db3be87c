"""A flight card's `fuel_kg` and [[load]] tables."""

from collections.abc import Sequence
from typing import Annotated

import msgspec
from msgspec import Meta

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.component_config import Kilograms, Metres
from game.aircraft.mass_distribution import Load
from game.common.errors import InputError
from game.common.toml_schema import format_suggestion, normalize_name

MAX_GROSS_MULTIPLE = 2  # of gross_kg, for a card's total mass


class LoadTable(msgspec.Struct, frozen=True):
    mass_kg: Kilograms
    forward_m: Metres | None = None
    station: Annotated[str, Meta(max_length=60)] | None = None

    def __post_init__(self) -> None:
        if self.forward_m is None and self.station is None:
            raise ValueError("give forward_m or station, to say where the load is")
        if self.forward_m is not None and self.station is not None:
            raise ValueError("give forward_m or station, not both")


def resolve_loads(
    aircraft: Aircraft, fuel_kg: float, tables: Sequence[LoadTable]
) -> tuple[Load, ...]:
    """Raise InputError, naming the card's key, if the fuel or a load does not suit `aircraft`."""
    mass = aircraft.mass
    if fuel_kg > mass.fuel_capacity_kg:
        raise InputError(
            f"fuel_kg: must be 0 to {mass.fuel_capacity_kg:g} for the {aircraft.name}, "
            f"found {fuel_kg:g}"
        )
    loads = tuple(_resolve_load(aircraft, table, f"load[{i}]") for i, table in enumerate(tables))
    total_kg = mass.compute_total_kg(fuel_kg, sum(load.mass_kg for load in loads))
    if loads and total_kg > (max_kg := MAX_GROSS_MULTIPLE * mass.gross_kg):
        raise InputError(
            f"load: the {aircraft.name} may weigh at most {max_kg:g} kg with its fuel and loads, "
            f"found {total_kg:g}"
        )
    return loads


def _resolve_load(aircraft: Aircraft, table: LoadTable, key: str) -> Load:
    if table.forward_m is not None:
        aft_m = min(box.centre_m[1] - box.size_m[1] / 2 for box in aircraft.hull)
        nose_m = max(box.centre_m[1] + box.size_m[1] / 2 for box in aircraft.hull)
        if not round(aft_m, 3) <= table.forward_m <= round(nose_m, 3):
            raise InputError(
                f"{key}.forward_m: must be {aft_m:g} to {nose_m:g}, the {aircraft.name}'s tail "
                f"and nose, found {table.forward_m:g}"
            )
        return Load(table.mass_kg, (0.0, table.forward_m, 0.0))
    name = normalize_name(table.station or "")
    stations = {normalize_name(station.name): station for station in aircraft.balance.load_stations}
    if name in stations:
        return Load(table.mass_kg, stations[name].at_m)
    if any(normalize_name(tank.name) == name for tank in aircraft.balance.tanks):
        cause = f"{table.station!r} is a tank; give fuel_kg instead"
    elif stations:
        suggestion = format_suggestion(name, stations)
        cause = f"the {aircraft.name} has no station named {table.station!r}; {suggestion}"
    else:
        cause = f"the {aircraft.name} has no seat or cargo stations; give forward_m instead"
    raise InputError(f"{key}.station: {cause}")
