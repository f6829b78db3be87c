"""The assists, flown with digital key input."""

import pytest

from game.autopilot.assists import AssistController, Assists
from game.common.controls import Controls
from game.common.coordinates import wrap_angle_deg
from game.common.key_axis_filter import KeyAxisFilter
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.world.environment import Environment
from game.world.flat_terrain import FlatTerrain
from game.world.wind import Wind
from tests.simulation_helpers import (
    SHIPPED_AIRCRAFT,
    create_trimmed_simulation,
    load_cached_aircraft,
    run_simulation,
)
from tests.sweep_helpers import mark_sweep_cases

ALL = Assists()
NONE = Assists(rudder=False, trim=False, stall_guard=False, ground=False, structure_guard=False)
for_each_aircraft = pytest.mark.parametrize("name", mark_sweep_cases(SHIPPED_AIRCRAFT, ["pipit"]))


def fly_with_keys(simulation, get_held_keys, duration_s, assists=ALL):
    snapshot = simulation.snapshot
    levers = KeyAxisFilter(Controls(snapshot.throttle, flaps=snapshot.flaps))
    assist_controller = AssistController(simulation.aircraft, assists)
    return run_simulation(
        simulation,
        lambda snapshot: assist_controller.apply_assists(
            levers.update_controls(get_held_keys(snapshot)), snapshot
        ),
        duration_s,
        1,
    )


def make_key_schedule(*intervals):
    return lambda snapshot: {key for key, from_s, to_s in intervals if from_s <= snapshot.t < to_s}


def test_switched_off_they_change_nothing():
    simulation, _ = create_trimmed_simulation("pipit", 1.1)
    assist_controller = AssistController(simulation.aircraft, NONE)
    requested = Controls(0.3, 1, -1, 0.5, 1, trim=0.2)
    assert all(
        assist_controller.apply_assists(requested, snapshot) == requested
        for snapshot in run_simulation(simulation, requested, 2)
    )


@for_each_aircraft
def test_a_neutral_stick_holds_pitch_and_bank_in_a_coordinated_turn(name):
    simulation, _ = create_trimmed_simulation(name, 1.8, throttle=0.7)
    roll_s = 36 / simulation.aircraft.realistic.assist_roll_dps  # commands the same bank in each
    log = fly_with_keys(
        simulation, make_key_schedule(("pitch_up", 0, 0.3), ("roll_right", 1, 1 + roll_s)), 7
    )
    assert 2 < log[120].pitch_deg - log[0].pitch_deg < 7
    assert 25 < log[360].roll_deg < 40
    assert log[-1].pitch_deg == pytest.approx(log[120].pitch_deg, abs=1.5)
    assert log[-1].roll_deg == pytest.approx(log[360].roll_deg, abs=1)
    assert max(abs(snapshot.slip_deg) for snapshot in log) < 3


@for_each_aircraft
@pytest.mark.parametrize(("throttle", "flaps", "trim"), [(0, 1, True), (1, 0, True), (0, 0, False)])
def test_full_back_never_stalls(name, throttle, flaps, trim):
    simulation, _ = create_trimmed_simulation(name, 1.8, throttle, flaps=flaps, roll_deg=20)
    log = fly_with_keys(simulation, make_key_schedule(("pitch_up", 0, 99)), 8, Assists(trim=trim))
    assert max(snapshot.stall for snapshot in log) < 1
    assert log[-1].airspeed_mps < 0.8 * log[0].airspeed_mps


@for_each_aircraft
def test_it_flares_and_brakes_straight_in_a_crosswind(name):
    simulation, _ = create_trimmed_simulation(name, 1.4, 0.1, is_light=True, flaps=1, height_m=12)
    simulation.environment = Environment(wind=Wind(90, 4, 1))

    def get_landing_keys(snapshot):
        sinking = snapshot.clearance_m and snapshot.v_up_mps < -0.5 - snapshot.clearance_m / 2
        flaring = {"throttle_down"} if snapshot.clearance_m < 2 else set()
        return flaring | ({"brake"} if snapshot.wheels_down else {"pitch_up"} if sinking else set())

    log = fly_with_keys(simulation, get_landing_keys, 17)
    touchdown_index = next(index for index, snapshot in enumerate(log) if snapshot.wheels_down)
    assert log[touchdown_index - 1].v_up_mps > -1.5
    assert log[-1].ground_speed_mps < 0.1
    assert log[-1].rpm > 0
    assert abs(wrap_angle_deg(log[-1].heading_deg - log[touchdown_index].heading_deg)) < 12


def test_without_assists_power_against_the_brakes_noses_it_over():
    def measure_min_pitch_deg(assists):
        simulation = Simulation(
            load_cached_aircraft("pipit"), FlatTerrain(), InitialConditions(), "realistic"
        )
        keys = make_key_schedule(("throttle_up", 0, 9), ("brake", 0, 9), ("pitch_down", 0, 9))
        return min(snapshot.pitch_deg for snapshot in fly_with_keys(simulation, keys, 4, assists))

    assert measure_min_pitch_deg(NONE) < -10 < -2 < measure_min_pitch_deg(ALL)


def test_the_throttle_alone_takes_off_straight_in_a_crosswind():
    wind = Wind(90, 4, 2)
    simulation = Simulation(
        load_cached_aircraft("pipit"),
        FlatTerrain(),
        InitialConditions(),
        "realistic",
        Environment(wind=wind),
    )
    log = fly_with_keys(simulation, make_key_schedule(("throttle_up", 0, 2)), 10)
    assert all(abs(snapshot.east_m) < 2 for snapshot in log if snapshot.wheels_down)
    assert log[-1].clearance_m > 10
