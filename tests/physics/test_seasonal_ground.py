"""Ice, snow and wet ground, flown through the simulation."""

import math

import numpy as np
import pytest

from game.aircraft.aircraft_file import load_aircraft
from game.autopilot.autopilot import Autopilot
from game.autopilot.flight_envelope import FlightEnvelope
from game.common.controls import Controls
from game.gameplay.career.ground_roll import compute_landing_run
from game.sim.events import Damage
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.world.environment import create_environment
from game.world.grid import CELL_SIZE_M, HALF_EXTENT_M
from game.world.weather.config import WeatherConfig
from game.world.wind import Wind
from tests.card_helpers import filter_events, run_card
from tests.flight_helpers import (
    fly_until_done,
    make_final_approach,
    make_land_and_depart_plan,
    make_terrain_with_strip,
)
from tests.region_helpers import get_shared_region
from tests.sweep_helpers import mark_sweep_cases

MODELS = ["arcade", "realistic"]
# The cloud is high and the temperature is fixed, so that only the ground differs.
CONDITIONS = {
    "dry": ("clear", "autumn"),
    "wet": ("rain", "autumn"),
    "winter": ("clear", "winter"),
}


def make_environment(terrain, name):
    preset, season = CONDITIONS[name]
    config = WeatherConfig(preset, cloud_base_m=3000 if name == "wet" else None, temperature_c=15)
    return create_environment(terrain, config, season, wind=Wind())


def visit_strip(terrain, strip, model, environment, aircraft_name="pipit"):
    """Land and take off again. Return the landing roll and its estimate, in metres."""
    aircraft, inbound = load_aircraft(aircraft_name), strip.corridors[0]
    envelope = FlightEnvelope(aircraft, model)
    speed_mps = envelope.get_approach_speed_mps(strip.elevation_m)
    route, along_m, start = make_final_approach(terrain, inbound, speed_mps, 450.0)
    simulation = Simulation(aircraft, terrain, start, model, environment)
    plan = make_land_and_depart_plan(strip, route, along_m, inbound, strip.corridors[-1])
    pilot = Autopilot(envelope, plan)
    landings, events = fly_until_done(simulation, pilot, 200)
    assert pilot.done, (strip.name, events[-1])
    assert not filter_events(Damage, events), strip.name
    landing = landings[0]
    assert strip.contains_point(*landing.stop_position[:2]), strip.name
    estimate = compute_landing_run(envelope, strip, inbound, environment)
    return math.dist(landing.touchdown.position, landing.stop_position), estimate.required_m


def measure_braking_distance_m(model, tables):
    snapshots, _ = run_card(
        f'seconds = 16\nmodel = "{model}"\n{tables}\n[wind]\nspeed_mps = 0\n'
        "[start]\nheight_m = 0.05\npitch_deg = 9\nspeed_mps = 11\n"
        "[[at]]\nt = 0\nbrake = 1.0\npitch = 1.0\n"
    )
    assert not snapshots[-1].crashed
    return snapshots[-1].north_m


@pytest.mark.parametrize("model", mark_sweep_cases(MODELS, ["arcade"]))
def test_braking_distance_grows_from_dry_grass_to_wet_grass_to_ice(model):
    dry_m, wet_m, ice_m = (
        measure_braking_distance_m(model, tables)
        for tables in ("", '[weather]\npreset = "rain"', '[world]\nsurface = "ice"')
    )
    assert 1.15 * dry_m < wet_m < ice_m / 1.5


def start_on_surface(season, mask, height_m=None):
    region = get_shared_region()
    nodes = np.argwhere(mask(region))
    north_m, east_m = (nodes[len(nodes) // 2] * CELL_SIZE_M - HALF_EXTENT_M).tolist()
    environment = create_environment(region, season=season, wind=Wind())
    start = InitialConditions(east_m, north_m, height_m=height_m)
    return Simulation(load_aircraft("pipit"), region, start, environment=environment)


def run_simulation(simulation, controls, duration_s):
    while simulation.t < duration_s and not simulation.crash:
        simulation.step_tick(controls)
    return simulation.snapshot


def test_a_lake_bears_an_aircraft_only_in_winter():
    def find_lake(region):
        return (region.shore < -200) & (region.heights > 1)

    winter, autumn = (start_on_surface(season, find_lake, 0.1) for season in ("winter", "autumn"))
    assert run_simulation(winter, Controls(), 1.0).surface == "ice"
    assert not winter.crash
    run_simulation(autumn, Controls(), 1.0)
    assert autumn.crash.cause == "water"


def test_powder_drags_at_the_wheels():
    def find_bar(region):
        return (region.cover.gravel[:] > 250) & (region.shore > 55)

    controls = Controls(throttle=0.35, pitch=0.5)
    powder, gravel = (
        run_simulation(start_on_surface(season, find_bar), controls, 2.5)
        for season in ("winter", "autumn")
    )
    assert (powder.surface, gravel.surface) == ("powder", "gravel")
    assert powder.ground_speed_mps < 0.6 * gravel.ground_speed_mps


def test_rewind_restores_the_wetness():
    terrain = make_terrain_with_strip()
    simulation = Simulation(
        load_aircraft("pipit"),
        terrain,
        InitialConditions(),
        "arcade",
        make_environment(terrain, "wet"),
    )
    saved, expected = simulation.save_state(), simulation.ground.get_surface(0, 0)
    simulation.ground.wetness = 0.0
    simulation.restore_state(saved)
    assert simulation.ground.get_surface(0, 0) == expected != terrain.get_surface(0, 0)


@pytest.mark.sweep
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("aircraft_name", ["pipit", "marten"])
def test_the_estimate_follows_the_longer_landing_roll(model, aircraft_name):
    terrain = make_terrain_with_strip(400.0)
    rolls = {
        name: visit_strip(
            terrain, terrain.strips[0], model, make_environment(terrain, name), aircraft_name
        )
        for name in CONDITIONS
    }
    for name in ("wet", "winter"):
        flown_ratio, estimated_ratio = np.divide(rolls[name], rolls["dry"])
        assert flown_ratio > 1.05
        assert estimated_ratio == pytest.approx(flown_ratio, rel=0.2)


@pytest.mark.sweep
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("name", ["wet", "winter"])
def test_the_autopilot_lands_on_each_kind_of_strip_and_leaves_again(name, model):
    region = get_shared_region()
    longest_first = sorted(region.strips, key=lambda strip: -strip.length_m)
    for strip in {strip.kind: strip for strip in longest_first}.values():
        visit_strip(region, strip, model, make_environment(region, name))
