"""Which resources the app retains and frees, and which frames it skips."""

import gc
import time
import weakref
from contextlib import contextmanager

import numpy as np
import pytest

from game.benchmark.harness import TimedApp
from game.benchmark.session_memory import ScriptedPlayer
from game.screens.launch import DEFAULT_SEED, create_title_screen
from game.screens.wind_tunnel import TunnelScreen
from game.storage.region_file import encode_region
from game.storage.settings import SettingsStore
from tests.app.app_driver import open_offscreen_app, start_run, tap_keys
from tests.region_helpers import get_shared_region, store_shared_region
from tests.stress.monkey import disable_rendering, install_region_and_window_stubs


@pytest.fixture
def app(player_home):
    with open_offscreen_app(player_home) as app:
        yield app


def get_image_bytes(seed):
    return encode_region(get_shared_region(seed))


def capture_image(app):
    app.update_frame(0.0)
    app.window.draw_frame()
    return np.frombuffer(app.window.output.get_screenshot().get_ram_image().get_data(), np.uint8)


def assert_freed(region_reference, timeout_s=20):
    """Waits up to `timeout_s`, because the chart thread holds the region while it draws."""
    deadline_s = time.monotonic() + timeout_s
    while region_reference() and time.monotonic() < deadline_s:
        time.sleep(0.05)
    assert region_reference() is None


@pytest.mark.sweep
def test_an_old_region_is_freed_after_each_way_of_changing_region(player_home, monkeypatch):
    collect_garbage = gc.collect
    install_region_and_window_stubs(monkeypatch)
    disable_rendering(monkeypatch)
    monkeypatch.setattr(gc, "collect", collect_garbage)
    store_shared_region(player_home, DEFAULT_SEED)
    with TimedApp(SettingsStore(), (1024, 600), offscreen=True) as app:
        app.show_title = lambda: app.replace_screen_stack(create_title_screen(app))
        app.show_title()
        player = ScriptedPlayer(app)

        @contextmanager
        def assert_region_change(seed):
            """Only the last flight may keep the old region, and the next flight replaces it."""
            old_region = weakref.ref(app.presenter.terrain)
            yield
            assert app.presenter.terrain.seed == seed
            player.choose_items("Free flight", "Take off")
            player.fly_and_leave()
            assert_freed(old_region)

        original_region = weakref.ref(app.presenter.terrain)
        player.choose_items("Career", "Begin", "Title screen", "Continue", "Title screen")
        assert app.presenter.terrain is original_region()
        with assert_region_change(11):
            player.fly_in_region(11)
        flight_time_s = app.regions.last_flight.track.end_t
        with assert_region_change(12):
            player.open_challenge_in(12)
            player.choose_items("Replays", "The last flight")
            assert app.presenter.terrain.seed == 11
            assert app.stack.top_screen.replay.track.end_t == flight_time_s
            player.choose_items("Save", "Back", "Back")
        with assert_region_change(13):
            player.start_career_in(13)
        player.choose_items("Replays", "Free flight")
        assert app.presenter.terrain.seed == 11
        with assert_region_change(13):
            player.tap_keys("escape", "escape")
        with assert_region_change(DEFAULT_SEED):
            player.open_first_career()


@pytest.mark.sweep
def test_a_page_and_the_tunnel_leave_the_scene_as_they_found_it(app):
    screen = start_run(app)
    scene, before = app.presenter.scene, capture_image(app)
    tap_keys(app, "escape")
    assert np.mean(capture_image(app) != before) > 0.1
    app.stack.push_screen(tunnel := TunnelScreen(app))
    capture_image(app)
    assert app.stack.top_screen is tunnel
    screen.restart_flight()
    assert app.presenter.scene is scene
    assert np.mean(capture_image(app) != before) < 0.05


@pytest.mark.sweep
def test_a_replay_shares_the_loaded_region_and_never_replaces_it(app):
    start_run(app)
    region = app.regions.current_region
    assert (
        app.regions.read_replay_region(memoryview(get_image_bytes(DEFAULT_SEED)), "own") is region
    )
    assert app.regions.read_replay_region(memoryview(get_image_bytes(1)), "a friend's").seed == 1
    assert app.regions.current_region is region


@pytest.mark.sweep
def test_a_drawn_scene_does_not_keep_its_region(app):
    app.show_title()
    capture_image(app)
    old_region = weakref.ref(app.presenter.terrain)
    app.regions.switch_to_encoded_region(get_image_bytes(1), "another")
    assert_freed(old_region)
