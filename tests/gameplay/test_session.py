import pytest
from msgspec.structs import replace

from game.aircraft.aircraft_file import load_aircraft
from game.gameplay.checkpoint_run import create_checkpoint_config
from game.gameplay.flight import Flight
from game.gameplay.flight_config import FlightOptions
from game.sim.telemetry import TelemetryWriter
from tests.region_helpers import get_shared_region


def create_autopilot_flight(seconds, telemetry=None):
    config = create_checkpoint_config(get_shared_region(), load_aircraft("pipit"))
    return Flight(replace(config, autopilot=True), FlightOptions(), None, None, telemetry, seconds)


def test_flight_is_the_same_at_20_and_at_144_frames_a_second(tmp_path):
    for rate in (20, 144):
        with TelemetryWriter(tmp_path / f"{rate}.csv") as telemetry:
            session = create_autopilot_flight(12, telemetry).session
            while not session.finished:
                session.advance_frame(1 / rate)
        assert session.frame_snapshot.t == 12 and session.frame_snapshot.clearance_m > 5
    assert (tmp_path / "20.csv").read_text() == (tmp_path / "144.csv").read_text()


def test_the_frame_snapshot_advances_evenly_when_frames_and_ticks_are_out_of_step():
    session = create_autopilot_flight(60).session
    session.advance_frame(0.1)
    for _ in range(100):
        previous_s = session.frame_snapshot.t
        session.advance_frame(1 / 144)
        assert session.frame_snapshot.t - previous_s == pytest.approx(1 / 144)
