import json
import multiprocessing
import random
import shutil

import pytest

from game.aircraft.aircraft_file import list_aircraft_names, load_aircraft
from game.autopilot.flight_envelope import FlightEnvelope
from game.common.errors import InputError
from game.gameplay.challenges.registry import CHALLENGES
from game.sim.snapshot import Snapshot
from game.sim.trajectory import TrajectoryRecorder
from game.storage.record_store import EarlierRecord, RecordStore
from game.storage.records import (
    RECORD_FORMAT,
    Record,
    consume_first_launch,
    has_passed,
    list_all_records,
    mark_passed,
)
from game.storage.replays.ghosts import encode_ghost, read_ghost
from tests.record_setup import (
    SAMPLE_DIRECTORY,
    V1_SEED,
    V1_VALUE,
    install_v1_record,
    install_with_thrust,
)
from tests.region_helpers import get_shared_region


def open_store(aircraft="pipit", challenge="spot_landing", model="arcade", seed=V1_SEED):
    return RecordStore(
        get_shared_region(seed), challenge, FlightEnvelope(load_aircraft(aircraft), model)
    )


def make_track(east_m=0.0):
    return TrajectoryRecorder(Snapshot(east_m=east_m), bounding_radius_m=5).build_trajectory()


def submit_value(value, **selection):
    """The ghost's east coordinate is `value`, which identifies it."""
    return open_store(**selection).submit_result(value, [make_track(value)])


def get_ghost_east_m(store, stage=0):
    return round(store.load_ghost(stage).sample_at(0).east_m, 2)


def list_earlier_records(aircraft="pipit", **selection):
    installed = [load_aircraft(key) for key in list_aircraft_names()]
    return open_store(aircraft, **selection).list_earlier_records(installed)


def list_reasons(aircraft="pipit", **selection):
    return [record.reason for record in list_earlier_records(aircraft, **selection)]


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def test_only_a_better_result_is_stored_and_it_replaces_the_old_ghosts(player_home):
    assert open_store().best_value is None
    assert [submit_value(value) for value in (10, 10, 11)] == [True, False, False]
    assert get_ghost_east_m(open_store()) == 10

    assert open_store().submit_result(0, [make_track(1), make_track(2)])
    store = open_store()
    assert (store.best_value, store.best_medal) == (0, "gold")
    assert [get_ghost_east_m(store, stage) for stage in (0, 1)] == [1, 2]
    assert len(read_files(player_home)) == 3 and not submit_value(1)


def test_more_points_are_better():
    assert [submit_value(score, challenge="engine_out") for score in (20, 30, 25)] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize(
    "selection",
    [{"seed": 1}, {"challenge": "short_field"}, {"model": "realistic"}, {"aircraft": "ibex"}],
)
def test_each_selection_has_its_own_records(selection):
    submit_value(10)
    assert open_store(**selection).best_value is None and list_earlier_records(**selection) == []


def test_an_edit_starts_a_new_record_and_undoing_it_restores_the_old_one():
    install_with_thrust("mine", 4000)
    submit_value(10, aircraft="mine")
    install_with_thrust("mine", 9000)
    assert open_store("mine").best_value is None and open_store("mine").load_ghost(0) is None
    assert submit_value(2, aircraft="mine")
    assert list_earlier_records("mine") == [
        EarlierRecord("spot_landing", 10, "silver", "Mine", "aircraft_changed")
    ]
    assert list_earlier_records("pipit") == []

    install_with_thrust("mine", 4000)
    assert open_store("mine").best_value == 10 == get_ghost_east_m(open_store("mine"))
    assert [record.value for record in list_earlier_records("mine")] == [2]


def test_a_renamed_aircraft_keeps_its_record_and_a_deleted_one_stays_listed(player_home):
    install_with_thrust("mine", 4000)
    submit_value(10, aircraft="mine")
    (player_home / "aircraft" / "mine.toml").unlink()
    assert list_reasons() == ["aircraft_missing"]

    install_with_thrust("renamed", 4000, name="Renamed")
    assert open_store("renamed").best_value == 10
    assert list_reasons() == list_reasons("renamed") == []


@pytest.mark.parametrize("key", [None, "start_m", "markers_m", "terrain_m"])
def test_a_record_from_another_generator_is_current_only_if_its_course_matches(key, player_home):
    submit_value(10)
    (region_directory,) = (player_home / "records").iterdir()
    region_directory.rename(region_directory.with_name(f"{V1_SEED}-v1"))
    (file,) = list_all_records().files
    document = json.loads(file.path.read_text())
    course = document["data"]["course"]
    course["start_m"][0] += 0.3  # Within the tolerance.
    if key:
        (course[key] if key == "start_m" else course[key][-1])[-1] += 2
    file.path.write_text(json.dumps(document))

    assert open_store().best_value == (None if key else 10)
    assert (open_store().load_ghost(0) is None) == bool(key)
    assert submit_value(2)
    assert list_reasons() == (["course_changed"] if key else [])


