"""`fly_to` stays clear of cloud and fog: it detours, waits, diverts or reports no way."""

import math

import pytest

from game.autopilot.autopilot import Autopilot
from game.autopilot.flight_planner import FlightPlanner
from game.autopilot.navigator import fly_to_strip
from game.cli.main import main
from game.common.controls import Controls
from game.gameplay.flight_config import FlightConfig, FlightOptions
from game.gameplay.free_flight import FreeFlight
from game.gameplay.landing import find_strip_at
from game.gameplay.session import Session
from game.sim.snapshot import Snapshot
from game.world.environment import Environment, create_environment
from game.world.weather.config import WeatherConfig
from tests.card_helpers import create_card_flight
from tests.exercise_helpers import make_pipit_envelope
from tests.region_helpers import get_shared_region, store_shared_region


def make_card(weather, index, seed=1, extra_toml=""):
    return (
        f"seconds=3600\nworld.seed={seed}\nweather={{{weather}}}\n{extra_toml}\n"
        f"at=[{{t=0, fly_to={index}}}]"
    )


def fly_card(text):
    """Return the finished session and a snapshot for each half second."""
    session, snapshots = create_card_flight(text), []
    while not (session.finished or session.simulation.crash):
        session.step_tick()
        if session.simulation.tick_count % 60 == 0:
            snapshots.append(session.snapshot)
    assert not [
        snapshot.t for snapshot in snapshots if snapshot.in_cloud and not snapshot.wheels_down
    ]
    return session, snapshots


def list_report_kinds(session):
    return [report.kind for report in session.reports]


def make_lowering(position, start_t, end_t, start_base_m=900, end_base_m=0, radius_m=3000):
    return (
        f"cloud_base_m=1500, lowering={{east_m={position[0]}, north_m={position[1]}, "
        f"radius_m={radius_m}, start_base_m={start_base_m}, end_base_m={end_base_m}, "
        f"start_t={start_t}, end_t={end_t}}}"
    )


def test_a_route_that_is_clear_of_cloud_is_the_route_of_a_clear_day():
    region, envelope = get_shared_region(), make_pipit_envelope()
    parked = Snapshot(0, *region.strips[0].get_position(0.0), wheels_down=3)
    high_cloud = create_environment(region, WeatherConfig(cloud_base_m=3000))
    planners = [FlightPlanner(region, sky, envelope) for sky in (Environment(), high_cloud)]
    clear, cloudy = (planner.plan_direct(parked, region.strips[7]) for planner in planners)
    assert cloudy.route.path.points == clear.route.path.points
    assert planners[1].find_hazard(cloudy, parked, 0.0) is None


def test_a_detour_round_a_closed_pass_stays_below_the_base():
    region = get_shared_region()
    parked = Snapshot(0, *region.strips[0].get_position(0.0), wheels_down=3)
    environment = create_environment(region, WeatherConfig(cloud_base_m=600))
    planner = FlightPlanner(region, environment, make_pipit_envelope())
    direct = planner.plan_direct(parked, region.strips[4])
    detour = planner.plan_detour(parked, region.strips[4], 0.0, (120.0, 2))
    highest_m = [max(point[2] for point in plan.route.path.points) for plan in (detour, direct)]
    assert highest_m[0] < 570 < 600 < highest_m[1]


def test_the_summary_says_why_there_is_no_way(tmp_path, player_home, capsys):
    store_shared_region(player_home)
    (tmp_path / "low.toml").write_text(make_card("cloud_base_m=100", 1), "utf-8")
    assert main(["run", str(tmp_path / "low.toml")]) == 0
    summary, strips = capsys.readouterr().out, get_shared_region().strips
    assert f"autopilot: no way to {strips[1].name} within 60 min: cloud at " in summary
    assert "\nno way: 0 m from the start" in summary and "lift-off" not in summary


