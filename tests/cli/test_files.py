import json
import shutil
from pathlib import Path

import pytest

from game.cli.main import main
from game.storage.bindings.binding import Binding
from game.storage.bindings.store import BindingStore
from game.storage.records import has_passed
from game.storage.settings import SettingsStore
from tests.player_directory import install_v1_player_directory

SAMPLES = Path(__file__).parents[1] / "samples"


def run_files(capsys):
    exit_code = main(["files", "--json"])
    return exit_code, json.loads(capsys.readouterr().out)


def read_tree(root):
    return {
        path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes())
        for path in (root, *root.rglob("*"))
    }


def select_fields(entries, *keys):
    return sorted(tuple(entry[key] for key in keys) for entry in entries)


def test_a_version_1_directory_opens_in_full_and_is_not_changed(player_home, capsys):
    install_v1_player_directory(player_home)
    original = read_tree(player_home)
    exit_code, listing = run_files(capsys)

    assert (exit_code, listing["errors"]) == (0, [])
    assert select_fields(listing["careers"], "pilot", "money", "flight_count") == [("Åsa", 130, 2)]
    assert select_fields(listing["career_backups"], "flight_count") == [(1,)]
    assert select_fields(
        listing["records"], "challenge", "aircraft", "value", "medal", "ghost_count"
    ) == [
        ("short_field", "dart", 56.8, "gold", 1),
        ("spot_landing", "pipit", 0.6, "gold", 1),
    ]
    assert select_fields(listing["replays"], "title", "seconds") == [
        ("Short take-off and landing", pytest.approx(108.675)),
        ("Spot landing", pytest.approx(47.40833)),
    ]
    listed_paths = {entry["path"] for entries in listing.values() for entry in entries}
    listed_paths |= {entry["model"] for entry in listing["aircraft"]}
    assert listed_paths == {str(path) for path in original if path.is_file()}

    assert has_passed("taxiing", "arcade") and not has_passed("taxiing", "realistic")
    assert SettingsStore().current.units == "metric"
    assert BindingStore().bindings["keyboard"]["brake"] == (Binding("tab"),)
    assert read_tree(player_home) == original


def test_the_paint_file_is_listed_and_an_invalid_entry_is_reported(player_home, capsys):
    path = shutil.copyfile(SAMPLES / "v1-paint.toml", player_home / "paint.toml")
    exit_code, listing = run_files(capsys)
    assert (exit_code, listing["paint"]) == (0, [{"path": str(path)}])
    path.write_text(path.read_text().replace("#0D5FD6", "blue"))
    exit_code, listing = run_files(capsys)
    (error,) = listing["errors"]
    assert (exit_code, error["path"]) == (1, str(path))
    assert "[jaeger] trim: must be a colour" in error["message"]


def test_every_damaged_file_is_reported_and_is_not_changed(player_home, capsys):
    install_v1_player_directory(player_home)
    paths = [path for path in player_home.rglob("*.*") if path.suffix != ".glb"]
    for path in paths:
        path.write_bytes(path.read_bytes()[:-10] + b"\n=\n")
    original = read_tree(player_home)
    exit_code, listing = run_files(capsys)
    assert exit_code == 1
    assert {error["path"] for error in listing["errors"]} == set(map(str, paths))
    assert read_tree(player_home) == original


@pytest.mark.parametrize(
    ("pattern", "size_bytes", "cause"),
    [
        ("aircraft/dart.glb", 600, "dart.glb"),
        ("careers/*/island.region", None, "island.region  No such file"),
        ("careers/*/career.json", None, "career.json  No such file"),
    ],
)
def test_a_missing_or_truncated_dependency_is_named(
    player_home, capsys, pattern, size_bytes, cause
):
    install_v1_player_directory(player_home)
    (path,) = player_home.glob(pattern)
    data = path.read_bytes()
    path.unlink()
    if size_bytes:
        path.write_bytes(data[:size_bytes])
    assert main(["files"]) == 1
    lines = capsys.readouterr().out.splitlines()
    (error_line,) = [line for line in lines if line.startswith("ERROR")]
    assert cause in error_line and lines[-1].endswith("1 unreadable")


def test_a_missing_directory_is_empty_and_is_not_created(player_home, capsys):
    shutil.rmtree(player_home)
    exit_code, listing = run_files(capsys)
    assert exit_code == 0 and not any(listing.values()) and not player_home.exists()
    assert {"careers", "records", "replays", "errors"} <= set(listing)


def test_a_directory_that_cannot_be_listed_is_an_error(player_home, capsys):
    player_home.rmdir()
    player_home.touch()
    exit_code, listing = run_files(capsys)
    assert (exit_code, select_fields(listing["errors"], "path")) == (1, [(str(player_home),)])
