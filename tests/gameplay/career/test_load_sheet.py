"""Estimated ground runs against simulated ones, upgrades, and job generation."""

import numpy as np
import pytest
from msgspec.structs import replace

from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.glide_path import compute_touchdown_mark_m
from game.gameplay.career.career_config import load_career_config
from game.gameplay.career.career_context import build_owned_aircraft
from game.gameplay.career.climb_performance import compute_climb_gradients
from game.gameplay.career.ground_roll import compute_landing_run, compute_take_off_run
from game.gameplay.career.job import compute_difficulty
from game.gameplay.career.job_board import FLIGHT_TIME_RANGE_S, create_ferry_job, generate_jobs
from game.gameplay.career.load_sheet import LoadSheet, create_fuelled_sheet
from game.gameplay.career.off_airport_sites import find_clearings
from game.gameplay.career.state import OwnedAircraft
from game.world.environment import Environment
from game.world.wind import Wind
from tests.career_helpers import make_career_context, simulate_landing, simulate_take_off_roll_m
from tests.flight_helpers import make_terrain_with_strip
from tests.region_helpers import get_shared_region

MODELS = ["arcade", "realistic"]
ALL_UPGRADES = ("tyres", "short_field", "power")


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("owned", "mass_kg", "headwind_mps"),
    [(OwnedAircraft("pipit"), 760, 0), (OwnedAircraft("marten", ALL_UPGRADES), 2100, 4)],
)
def test_both_runs_are_within_a_fifth_of_those_flown(model, owned, mass_kg, headwind_mps):
    terrain, environment = make_terrain_with_strip(400), Environment(wind=Wind(0, headwind_mps))
    (strip,), envelope = terrain.strips, FlightEnvelope(build_owned_aircraft(owned), model, mass_kg)
    inbound, outbound = strip.corridors
    assert compute_take_off_run(envelope, strip, outbound, environment).required_m == pytest.approx(
        simulate_take_off_roll_m(envelope, terrain, strip, outbound, environment), rel=0.2
    )
    assert compute_landing_run(envelope, strip, inbound, environment).required_m == pytest.approx(
        simulate_landing(envelope, terrain, strip, inbound, environment).roll_m, rel=0.2
    )


@pytest.mark.sweep
@pytest.mark.parametrize("model", MODELS)
def test_each_upgrade_shortens_the_flown_take_off(model):
    terrain = make_terrain_with_strip(400)
    (strip,) = terrain.strips
    baseline_m, *upgraded_m = (
        simulate_take_off_roll_m(
            FlightEnvelope(build_owned_aircraft(OwnedAircraft("pipit", upgrades)), model, 760),
            terrain,
            strip,
            strip.corridors[1],
            Environment(),
        )
        for upgrades in ((), *zip(ALL_UPGRADES))
    )
    assert max(upgraded_m) < 0.98 * baseline_m


@pytest.mark.parametrize("model", MODELS)
def test_the_board_offers_a_newcomer_only_what_can_be_flown(model):
    context = make_career_context(model)
    jobs = generate_jobs(context)
    assert len(jobs) >= 2
    for job in jobs:
        sheet = create_fuelled_sheet(context, job, job.max_units)
        assert (
            not sheet.warning
            and FLIGHT_TIME_RANGE_S[0] <= sheet.route_estimate.duration_s <= FLIGHT_TIME_RANGE_S[1]
        )
        assert (
            job.kind.min_reputation == 0
            and compute_difficulty(job.destination) <= load_career_config().ranks[0].max_difficulty
        )
        assert "{" not in job.text and job.compute_fee(job.max_units) >= job.compute_fee(1) > 0
    assert "fuel" in LoadSheet(context, jobs[0], 1, 1.0).warning
    assert LoadSheet(context, jobs[0], 100, 20.0).is_overweight


def test_a_load_lengthens_the_landing_and_a_run_needs_room_to_spare():
    context = make_career_context(fleet=(OwnedAircraft("marten"),))
    shortest = min(context.region.strips, key=lambda strip: strip.length_m)
    sheet = LoadSheet(context, create_ferry_job(context, shortest), 0, 30.0)
    assert (
        LoadSheet(context, sheet.job, 850, 30.0).landing_run.required_m
        > 1.3 * sheet.landing_run.required_m
    )
    assert sheet.landing_run.available_m < shortest.length_m
    assert not sheet.landing_run._replace(required_m=sheet.landing_run.available_m).is_feasible


@pytest.mark.parametrize("model", MODELS)
def test_a_light_pipit_with_every_upgrade_fits_every_strip(model):
    envelope = FlightEnvelope(
        build_owned_aircraft(OwnedAircraft("pipit", ALL_UPGRADES)), model, 540
    )
    for strip in get_shared_region().strips:
        for compute_run in (compute_take_off_run, compute_landing_run):
            assert compute_run(envelope, strip, strip.corridors[0], Environment()).is_feasible, (
                strip.name
            )


def get_shortest_uphill_strip():
    strips = (strip for strip in get_shared_region().strips if strip.kind == "uphill")
    return min(strips, key=lambda strip: strip.length_m)


@pytest.mark.sweep
@pytest.mark.parametrize("model", MODELS)
def test_an_uphill_strip_allows_for_the_touchdown_past_the_mark(model):
    strip, environment = get_shortest_uphill_strip(), Environment()
    envelope = FlightEnvelope(build_owned_aircraft(OwnedAircraft("jaeger")), model, 1100)
    arrival = strip, strip.corridors[0], environment
    landing = simulate_landing(envelope, get_shared_region(), *arrival)
    run = compute_landing_run(envelope, *arrival)
    remaining_m = strip.length_m - compute_touchdown_mark_m(strip) - landing.past_mark_m
    assert run.available_m == pytest.approx(remaining_m, abs=12)
    assert not run.is_feasible


def test_the_climb_out_accelerates_to_the_true_airspeed_of_its_altitude():
    (strip,) = make_terrain_with_strip(400).strips
    envelope = FlightEnvelope(build_owned_aircraft(OwnedAircraft("pipit")), "realistic", 760)
    corridor = strip.corridors[1]
    high_corridor = replace(corridor, points=tuple((x, y, z + 2000) for x, y, z in corridor.points))
    run = compute_take_off_run(envelope, strip, corridor, Environment())
    low, high = (
        compute_climb_gradients(envelope, c, run, Environment()) for c in (corridor, high_corridor)
    )
    assert high.required > low.required and high.available < low.available


def test_a_clearing_is_dry_even_and_empty():
    region = get_shared_region()
    clearing = next(find_clearings(region, region.strips[0], 3))
    for along_m in np.linspace(-clearing.length_m / 2, clearing.length_m / 2, 29).tolist():
        east_m, north_m, alt_m = clearing.get_position(along_m)
        assert region.get_surface(east_m, north_m).name != "water"
        assert region.get_elevation_m(east_m, north_m) == pytest.approx(alt_m, abs=0.6)
        obstacles = region.find_obstacles(east_m, north_m, 20.0)
        assert not any(
            clearing.contains_point(obstacle.east_m, obstacle.north_m, 8.0)
            for obstacle in obstacles
        )