def test_free_flight_shows_the_player_that_there_is_no_way():
    region, envelope = get_shared_region(), make_pipit_envelope()
    environment = create_environment(region, WeatherConfig(cloud_base_m=100))
    mission = FreeFlight(region, envelope, region.strips[0], environment)
    config = FlightConfig(region, envelope.aircraft, None, environment)
    simulation = config.create_simulation(mission, FlightOptions())
    Session.from_mission(simulation, mission, mission.create_autopilot(), 2).run_headless()
    assert mission.objective.hint.startswith("Autopilot: no way to ")


@pytest.mark.sweep
def test_it_waits_on_the_ground_until_the_cloud_lifts():
    strip = get_shared_region().strips[1]
    lifting = make_lowering(strip.get_position(0.0), 100, 300, start_base_m=0, end_base_m=900)
    session, snapshots = fly_card(make_card(lifting, 1))
    assert list_report_kinds(session) == ["waiting", "departing"] and session.outcome == "arrived"
    assert all(snapshot.ground_speed_mps < 0.5 for snapshot in snapshots if snapshot.t < 59)


@pytest.mark.sweep
def test_from_the_air_it_diverts_if_the_destination_is_closed():
    region = get_shared_region()
    closed = make_lowering(region.strips[7].get_position(0.0), -2, -1)
    session, _ = fly_card(make_card(closed, 7, extra_toml="start={height_m=250, speed_mps=50}"))
    assert session.outcome == "diverted"
    assert find_strip_at(region, session.snapshot.position) not in (None, region.strips[7])


@pytest.mark.sweep
def test_it_turns_back_if_a_delay_lets_the_way_close():
    """The brakes are held for 200 s after the route has been planned."""
    region = get_shared_region()
    closing = make_lowering(region.strips[7].get_position(0.0), 290, 340, radius_m=2500)
    session = create_card_flight(f"seconds=1\nworld.seed=1\nweather={{{closing}}}")
    simulation, reports = session.simulation, []
    autopilot = Autopilot(
        make_pipit_envelope(),
        lambda controller: fly_to_strip(
            controller, region, region.strips[7], session.environment, reports.append
        ),
    )
    autopilot.compute_controls(simulation.snapshot)
    while not (autopilot.done or simulation.crash):
        snapshot = simulation.snapshot
        simulation.step_tick(
            autopilot.compute_controls(snapshot) if snapshot.t > 200 else Controls(brake=1.0)
        )
        assert not snapshot.in_cloud
    assert [report.text.split(":")[0] for report in reports] == [
        f"turning back to {region.strips[0].name}"
    ]
    assert find_strip_at(region, simulation.snapshot.position) == region.strips[0]


@pytest.mark.sweep
def test_above_a_solid_deck_it_circles_and_reports_no_way():
    card = make_card(
        "cloud_base_m=0, cloud_top_m=2400", 1, extra_toml="start={height_m=2800, speed_mps=50}"
    )
    session, snapshots = fly_card(card.replace("3600", "200"))
    assert set(list_report_kinds(session)) == {"holding"} and session.outcome is None
    assert math.dist(snapshots[0].position, snapshots[-1].position) < 1500


@pytest.mark.sweep
@pytest.mark.parametrize("preset", ["fair", "overcast", "valley_fog", "rain", "snow", "storm"])
@pytest.mark.parametrize(("seed", "index", "model"), [(1, 10, "realistic"), (7, 7, "arcade")])
def test_no_preset_takes_the_autopilot_into_cloud_or_a_heavy_shower(preset, seed, index, model):
    weather = f"preset='{preset}', seed={seed}, hour=11.3"
    session, snapshots = fly_card(make_card(weather, index, seed, f"model='{model}'"))
    print(
        session.simulation.t,
        session.outcome,
        [(round(r.t), r.text) for r in session.reports],
        max([s.precipitation for s in snapshots if not s.wheels_down], default=0),
    )
    assert not session.simulation.crash
    assert session.outcome or session.reports[-1].is_lasting
    assert all(snapshot.precipitation < 0.65 for snapshot in snapshots if snapshot.agl_m > 150)
