"""End-to-end flows through the screens. Each opens the app once, which takes a second."""

import pytest
from msgspec.structs import replace

from game.aircraft.aircraft_file import load_aircraft
from game.gameplay.checkpoint_run import create_checkpoint_config
from game.screens.chart import ChartScreen
from game.screens.flight import FlightScreen, start_flight
from game.screens.help import HelpScreen
from game.screens.launch import DEFAULT_SEED
from game.screens.pause import FileErrorsScreen, PauseScreen
from game.screens.result import ResultScreen
from game.screens.title import TitleScreen
from game.storage.settings import SettingsStore
from game.world.region_id import RegionId
from tests.app.app_driver import choose_item, open_offscreen_app, run_until, start_run, tap_keys


@pytest.fixture
def app(player_home):
    with open_offscreen_app(player_home) as app:
        yield app


def test_from_the_title_to_a_flight_through_its_menus_to_a_crash_and_back(app):
    app.show_title()
    choose_item(app, "Challenges")
    tap_keys(app, "enter", "enter")
    screen = app.stack.top_screen
    assert isinstance(screen, FlightScreen) and app.presenter.scene.cameras.mode == "chase"

    for key, kind in (("escape", PauseScreen), ("f1", HelpScreen), ("m", ChartScreen)):
        tap_keys(app, key)
        paused_t = screen.flight.session.simulation.t
        assert isinstance(app.stack.top_screen, kind)
        assert not app.update_frame(0.25) and screen.flight.session.simulation.t == paused_t
        tap_keys(app, "escape")
        assert app.stack.top_screen is screen and screen.flight.session.simulation.t > paused_t
    tap_keys(app, "c", "f2")
    assert app.presenter.scene.cameras.mode == "cockpit"

    app.input.buttons.press_button("keyboard", "w")
    run_until(app, lambda: screen.flight.session.frame_snapshot.clearance_m > 20)
    app.input.buttons.press_button("keyboard", "arrow_up")
    run_until(app, lambda: isinstance(app.stack.top_screen, ResultScreen))
    assert not app.stack.top_screen.result.succeeded
    app.input.buttons.release_all()
    tap_keys(app, "space")
    assert isinstance(app.stack.top_screen, ResultScreen)

    tap_keys(app, "r")
    snapshot = screen.flight.session.simulation.snapshot
    assert app.stack.top_screen is screen and (
        snapshot.crashed,
        snapshot.throttle,
        snapshot.wheels_down,
    ) == (False, 0, 3)

    app.input.set_focus(False)
    app.update_frame(0.01)
    assert isinstance(app.stack.top_screen, PauseScreen)
    app.input.set_focus(True)
    choose_item(app, "Leave for the title screen")
    assert [type(screen) for screen in app.stack.screens] == [TitleScreen]
    tap_keys(app, "escape")
    assert app.running
    tap_keys(app, "enter")
    assert not app.running


def test_settings_apply_in_flight_and_a_broken_file_is_reported(app, player_home):
    assert SettingsStore().current.quality == app.presenter.quality  # The first start chose it.
    screen = start_run(app)
    tap_keys(app, "c")
    scene = app.presenter.scene
    quality = "low" if app.presenter.quality != "low" else "medium"
    app.settings.update_settings(
        model="realistic", quality=quality, field_of_view_deg=90, units="metric"
    )
    app.update_frame(0.1)
    cameras = app.presenter.scene.cameras
    assert (
        screen.flight.session.simulation.model == "realistic"
        and app.unit_formatter.speed.symbol == "km/h"
    )
    assert app.presenter.scene is not scene
    assert (cameras.mode, cameras.field_of_view_deg) == ("cockpit", 90)

    (player_home / "keys.toml").write_text('[keyboard]\nthrotle_up = "t"\n')
    run_until(app, lambda: app.toasts.visible_toasts)
    assert "throtle_up" in app.toasts.visible_toasts[0].detail and app.stack.top_screen is screen
    tap_keys(app, "escape")
    choose_item(app, "File problems (1)")
    assert isinstance(app.stack.top_screen, FileErrorsScreen)


@pytest.mark.sweep
def test_an_aircraft_whose_model_is_broken_is_refused_on_screen(app, player_home):
    model = player_home / "broken.glb"
    model.write_bytes(b"not a model")
    broken = replace(load_aircraft("pipit"), model_path=model)
    app.show_title()
    start_flight(
        app, create_checkpoint_config(app.regions.switch_region(RegionId(DEFAULT_SEED)), broken)
    )
    assert "broken.glb" in app.stack.top_screen.text
    tap_keys(app, "escape")
    assert isinstance(app.stack.top_screen, TitleScreen)
