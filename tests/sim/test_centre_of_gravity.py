"""Fuel and loads move the centre of gravity, in the air and on the gear."""

import math

import pytest

from game.aircraft.mass_distribution import Load
from game.common.controls import Controls
from game.common.errors import InputError
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.world.flat_terrain import FlatTerrain
from tests.card_helpers import create_card_flight, run_card
from tests.simulation_helpers import load_cached_aircraft, run_simulation

CRUISING = InitialConditions(height_m=300, speed_mps=40, controls=Controls(0.7))
AFT_LOAD = Load(80, (0.0, -1.2, 0.0))
PULL = "start = {height_m = 300, speed_mps = 40}\nat = [{t = 0, throttle = 1, pitch = 0.2}]\n"


def create_simulation(start=CRUISING, model="realistic", name="pipit", **arguments):
    return Simulation(load_cached_aircraft(name), FlatTerrain(), start, model, **arguments)


def fly_pull(keys, model="realistic"):
    return run_card(f'seconds = 2\nmodel = "{model}"\n{keys}\n{PULL}')[0]


def test_a_card_reports_its_centre_of_gravity_and_burns_its_fuel():
    first, *_, last = fly_pull(
        "fuel_kg = 40\n"
        'load = [{mass_kg = 80, station = "Rear seat"}, {mass_kg = 20, forward_m = 1}]'
    )
    assert (first.mass_kg, first.fuel_kg) == (640, 40)
    assert first.cg_forward_m == pytest.approx((80 * -0.6 + 20 * 1 + 40 * -0.1) / 640)
    assert 0 < first.fuel_kg - last.fuel_kg == pytest.approx(first.mass_kg - last.mass_kg)
    assert last.cg_forward_m > first.cg_forward_m


def test_a_load_at_the_origin_flies_as_mass_kg_does():
    assert fly_pull("load = [{mass_kg = 100, forward_m = 0}]") == fly_pull("mass_kg = 600")


def test_arcade_has_no_centre_of_gravity_effect():
    loaded = fly_pull("load = [{mass_kg = 100, forward_m = -2}]", "arcade")
    assert loaded == fly_pull("mass_kg = 600", "arcade")


def test_loads_at_both_ends_slow_the_pitch_response():
    spread = fly_pull(
        "load = [{mass_kg = 100, forward_m = 1.8}, {mass_kg = 100, forward_m = -1.8}]"
    )
    assert spread[1].cg_forward_m == 0
    assert 0 < spread[1].pitch_rate_dps < 0.8 * fly_pull("mass_kg = 700")[1].pitch_rate_dps


def test_releasing_a_load_in_a_turn_keeps_the_pose_and_then_pitches_the_nose_down():
    kept, released = (create_simulation(loads=(AFT_LOAD,)) for _ in range(2))
    controls = Controls(0.7, 0.1, 0.3)
    for simulation in (kept, released):
        run_simulation(simulation, controls, 1)
    released.release_load()
    assert (released.snapshot.cg_forward_m, released.snapshot.mass_kg) == (0, 500)
    differences_mps = []
    for _ in range(2):
        for simulation in (kept, released):
            simulation.step_tick(controls)
        differences_mps.append(
            math.dist(kept.airframe.pose.velocity, released.airframe.pose.velocity)
        )
    # A steady extra acceleration, with no step in velocity or position.
    assert differences_mps[0] == pytest.approx(differences_mps[1] / 2, abs=0.005)
    assert math.dist(kept.snapshot.position, released.snapshot.position) < 0.002
    assert released.snapshot.get_contact("left").compression_deg == pytest.approx(-5, abs=0.1)
    kept_end, released_end = (run_simulation(s, controls, 0.5)[-1] for s in (kept, released))
    assert released_end.pitch_rate_dps < kept_end.pitch_rate_dps - 3


def test_a_rewind_restores_a_released_load():
    simulation = create_simulation(loads=(AFT_LOAD,), fuel_kg=50)
    run_simulation(simulation, Controls(0.7), 1.5)
    saved = simulation.save_state()
    expected = run_simulation(simulation, Controls(0.7), 2)[-1]
    simulation.release_load()
    simulation.restore_state(saved)
    actual = run_simulation(simulation, Controls(0.7), 2)[-1]
    assert actual.cg_forward_m == expected.cg_forward_m
    assert actual.position == pytest.approx(expected.position, abs=0.002)


