"""A structural overload is named in the result, the repair bill and the command line's output."""

import re

import pytest
from msgspec.structs import replace

from game.aircraft.structural_parts import Overload
from game.autopilot.flight_envelope import FlightEnvelope
from game.cli import survey
from game.cli.main import main
from game.common.controls import Controls
from game.gameplay.career.job_types import create_job_mission
from game.gameplay.career.transactions import settle_job
from game.gameplay.free_flight import FreeFlight
from game.gameplay.hints import FLAPS_HINT, SLOW_FOR_FLAPS_HINT, get_flaps_down_hint
from game.gameplay.mission_types import MissionResult
from game.gameplay.rewind import Rewinder
from game.gameplay.session import Session
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.sim.snapshot import Snapshot
from game.world.environment import DEFAULT_ENVIRONMENT
from tests.career_helpers import get_sample_load_sheet
from tests.flight_helpers import make_terrain_with_strip
from tests.gameplay.career.test_jobs_and_transactions import simulate_cruise, simulate_landing
from tests.region_helpers import store_shared_region
from tests.simulation_helpers import load_cached_aircraft

BENT_WING = Overload(1.0, "left_wing", "load", 4.75, 3.8, 0.5)


def test_a_crash_long_after_a_break_up_names_it_and_a_rewind_returns_to_before_it():
    aircraft, terrain = load_cached_aircraft("pipit"), make_terrain_with_strip()
    envelope = FlightEnvelope(aircraft, "realistic")
    mission = FreeFlight(terrain, envelope, terrain.strips[0], DEFAULT_ENVIRONMENT)
    start = InitialConditions(height_m=1200, speed_mps=62)
    simulation = Simulation(aircraft, terrain, start, "realistic")
    session = Session(simulation, lambda: Controls(1, float(simulation.t > 0.5)), mission, 120)
    rewinder = Rewinder(simulation, mission)
    session.listeners.append(rewinder.record_tick)
    session.run_headless()
    assert simulation.crash.t > 15
    assert re.fullmatch(r"The \w+ wing broke off at [56]\.\d g", mission.result.headline)
    assert mission.result.damage_events
    rewinder.rewind_time()
    assert not simulation.snapshot.damage and not mission.damage_events


def test_the_career_charges_once_for_each_overloaded_part_in_proportion_to_its_damage():
    sheet = get_sample_load_sheet("fragile")
    mission = create_job_mission(sheet)
    simulate_cruise(mission, 1)
    events = [
        Overload(0.5, "left_wing", "load", 4.0, 3.8, 0.1),
        BENT_WING,
        Overload(2.0, "flaps", "flap_overspeed", 46.6, 38.0, 1.0),
    ]
    simulate_landing(mission, mission.job.destination.get_position(0), events=events)
    _, pay_lines, _ = settle_job(sheet.context.career, mission)
    assert [line[1:] for line in pay_lines if line[0] == "Repairs"] == [
        ("The left wing was bent at 4.8 g", -220),
        ("The flaps were blown out at 23% overspeed", -180),
    ]


@pytest.mark.parametrize(
    ("warning", "final_state", "expected_lines"),
    [
        ("overheat", "running", []),
        ("sputter", "starved", []),
        ("rough", "running", [("The engine ran rough", -180)]),
        ("rough", "seized", [("The engine seized", -420)]),
    ],
)
def test_the_career_charges_once_for_a_failed_engine(warning, final_state, expected_lines):
    sheet = get_sample_load_sheet("fragile")
    mission = create_job_mission(sheet)
    simulate_cruise(mission, 1)
    mission.update_state(replace(mission.snapshot, engine_warning=warning), [])
    simulate_landing(mission, mission.job.destination.get_position(0))
    mission.snapshot = replace(mission.snapshot, engine_state=final_state)
    _, pay_lines, _ = settle_job(sheet.context.career, mission)
    assert [line[1:] for line in pay_lines if line[0] == "Repairs"] == expected_lines


def test_run_names_the_cause_of_a_break_up(tmp_path, capsys):
    card_path = tmp_path / "dive.toml"
    card_path.write_text(
        'seconds = 1\naircraft = "ibex"\nmodel = "realistic"\n'
        "start = { height_m = 1000, speed_mps = 120 }"
    )
    assert main(["run", str(card_path)]) == 0
    assert capsys.readouterr().out.splitlines()[-1] == (
        "cause: the tail broke off at 114.3 m/s, past the never-exceed speed of 77.7 m/s"
    )


def test_the_survey_fails_a_successful_flight_that_took_damage(player_home, capsys, monkeypatch):
    store_shared_region(player_home)
    result = MissionResult(True, "Landed", damage_events=(BENT_WING,))
    monkeypatch.setattr(survey, "fly_sample_jobs", lambda region, model: [("Freight", result)])
    assert main(["survey", "--seed", "1", "--only", "jobs"]) == 1
    assert re.fullmatch(r"FAILED job: Freight +done; damage: left wing\n", capsys.readouterr().out)


def test_hints_ask_for_flaps_only_below_their_indicated_limit():
    envelope = FlightEnvelope(load_cached_aircraft("pipit"), "realistic")
    hints = [
        get_flaps_down_hint(Snapshot(airspeed_mps=40, indicated_airspeed_mps=speed_mps), envelope)
        for speed_mps in (33, 39)
    ]
    assert hints == [FLAPS_HINT, SLOW_FOR_FLAPS_HINT]
