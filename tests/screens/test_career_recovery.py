"""Careers on a full disk, and careers whose region is lost."""

import copy
import errno
import os
from contextlib import contextmanager

import pytest
from msgspec.structs import replace

from game.gameplay.career.state import create_career
from game.screens.career.hub import HubScreen
from game.storage.career_saves import CAREER_FORMAT, REGION_FILENAME, SAVE_FILENAME
from game.storage.careers import CareerFile, inspect_save, list_career_directories
from game.storage.region_file import encode_region, read_region
from game.world.region_id import GENERATOR_VERSION, RegionId
from tests.app.app_driver import click_on, open_offscreen_app, run_until, tap_keys
from tests.region_helpers import get_shared_region
from tests.stress.monkey import disable_rendering
from tests.sweep_helpers import mark_sweep_cases

SEED = 7
OLD_GENERATOR = GENERATOR_VERSION - 1
ACCEPT = "Continue on a rebuilt island"


@pytest.fixture
def app(player_home, monkeypatch):
    disable_rendering(monkeypatch)
    with open_offscreen_app(player_home, (1024, 600)) as app:
        # The scene has no shader inputs.
        monkeypatch.setattr(app.window, "draw_frame", lambda: None)
        app.show_title()
        yield app


@contextmanager
def fill_disk():
    def fail_write(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", fail_write)
        yield


def make_variant_region(generator_version, offset_m=500.0):
    region = copy.copy(get_shared_region(SEED))
    region.generator_version, region.id = generator_version, RegionId(SEED, generator_version)
    region.strips = tuple(replace(s, east_m=s.east_m + offset_m) for s in region.strips)
    return region


def store_career(pilot="Ada", region=None, **changes):
    region = region or get_shared_region(SEED)
    file = CareerFile.create_new(replace(create_career(pilot, region, 5), **changes), region)
    assert not file.save_career(file.career)
    file.release_lock()
    return file.directory


def convert_to_v1(directory):
    CAREER_FORMAT.write_json(directory / SAVE_FILENAME, inspect_save(directory).career)
    text = (directory / SAVE_FILENAME).read_text("utf-8")
    text = text.replace(f'"version": {CAREER_FORMAT.version}', '"version": 1')
    (directory / SAVE_FILENAME).write_text(text, "utf-8")


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir() if path.name != "lock"}


def click_labels(app, *labels):
    for label in labels:
        app.stack.request_rebuild()
        click_on(app, label)
        app.update_frame(0.02), app.update_frame(0.02)


def pay_and_exit(app):
    click_labels(app, "Continue")
    session = app.stack.top_screen.session
    session.save_career(replace(session.career, money=999))
    tap_keys(app, "escape")


def close_window(app):
    """Runs the main loop for one frame at most. Returns whether it exited before that frame."""
    frames, run_frame = [], app.update_frame

    def run_last_frame(dt_s):
        frames.append(run_frame(dt_s))
        app.running = False

    app.window.base.userExit()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(app, "update_frame", run_last_frame)
        app.run_main_loop()
    app.running = True
    return not frames


def test_unsaved_progress_survives_the_title_screen_and_saves_by_itself(app):
    directory = store_career()
    with fill_disk():
        pay_and_exit(app)
        click_labels(app, "Continue")
        assert (
            app.stack.top_screen.session.career.money == 999
            and app.stack.top_screen.session.build_notices()
        )
        tap_keys(app, "escape")
    run_until(app, lambda: inspect_save(directory).career.money == 999)
    CareerFile.open_directory(directory).release_lock()  # The lock is free again.


@pytest.mark.sweep
def test_unsaved_careers_survive_switching_and_starting_another(app):
    store_career("Bo"), store_career("Ada")
    with fill_disk():
        pay_and_exit(app)
        click_labels(app, "Career", "Bo", "Title screen", "Career", "New career", "Begin")
        click_labels(app, "Title screen", "Career", "Ada", "Title screen", "Career", "Pilot")
        assert app.stack.top_screen.session.career.pilot == "Pilot"
    app.request_quit()
    stored = [inspect_save(directory).career for directory in list_career_directories()]
    assert not app.running and [career.pilot for career in stored] == ["Pilot", "Ada", "Bo"]
    assert (
        stored[1].money == 999
        and read_region(list_career_directories()[0] / REGION_FILENAME).seed == SEED
    )


def test_quitting_unsaved_asks_first(app):
    directory = store_career()
    with fill_disk():
        pay_and_exit(app)
        tap_keys(app, "escape", "enter")
        assert app.running and "No space left" in app.stack.top_screen.text
        tap_keys(app, "enter")
        assert app.running and len(app.stack.screens) == 1
        app.request_quit()
        click_labels(app, "Quit without saving")
        assert not app.running
        app.running = True
        app.request_quit()
    run_until(app, lambda: not app.running)
    assert inspect_save(directory).career.money == 999


