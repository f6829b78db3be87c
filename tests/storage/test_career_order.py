"""The order of stored careers, and the upgrade of version 1 saves."""

import os
import shutil
import time
from pathlib import Path

import pytest
from msgspec.structs import replace

from game.storage.career_saves import (
    MAX_TIMESTAMP_MS,
    REGION_FILENAME,
    SAVE_FILENAME,
    SaveMetadata,
    read_save,
    write_save,
)
from game.storage.careers import CareerFile, inspect_save, list_career_directories
from game.storage.open_careers import OpenCareers

SAMPLES = Path(__file__).parents[1] / "samples"
V1_TEXT = (SAMPLES / "career-v1.json").read_text("utf-8")


def store_v1_career(home, name, flight_time_s=224, save_time_s=1000, region_time_s=1000):
    directory = home / "careers" / name
    directory.mkdir(parents=True)
    (directory / SAVE_FILENAME).write_text(V1_TEXT.replace("224.0", str(flight_time_s)), "utf-8")
    (directory / REGION_FILENAME).touch()
    os.utime(directory / SAVE_FILENAME, (save_time_s, save_time_s))
    os.utime(directory / REGION_FILENAME, (region_time_s, region_time_s))
    return directory


def play_career(directory, earnings=1):
    careers = OpenCareers()
    file = careers.open_career(directory)
    careers.activate_career(file)
    if earnings:
        assert not file.save_career(replace(file.career, money=file.career.money + earnings))
    careers.deactivate_career(file)


def list_names():
    return "".join(directory.name for directory in list_career_directories())


def test_the_v2_sample_holds_the_v1_career_and_its_metadata():
    career, metadata = read_save(SAMPLES / "career-v2.json")
    assert read_save(SAMPLES / "career-v1.json") == (career, SaveMetadata())
    assert metadata.last_played_ms == 1_799_000_000_000 and len(metadata.strips_digest) == 64
    assert career.region_id.key == "1-v3"


def test_the_order_survives_a_copy_that_reverses_file_times(player_home):
    directories = [store_v1_career(player_home, name) for name in "bca"]
    for directory in directories:
        play_career(directory)
    for index, directory in enumerate(directories):
        os.utime(directory / SAVE_FILENAME, (9000 - 1000 * index,) * 2)
    assert list_names() == "acb"


@pytest.mark.parametrize("earnings", [0, 1])
def test_the_order_survives_a_clock_that_goes_back(player_home, monkeypatch, earnings):
    for name, clock_s in (("b", 4e9), ("c", 1e9), ("a", 0)):
        monkeypatch.setattr(time, "time_ns", lambda clock_s=clock_s: int(clock_s * 1e9))
        directory = store_v1_career(player_home, name)
        play_career(directory)
    play_career(directory.with_name("c"), earnings)
    assert list_names() == "cab"


def test_the_largest_timestamp_does_not_block_other_saves(player_home):
    first, second = (store_v1_career(player_home, name) for name in "ab")
    write_save(first / SAVE_FILENAME, inspect_save(first).career, SaveMetadata(MAX_TIMESTAMP_MS))
    play_career(second)
    assert inspect_save(second).career.money == 421


@pytest.mark.parametrize(("region_time_s", "expected"), [(1000, "ab"), (10, "ba")])
def test_v1_saves_use_file_times_only_if_not_copied(player_home, region_time_s, expected):
    store_v1_career(player_home, "a", 5000, 1001, region_time_s)
    store_v1_career(player_home, "b", 300, 1002)
    assert list_names() == expected


def test_a_v1_save_is_unchanged_by_opening_and_copied_before_a_change(player_home):
    directory = store_v1_career(player_home, "a")
    original = (directory / SAVE_FILENAME).read_bytes()
    play_career(directory, earnings=0)
    assert (directory / SAVE_FILENAME).read_bytes() == original
    play_career(directory)
    assert (directory / "career.v1.json").read_bytes() == original
    assert inspect_save(directory).career.money == 421


def test_switching_careers_keeps_the_previous_save(player_home):
    first = store_v1_career(player_home, "a")
    play_career(first)
    play_career(shutil.copytree(first, first.with_name("b")))
    play_career(first, earnings=0)
    assert (
        list_names() == "ab"
        and CareerFile.open_directory(first, use_previous=True).career.money == 420
    )
