"""The career's screens, by keys, a gamepad and the mouse."""

import pytest
from msgspec.structs import replace

from game.app.app import SceneScreen
from game.gameplay.career.career_config import load_job_kinds
from game.gameplay.career.job_board import create_ferry_job, generate_jobs
from game.gameplay.career.sample_jobs import find_sample_sheet
from game.gameplay.career.state import create_career
from game.screens.career import save_selection
from game.screens.career.hub import HubScreen
from game.screens.career.job_flight import JobMode, start_job
from game.screens.career.load_sheet import LoadSheetScreen
from game.screens.career.logbook import EndingScreen
from game.storage.career_saves import CAREER_FORMAT, PREVIOUS_FILENAME, SAVE_FILENAME
from game.storage.careers import (
    IN_USE_MESSAGE,
    CareerFile,
    delete_career,
    inspect_save,
    list_career_directories,
)
from tests.app.app_driver import choose_item, click_on, open_offscreen_app, run_until, tap_keys
from tests.input.virtual_device import make_gamepad
from tests.region_helpers import get_shared_region
from tests.stress.monkey import disable_rendering


@pytest.fixture
def painted_app(player_home):
    with open_offscreen_app(player_home, (1024, 600)) as app:
        yield app


@pytest.fixture
def app(monkeypatch, request):
    disable_rendering(monkeypatch)
    return request.getfixturevalue("painted_app")


def save_career(**changes):
    career = replace(create_career("飛行士 {drop} \u0645\u0631", get_shared_region(), 5), **changes)
    file = CareerFile.create_new(career, get_shared_region())
    file.save_career(career)
    file.release_lock()
    return file.directory


def open_career(app, directory):
    if not app.stack.screens:
        app.replace_screen_stack(SceneScreen())  # the screen that the input comes from
    save_selection.open_career(app, directory)
    app.update_frame(0.0)


def click_label(app, label):
    click_on(app, label)
    app.update_frame(0.02)


def assert_fits(app):
    bounds = app.overlay.rect
    for _, rect, scrolling in app.stack.screen_state.targets:
        shown = scrolling.rect if scrolling else rect
        assert bounds.contains_point((shown.x, shown.y)) and bounds.contains_point(
            (shown.right, shown.bottom)
        )


@pytest.mark.sweep
def test_the_mouse_shops_and_waits_after_the_ending(painted_app):
    app = painted_app
    directory = save_career(
        money=1000, visited_indexes=tuple(range(len(get_shared_region().strips)))
    )
    open_career(app, directory)
    assert isinstance(app.stack.top_screen, EndingScreen)
    for label in ("Fly on", "Logbook", "Back", "Hangar", "Bigger tyres", "Buy"):
        assert_fits(app)
        click_label(app, label)
    app.update_frame(0.25)
    assert app.presenter.scene._aircraft_view.model.find("**/wheel_left").get_sz() > 1.1
    for label in ("Back", "Elsewhere", "Wait two hours"):
        assert_fits(app)
        click_label(app, label)
    career = inspect_save(directory).career
    assert isinstance(app.stack.top_screen, HubScreen) and career.ending_seen and career.turn == 1
    assert career.active_aircraft.upgrades == ("tyres",) and career.money < 100


def test_keys_restore_a_damaged_career_and_a_gamepad_flies_and_drops(app):
    directory = save_career()
    (directory / SAVE_FILENAME).write_text("{")
    app.show_title()
    open_career(app, directory)
    choose_item(app, "Open the last good save")
    session, pad = app.stack.top_screen.session, make_gamepad()
    assert inspect_save(directory).career == session.career and list(directory.glob("damaged-*"))

    def press_buttons(*buttons):
        for button in buttons:
            pad.tap_button(button)
            app.update_frame(0.02), app.update_frame(0.02)

    pad.plug_in(app.input.devices)
    press_buttons("a")
    assert_fits(app)
    press_buttons("a")
    assert isinstance(app.stack.top_screen.mode, JobMode)
    destination_name = app.stack.top_screen.flight.mission.job.destination.name
    assert app.stack.top_screen.get_status().title.endswith(destination_name)
    tap_keys(app, "at:m", "m")
    assert app.stack.screen_state.focused_target.control.label == destination_name

    airdrop = next(kind for kind in load_job_kinds() if kind.job_type == "airdrop")
    start_job(session, find_sample_sheet(session.region, "arcade", airdrop))
    screen = app.stack.top_screen
    pad.set_axis("right_trigger", 1.0)
    run_until(app, lambda: screen.flight.mission.snapshot.clearance_m > 12)
    pad.set_button("x")
    app.update_frame(0.25), app.update_frame(0.25)
    pad.set_button("x", False)
    assert (
        len(screen.flight.mission.dropped) == 1 and not screen.flight.mission.snapshot.parking_brake
    )
    tap_keys(app, "at:n", "n")
    assert [prop.kind for prop in screen.flight.mission.props] == ["target", "crate", "crate"]


