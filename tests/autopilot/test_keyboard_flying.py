"""A keyboard-only pilot with a reaction delay can fly the game."""

import random
from functools import partial

import pytest

from game.aircraft.aircraft_file import load_aircraft
from game.autopilot.autopilot import fly_arrival
from game.autopilot.navigator import fly_to_strip
from game.sim.events import Damage
from game.sim.initial_conditions import make_runway_start
from game.sim.simulation import Simulation
from game.world.environment import Environment
from game.world.flat_terrain import FlatTerrain
from game.world.wind import Wind
from tests.card_helpers import filter_events
from tests.flight_helpers import fly_until_done, make_final_approach, make_terrain_with_strip
from tests.key_pilot import KeyPilot

TERRAIN = make_terrain_with_strip(length_m=300)
STRIP = TERRAIN.strips[0]


def can_stop_on_strip(model, start, program, seed, wind):
    pipit = load_aircraft("pipit")
    simulation = Simulation(pipit, TERRAIN, start, model, Environment(wind=wind))
    landings, events = fly_until_done(
        simulation, KeyPilot(pipit, model, program, seed, initial_controls=start.controls), 600
    )
    positions = [
        position
        for landing in landings
        for position in (landing.touchdown.position, landing.stop_position)
    ]
    return (
        bool(positions)
        and not filter_events(Damage, events)
        and all(STRIP.contains_point(*position[:2]) for position in positions)
    )


def can_land(model, seed, crosswind_mps):
    rng, corridor = random.Random(seed), STRIP.corridors[0]
    speed_mps = (29 if model == "arcade" else 23) + rng.uniform(-2, 4)
    route, along_m, start = make_final_approach(
        TERRAIN, corridor, speed_mps, 700, rng.uniform(-30, 30), rng.uniform(-10, 15)
    )
    wind = Wind(rng.choice((90, 270)), crosswind_mps)
    return can_stop_on_strip(
        model,
        start,
        lambda controller: fly_arrival(controller, route, STRIP, corridor, along_m),
        seed,
        wind,
    )


def can_fly_circuit(seed):
    return can_stop_on_strip(
        "realistic",
        make_runway_start(STRIP),
        lambda controller: fly_to_strip(controller, TERRAIN, STRIP),
        seed,
        Wind(),
    )


@pytest.mark.sweep
@pytest.mark.parametrize("crosswind_mps", [0, 5])
@pytest.mark.parametrize("model", ["arcade", "realistic"])
def test_it_lands_on_a_300_m_strip_nine_times_in_ten(model, crosswind_mps):
    assert sum(can_land(model, seed, crosswind_mps) for seed in range(10)) >= 9


@pytest.mark.sweep
def test_with_the_assists_it_flies_a_realistic_circuit_nine_times_in_ten():
    assert sum(can_fly_circuit(seed) for seed in range(10)) >= 9


@pytest.mark.parametrize(("model", "crosswind_mps"), [("arcade", 5), ("realistic", 3)])
def test_it_lands_in_a_crosswind(model, crosswind_mps):
    assert can_land(model, 0, crosswind_mps)


@pytest.mark.sweep
@pytest.mark.parametrize("crosswind_mps", [0, 4])
@pytest.mark.parametrize("model", ["arcade", "realistic"])
def test_it_lands_a_loaded_jaeger_on_gravel_without_damage(model, crosswind_mps):
    terrain = FlatTerrain(strips=make_terrain_with_strip(400, 24).strips, surface="gravel")
    jaeger, strip = load_aircraft("jaeger"), terrain.strips[0]
    corridor = strip.corridors[0]
    for seed in range(3):
        route, along_m, start = make_final_approach(terrain, corridor, 35, 700, 8 * seed - 12)
        environment = Environment(wind=Wind(90, crosswind_mps))
        simulation = Simulation(jaeger, terrain, start, model, environment, mass_kg=1300)
        program = partial(fly_arrival, route=route, strip=strip, corridor=corridor, along_m=along_m)
        pilot = KeyPilot(
            jaeger, model, program, seed, mass_kg=1300, initial_controls=start.controls
        )
        (landing,), events = fly_until_done(simulation, pilot, 120)
        assert not filter_events(Damage, events)
        assert strip.contains_point(*landing.stop_position[:2])
