"""Input that arrives in the same frame as a change of region, or during one."""

import pytest

from game.screens.challenges.menu import ChallengesScreen
from game.screens.free_flight import FreeFlightScreen
from game.screens.launch import DEFAULT_SEED
from game.screens.title import TitleScreen
from tests.app.app_driver import choose_item, click_on, open_offscreen_app, tap_keys
from tests.stress.monkey import disable_rendering, install_region_and_window_stubs


@pytest.fixture
def app(player_home, monkeypatch):
    install_region_and_window_stubs(monkeypatch)
    disable_rendering(monkeypatch)
    with open_offscreen_app(player_home, (1024, 600)) as app:
        app.show_title()
        yield app


def type_region_and_click(app, label):
    choose_item(app, "Free flight")
    click_on(app, "Region")
    app.stack.type_character("9")
    click_on(app, label)
    app.update_frame(0.0)


def test_a_click_on_take_off_flies_in_the_region_that_was_being_typed(app):
    type_region_and_click(app, "Take off")
    assert app.stack.top_screen.is_flying and app.stack.top_screen.flight.config.terrain.seed == 9


@pytest.mark.sweep
def test_a_click_on_back_leaves_without_going_there(app):
    type_region_and_click(app, "Back")
    assert (
        isinstance(app.stack.top_screen, TitleScreen) and app.regions.region_id.seed == DEFAULT_SEED
    )


@pytest.mark.sweep
def test_a_press_during_the_wait_is_dropped_and_the_focus_stays(app, monkeypatch):
    monkeypatch.setattr("random.choice", lambda seeds: 9)
    choose_item(app, "Free flight")
    click_on(app, "Somewhere new")
    app.update_frame(0.0)
    tap_keys(app, "escape")
    assert isinstance(app.stack.top_screen, FreeFlightScreen)
    assert app.stack.screen_state.focused_target.control.label == "Somewhere new"
    assert app.presenter.terrain.seed == 9
    tap_keys(app, "escape")
    assert isinstance(app.stack.top_screen, TitleScreen)


def test_going_back_in_the_same_frame_closes_what_was_opened(app):
    choose_item(app, "Challenges")
    app.stack.handle_nav("accept")
    app.stack.handle_nav("back")
    app.update_frame(0.0)
    assert isinstance(app.stack.top_screen, ChallengesScreen)
