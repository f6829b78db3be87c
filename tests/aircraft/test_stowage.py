"""The [balance] table, and the default allocation of a load to stations."""

import msgspec
import pytest
from msgspec.structs import replace

from game.aircraft.balance_config import BalanceConfig
from game.aircraft.fingerprint import compute_fingerprint
from game.aircraft.mass_distribution import Load, compute_mass_distribution
from game.aircraft.stowage import Stowage, plan_stowage
from game.aircraft.upgrades import apply_upgrades
from game.gameplay.career.career_config import load_job_kinds
from game.gameplay.free_flight_loads import plan_preset_loads
from tests.simulation_helpers import load_cached_aircraft
from tests.sweep_helpers import mark_sweep_cases

NAMES = ("pipit", "marten", "ibex", "jaeger")
SEAT = {"name": "seat", "kind": "seat", "at_m": [0, -1, 0], "max_kg": 100}
TANK = {"name": "tank", "kind": "tank", "at_m": [0, 0, 0]}
LIMIT = {"mass_kg": 500, "forward_m": 0.1, "aft_m": -0.2}


def compute_excess_m(aircraft, fuel_kg, loads):
    mass_kg = aircraft.mass.compute_total_kg(fuel_kg, sum(load.mass_kg for load in loads))
    cg_m = compute_mass_distribution(aircraft.balance, mass_kg, fuel_kg, loads).cg_m
    return aircraft.balance.compute_excess_m(mass_kg, cg_m[1])


@pytest.mark.parametrize("name", mark_sweep_cases(NAMES, ["pipit", "jaeger"]))
def test_every_job_is_stowed_inside_the_envelope_throughout_its_flight(name):
    aircraft = apply_upgrades(load_cached_aircraft(name), ["power"])
    mass = aircraft.mass
    for kind in load_job_kinds():
        for fuel_kg in (0.05 * mass.fuel_capacity_kg, mass.fuel_capacity_kg):
            needs_seat = kind.job_type in ("passengers", "jumpers")
            empty = Stowage(aircraft, fuel_kg, kind.unit_kg, needs_seat)
            useful_kg = mass.gross_kg - mass.with_pilot_kg
            offered_kg = min(useful_kg * kind.max_load_fraction, useful_kg - fuel_kg)
            for count in range(min(int(offered_kg / kind.unit_kg), kind.max_units) + 1):
                stowage, case = plan_stowage(empty, count), (kind.name, fuel_kg, count)
                loads = stowage.list_loads()
                assert len(loads) == count
                pairs = zip(stowage.counts, stowage.list_capacities(), strict=True)
                assert all(stowed <= capacity for stowed, capacity in pairs), case
                for aboard in range(count + 1):
                    assert compute_excess_m(aircraft, fuel_kg, loads[:aboard]) == 0, case
                assert compute_excess_m(aircraft, 0.0, loads) == 0, case


@pytest.mark.parametrize("name", NAMES)
def test_the_free_flight_presets_match_their_names(name):
    aircraft = load_cached_aircraft(name)
    excess_m = {
        preset: compute_excess_m(aircraft, 0.0, plan_preset_loads(aircraft, preset))
        for preset in ("half", "full", "forward", "aft")
    }
    assert excess_m["aft"] < excess_m["half"] == 0 == excess_m["full"] < excess_m["forward"]


def test_a_load_that_exceeds_every_station_is_still_carried():
    stowage = plan_stowage(Stowage(load_cached_aircraft("pipit"), 0, 250, needs_seat=True), 1)
    assert sum(stowage.counts) == 1


def test_without_stations_a_load_sits_at_the_origin():
    aircraft = replace(load_cached_aircraft("pipit"), balance=BalanceConfig())
    stowage = plan_stowage(Stowage(aircraft, 50, 40), 3)
    assert stowage.list_loads() == (Load(40),) * 3
    assert stowage.compute_point() == (670, 0, 0)


def test_stations_do_not_change_a_fingerprint():
    pipit = load_cached_aircraft("pipit")
    bare = replace(pipit, balance=BalanceConfig())
    for model in ("arcade", "realistic"):
        assert compute_fingerprint(pipit, model) == compute_fingerprint(bare, model)


def test_the_limits_are_interpolated_by_mass():
    heavy = {"mass_kg": 700, "forward_m": 0.0, "aft_m": -0.1}
    balance = msgspec.convert({"limit": [LIMIT, heavy]}, BalanceConfig)
    assert balance.compute_excess_m(600, 0.08) == pytest.approx(0.03)
    assert balance.compute_excess_m(600, -0.2) == pytest.approx(-0.05)
    assert balance.compute_excess_m(400, 0.1) == balance.compute_excess_m(900, -0.1) == 0


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"station": [SEAT, SEAT | {"name": "Seat"}]}, "used by an earlier station"),
        ({"station": [SEAT | {"max_kg": 0}]}, "max_kg must be given"),
        ({"station": [SEAT | {"name": f"seat{i}"} for i in range(9)]}, "at most 8"),
        ({"station": [TANK, TANK | {"name": "aft", "max_kg": 9}]}, "every tank or for none"),
        ({"limit": [LIMIT | {"aft_m": 0.2}]}, "aft_m must be less than forward_m"),
        ({"limit": [LIMIT, LIMIT]}, "mass_kg must increase"),
    ],
)
def test_a_bad_balance_table_is_refused(table, message):
    with pytest.raises(msgspec.ValidationError, match=message):
        msgspec.convert(table, BalanceConfig)