def test_changing_the_model_in_flight_applies_or_removes_the_balance():
    simulation = create_simulation(model="arcade", loads=(AFT_LOAD,))
    simulation.set_model("realistic")
    assert simulation.snapshot.cg_forward_m == pytest.approx(-96 / 580)
    simulation.set_model("arcade")
    assert simulation.snapshot.cg_forward_m == 0


def test_the_tail_wheel_bears_what_the_lever_rule_predicts():
    tail_n = []
    for forward_m in (0.0, -1.2):
        simulation = create_simulation(InitialConditions(), loads=(Load(80, (0, forward_m, 0)),))
        tail_n.append(run_simulation(simulation, Controls(brake=1), 1)[-1].wheel_load_n[2])
    pitch_rad = math.radians(simulation.snapshot.pitch_deg)
    wheelbase_m = 5.05 * math.cos(pitch_rad) + 0.75 * math.sin(pitch_rad)
    expected_n = 80 * 9.81 * 1.2 * math.cos(pitch_rad) / wheelbase_m
    assert tail_n[1] - tail_n[0] == pytest.approx(expected_n, rel=0.05)


def test_a_forward_load_noses_over_in_a_run_up_that_an_aft_load_survives():
    def find_lowest_pitch_deg(forward_m):
        simulation = create_simulation(InitialConditions(), loads=(Load(150, (0, forward_m, 0)),))
        return min(s.pitch_deg for s in run_simulation(simulation, Controls(1, brake=1), 3))

    assert find_lowest_pitch_deg(1.8) < 0 < 9 < find_lowest_pitch_deg(-0.6)


def test_a_tricycle_loaded_far_aft_sits_on_its_tail_without_a_crash():
    loads = (Load(350, (0, -2.0, 0)),)
    simulation = create_simulation(InitialConditions(), name="jaeger", loads=loads)
    last = run_simulation(simulation, Controls(brake=1), 4)[-1]
    assert last.pitch_deg > 8 and abs(last.pitch_rate_dps) < 1
    assert last.get_contact("nose").load_n == 0 and not last.crashed


def test_a_loaded_wreck_rests_on_its_hull():
    start = InitialConditions(height_m=8, roll_deg=180)
    heights_m = []
    for position_m in ((0, 0, 0), (0, -0.1, 1.5)):
        simulation = create_simulation(start, loads=(Load(200, position_m),))
        heights_m.append(run_simulation(simulation, Controls(), 4)[-1].alt_m)
        assert simulation.crash
    assert heights_m[1] == pytest.approx(heights_m[0], abs=0.1)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("mass_kg = 600\nfuel_kg = 0", "give mass_kg or fuel_kg, not both"),
        ("mass_kg = 600\nload = [{mass_kg = 1, forward_m = 0}]", r"mass_kg or \[\[load\]\]"),
        ("fuel_kg = 99", "fuel_kg: must be 0 to 98 for the Pipit"),
        ("load = [{mass_kg = 80}]", r"load\[0\].*give forward_m or station"),
        ('load = [{mass_kg = 8, forward_m = 0, station = "baggage"}]', "not both"),
        ('load = [{mass_kg = 8, station = "rear_set"}]', r"load\[0\].station.*rear_seat"),
        ('load = [{mass_kg = 8, station = "wing_tanks"}]', "is a tank; give fuel_kg"),
        ("load = [{mass_kg = 8, forward_m = -9}]", "must be -4.85 to 1.95"),
        ("load = [{mass_kg = 2000, forward_m = 0}]", "at most 1588 kg"),
        ("load = [{mass_kg = -1, forward_m = 0}]", r"load\[0\].mass_kg"),
    ],
)
def test_a_bad_load_gets_a_clear_error(keys, message):
    with pytest.raises(InputError, match=message):
        create_card_flight(f"seconds = 1\n{keys}")
