import random

import pytest

from game.aircraft.aircraft_file import load_aircraft
from game.autopilot.autopilot import Autopilot
from game.autopilot.flight_envelope import FlightEnvelope
from game.gameplay.landing import find_strip_at
from game.sim.events import Damage
from game.sim.simulation import Simulation
from game.world.environment import Environment
from game.world.wind import Wind
from tests.card_helpers import create_card_flight, filter_events
from tests.flight_helpers import fly_until_done, make_final_approach, make_land_and_depart_plan
from tests.region_helpers import get_shared_region


def fly_visit(seed, strip, model, crosswind_mps=0.0):
    """Land on `strip`, take off and climb out. Return a description of the failure, or None."""
    region, pipit = get_shared_region(seed), load_aircraft("pipit")
    envelope = FlightEnvelope(pipit, model)
    inbound, outbound = strip.corridors[0], strip.corridors[-1]
    route, along_m, start = make_final_approach(
        region, inbound, envelope.get_approach_speed_mps(strip.elevation_m)
    )
    wind = Wind(strip.heading_deg + 90, crosswind_mps, crosswind_mps / 2, terrain=region, seed=seed)
    simulation = Simulation(pipit, region, start, model, Environment(wind=wind))
    pilot = Autopilot(envelope, make_land_and_depart_plan(strip, route, along_m, inbound, outbound))
    landings, events = fly_until_done(simulation, pilot)
    if simulation.crash or filter_events(Damage, events) or not pilot.done:
        return strip.name, events[-1]
    on_strip = [
        landing
        for landing in landings
        if strip.contains_point(*landing.touchdown.position[:2])
        and strip.contains_point(*landing.stop_position[:2])
    ]
    if on_strip:
        return None
    return strip.name, landings[0].touchdown.position, landings[0].stop_position


def test_it_lands_on_the_shortest_strip_in_a_crosswind_and_leaves_again():
    shortest = min(get_shared_region().strips, key=lambda strip: strip.length_m)
    assert fly_visit(1, shortest, "realistic", crosswind_mps=4) is None


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("seed", "model", "crosswind_mps"),
    [(seed, "arcade", 0) for seed in range(1, 6)]
    + [(seed, "realistic", wind) for seed in range(1, 4) for wind in (0, 4)],
)
def test_it_lands_on_every_strip_and_leaves_again(seed, model, crosswind_mps):
    failures = [
        fly_visit(seed, strip, model, crosswind_mps) for strip in get_shared_region(seed).strips
    ]
    assert not [failure for failure in failures if failure]


def can_arrive(seed, start, index, extra_toml=""):
    session = create_card_flight(
        f"seconds=1800\nworld.seed={seed}\n{extra_toml}\n"
        f"start={{{start}}}\nat=[{{t=0, fly_to={index}}}]"
    )
    while not (session.finished or session.simulation.crash):
        session.step_tick()
    region = get_shared_region(seed)
    return (
        session.outcome == "arrived"
        and find_strip_at(region, session.simulation.snapshot.position) == region.strips[index]
    )


@pytest.mark.sweep
def test_fly_to_finds_its_way_round_from_just_overhead():
    assert can_arrive(1, "strip=0, height_m=250, speed_mps=40", 0)


@pytest.mark.sweep
@pytest.mark.parametrize("seed", range(1, 4))
@pytest.mark.parametrize("model", ["arcade", "realistic"])
@pytest.mark.parametrize("aircraft", ["pipit", "marten", "ibex", "jaeger"])
def test_fly_to_takes_every_aircraft_across_the_region_in_wind(seed, model, aircraft):
    strips, rng = get_shared_region(seed).strips, random.Random(f"{seed}{model}{aircraft}")
    start, end = rng.sample([i for i, strip in enumerate(strips) if strip.length_m >= 300], 2)
    wind = f"wind={{from_deg={rng.randrange(360)}, speed_mps=4, gust_mps=1}}"
    extra_toml = f'model="{model}"\naircraft="{aircraft}"\n{wind}'
    assert can_arrive(seed, f"strip={start}", end, extra_toml)
