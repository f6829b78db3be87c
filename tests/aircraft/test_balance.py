"""Flight tests of the centre of gravity's effects, judged from telemetry."""

import pytest

from game.aircraft.mass_distribution import Load
from game.autopilot.autopilot import Autopilot
from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.navigator import fly_to_strip
from game.sim.events import Damage
from game.sim.initial_conditions import make_runway_start
from game.sim.simulation import Simulation
from tests.card_helpers import filter_events
from tests.flight_helpers import fly_until_done, make_terrain_with_strip
from tests.key_pilot import KeyPilot
from tests.simulation_helpers import load_cached_aircraft
from tests.sweep_helpers import mark_sweep_cases
from tools import balance

NAMES = ("pipit", "marten", "ibex", "jaeger")
each_aircraft = pytest.mark.parametrize("name", mark_sweep_cases(NAMES, ["pipit"]))
TERRAIN = make_terrain_with_strip(length_m=700, width_m=30)


@each_aircraft
def test_the_static_margin_from_telemetry_matches_the_one_from_the_file(name):
    aircraft = load_cached_aircraft(name)
    expected = balance.compute_file_margin(aircraft)
    assert balance.measure_static_margin(aircraft) == pytest.approx(expected, abs=0.02)


@each_aircraft
def test_moving_the_load_aft_shrinks_the_elevator_needed_to_trim(name):
    aircraft = load_cached_aircraft(name)
    forward, middle, aft = (
        balance.measure_trim(aircraft, cg_m, 1.3).elevator_deg for cg_m in (0.2, 0.1, 0.0)
    )
    assert forward > middle + 1 > aft + 2 and aft > 0


@each_aircraft
def test_a_forward_load_runs_out_of_elevator_in_the_flare(name):
    aircraft = load_cached_aircraft(name)
    ahead_m, _, aft_m, _ = balance.list_test_positions_m(aircraft)
    travel_deg = aircraft.travel.elevator_deg
    assert balance.measure_flare(aircraft, ahead_m)[0] == pytest.approx(travel_deg)
    assert balance.measure_flare(aircraft, aft_m)[0] < 0.8 * travel_deg


@each_aircraft
def test_the_same_pull_stalls_an_aft_load_deeply_and_a_forward_load_not_at_all(name):
    aircraft = load_cached_aircraft(name)
    ahead_m, _, _, behind_m = balance.list_test_positions_m(aircraft)
    assert balance.measure_stall(aircraft, ahead_m) < 14
    assert balance.measure_stall(aircraft, behind_m) > 25


@pytest.mark.parametrize("name", NAMES)
def test_the_whole_envelope_is_stable(name):
    aircraft = load_cached_aircraft(name)
    assert balance.compute_file_margin(aircraft, aircraft.balance.limits[-1].aft_m) > 0.03


def list_envelope_corners(aircraft):
    """Return (mass_kg, cg_forward_m) at the envelope's two heaviest entries."""
    return [
        (limit.mass_kg, cg_m)
        for limit in aircraft.balance.limits[-2:]
        for cg_m in (limit.forward_m, limit.aft_m)
    ]


@pytest.mark.sweep
@pytest.mark.parametrize("uses_keyboard", [False, True])
@pytest.mark.parametrize("corner_index", range(4))
@pytest.mark.parametrize("name", NAMES)
def test_the_autopilot_and_the_assists_fly_a_circuit_at_each_corner_of_the_envelope(
    name, corner_index, uses_keyboard
):
    aircraft, strip = load_cached_aircraft(name), TERRAIN.strips[0]
    mass_kg, cg_m = list_envelope_corners(aircraft)[corner_index]
    load_kg = mass_kg - aircraft.mass.with_pilot_kg
    loads = (Load(load_kg, (0.0, cg_m * mass_kg / load_kg, 0.0)),)
    simulation = Simulation(aircraft, TERRAIN, make_runway_start(strip), "realistic", loads=loads)

    def fly_circuit(controller):
        return fly_to_strip(controller, TERRAIN, strip)

    if uses_keyboard:
        pilot = KeyPilot(aircraft, "realistic", fly_circuit, 1, mass_kg=mass_kg)
    else:
        pilot = Autopilot(FlightEnvelope(aircraft, "realistic", mass_kg), fly_circuit)
    landings, events = fly_until_done(simulation, pilot, 600)
    assert pilot.done and not simulation.crash and not filter_events(Damage, events)
    assert strip.contains_point(*landings[-1].stop_position[:2])
