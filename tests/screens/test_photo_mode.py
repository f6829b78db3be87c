"""Photo mode, screenshots and the extra cameras, in the whole app."""

import errno
import math
import threading
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from game.gameplay.career.career_config import load_job_kinds
from game.gameplay.career.sample_jobs import find_sample_sheet
from game.render.cameras.drop import BOOM_LENGTHS_M
from game.screens.career.job_flight import start_job
from game.screens.launch import DEFAULT_SEED
from game.screens.photo import PhotoScreen
from game.storage import screenshots
from tests.app.app_driver import choose_item, run_until, start_run, tap_keys
from tests.input.virtual_device import make_gamepad
from tests.screens.test_career_screens import open_career, save_career

SEED = DEFAULT_SEED


def hold_keys(app, keys, frame_count=5):
    for key in keys:
        app.input.buttons.press_button("keyboard", key)
    for _ in range(frame_count):
        app.update_frame(0.1)
    for key in keys:
        app.input.buttons.release_button("keyboard", key)


def capture_screenshot(app):
    """Press F12, and return the toast that reports the result."""
    app.toasts.clear()
    tap_keys(app, "f12")
    app._screenshots._executor.submit(object).result()
    app.update_frame(0.0)
    return app.toasts.visible_toasts[-1]


def capture_pixels(app):
    with Image.open(capture_screenshot(app).detail) as image:
        return np.asarray(image, int)


def test_photo_mode_freezes_the_flight_and_leaving_restores_the_scene(app):
    screen = start_run(app)
    hold_keys(app, ["w"])
    scene = app.presenter.scene
    tap_keys(app, "escape")
    snapshot, pose, hour = (
        screen.flight.session.frame_snapshot,
        scene.camera_pose,
        scene.lighting_hour,
    )
    choose_item(app, "Photo mode")
    assert scene.camera_pose.attitude.almost_same_direction(pose.attitude, 1e-9)

    hold_keys(app, ["w", "r", "x", "l"])
    assert math.dist(scene.camera_position, pose.position) > 2
    assert app.stack.top_screen.camera.roll_deg > 10
    tap_keys(app, "arrow_up", "arrow_up", "arrow_left")
    assert scene.lighting_hour == pytest.approx(round(hour) - 0.25)  # The slider snaps to a step.
    tap_keys(app, "escape")
    while isinstance(app.stack.top_screen, PhotoScreen):
        app.update_frame(0.0)
    app.update_frame(0.0)
    assert scene.lighting_hour == pytest.approx(hour, abs=1e-9) and not scene.is_baking
    assert scene.camera_position == pytest.approx(pose.position)
    assert screen.flight.session.frame_snapshot == snapshot
    assert app.input.menu_input.stick_enabled


@pytest.mark.sweep
def test_a_photo_has_no_panel_and_ignores_the_render_scale(app):
    start_run(app)
    tap_keys(app, "f6")
    for _ in range(60):  # Scenery loads one chunk per frame.
        app.update_frame(0.0)
    expected = capture_pixels(app)
    assert expected.shape == (600, 1024, 3)
    assert expected[:20, :, 2].mean() > expected[:20, :, 0].mean(), "blue sky is at the top"
    tap_keys(app, "f7")
    app.presenter.viewport.set_render_scale(0.5)
    assert np.abs(capture_pixels(app) - expected).mean() < 0.1
    app.presenter.viewport.set_render_scale(1.0)


def test_a_gamepad_moves_the_camera_in_a_replay(app):
    start_run(app)
    hold_keys(app, ["w"], 20)
    tap_keys(app, "f4", "f6")
    replay_screen, scene, pad = app.stack.screens[-2], app.presenter.scene, make_gamepad()
    t, pose = replay_screen.t, scene.camera_pose
    pad.plug_in(app.input.devices)
    app.update_frame(0.1)
    pad.set_axis("left_y", -1.0)
    pad.set_axis("right_trigger", 1.0)
    hold_keys(app, [])
    offset = np.subtract(scene.camera_position, pose.position)
    assert offset @ pose.attitude.get_forward() > 1 and offset[2] > 0.5
    assert replay_screen.t == t and app.stack.screen_state.focus_index == 0
    pad.tap_button("b")
    hold_keys(app, [], 2)
    assert app.stack.top_screen is replay_screen


def test_the_hud_key_hides_and_shows_the_hud(app):
    view = start_run(app).view
    for is_hidden in (True, False):
        tap_keys(app, "f7")
        assert view._hud.canvas.node.is_hidden() == is_hidden


def test_a_full_disk_is_reported_from_the_worker_and_leaves_no_file(app, monkeypatch):
    threads = []

    def fail_to_write(*_):
        threads.append(threading.current_thread())
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fail_to_write)
    assert "No space left on device" in capture_screenshot(app).detail
    assert not list(screenshots.get_screenshot_directory().iterdir())
    assert threads and threading.main_thread() not in threads


def test_screenshots_of_the_same_second_are_all_kept(player_home):
    images = np.random.default_rng(1).integers(0, 256, (3, 5, 7, 3), np.uint8)
    paths = [screenshots.write_screenshot(image, datetime(2027, 1, 2, 3, 4, 5)) for image in images]
    assert paths[1].name == "gravelbar-2027-01-02-030405-2.png"
    for path, expected in zip(paths, images, strict=True):
        with Image.open(path) as image:
            assert np.array_equal(image, expected)


@pytest.mark.sweep
def test_the_drop_camera_follows_a_crate_only_while_its_key_is_held(app):
    open_career(app, save_career())
    session = app.stack.top_screen.session
    airdrop = next(kind for kind in load_job_kinds() if kind.job_type == "airdrop")
    start_job(session, find_sample_sheet(session.region, "arcade", airdrop))
    mission, scene = app.stack.top_screen.flight.mission, app.presenter.scene
    app.input.buttons.press_button("keyboard", "w")
    run_until(app, lambda: mission.snapshot.clearance_m > 30)
    tap_keys(app, "n")
    app.input.buttons.press_button("keyboard", "tab")
    hold_keys(app, [], 30)
    app.update_frame(0.0)  # The scene draws the props of the previous frame.
    crate_position = mission.props[-1].position
    assert math.dist(scene.camera_position, crate_position) < 2 * BOOM_LENGTHS_M["crate"]
    x, y, is_in_front = scene.project_point(crate_position)
    assert is_in_front and max(abs(x), abs(y)) < 0.5
    app.input.buttons.release_button("keyboard", "tab")
    hold_keys(app, [], 2)
    assert math.dist(scene.camera_position, mission.snapshot.position) < 30
