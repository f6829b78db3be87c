"""A career continued across two processes, each in a real window."""

import json
import sys

import msgspec
import pytest

from game.gameplay.career.state import Career
from game.screens.launch import DEFAULT_SEED
from game.storage.careers import inspect_save, list_career_directories
from tests.region_helpers import store_shared_region


@pytest.mark.sweep
def test_a_job_is_kept_and_quitting_in_flight_loses_only_that_flight(
    display, player_home, tmp_path
):
    def run_scenario(name):
        return json.loads(
            display.run_command(sys.executable, "-m", "tests.window.play_career", tmp_path, name)
        )

    store_shared_region(player_home, DEFAULT_SEED)
    first = run_scenario("begin")
    initial_career, paid_career = first["stages"]
    assert paid_career["flights"] == 1
    assert paid_career["money"] > initial_career["money"]
    assert paid_career["strip"] != initial_career["strip"]

    second = run_scenario("resume")
    assert second["stages"] == [paid_career] and second["board"] == first["board"]
    (directory,) = list_career_directories()
    assert inspect_save(directory).career == msgspec.convert(paid_career, Career)
