"""A flight on floats from dock to dock, in a real window."""

import json
import sys

import pytest

from game.screens.launch import DEFAULT_SEED
from tests.region_helpers import store_shared_region
from tests.window.harness import SMALL_WINDOW_SIZE
from tests.window.play_floats import STAGES


@pytest.mark.sweep
def test_real_keys_leave_a_dock_and_tie_up_on_another_lake(display, player_home, tmp_path):
    store_shared_region(player_home, DEFAULT_SEED)
    command = sys.executable, "-m", "tests.window.play_floats", tmp_path, *SMALL_WINDOW_SIZE
    report = json.loads(display.run_command(*command))
    assert report["stages"] == ["menu", "at-the-dock", *STAGES], report
    assert report["landed_at"] == [report["destination"]] and report["is_tied"]
