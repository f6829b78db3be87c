"""The first lesson from a first start; then a challenge, its debrief, its replay and its ghost."""

import json
import sys

import pytest

from game.screens.launch import DEFAULT_SEED
from game.storage.records import has_passed, list_all_records
from tests.region_helpers import store_shared_region
from tests.window.harness import SMALL_WINDOW_SIZE


@pytest.mark.sweep
def test_a_newcomer_passes_a_lesson_and_then_chases_their_own_ghost(display, player_home, tmp_path):
    store_shared_region(player_home, DEFAULT_SEED)
    report = json.loads(
        display.run_command(
            sys.executable, "-m", "tests.window.play_school", tmp_path, *SMALL_WINDOW_SIZE
        )
    )
    screens = report["screens"]
    assert screens["welcome"] == "WelcomeScreen" and screens["title"] == "TitleScreen"
    assert report["passed"] and has_passed("taxiing", "arcade")
    assert screens["debrief"] == "ResultScreen" and "Replay" in screens["replay"]
    assert report["ghosts"] == [False, True] and report["lead_m"] > 5

    (file,) = list_all_records().files
    assert file.challenge == "short_field"
    assert file.record.value == report["result_value"] and file.record.medal
