import math
from itertools import islice
from typing import get_args

import pytest

from game.aircraft.aircraft_file import list_aircraft_names, load_aircraft
from game.common.controls import Controls
from game.gameplay.crash_messages import CRASH_ADVICE, CRASH_HEADLINES
from game.sim.events import CrashCause, Damage
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.world.environment import Environment
from game.world.flat_terrain import FlatTerrain
from game.world.wind import Wind
from tests.recording_helpers import DIVING_START, HIGH_START, generate_random_controls

MODELS = ("arcade", "realistic")


def run_for_seconds(simulation, seconds, controls):
    return [event for _ in range(round(seconds * 120)) for event in simulation.step_tick(controls)]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("start", "use_random_inputs"),
    [(HIGH_START, True), (InitialConditions(), False), (DIVING_START, True)],
)
def test_a_restored_flight_repeats_the_original(model, start, use_random_inputs):
    simulation = Simulation(
        load_aircraft("pipit"),
        FlatTerrain(),
        start,
        model,
        Environment(wind=Wind(20, 4, 2)),
        600,
        40,
    )
    run_for_seconds(simulation, 0.5 if use_random_inputs else 2, Controls(throttle=0.4))
    saved, original = simulation.save_state(), simulation.snapshot
    inputs = (
        list(islice(generate_random_controls(), 360))
        if use_random_inputs
        else [Controls(0.4, yaw=0.2)] * 360
    )
    final_states = []
    for _ in range(2):
        for controls in inputs:
            if not simulation.crash:
                simulation.step_tick(controls)
        final_states.append(simulation.snapshot)
        simulation.restore_state(saved)
        snapshot = simulation.snapshot
        assert (snapshot.t, snapshot.rpm, snapshot.crashed, snapshot.mass_kg) == (
            original.t,
            original.rpm,
            False,
            original.mass_kg,
        )
        assert math.dist(snapshot.position, original.position) < 0.001
    assert (
        math.dist(final_states[0].position, final_states[1].position) < 0.1
        and final_states[0].crashed == final_states[1].crashed
    )


@pytest.mark.parametrize("name", list_aircraft_names())
def test_a_bent_leg_rolls_and_steers_the_aircraft_to_its_side(name):
    aircraft = load_aircraft(name)
    start = InitialConditions(height_m=0.02, pitch_deg=9, roll_deg=9, sink_mps=3.6)
    simulation = Simulation(aircraft, FlatTerrain(), start, "realistic")
    events = run_for_seconds(simulation, 4, Controls(brake=1))
    assert [event.part for event in events if isinstance(event, Damage)] == ["right_leg"]
    damaged = simulation.snapshot
    assert (
        damaged.get_contact("right").bend_deg > 10 and damaged.roll_deg > 3 and not damaged.crashed
    )
    run_for_seconds(simulation, 6, Controls(throttle=0.45))
    assert (simulation.snapshot.heading_deg - damaged.heading_deg) % 360 < 180
    assert abs(simulation.snapshot.heading_deg - damaged.heading_deg) > 2


def test_a_propeller_strike_stops_the_engine():
    start = InitialConditions(height_m=0.02, pitch_deg=-24, speed_mps=3)
    simulation = Simulation(load_aircraft("pipit"), FlatTerrain(), start, "realistic")
    events = run_for_seconds(simulation, 2, Controls(throttle=1, brake=1))
    assert any(isinstance(event, Damage) and event.part == "propeller" for event in events)
    assert simulation.snapshot.rpm == 0
    simulation.set_engine_state("failed")
    assert simulation.snapshot.engine_state == "damaged"


def test_an_engine_failure_is_reported_before_the_propeller_stops_and_restore_undoes_it():
    simulation = Simulation(load_aircraft("pipit"), FlatTerrain(), HIGH_START)
    saved = simulation.save_state()
    simulation.set_engine_state("failed")
    simulation.step_tick(Controls(throttle=1))
    assert simulation.snapshot.engine_state == "failed" and simulation.snapshot.rpm > 0
    simulation.restore_state(saved)
    assert simulation.snapshot.engine_state == "running"


def test_restore_keeps_earlier_leg_damage_and_undoes_later_damage():
    start = InitialConditions(height_m=0.02, pitch_deg=9, roll_deg=9, sink_mps=3.6)
    simulation = Simulation(load_aircraft("pipit"), FlatTerrain(), start, "realistic")
    before_damage = simulation.save_state()
    events = run_for_seconds(simulation, 2, Controls(brake=1))
    after_damage = simulation.save_state()
    expected = simulation.snapshot.get_contact("right").bend_deg

    simulation.restore_state(before_damage)
    assert simulation.snapshot.get_contact("right").bend_deg == 0
    replayed_events = run_for_seconds(simulation, 2, Controls(brake=1))
    assert [type(event) for event in replayed_events] == [type(event) for event in events]

    simulation.restore_state(after_damage)
    assert run_for_seconds(simulation, 1, Controls(brake=1)) == []
    assert simulation.snapshot.get_contact("right").bend_deg == expected > 10


def test_every_crash_cause_has_a_distinct_message_and_advice():
    for messages in (CRASH_HEADLINES, CRASH_ADVICE):
        assert len({messages[cause] for cause in get_args(CrashCause)}) == len(get_args(CrashCause))