def test_the_close_button_asks_and_a_second_press_exits(app):
    store_career()
    with fill_disk():
        pay_and_exit(app)
        assert not close_window(app) and app.stack.top_screen.title == "Career not saved"
        click_labels(app, "Keep playing")
        assert not close_window(app)
        assert close_window(app)


def test_a_destroyed_window_exits_without_asking(app):
    store_career()
    with fill_disk():
        pay_and_exit(app)
        app.window.is_destroyed = True
        assert close_window(app)


@pytest.mark.sweep
def test_the_close_button_during_loading_needs_a_second_press(app):
    store_career()
    with fill_disk():
        pay_and_exit(app)
        app.window.base.userExit()
        app.show_progress(0.5, "Loading")
        app.window.base.userExit()
        with pytest.raises(SystemExit):
            app.show_progress(0.6, "Loading")


def test_exit_saves_a_career_that_is_no_longer_open(player_home, monkeypatch):
    disable_rendering(monkeypatch)
    directory = store_career()
    with open_offscreen_app(player_home, (1024, 600)) as app, fill_disk():
        app.show_title()
        pay_and_exit(app)
    assert inspect_save(directory).career.money == 999


@pytest.mark.sweep
def test_a_deleted_unsaved_career_is_not_saved_again(app):
    store_career()
    with fill_disk():
        pay_and_exit(app)
        click_labels(app, "Career", "Delete", "Delete it")
    app.request_quit()
    assert not app.running and not list_career_directories()


@pytest.mark.parametrize(
    ("is_v1", "damage"),
    [
        (True, None),
        pytest.param(True, b"damage", marks=pytest.mark.sweep),
        pytest.param(False, b"damage", marks=pytest.mark.sweep),
    ],
)
def test_a_lost_region_of_an_old_generator_is_replaced_only_on_request(app, is_v1, damage):
    old_region = make_variant_region(OLD_GENERATOR)
    directory = store_career(
        region=old_region, money=777, strip_index=150, visited_indexes=(0, 2, 150)
    )
    if is_v1:
        convert_to_v1(directory)
    (directory / REGION_FILENAME).unlink()
    if damage:
        (directory / REGION_FILENAME).write_bytes(damage)
    files_before = read_files(directory)
    click_labels(app, "Continue")
    assert "different places" in app.stack.top_screen.text
    click_labels(app, "Back", "Continue")
    assert read_files(directory) == files_before

    click_labels(app, ACCEPT)
    career = inspect_save(directory).career
    assert (career.money, career.strip_index, career.visited_indexes) == (777, 0, (0, 2))
    assert career.region_id == read_region(directory / REGION_FILENAME).id == RegionId(SEED)
    backups = [path.read_bytes() for path in directory.glob("damaged-*.region")]
    assert backups == ([damage] if damage else [])
    click_labels(app, "Title screen", "Continue")
    assert isinstance(app.stack.top_screen, HubScreen)


@pytest.mark.parametrize(
    "generator_version", mark_sweep_cases([GENERATOR_VERSION, OLD_GENERATOR], [GENERATOR_VERSION])
)
def test_a_swapped_region_is_rebuilt_unasked_if_the_strips_match(app, generator_version):
    directory = store_career(region=make_variant_region(generator_version, offset_m=0.0))
    swapped = encode_region(make_variant_region(generator_version))
    (directory / REGION_FILENAME).write_bytes(swapped)
    click_labels(app, "Continue")
    expected = get_shared_region(SEED).strips
    assert (
        app.stack.top_screen.session.region.strips
        == read_region(directory / REGION_FILENAME).strips
        == expected
    )
    assert [path.read_bytes() for path in directory.glob("damaged-*")] == [swapped]


@pytest.mark.sweep
def test_a_region_that_rebuilds_differently_is_not_used_unasked(app):
    directory = store_career(region=make_variant_region(GENERATOR_VERSION))
    (directory / REGION_FILENAME).unlink()
    click_labels(app, "Continue")
    assert not (directory / REGION_FILENAME).exists()
    click_labels(app, ACCEPT, "Title screen", "Continue")
    assert app.stack.top_screen.session.region.strips == get_shared_region(SEED).strips


@pytest.mark.sweep
def test_an_old_generators_region_is_used_by_its_career_only(app):
    old_region = make_variant_region(OLD_GENERATOR)
    store_career(region=old_region)
    click_labels(app, "Continue", "Title screen", "Challenges")
    assert app.regions.current_region.id == RegionId(SEED)
    click_labels(app, "Back", "Continue")
    assert app.stack.top_screen.session.region.strips == old_region.strips
    assert app.regions.load_region(RegionId(SEED)).id == RegionId(SEED)
