"""The autopilot, the assists and the run estimates on floats and skis."""

import itertools
import math
from functools import partial

import pytest
from msgspec.structs import replace

from game.aircraft.aircraft_file import load_aircraft
from game.aircraft.gear_fitting import fit_gear
from game.autopilot.assists import AssistController, Assists
from game.autopilot.autopilot import Autopilot, land_ahead, take_off_ahead
from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.navigator import fly_to_strip
from game.autopilot.site_access import explain_unusable_site
from game.autopilot.water_route import iter_line_points, plan_water_route
from game.common.controls import Controls
from game.common.coordinates import wrap_angle_deg
from game.gameplay.career.ground_roll import compute_landing_run, compute_take_off_run
from game.gameplay.site_survey import SiteVisit
from game.sim.events import Damage
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.world.environment import Environment
from game.world.flat_terrain import FlatTerrain
from game.world.wind import Wind
from tests.flight_helpers import make_terrain_with_strip
from tests.region_helpers import get_shared_region
from tests.sweep_helpers import mark_sweep_cases

NAMES, MODELS = ("pipit", "marten", "ibex", "jaeger"), ("arcade", "realistic")
STRIP = make_terrain_with_strip(900).strips[0]


def make_envelope(name, gear, model):
    """The aircraft carries half of its useful load."""
    aircraft = fit_gear(load_aircraft(name), gear)
    mass = aircraft.mass
    return FlightEnvelope(aircraft, model, (mass.with_pilot_kg + mass.gross_kg) / 2)


def make_simulation(envelope, terrain, start=None, wind=None):
    mass_kg, environment = envelope.get_performance(0).mass_kg, Environment(wind=wind or Wind())
    start = start or InitialConditions()
    return Simulation(envelope.aircraft, terrain, start, envelope.model, environment, mass_kg)


def make_approach(envelope, height_m=9.0, **options):
    controls = Controls(0.3, flaps=1.0, gear_down=options.pop("gear_down", None))
    speed_mps = envelope.get_approach_speed_mps(0)
    return InitialConditions(height_m=height_m, speed_mps=speed_mps, controls=controls, **options)


def record_flight(simulation, compute_controls, is_finished):
    """Return a snapshot for every third tick. The flight must finish without damage."""
    snapshots = []
    while not is_finished(snapshot := simulation.snapshot):
        snapshots.append(snapshot)
        controls = compute_controls(snapshot)
        events = [event for _ in range(3) for event in simulation.step_tick(controls)]
        assert not simulation.crash and not any(isinstance(event, Damage) for event in events)
        assert simulation.t < 120
    return snapshots


def fly_take_off(envelope, terrain, wind=None):
    autopilot = Autopilot(envelope, take_off_ahead)
    simulation = make_simulation(envelope, terrain, wind=wind)
    return record_flight(simulation, autopilot.compute_controls, lambda s: s.clearance_m > 1.5)


def fly_landing(envelope, terrain, start=None, wind=None):
    autopilot = Autopilot(envelope, partial(land_ahead, terrain=terrain))
    simulation = make_simulation(envelope, terrain, start or make_approach(envelope), wind)
    return record_flight(simulation, autopilot.compute_controls, lambda _: autopilot.done)


def get_run_m(snapshots):
    """Return the distance from the first contact to the last."""
    contacts = [snapshot for snapshot in snapshots if snapshot.clearance_m < 0.05]
    return contacts[-1].north_m - contacts[0].north_m


@pytest.mark.parametrize(
    "case",
    mark_sweep_cases(
        [
            (gear, surface, name, model)
            for gear, surface in (("floats", "water"), ("skis", "snow"), ("amphibious", "grass"))
            for name, model in itertools.product(NAMES, MODELS)
        ],
        [("floats", "water", "pipit", "realistic")],
    ),
)
def test_both_runs_are_within_15_percent_of_their_estimates(case):
    gear, surface, name, model = case
    envelope, terrain = make_envelope(name, gear, model), FlatTerrain(surface=surface)
    strip, wind = replace(STRIP, surface=surface), Wind(0, 3.0 * (name in ("marten", "jaeger")))
    inbound, outbound = strip.corridors
    take_off = compute_take_off_run(envelope, strip, outbound, Environment(wind=wind))
    landing = compute_landing_run(envelope, strip, inbound, Environment(wind=wind))
    assert take_off.required_m == pytest.approx(
        get_run_m(fly_take_off(envelope, terrain, wind)), rel=0.15
    )
    assert landing.required_m == pytest.approx(
        get_run_m(fly_landing(envelope, terrain, wind=wind)), rel=0.15
    )


@pytest.mark.sweep
def test_a_glassy_landing_ends_with_a_steady_powered_sink_and_the_bows_up():
    envelope = make_envelope("pipit", "floats", "realistic")
    snapshots = fly_landing(envelope, FlatTerrain(surface="water"), make_approach(envelope, 25.0))
    final = [snapshot for snapshot in snapshots if 0.1 < snapshot.clearance_m < 1.5]
    assert all(0.2 < -snapshot.v_up_mps < 0.8 and snapshot.throttle > 0.1 for snapshot in final)
    assert final[-1].pitch_deg > envelope.float_technique.min_pitch_deg


@pytest.mark.parametrize(
    "case",
    mark_sweep_cases(
        [
            ("amphibious", "water", False),
            ("amphibious", "grass", True),
            ("wheel_skis", "snow", False),
            ("wheel_skis", "grass", True),
        ],
        [("amphibious", "water", False)],
    ),
)
def test_retractable_wheels_are_set_for_the_surface_before_touchdown(case):
    gear, surface, is_down = case
    envelope = make_envelope("pipit", gear, "arcade")
    start = make_approach(envelope, 15.0, gear_down=not is_down)
    snapshots = fly_landing(envelope, FlatTerrain(surface=surface), start)
    assert {snapshot.gear_extension for snapshot in snapshots if snapshot.wheels_down} == {is_down}


