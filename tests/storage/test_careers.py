"""Career storage with killed processes, full disks, corrupt files and concurrent games."""

import errno
import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from msgspec.structs import replace

from game.common.errors import InputError
from game.gameplay.career.state import MAX_NAME_LENGTH, create_career, sanitize_pilot_name
from game.storage.career_saves import PREVIOUS_FILENAME, REGION_FILENAME, SAVE_FILENAME
from game.storage.careers import CareerFile, inspect_save, list_career_directories
from game.storage.region_file import read_region
from tests.region_helpers import get_shared_region

SAMPLE = Path(__file__).parents[1] / "samples" / "career-v1.json"
# Prints the money after each successful save.
SAVE_LOOP_SCRIPT = """
import sys
from pathlib import Path
from msgspec.structs import replace
from game.storage.careers import CareerFile
file = CareerFile.open_directory(Path(sys.argv[1]))
while not file.save_career(replace(file.career, money=file.career.money + 1)):
    print(file.career.money, flush=True)
"""


@pytest.fixture
def directory(player_home):
    directory = player_home / "careers" / "sample"
    directory.mkdir(parents=True)
    shutil.copyfile(SAMPLE, directory / SAVE_FILENAME)
    return directory


def save_money(file, money):
    return file.save_career(replace(file.career, money=money))


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir() if path.name != "lock"}


def start_save_loop(directory):
    return subprocess.Popen(
        [sys.executable, "-c", SAVE_LOOP_SCRIPT, directory], stdout=subprocess.PIPE, text=True
    )


def test_the_sample_reads(directory):
    career = inspect_save(directory).career
    assert (career.pilot, career.money, career.active_aircraft.upgrades) == ("Åsa", 420, ("tyres",))
    assert career.log[0].grade == "B"


def test_a_career_keeps_its_own_region_and_its_name_is_no_path(player_home):
    region = get_shared_region()
    career = create_career("../../飛行士\x00\x01\n/x", region, 1)
    file = CareerFile.create_new(career, region)
    assert not file.save_career(career)
    file.release_lock()
    assert [path.name for path in player_home.iterdir()] == ["careers"]
    (directory,) = list_career_directories()
    reopened = CareerFile.open_directory(directory)
    assert directory.name.isalnum() and reopened.career.pilot == "../../飛行士 /x"
    assert read_region(reopened.directory / REGION_FILENAME).strips == region.strips


@given(st.text(st.characters(exclude_categories=())))
@example("\ud800\x1b[2J\u2028")
def test_any_name_becomes_one_short_line_that_can_be_stored(raw_name):
    name = sanitize_pilot_name(raw_name)
    assert name.encode() and len(name) <= MAX_NAME_LENGTH and name.splitlines() == [name]
    assert min(name) >= " " and sanitize_pilot_name(name) == name


@pytest.mark.parametrize("kill_count", [4, pytest.param(60, marks=pytest.mark.sweep)])
def test_killed_while_saving_it_opens_the_old_save_or_the_new(directory, kill_count):
    rng = random.Random(kill_count)
    for _ in range(kill_count):
        with start_save_loop(directory) as child:
            output_lines = [child.stdout.readline()]
            with pytest.raises(InputError, match="another copy"):
                CareerFile.open_directory(directory)
            time.sleep(rng.uniform(0, 0.05))
            child.kill()
            last_money = int([*output_lines, *child.stdout][-1])
        status = inspect_save(directory)
        assert status.career.money in (last_money, last_money + 1) and status.previous_career


@pytest.mark.parametrize(
    ("function_name", "error_code"),
    [("fsync", errno.ENOSPC), ("open", errno.EROFS), ("open", errno.EACCES)],
)
def test_a_write_error_is_reported_and_a_retry_succeeds(directory, function_name, error_code):
    def raise_os_error(*_, **__):
        raise OSError(error_code, os.strerror(error_code))

    before = read_files(directory)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, function_name, raise_os_error)
        file = CareerFile.open_directory(directory)
        assert os.strerror(error_code) in save_money(file, 999)
    assert file.career.money == 999 and file.has_unsaved_changes and read_files(directory) == before
    assert not file.save_career(file.career) and inspect_save(directory).career.money == 999


@pytest.mark.parametrize(
    "corrupt_data", [b"", b"\0" * 500, SAMPLE.read_bytes()[:300], b"[" * 100_000]
)
def test_a_damaged_save_is_kept_and_the_last_good_one_offered(directory, corrupt_data):
    file = CareerFile.open_directory(directory)
    save_money(file, 500), save_money(file, 600), file.release_lock()
    (directory / SAVE_FILENAME).write_bytes(corrupt_data)
    before = read_files(directory)
    with pytest.raises(InputError, match=SAVE_FILENAME):
        CareerFile.open_directory(directory)
    assert read_files(directory) == before and list_career_directories() == [directory]
    file = CareerFile.open_directory(directory, use_previous=True)
    assert file.career.money == 500 and not file.save_career(file.career)
    assert inspect_save(directory).career.money == 500
    assert [path.read_bytes() for path in directory.glob("damaged-*")] == [corrupt_data]


def test_a_newer_save_is_refused_untouched(directory):
    file = CareerFile.open_directory(directory)
    save_money(file, 500), file.release_lock()
    (directory / SAVE_FILENAME).write_bytes(
        SAMPLE.read_bytes().replace(b'"version": 1', b'"version": 99')
    )
    before = read_files(directory)
    for use_previous in (False, True):
        with pytest.raises(InputError, match="newer"):
            CareerFile.open_directory(directory, use_previous)
    assert save_money(file, 600) and read_files(directory) == before and PREVIOUS_FILENAME in before


def test_a_stale_copy_does_not_overwrite(directory):
    first = CareerFile.open_directory(directory)
    first.release_lock()
    second = CareerFile.open_directory(directory)
    assert not save_money(second, 700) and "another copy" in save_money(first, 1)
    second.release_lock()
    assert "Another copy" in save_money(first, 2) and inspect_save(directory).career.money == 700
