"""A replay shows the weather that was flown, and a released replay shows what it did."""

from pathlib import Path

import pytest

from game.sim.trajectory import TrajectoryRecorder
from game.storage.replays.files import Replay, read_replay, save_replay
from game.world.wind import Wind
from tests.card_helpers import create_card_flight, run_card

SAMPLES = Path(__file__).parents[2] / "samples"
CARD = """
seconds = 6
model = "realistic"
[world]
seed = 7
[weather]
preset = "storm"
season = "winter"
hour = 23.999
[start]
east_m = -9000
north_m = 4000
height_m = 900
speed_mps = 45
[[at]]
t = 0
throttle = 0.8
hold_heading_deg = 0
hold_pitch_deg = 3
"""


def record_card(text):
    session = create_card_flight(text)
    recorder = TrajectoryRecorder(session.snapshot, session.aircraft.length_m)
    snapshots = []
    while not session.finished:
        events = session.step_tick()
        recorder.record_tick(session.snapshot, events)
        snapshots.append(session.snapshot)
    track = recorder.build_trajectory()
    return Replay("Test", track, session.terrain, session.aircraft, session.environment), snapshots


def test_the_same_card_gives_the_same_flight_and_another_weather_seed_does_not():
    first, _ = run_card(CARD)
    assert run_card(CARD)[0] == first
    other, _ = run_card(CARD.replace("[weather]", "[weather]\nseed = 5"))
    assert other[-1].position != first[-1].position


def test_a_replay_has_the_weather_wind_season_and_clock_that_were_flown():
    flown, snapshots = record_card(CARD)
    replay = read_replay(save_replay(flown))
    expected, actual = flown.environment, replay.environment
    assert (actual.season, actual.get_hour(6.0)) == ("winter", pytest.approx(6 / 3600 - 0.001))
    points = [
        (east_m, 0.6 * east_m, alt_m, t)
        for east_m in range(-20_000, 20_000, 2500)
        for alt_m, t in ((300, 0.0), (1200, 100.0), (2500, 900.0))
    ]
    samples = [expected.weather.sample(*point) for point in points]
    assert {sample.in_cloud for sample in samples} == {False, True}
    assert [actual.weather.sample(*point) for point in points] == samples
    for point in points:
        assert actual.wind.sample_velocity(*point) == expected.wind.sample_velocity(*point)
    shown, last = replay.track.sample_at(snapshots[-1].t), snapshots[-1]
    assert shown.in_cloud == last.in_cloud
    assert shown.visibility_m == pytest.approx(last.visibility_m, abs=10)
    assert shown.temperature_c == pytest.approx(last.temperature_c, abs=0.25)


@pytest.mark.parametrize("name", ["v1.replay", "v2.replay", "v2-jaeger-breakup.replay"])
def test_an_older_replay_is_in_clear_autumn_air_under_a_fixed_sun(name):
    environment = read_replay(SAMPLES / name).environment
    assert environment.weather.is_clear and environment.season == "autumn"
    assert environment.get_hour(3600.0) == environment.hour
    assert type(environment.wind) is Wind


def test_the_version_3_sample_keeps_its_floats_and_its_weather():
    """The weather is computed from stored parameters, so this also pins its formula."""
    replay = read_replay(SAMPLES / "v3-floats-rain.replay")
    state, environment = replay.track.sample_at(5.0), replay.environment
    assert replay.aircraft.gear_kind == "floats" and state.on_water
    assert state.position == pytest.approx((-2.43, 48.32, 1.71), abs=0.01)
    assert (environment.season, environment.hour, environment.clock_rate) == ("summer", 23.5, 1)
    points = (0, 0, 100, 0), (9000, 9000, 900, 1200), (2000, 7000, 100, 50)
    samples = [environment.weather.sample(*point) for point in points]
    assert [sample.in_cloud for sample in samples] == [False, True, False]
    assert [sample.visibility_m for sample in samples] == pytest.approx([18_000, 60, 1915], abs=1)
    assert [sample.precipitation for sample in samples] == pytest.approx([0, 0, 0.7])
