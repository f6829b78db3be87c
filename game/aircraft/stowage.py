"""The allocation of equal units of load to an aircraft's stations."""

import itertools
from typing import NamedTuple

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.mass_distribution import Load, compute_mass_distribution


class BalancePoint(NamedTuple):
    mass_kg: float
    cg_forward_m: float
    excess_m: float  # outside the envelope: positive ahead of it, negative behind it


class Stowage(NamedTuple):
    aircraft: Aircraft
    fuel_kg: float
    unit_kg: float
    needs_seat: bool = False
    # The units at each of BalanceConfig.load_stations; with no stations, one count at the origin.
    counts: tuple[int, ...] = ()

    def list_capacities(self) -> list[int]:
        """Return the number of units that each station can hold."""
        return [
            0 if self.needs_seat and station.kind != "seat" else int(station.max_kg / self.unit_kg)
            for station in self.aircraft.balance.load_stations
        ]

    def add_units(self, index: int, unit_count: int) -> Stowage:
        counts = (count + unit_count * (i == index) for i, count in enumerate(self.counts))
        return self._replace(counts=tuple(counts))

    def can_move_unit(self, source: int, destination: int) -> bool:
        has_room = self.counts[destination] < self.list_capacities()[destination]
        return source != destination and self.counts[source] > 0 and has_room

    def move_unit(self, source: int, destination: int) -> Stowage:
        return self.add_units(source, -1).add_units(destination, 1)

    def compute_point(self) -> BalancePoint:
        balance = self.aircraft.balance
        mass_kg = self.aircraft.mass.compute_total_kg(self.fuel_kg, sum(self.counts) * self.unit_kg)
        loads = [
            Load(count * self.unit_kg, station.at_m)
            for count, station in zip(self.counts, balance.load_stations, strict=False)
        ]
        cg_forward_m = compute_mass_distribution(balance, mass_kg, self.fuel_kg, loads).cg_m[1]
        return BalancePoint(mass_kg, cg_forward_m, balance.compute_excess_m(mass_kg, cg_forward_m))

    def list_loads(self) -> tuple[Load, ...]:
        """Return one Load for each unit. Releasing them from the last keeps the best balance."""
        stations = self.aircraft.balance.load_stations
        if not stations:
            return (Load(self.unit_kg),) * sum(self.counts)
        stowage, loads = self, []
        while any(stowage.counts):
            occupied = (index for index, count in enumerate(stowage.counts) if count)
            _, index = min((_compute_cost(stowage.add_units(i, -1)), i) for i in occupied)
            stowage = stowage.add_units(index, -1)
            loads.append(Load(self.unit_kg, stations[index].at_m))
        return tuple(reversed(loads))


def _compute_cost(stowage: Stowage, target_m: float | None = None) -> tuple[float, float]:
    """By default, prefer the envelope with and without the fuel, and then the file's origin."""
    point = stowage.compute_point()
    if target_m is not None:
        return 0.0, abs(point.cg_forward_m - target_m)
    zero_fuel = stowage._replace(fuel_kg=0.0).compute_point()
    return abs(point.excess_m) + abs(zero_fuel.excess_m), abs(point.cg_forward_m)


def plan_stowage(empty: Stowage, unit_count: int, target_m: float | None = None) -> Stowage:
    """Stow `unit_count` units inside the envelope, or with the centre of gravity near `target_m`.

    A station is overfilled only when all are full.
    """
    capacities = empty.list_capacities()
    if not capacities:
        return empty._replace(counts=(unit_count,))
    indexes = range(len(capacities))
    usable = [index for index in indexes if capacities[index]] or list(indexes)

    def compute_cost(stowage: Stowage) -> tuple[float, float]:
        return _compute_cost(stowage, target_m)

    best = empty._replace(counts=(0,) * len(capacities))
    for _ in range(unit_count):
        with_room = [index for index in usable if best.counts[index] < capacities[index]]
        best = min((best.add_units(index, 1) for index in with_room or usable), key=compute_cost)
    while True:  # An early unit's best station may not be the best for the whole load.
        moves = (pair for pair in itertools.permutations(indexes, 2) if best.can_move_unit(*pair))
        improved = min([best, *(best.move_unit(*pair) for pair in moves)], key=compute_cost)
        if improved is best:
            return best
        best = improved
