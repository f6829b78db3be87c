"""The structure guard and the autopilot keep the aircraft within its limits."""

import pytest

from game.aircraft.limits import get_limits
from game.aircraft.pitot import compute_indicated_ratio
from game.autopilot.assists import Assists
from game.common.controls import Controls
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.world.atmosphere import compute_air_density_kg_m3
from game.world.flat_terrain import FlatTerrain
from tests.autopilot.test_assists import fly_with_keys, make_key_schedule
from tests.card_helpers import run_card
from tests.simulation_helpers import SHIPPED_AIRCRAFT, load_cached_aircraft
from tests.sweep_helpers import mark_sweep_cases

HEIGHT_M = 2000.0
KEY_SCHEDULES = {
    "pull": [("pitch_up", 0.5, 99)],
    "push": [("pitch_down", 0.5, 99)],
    "flaps_and_push": [("flaps_down", t, t + 0.1) for t in (0.2, 0.4, 0.6, 0.8)]
    + [("pitch_down", 1, 99)],
    "inverted_pull": [("roll_left", 0.5, 4), ("pitch_up", 4, 99)],
    "spiral": [("roll_left", 0.5, 2.3)],
}


def fly_schedule(name, schedule, speed_ratio, is_light, assists):
    aircraft = load_cached_aircraft(name)
    indicated_mps = speed_ratio * get_limits(aircraft).never_exceed_mps
    start = InitialConditions(
        height_m=HEIGHT_M,
        speed_mps=indicated_mps / compute_indicated_ratio(compute_air_density_kg_m3(HEIGHT_M)),
        controls=Controls(throttle=1.0),
    )
    mass_kg = aircraft.mass.with_pilot_kg if is_light else aircraft.mass.gross_kg
    simulation = Simulation(aircraft, FlatTerrain(), start, "realistic", mass_kg=mass_kg)
    return fly_with_keys(simulation, make_key_schedule(*KEY_SCHEDULES[schedule]), 12, assists)


@pytest.mark.parametrize("name", mark_sweep_cases(SHIPPED_AIRCRAFT, ["pipit"]))
@pytest.mark.parametrize("schedule", KEY_SCHEDULES)
@pytest.mark.parametrize("speed_ratio", mark_sweep_cases([0.45, 0.7, 0.98], [0.98]))
@pytest.mark.parametrize("is_light", mark_sweep_cases([True, False], [True]))
def test_held_keys_do_no_damage_with_the_default_assists(name, schedule, speed_ratio, is_light):
    snapshots = fly_schedule(name, schedule, speed_ratio, is_light, Assists())
    assert snapshots[-1].damage == 0 and not snapshots[-1].crashed
    assert any(snapshot.flaps for snapshot in snapshots) == (schedule == "flaps_and_push")


@pytest.mark.parametrize("schedule", ["push", "flaps_and_push"])
def test_the_same_keys_do_damage_without_the_guard(schedule):
    assert fly_schedule("pipit", schedule, 0.9, True, Assists(structure_guard=False))[-1].damage


@pytest.mark.parametrize("name", mark_sweep_cases(SHIPPED_AIRCRAFT, ["pipit"]))
def test_the_autopilot_slows_down_before_it_lowers_the_flaps(name):
    speed_mps = 0.9 * get_limits(load_cached_aircraft(name)).never_exceed_mps
    snapshots, _ = run_card(
        f"""seconds = 20
        aircraft = "{name}"
        model = "realistic"
        start = {{ height_m = 200, speed_mps = {speed_mps} }}
        at = [{{ t = 0, autopilot = "land" }}]"""
    )
    assert snapshots[-1].flaps == 1
    assert not any(snapshot.flap_warning or snapshot.damage for snapshot in snapshots)