@pytest.mark.sweep
@pytest.mark.parametrize("model", MODELS)
def test_skis_stop_across_a_slope_and_stay_there(model):
    envelope = make_envelope("pipit", "skis", model)
    start = make_approach(envelope, 25.0)
    last = fly_landing(envelope, FlatTerrain(slope_deg=8.0, surface="snow"), start)[-1]
    assert abs(wrap_angle_deg(last.heading_deg)) == pytest.approx(90, abs=20)
    assert last.parking_brake and last.ground_speed_mps < 0.2


def fly_assisted(envelope, surface, controls, start, is_finished):
    assists = AssistController(envelope.aircraft, Assists())
    simulation = make_simulation(envelope, FlatTerrain(surface=surface), start, Wind(90, 3))
    return record_flight(simulation, partial(assists.apply_assists, controls), is_finished)


@pytest.mark.parametrize("name", mark_sweep_cases(NAMES, ["pipit"]))
def test_the_assists_take_off_from_water_hands_off_and_technique_is_shorter(name):
    envelope = make_envelope(name, "floats", "realistic")
    controls = Controls(1.0, flaps=0.5)
    snapshots = fly_assisted(envelope, "water", controls, None, lambda s: s.clearance_m > 1.5)
    assert max(abs(snapshot.east_m) for snapshot in snapshots if snapshot.on_water) < 12
    on_step = [s for s in snapshots if s.on_water and s.ground_speed_mps > 14]
    assert max(abs(snapshot.pitch_rate_dps) for snapshot in on_step) < 6  # no porpoising
    flown_m = get_run_m(fly_take_off(envelope, FlatTerrain(surface="water"), Wind(90, 3)))
    assert flown_m < get_run_m(snapshots) < 1.5 * flown_m


@pytest.mark.parametrize("name", mark_sweep_cases(NAMES, ["pipit"]))
def test_the_assists_keep_the_bows_up_against_forward_stick(name):
    envelope = make_envelope(name, "floats", "realistic")
    start = make_approach(envelope, 4.0, sink_mps=1.0, pitch_deg=-2.0)
    controls = Controls(pitch=-0.3, flaps=1.0)
    snapshots = fly_assisted(envelope, "water", controls, start, lambda s: s.ground_speed_mps < 8)
    assert min(snapshot.pitch_deg for snapshot in snapshots if snapshot.on_water) > 1.0


@pytest.mark.sweep
@pytest.mark.parametrize("surface", ["snow", "ice"])
@pytest.mark.parametrize("name", NAMES)
def test_the_assists_keep_skis_straight_in_a_crosswind(name, surface):
    envelope, controls = make_envelope(name, "skis", "realistic"), Controls(1.0, flaps=0.5)
    snapshots = fly_assisted(envelope, surface, controls, None, lambda s: s.clearance_m > 1.0)
    assert max(abs(snapshot.east_m) for snapshot in snapshots if snapshot.wheels_down) < 12


@pytest.mark.sweep
@pytest.mark.parametrize(("name", "model"), list(zip(NAMES, MODELS[::-1] * 2, strict=True)))
@pytest.mark.parametrize("sites", ["water_sites", "snowfields"])
def test_each_aircraft_visits_a_site_in_a_wind(sites, name, model):
    region = get_shared_region()
    site = getattr(region, sites)[0]
    assert SiteVisit(region, site, load_aircraft(name), model, Wind(250, 6)).fly_visit() is None


def test_a_taxi_route_goes_round_an_island():
    def compute_margin_m(east_m, north_m):
        return math.hypot(east_m, north_m) - 60

    start, goal = (0, -200), (0, 200)
    points = [start, *plan_water_route(compute_margin_m, start, goal)]
    legs = list(itertools.pairwise(points))
    assert points[-1] == goal and sum(math.dist(*leg) for leg in legs) < 450
    assert all(compute_margin_m(*point) > 0 for leg in legs for point in iter_line_points(*leg))


@pytest.mark.parametrize(
    ("gear", "kind", "surface", "season", "expected"),
    [
        ("wheels", "lake", "water", "autumn", "Test is water, which needs floats"),
        ("floats", "lake", "water", "winter", "Test is frozen in winter"),
        ("skis", "frozen_lake", "ice", "summer", "Test is open water in summer"),
        ("amphibious", "snowfield", "snow", "autumn", "Test is snow, which needs skis"),
        ("floats", "beach", "sand", "autumn", "Test is on land"),
        ("skis", "beach", "sand", "autumn", "Test has no snow in autumn"),
    ],
)
def test_an_unusable_site_is_explained(gear, kind, surface, season, expected):
    site = replace(STRIP, kind=kind, surface=surface)
    assert explain_unusable_site(gear, site, season).startswith(expected)


def test_fly_to_reports_an_unusable_site_and_does_not_move():
    envelope, terrain, reports = make_envelope("pipit", "wheels", "arcade"), FlatTerrain(), []
    lake = replace(STRIP, kind="lake", surface="water")
    program = partial(fly_to_strip, terrain=terrain, strip=lake, on_report=reports.append)
    autopilot = Autopilot(envelope, program)
    controls = autopilot.compute_controls(make_simulation(envelope, terrain).snapshot)
    assert autopilot.done and controls.throttle == 0
    assert [report.kind for report in reports] == ["no_way"] and "floats" in reports[0].text