def test_a_version_1_record_whose_ghost_fits_is_current_and_is_never_modified():
    directory = install_v1_record()
    original_files = read_files(directory)
    store = open_store()
    assert (store.best_value, store.best_medal) == (V1_VALUE, "gold") and store.load_ghost(0)
    assert not submit_value(1) and submit_value(0.1)
    assert open_store().best_value == 0.1 and list_earlier_records() == []
    assert read_files(directory) == original_files


@pytest.mark.parametrize("selection", [{"seed": 1}, {"challenge": "short_field"}])
def test_a_version_1_record_of_another_course_is_earlier_and_survives_a_better_one(selection):
    install_v1_record(**selection)
    store = open_store(**selection)
    assert store.best_value is None and store.load_ghost(0) is None
    assert submit_value(0.1, **selection)
    (earlier,) = list_earlier_records(**selection)
    assert earlier[1:] == (V1_VALUE, "gold", "Pipit", "course_changed")


@pytest.mark.parametrize(("offset_m", "expected"), [(0, []), (2, ["course_changed"])])
def test_a_version_1_ghost_with_the_same_start_must_also_fit_the_terrain(offset_m, expected):
    (ghost_path,) = install_v1_record().glob("*.ghost")
    ghost = read_ghost(ghost_path)
    recorder, end = (
        TrajectoryRecorder(ghost.sample_at(0), bounding_radius_m=5),
        ghost.sample_at(0.1),
    )
    recorder.record_tick(Snapshot(end.t, *end.position, agl_m=end.agl_m + offset_m), [])
    ghost_path.write_bytes(encode_ghost(recorder.build_trajectory()))
    assert list_reasons() == expected


def test_a_version_1_record_without_a_ghost_is_earlier():
    (ghost_path,) = install_v1_record().glob("*.ghost")
    ghost_path.unlink()
    assert open_store().best_value is None and list_reasons() == ["course_unknown"]


def test_a_version_1_record_in_a_players_aircraft_is_earlier():
    install_with_thrust("mine", 4000)
    install_v1_record(aircraft_key="mine")
    assert open_store("mine").best_value is None
    assert list_earlier_records("mine") == [
        EarlierRecord("spot_landing", V1_VALUE, "gold", "Mine", "aircraft_unknown")
    ]


@pytest.mark.parametrize("challenge", CHALLENGES)
def test_every_challenge_stores_a_course_that_matches_itself(challenge):
    assert (
        submit_value(50, challenge=challenge) and open_store(challenge=challenge).best_value == 50
    )


@pytest.mark.parametrize("damage", ["empty", "truncated", "newer", "oversized"])
def test_an_unreadable_file_is_reported_and_preserved(damage, player_home):
    submit_value(10)
    (file,) = list_all_records().files
    valid = file.path.read_bytes()
    newer = valid.replace(b'"version": 2', b'"version": 3')
    contents = {"empty": b"", "truncated": valid[:-5], "newer": newer, "oversized": valid * 99}
    file.path.write_bytes(contents[damage])
    original_files = read_files(player_home)

    store = open_store()
    assert store.best_value is None and file.path.name in store.errors[0]
    assert list(list_all_records().errors) == [file.path]
    assert submit_value(20) and submit_value(5)
    assert original_files.items() <= read_files(player_home).items()


def submit_many(seed):
    values = [round(random.Random(seed * 100 + i).uniform(50, 60) - i, 2) for i in range(15)]
    for value in values:
        submit_value(value)
    return min(values)


def test_concurrent_games_lose_no_record():
    stale_store = open_store()
    with multiprocessing.get_context("fork").Pool(3) as pool:
        expected = min(pool.map(submit_many, range(3)))
    assert not stale_store.submit_result(59, [make_track()])
    store = open_store()
    assert store.best_value == expected == get_ghost_east_m(store) and not store.errors


def test_a_failed_write_is_reported(player_home):
    (player_home / "records").write_text("a file, not a directory")
    with pytest.raises(InputError, match="cannot be saved"):
        submit_value(10)
    assert consume_first_launch()


def test_listing_returns_both_versions_and_changes_nothing(player_home):
    shutil.copy(SAMPLE_DIRECTORY / "version-2.record", install_v1_record())
    original_files = read_files(player_home)
    files, errors = list_all_records()
    assert [(f.challenge, f.record.value, len(f.list_ghost_paths())) for f in files] == [
        ("spot_landing", V1_VALUE, 1),
        ("spot_landing", 7.5, 0),
    ]
    assert not errors and read_files(player_home) == original_files


def test_the_sample_of_each_version_opens():
    assert RECORD_FORMAT.read_json(SAMPLE_DIRECTORY / "version-1.record", Record) == Record(
        52.7, "gold"
    )
    record = RECORD_FORMAT.read_json(SAMPLE_DIRECTORY / "version-2.record", Record)
    assert (record.value, record.medal, record.aircraft.name) == (7.5, "silver", "Pipit")
    assert len(record.course.markers_m) == 3 and len(record.course.terrain_m) == 48


def test_a_lesson_is_passed_in_one_flight_model_and_the_welcome_is_given_once():
    mark_passed("taxiing", "arcade")
    assert has_passed("taxiing", "arcade")
    assert not has_passed("taxiing", "realistic") and not has_passed("turns", "arcade")
    assert [consume_first_launch(), consume_first_launch()] == [True, False]
