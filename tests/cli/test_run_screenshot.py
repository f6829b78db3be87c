"""`run --screenshot` and `bench --offscreen`, each in a process with no display."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from game.cli.main import main
from tests.region_helpers import store_shared_region
from tests.sweep_helpers import mark_sweep_cases

CARD = "seconds = 0.5\nstart = {height_m = 20, speed_mps = 40}\n"


def run_without_display(*arguments):
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    command = [sys.executable, "-m", "game", *map(str, arguments)]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert result.returncode == 0 and "(error)" not in result.stderr, result.stderr
    return result.stdout


def take_screenshot(directory, *options, card=CARD, quality="low"):
    card_path, image_path = directory / "card.toml", directory / "last.png"
    card_path.write_text(card)
    view_options = "--quality", quality, "--size", "320x200", *options
    summary = run_without_display("run", card_path, "--screenshot", image_path, *view_options)
    assert "0.5 s" in summary
    with Image.open(image_path) as image:
        return np.asarray(image, int)


@pytest.mark.sweep
def test_a_screenshot_needs_no_display_and_stores_no_settings(tmp_path, player_home):
    pixels = take_screenshot(tmp_path)
    assert pixels.shape == (200, 320, 3)
    sky, grass = pixels[20, 60], pixels[150, 100]
    assert sky[2] > sky[0]
    assert grass[1] > grass[2]
    assert not (player_home / "settings.toml").exists()


@pytest.mark.parametrize("quality", mark_sweep_cases(["low", "medium", "high"], ["low"]))
def test_a_whole_frame_of_a_region_is_drawn_without_errors(tmp_path, player_home, quality):
    store_shared_region(player_home, 1)
    pixels = take_screenshot(
        tmp_path, "--no-hud", card="seconds = 0.5\nworld.seed = 1\n", quality=quality
    )
    red, green, blue = np.moveaxis(pixels, 2, 0)
    is_sky, is_yellow_paint = blue > red + 30, (red > blue + 90) & (green > blue + 50)
    assert is_sky[:40].mean() > 0.2 and is_sky[-40:].mean() < 0.05
    assert is_yellow_paint[80:160, 80:240].mean() > 0.02
    assert (pixels.max(axis=2) == 0).mean() < 0.001  # A NaN in an HDR pass spreads as black.


@pytest.mark.sweep
def test_the_camera_and_hud_options_change_the_image(tmp_path):
    def get_changed_fraction(first, second):
        return (np.abs(first - second).max(axis=2) > 20).mean()

    bare = take_screenshot(tmp_path, "--no-hud")
    assert 0.01 < get_changed_fraction(bare, take_screenshot(tmp_path)) < 0.3
    cockpit = take_screenshot(tmp_path, "--no-hud", "--camera", "cockpit")
    assert get_changed_fraction(bare, cockpit) > 0.3


@pytest.mark.sweep
def test_the_benchmark_runs_offscreen(player_home):
    store_shared_region(player_home, 7)
    options = "--scene", "high", "--seconds", 0.2, "--quality", "low", "--size", "320x200"
    report = json.loads(run_without_display("bench", "--offscreen", "--json", *options))
    assert report["scenes"]["high"]["median_ms"] > 0


def test_a_screenshot_never_replaces_the_card(tmp_path):
    path = tmp_path / "card.toml"
    path.write_text(CARD)
    assert main(["run", str(path), "--screenshot", str(path)]) == 2
    assert path.read_text() == CARD


def test_a_view_option_without_a_view_is_refused(capsys):
    assert main(["run", "take-off", "--no-hud"]) == 2
    assert "--no-hud needs --screenshot or --watch" in capsys.readouterr().err
