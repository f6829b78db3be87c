"""The window itself: the options of `fly`, resizing, pausing, and having no display."""

import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from game.ui import theme
from tests.window.harness import TIMEOUT_S, GameProcess


def measure_colour_fraction(image, colour):
    pixels = np.asarray(image.convert("RGB"), float)
    return (np.abs(pixels - np.array(colour[:3]) * 255).max(axis=2) < 2).mean()


def is_pause_menu_visible(game):
    return measure_colour_fraction(game.capture_window(), theme.SLATE) > 0.05


def test_with_no_display_it_says_so_in_one_line():
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    command = [sys.executable, "-m", "game", "fly"]
    process = subprocess.run(
        command, env=environment, capture_output=True, text=True, timeout=TIMEOUT_S
    )
    assert (process.returncode, process.stdout) == (1, "")
    assert process.stderr.count("\n") == 1 and "no display" in process.stderr


@pytest.mark.sweep
def test_the_autopilot_flies_for_the_given_duration_and_saves_a_screenshot(display, player_home):
    screenshot_path = player_home / "last frame.png"
    options = ("--autopilot", "--seconds", 3, "--no-vsync", "--screenshot", screenshot_path)
    with GameProcess(display, player_home, "fly", *options, should_focus=False) as game:
        assert game.wait_for_exit() == 0 and game.output == ""
        game.wait_until(lambda: game.last_row.t == 3, "the last row")
        assert len(game.rows) == 31 and game.last_row.airspeed_mps > 3
    image = Image.open(screenshot_path)
    assert image.size == (480, 270) and len(image.getcolors(200_000)) > 2000
    assert not (player_home / "settings.toml").exists()  # Options apply to one launch.


@pytest.mark.sweep
def test_it_survives_resizing_pausing_and_a_new_window_for_vsync(display, player_home):
    with GameProcess(display, player_home, "fly") as game:
        game.resize_window(700, 240)
        game.tap_keys("escape")
        game.wait_until(lambda: is_pause_menu_visible(game), "the pause menu")
        menu = game.capture_window()
        left, right = (menu.crop((x, 0, x + 350, 240)) for x in (0, 350))
        left_fraction = measure_colour_fraction(left, theme.SLATE)
        assert abs(left_fraction - measure_colour_fraction(right, theme.SLATE)) < 0.03

        first_window_id = game.window_id
        (player_home / "settings.toml").write_text("vsync = false\n")
        game.wait_until(
            lambda: game.find_window_ids() not in ("", first_window_id), "the new window"
        )
        game.focus_window()
        game.wait_until(lambda: is_pause_menu_visible(game), "the pause menu")
        assert game.capture_window().size == (700, 240)
        game.tap_keys("escape")
        with game.hold_keys("w"):
            game.wait_for_row(lambda row: row.throttle > 0.3)
        assert game.output == ""


def test_a_watched_card_runs_to_its_end_and_prints_its_summary(display, player_home):
    card = player_home / "crate.toml"
    card.write_text(
        "seconds = 1\n[body]\nmass_kg = 60\nsize_m = [1, 1, 1]\n[start]\nheight_m = 30\n"
    )
    with GameProcess(display, player_home, "run", card, "--watch", should_focus=False) as game:
        assert game.wait_for_exit() == 0
        assert "60 kg, 1.0 s" in game.output.splitlines()[0]
