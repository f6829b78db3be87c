import json
from pathlib import Path

import msgspec
import pytest

from game.benchmark.commands import time_ticks
from game.benchmark.scenes import SCENES
from game.benchmark.soak_test import compute_frame_ratios
from game.cli.main import main
from game.gameplay.card_session import CardSession
from game.sim.card import find_card, load_card
from tests.region_helpers import open_shared_region, store_shared_region
from tests.window.harness import GameProcess, VirtualDisplay

FRAME_FIELDS = {"median_ms", "p99_ms", "worst_ms"}
FAST_OPTIONS = ("--size", "320x200", "--quality", "low", "--json")


def run_bench(home, *options):
    store_shared_region(home, 7)
    with (
        VirtualDisplay() as display,
        GameProcess(display, home, "bench", *FAST_OPTIONS, *options, should_focus=False) as game,
    ):
        assert game.process.wait(300) == 0, game.output
        return json.loads(game.output)


def fly_card(name, duration_s):
    path = find_card(Path(name))
    card = msgspec.structs.replace(load_card(path), seconds=duration_s)
    flight, snapshots = CardSession(card, path, open_shared_region), []
    while not flight.finished:
        flight.step_tick()
        if flight.simulation.tick_count % 120 == 0:
            snapshots.append(flight.simulation.snapshot)
    return snapshots


@pytest.mark.sweep
def test_one_scene_is_timed_and_leaves_the_players_settings_alone(player_home):
    report = run_bench(player_home, "--scene", "crash", "--seconds", "0.2")
    assert set(report["scenes"]["crash"]) == FRAME_FIELDS | {"python_ms"}
    assert (report["quality"], report["size"], report["seed"]) == ("low", "320x200", 7)
    assert "peak_memory_mb" in report
    assert not (player_home / "settings.toml").exists()


@pytest.mark.sweep
def test_a_scene_is_timed_in_the_given_weather(player_home):
    conditions = "--weather", "snow", "--hour", "12", "--season", "winter"
    report = run_bench(player_home, "--scene", "village", "--seconds", "0.2", *conditions)
    assert (report["preset"], report["hour"], report["season"]) == ("snow", 12, "winter")
    assert report["scenes"]["village"]["median_ms"] > 0


@pytest.mark.sweep
def test_the_full_benchmark_reports_every_metric(player_home):
    report = run_bench(player_home, "--seconds", "0.1")
    assert list(report["scenes"]) == list(SCENES)
    assert {"pause", "chart", "restart", "title", "school", "take_off"} < set(report["press_ms"])
    commands = {"fly_new_region", "fly_stored_region", "help", "keys", "map", "map_png", "run"}
    assert set(report["command_s"]) == commands
    assert {"tick_us", "device_poll_us", "paused_core_percent"} < set(report)


@pytest.mark.sweep
@pytest.mark.parametrize(("mode", "field"), [("stutter", "worst_ratio"), ("soak", "late_mb")])
def test_the_long_runs_finish(player_home, mode, field):
    assert field in run_bench(player_home, "--long", mode, "--seconds", "12")[mode]


@pytest.mark.sweep
def test_the_session_benchmark_runs_every_stage_and_saves_no_user_data(player_home):
    stages = run_bench(player_home, "--long", "sitting")["sitting"]
    assert {"school", "jumpers", "last_flight_afar", "first_career"} < set(stages)
    assert all(0 < stage["now_mb"] <= stage["peak_mb"] for stage in stages.values())
    assert not any((player_home / name).exists() for name in ("careers", "replays"))


def test_ticks_are_timed_for_both_models_in_the_air_and_on_the_ground():
    flights = ("cruise", "ground", "water")
    names = {f"{model}_{flight}" for model in ("arcade", "realistic") for flight in flights}
    assert set(time_ticks()) == names


def test_an_unknown_scene_is_refused(capsys):
    assert main(["bench", "--scene", "forrest"]) == 2
    assert "forest" in capsys.readouterr().err


def test_a_spike_has_a_high_ratio_and_a_sustained_slowdown_does_not():
    ratios = compute_frame_ratios([0.02] * 300 + [0.08] + [0.02] * 300 + [0.05] * 300)
    assert ratios[300] == pytest.approx(4)
    assert ratios[750] == pytest.approx(1)


def test_the_tour_flies_low_and_fast():
    snapshots = fly_card("bench-forest", 60)[20:]
    assert not snapshots[-1].crashed
    assert (
        sum(snapshot.agl_m < 100 and snapshot.airspeed_mps > 90 for snapshot in snapshots)
        > len(snapshots) / 2
    )


def test_the_crash_card_crashes():
    assert fly_card("bench-crash", 2)[-1].crashed


@pytest.mark.parametrize("value", ["soon", "-1", "inf", "nan"])
def test_an_invalid_duration_is_named(capsys, value):
    with pytest.raises(SystemExit):
        main(["bench", "--seconds", value])
    assert f"'{value}' is not a number of seconds" in capsys.readouterr().err