def test_a_career_is_deleted_only_when_confirmed_and_not_in_use(app):
    other, directory = save_career(), save_career(day=9)
    app.show_title()
    choose_item(app, "Career")
    click_label(app, "Delete")
    tap_keys(app, "enter")
    assert inspect_save(directory).career

    elsewhere = CareerFile.open_directory(directory)
    for label in ("Delete", "Delete it"):
        click_label(app, label)
    assert app.stack.top_screen.text == IN_USE_MESSAGE and inspect_save(directory).career
    elsewhere.release_lock()
    for label in ("Back", "Delete", "Delete it"):
        assert_fits(app)
        click_label(app, label)
    assert list_career_directories() == [other] and not directory.exists()

    version_field = f'"version": {CAREER_FORMAT.version}'
    newer = (other / SAVE_FILENAME).read_text().replace(version_field, '"version": 99')
    delete_career(other)
    for save, previous, warning in (
        ("{", None, "last good save, 飛行士"),
        ("{", "", "text editor"),
        (newer, None, "a newer Gravelbar can still play it"),
    ):
        directory = save_career()
        (directory / SAVE_FILENAME).write_text(save)
        if previous is not None:
            (directory / PREVIOUS_FILENAME).write_text(previous)
        app.stack.pop_screen()
        click_label(app, "Career")
        click_label(app, "Delete")
        assert warning in app.stack.top_screen.text and str(directory) in app.stack.top_screen.text
        click_label(app, "Delete it")
        assert not list_career_directories()


@pytest.mark.sweep
def test_the_board_fills_under_a_steady_focus_and_fuel_follows_the_route(app):
    open_career(app, save_career())
    session, sheet = app.stack.top_screen.session, app.stack.screen_state
    assert not session.board.jobs
    click_label(app, "Logbook"), click_label(app, "Back")
    while not session.board.is_complete:
        app.update_frame(0.02)
        assert sheet.focused_target.control.label == "Logbook"
    assert [job.text for job in session.board.jobs] == [
        job.text for job in generate_jobs(session.context)
    ]

    app.stack.push_screen(
        load_screen := LoadSheetScreen(
            session, create_ferry_job(session.context, session.region.strips[2])
        )
    )

    def step_control(label, route="right"):
        controls = (target.control for target in app.stack.screen_state.targets)
        next(control for control in controls if control.label == label).handle_nav(route)
        load_screen.request_rebuild()
        return load_screen.sheet

    first, other, again = (
        load_screen.sheet,
        step_control("Leave on"),
        step_control("Leave on", "left"),
    )
    assert other.fuel_kg >= other.required_fuel_kg > first.fuel_kg == again.fuel_kg
    assert step_control("Fuel", "left").fuel_kg < first.fuel_kg
    assert step_control("Leave on").fuel_kg >= other.required_fuel_kg


def test_the_barge_asks_before_it_takes_the_fare(app):
    directory = save_career(strip_index=1)
    open_career(app, directory)
    barge = f"Barge to {get_shared_region().strips[0].name}"
    for label in ("Elsewhere", barge, "Not now"):
        click_label(app, label)
    assert inspect_save(directory).career.strip_index == 1
    click_label(app, barge), click_label(app, "Take the barge")
    assert inspect_save(directory).career.strip_index == 0


def test_an_empty_board_offers_waiting_first(app, monkeypatch):
    monkeypatch.setattr("game.gameplay.career.job_board.load_job_kinds", tuple)
    directory = save_career()
    open_career(app, directory)
    run_until(app, lambda: app.stack.top_screen.session.board.is_complete)
    tap_keys(app, "enter")
    assert isinstance(app.stack.top_screen, HubScreen) and inspect_save(directory).career.turn == 1
