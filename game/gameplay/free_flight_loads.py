"""The preset loads of a free flight."""

from typing import Literal

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.mass_distribution import Load
from game.aircraft.stowage import Stowage, plan_stowage

type LoadPreset = Literal["empty", "half", "full", "forward", "aft"]

FULL_UNIT_COUNT = 30  # equal units that add up to the useful load
AFT_EXCESS_M = 0.06  # behind the aft limit: hard to fly, but not impossible


def list_load_presets(aircraft: Aircraft) -> list[LoadPreset]:
    if aircraft.balance.load_stations and aircraft.balance.limits:
        return ["empty", "half", "full", "forward", "aft"]
    return ["empty", "half", "full"]


def plan_preset_loads(aircraft: Aircraft, preset: LoadPreset) -> tuple[Load, ...]:
    """`preset` must be one of list_load_presets(aircraft)."""
    mass, balance = aircraft.mass, aircraft.balance
    unit_kg = (mass.gross_kg - mass.with_pilot_kg) / FULL_UNIT_COUNT
    if preset == "empty" or not unit_kg:
        return ()
    empty = Stowage(aircraft, 0.0, unit_kg)
    if preset == "half":
        return plan_stowage(empty, FULL_UNIT_COUNT // 2).list_loads()
    if preset == "full":
        return plan_stowage(empty, FULL_UNIT_COUNT).list_loads()
    if preset == "aft":
        target_m = balance.interpolate_limit(mass.gross_kg).aft_m - AFT_EXCESS_M
        return plan_stowage(empty, FULL_UNIT_COUNT, target_m).list_loads()
    # Fill only the stations ahead of the origin: any other load would move the balance aft.
    ahead = [station for station in balance.load_stations if station.at_m[1] > 0]
    scale = min(unit_kg * FULL_UNIT_COUNT / (sum(s.max_kg for s in ahead) or 1.0), 1.0)
    return tuple(Load(station.max_kg * scale, station.at_m) for station in ahead)
