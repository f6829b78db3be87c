"""What shows behind and above a flight's other screens."""

import pytest

from game.aircraft.aircraft_file import load_aircraft
from game.autopilot.flight_envelope import FlightEnvelope
from game.gameplay.challenges.closing_pass import ClosingPass
from game.gameplay.final_approach import FinalApproach
from game.gameplay.flight_config import FlightConfig
from game.gameplay.free_flight import FreeFlight
from game.gameplay.mission_types import MissionResult
from game.screens.chart import ChartScreen
from game.screens.flight import start_flight
from game.screens.result import ResultScreen
from game.world.environment import Environment
from game.world.wind import Wind
from tests.app.app_driver import run_until, tap_keys
from tests.screens.test_replay_and_rewind import fly_landing

SEED = 1
PIPIT = load_aircraft("pipit")
ENVELOPE = FlightEnvelope(PIPIT, "arcade")


@pytest.mark.sweep
def test_the_landing_debrief_is_hidden_while_the_chart_is_open(app):
    region = app.regions.current_region
    final = FinalApproach(region.strips[0], region.strips[0].corridors[0])
    mission = FreeFlight(region, ENVELOPE, final.strip, Environment())
    mission.start = final.make_start(region, ENVELOPE, Wind())
    start_flight(app, FlightConfig(region, PIPIT, lambda _: mission))
    screen = app.stack.top_screen
    fly_landing(app, screen, final)
    assert screen.is_debriefing
    tap_keys(app, "m")
    assert isinstance(app.stack.top_screen, ChartScreen) and not screen.is_debriefing
    tap_keys(app, "escape")
    assert screen.is_debriefing


@pytest.mark.sweep
def test_the_run_out_behind_a_result_pauses_below_the_cloud(app):
    challenge = ClosingPass(app.regions.current_region, ENVELOPE)
    start_flight(app, challenge.create_config())
    session = app.stack.top_screen.flight.session
    challenge.result = MissionResult(True, "Turned back in good time")
    run_until(app, lambda: isinstance(app.stack.top_screen, ResultScreen))
    result_t, previous_t = session.snapshot.t, None
    while session.snapshot.t != previous_t:
        previous_t = session.snapshot.t
        app.update_frame(0.1)
        assert not (session.snapshot.in_cloud or session.snapshot.crashed)
        assert previous_t < 200
    assert previous_t > result_t
