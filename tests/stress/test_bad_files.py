"""Invalid files and unwritable paths are rejected with a message that gives the cause."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from game.cli.main import main
from game.gameplay.career.state import create_career
from game.storage.bindings.parser import read_keys_file
from game.storage.career_saves import CAREER_FORMAT, SAVE_FILENAME
from game.storage.careers import CareerFile, inspect_save
from game.storage.settings import read_settings
from tests.region_helpers import get_shared_region, store_shared_region

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs rlimits and /dev/full")

SMALL_FILE_KINDS = ("keys", "settings", "aircraft", "card", "box", "record", "career", "ghost")
LARGE_FILE_KINDS = ("replay", "region", "model")
OVERLONG_NAME = "x" * 300


def assert_rejected_or_usable(seed, count, kinds):
    get_shared_region()
    command = [sys.executable, "-m", "tests.stress.fuzz_runner", str(seed), str(count), *kinds]
    process = subprocess.run(
        command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=900
    )
    assert process.returncode == 0, process.stderr
    results = json.loads(process.stdout)
    assert {kind: results[kind]["faults"] for kind in kinds} == {kind: [] for kind in kinds}
    assert all(results[kind]["rejected"] > 15 for kind in kinds)


def test_mutated_files():
    assert_rejected_or_usable(0, 8, SMALL_FILE_KINDS)


@pytest.mark.sweep
@pytest.mark.parametrize("kind", SMALL_FILE_KINDS + LARGE_FILE_KINDS)
def test_many_mutated_files(kind):
    assert_rejected_or_usable(1, 150 if kind in LARGE_FILE_KINDS else 1000, [kind])


def test_an_oversized_number_for_a_key_invalidates_only_its_line(tmp_path):
    path = tmp_path / "keys.toml"
    path.write_text(f'[keyboard]\nbrake = 0x{"f" * 5000}\ncamera = 7\nchart = "None"')
    layer, (problem,) = read_keys_file(path, {})
    assert "brake: expected a name in quotes" in problem
    assert {action: len(keys) for action, keys in layer["keyboard"].items()} == {
        "camera": 1,
        "chart": 0,
    }


@pytest.mark.parametrize("key", ["version", "model", "sensitivity"])
def test_an_oversized_number_for_a_setting_invalidates_only_its_line(tmp_path, key):
    path = tmp_path / "settings.toml"
    path.write_text(f"{key} = 0x{'f' * 5000}\nvsync = false\n")
    settings, (problem,) = read_settings(path)
    assert not settings.vsync and f"{key}: the number is too large" in problem


def test_a_career_past_its_limits_is_not_saved_over_a_good_one():
    career_at_limit = replace(create_career("Ada", get_shared_region(), 5), money=10**12)
    file = CareerFile.create_new(career_at_limit, get_shared_region())
    assert not file.save_career(career_at_limit)
    assert "passed a limit" in file.save_career(
        replace(career_at_limit, money=career_at_limit.money + 1)
    )
    file.release_lock()
    assert inspect_save(file.directory).career == career_at_limit

    CAREER_FORMAT.write_json(
        file.directory / SAVE_FILENAME, replace(career_at_limit, visited_indexes=(0,) * 201)
    )
    assert "length <= 200 - at `$.visited`" in inspect_save(file.directory).error_message


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "take-off", "--telemetry", "/dev/full"], "/dev/full: No space left"),
        (["run", "take-off", "--telemetry", "."], ".: Is a directory"),
        (["run", "take-off", "--telemetry", "no/such.csv"], "no/such.csv: No such file"),
        (["run", OVERLONG_NAME], "File name too long"),
        (["replay", OVERLONG_NAME], "File name too long"),
        (["keys", OVERLONG_NAME], "File name too long"),
        (["fly", "--telemetry", "."], ".: Is a directory"),
        (["fly", "--screenshot", "."], ".: Is a directory"),
        (["fly", "--screenshot", f"{OVERLONG_NAME}/a.png"], "File name too long"),
        (["map", "--seed", "1", "--png", "."], ".: Is a directory"),
        (["map", "--seed", "1", "--png", OVERLONG_NAME], "File name too long"),
        (["map", "--seed", "1", "--png", "/dev/full"], "No space left"),
    ],
    ids=lambda value: " ".join(value)[:40] if isinstance(value, list) else "",
)
def test_the_error_names_an_unusable_path(arguments, cause, player_home, monkeypatch, capsys):
    monkeypatch.chdir(player_home)
    if "map" in arguments:
        store_shared_region(player_home)
        monkeypatch.setattr("game.cli.map.render_chart_png", lambda region: b"a picture")
    assert main(arguments) == 2
    assert cause in capsys.readouterr().err
