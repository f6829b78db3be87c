"""Choosing the weather in the menu and on the command line, and the chart's forecast."""

import pytest

from game.aircraft.aircraft_file import load_aircraft
from game.cli import fly
from game.cli.main import main
from game.gameplay.free_flight_plan import create_free_flight_config
from game.gameplay.weather_choice import WeatherChoice
from game.screens.challenges.flight import ChallengeMode
from game.screens.flight import start_flight
from game.screens.free_flight import PREVIEW_DELAY_S
from game.screens.launch import DEFAULT_SEED
from game.ui.weather_chart import CrossingRow
from game.world.region_id import RegionId
from tests.app.app_driver import choose_item, open_offscreen_app, tap_keys
from tests.stress.monkey import disable_rendering


@pytest.fixture
def app(player_home, monkeypatch):
    disable_rendering(monkeypatch)
    with open_offscreen_app(player_home, (960, 540)) as app:
        yield app


def step_field(app, label, step_count):
    state = app.stack.screen_state
    state.focus_index = [getattr(t.control, "label", "") for t in state.targets].index(label)
    for _ in range(step_count):
        app.stack.handle_nav("right")


def list_crossing_details(app):
    controls = (target.control for target in app.stack.screen_state.targets)
    return [control.detail for control in controls if isinstance(control, CrossingRow)]


@pytest.mark.sweep
def test_the_preview_shows_the_flight_that_starts(app):
    app.show_title()
    choose_item(app, "Free flight")
    step_field(app, "Start", 1)
    app.stack.handle_nav("previous_tab")
    step_field(app, "Weather", 6)
    for _ in range(2):
        app.update_frame(PREVIEW_DELAY_S)
    previewed = app.presenter.scene_config.environment
    assert previewed.weather.config.front

    choose_item(app, "Take off")
    flight = app.stack.top_screen.flight
    assert flight.config.environment is previewed
    assert flight.session.simulation.snapshot.clearance_m > 100


def test_the_chart_forecasts_that_a_front_closes_the_passes(app):
    region = app.regions.load_region(RegionId(DEFAULT_SEED))
    choices = load_aircraft("pipit"), "empty", region.strips[0], "strip", WeatherChoice("changing")
    start_flight(app, create_free_flight_config(region, *choices))
    app.stack.top_screen.get_shortcuts()["chart"]()
    app.stack.handle_nav("next_tab")
    now = list_crossing_details(app)
    step_field(app, "Forecast for", 8)
    assert now.count("Closed") < list_crossing_details(app).count("Closed")


@pytest.mark.sweep
def test_leaving_the_menu_restores_the_title_scene(app):
    app.show_title()
    title_config = app.presenter.scene_config
    choose_item(app, "Free flight")
    tap_keys(app, "escape")
    assert app.presenter.scene_config == title_config
    assert app.presenter.scene.cameras.free_camera is None


def test_fly_takes_weather_hour_and_season_and_then_sets_no_record(app, monkeypatch):
    screens = []
    monkeypatch.setattr(fly, "launch_game", lambda create, *_: screens.append(create(app)) or 0)
    assert main(["fly", "--weather", "Snow", "--hour", "11.5", "--season", "winter"]) == 0
    config = screens[0].flight.config
    environment = config.environment
    assert environment.weather.config.preset == "snow"
    assert (environment.hour, environment.season) == (11.5, "winter")
    assert config.create_next().environment is environment
    assert not isinstance(screens[0].mode, ChallengeMode)


@pytest.mark.parametrize("option", ["--hour=25", "--hour=nan", "--weather=hail", "--season=spring"])
def test_fly_refuses_bad_conditions(option, capsys):
    with pytest.raises(SystemExit):
        main(["fly", option])
    assert option.split("=")[1] in capsys.readouterr().err
