"""Differential braking, flown in each aircraft and flight model."""

import pytest

from game.autopilot.assists import AssistController, Assists
from game.common.controls import Controls, combine_brakes
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.world.flat_terrain import FlatTerrain
from tests.simulation_helpers import (
    SHIPPED_AIRCRAFT,
    create_trimmed_simulation,
    load_cached_aircraft,
    measure_turn_deg,
    run_simulation,
)
from tests.sweep_helpers import mark_sweep_cases


def roll_with_brakes(name, mode, left, right, speed_mps=7.0, parking_brake=False):
    """Return the final Snapshot of a 4 s roll, and the change of heading."""
    aircraft = load_cached_aircraft(name)
    model = "arcade" if mode == "arcade" else "realistic"
    start = InitialConditions(parking_brake=parking_brake)
    simulation = Simulation(aircraft, FlatTerrain(), start, model)
    simulation.airframe.set_velocity((0, speed_mps, 0))
    run_simulation(simulation, Controls(), 0.5)  # The wheels spin up.
    brake, brake_balance = combine_brakes(left, right)
    controls = Controls(brake=brake, brake_balance=brake_balance)
    assists = AssistController(aircraft, Assists())
    pilot = (lambda s: assists.apply_assists(controls, s)) if mode == "assisted" else controls
    log = run_simulation(simulation, pilot, 4, interval_ticks=2)
    assert not log[-1].crashed
    return log[-1], measure_turn_deg(log)


@pytest.mark.parametrize("mode", ["arcade", "realistic", "assisted"])
@pytest.mark.parametrize("name", mark_sweep_cases(SHIPPED_AIRCRAFT, ["pipit", "jaeger"]))
def test_one_toe_brake_turns_toward_its_side_and_both_stop_straight(name, mode):
    assert roll_with_brakes(name, mode, 1, 0)[1] < -40
    assert 10 < roll_with_brakes(name, mode, 0, 0.4)[1] < 60
    snapshot, turn_deg = roll_with_brakes(name, mode, 1, 1)
    assert abs(turn_deg) < 1 and snapshot.ground_speed_mps < 0.2 and snapshot.brake == 1


def test_a_toe_brake_acts_on_its_own_wheel_only():
    left_only, _ = roll_with_brakes("pipit", "realistic", 0.3, 0)
    both, _ = roll_with_brakes("pipit", "realistic", 0.3, 0.3)
    assert left_only.ground_speed_mps > both.ground_speed_mps + 1


def test_a_toe_brake_does_not_release_the_parking_brake_of_the_other_wheel():
    def measure_roll_m(left):
        snapshot, _ = roll_with_brakes("pipit", "realistic", left, 0, 4.0, parking_brake=True)
        return snapshot.north_m

    assert measure_roll_m(1) == pytest.approx(measure_roll_m(0), rel=0.05)


def test_toe_brakes_do_nothing_in_the_air():
    for model in ("arcade", "realistic"):
        positions = []
        for brake_fields in ({}, {"brake": 1.0, "brake_balance": -1.0}):
            simulation, _ = create_trimmed_simulation("pipit", 1.6)
            simulation.set_model(model)
            positions.append(run_simulation(simulation, Controls(**brake_fields), 1)[-1].position)
        assert positions[0] == positions[1]


@pytest.mark.parametrize("trim", [-0.3, 0.3])
def test_the_trim_assist_follows_the_players_trim(trim):
    simulation, _ = create_trimmed_simulation("pipit", 1.8, throttle=0.7)
    assists = AssistController(simulation.aircraft, Assists())

    def hold_trim(value):
        controls = Controls(throttle=0.7, trim=value)
        return run_simulation(simulation, lambda s: assists.apply_assists(controls, s), 3, 2)[-1]

    before_deg = hold_trim(0.0).pitch_deg
    assert hold_trim(trim).pitch_deg - before_deg == pytest.approx(15 * trim, abs=1)
