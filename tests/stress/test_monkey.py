"""Random input on every screen. The sweep is 100,000 inputs."""

import errno
import os
from collections import Counter
from contextlib import contextmanager

import pytest

from game.screens.launch import DEFAULT_SEED
from game.screens.title import TitleScreen
from game.world.region_id import RegionId
from tests.app.app_driver import open_offscreen_app, start_run, tap_keys
from tests.input.virtual_device import make_gamepad
from tests.stress.monkey import (
    MonkeyTester,
    disable_rendering,
    install_region_and_window_stubs,
    save_finished_career,
)


@contextmanager
def start_monkey(home, monkeypatch, seed, expensive_probability=0.0):
    model = ("arcade", "realistic")[seed % 2]
    (home / "settings.toml").write_text(f'quality = "low"\nmodel = "{model}"\n')
    install_region_and_window_stubs(monkeypatch)
    with open_offscreen_app(home) as app:
        region = app.regions.load_region(RegionId(DEFAULT_SEED))
        if seed % 3:
            save_finished_career(region)
        app.replace_screen_stack(TitleScreen(app, region, welcome=True))
        yield MonkeyTester(app, monkeypatch, seed, expensive_probability)


def run_monkey(monkey, input_count) -> Counter:
    while monkey.input_counts.total() < input_count:
        monkey.run_frame()
    monkey.check_saves()
    return monkey.screen_counts


def read_files(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


def test_random_input_breaks_nothing(player_home, monkeypatch):
    disable_rendering(monkeypatch)
    with start_monkey(player_home, monkeypatch, 1) as monkey:
        assert len(run_monkey(monkey, 500)) >= 5


@pytest.mark.sweep
@pytest.mark.parametrize("seed", range(20))
def test_much_random_input_breaks_nothing(player_home, monkeypatch, seed):
    if seed >= 2:
        disable_rendering(monkeypatch)
    with start_monkey(player_home, monkeypatch, seed, expensive_probability=0.03) as monkey:
        assert len(run_monkey(monkey, 5000)) >= 15


@pytest.mark.sweep
@pytest.mark.parametrize("error_code", [errno.ENOSPC, errno.EROFS], ids=errno.errorcode.get)
def test_write_errors_neither_stop_play_nor_lose_data(player_home, monkeypatch, error_code):
    def raise_os_error(*_, **__):
        raise OSError(error_code, os.strerror(error_code))

    disable_rendering(monkeypatch)
    with start_monkey(player_home, monkeypatch, 1) as monkey:
        before, monkey.expects_saves = read_files(player_home), False
        monkeypatch.setattr(
            "os.fsync" if error_code == errno.ENOSPC else "tempfile.mkstemp", raise_os_error
        )
        while monkey.input_counts.total() < 3000:
            monkey.run_frame()
    assert monkey.screen_counts["HubScreen"] and monkey.screen_counts["SettingsScreen"]
    after = read_files(player_home)
    assert b"unsaved changes" in after.pop(player_home / "gravelbar.log")
    assert {path: data for path, data in after.items() if data} == {
        path: data for path, data in before.items() if data
    }


def test_two_presses_of_back_in_one_frame_close_only_the_menu(player_home, monkeypatch):
    disable_rendering(monkeypatch)
    with open_offscreen_app(player_home) as app:
        controller = make_gamepad().plug_in(app.input.devices)
        flight = start_run(app)
        tap_keys(app, "f1")
        controller.tap_button("b")
        tap_keys(app, "escape")
        assert app.stack.screens == [flight]
