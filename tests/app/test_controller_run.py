"""The checkpoint run and the menus, using only virtual controllers with their default bindings."""

import pytest

from game.common.controls import Controls
from game.screens.career.hub import HubScreen
from game.screens.flight import FlightScreen
from game.screens.launch import DEFAULT_SEED, open_app
from game.screens.pause import PauseScreen
from game.screens.replay import ReplayScreen
from game.screens.result import ResultScreen
from game.screens.title import GAME_MODES, TitleScreen
from game.storage.settings import SettingsStore
from game.ui.buttons import Tabs
from tests.app.app_driver import open_offscreen_app, run_until, start_run
from tests.app.controller_rigs import FRAME_S, parametrize_rigs
from tests.region_helpers import store_shared_region


def open_title(app, create_rig):
    app.show_title()
    app.update_frame(FRAME_S)
    return create_rig(app)


@parametrize_rigs("t16000m")
@pytest.mark.sweep
def test_a_checkpoint_run_from_the_title_to_the_next_run(player_home, monkeypatch, create_rig):
    store_shared_region(player_home, DEFAULT_SEED)
    with open_app(SettingsStore(quality="low"), (480, 270), offscreen=True) as app:
        applied, compute_controls = [], app.input.compute_controls

        def record_controls(snapshot):
            applied[:] = [compute_controls(snapshot)]
            return applied[0]

        monkeypatch.setattr(app.input, "compute_controls", record_controls)
        rig = open_title(app, create_rig)
        rig.choose_item("Challenges")
        rig.press_buttons("accept", "accept")
        screen = app.stack.top_screen
        assert isinstance(screen, FlightScreen)
        rig.press_buttons("pause")
        assert isinstance(app.stack.top_screen, PauseScreen)
        rig.press_buttons("back")

        monkeypatch.setattr(app.presenter, "present_snapshot", lambda *_: None)
        pilot, toasts = screen.flight.mission.create_autopilot(), set()
        while app.stack.top_screen is screen:
            snapshot = screen.flight.session.simulation.snapshot
            assert snapshot.t < 600
            rig.apply_controls(pilot.compute_controls(snapshot), applied[0])
            app.update_frame(FRAME_S)
            toasts.update(toast.text for toast in app.toasts.visible_toasts)

        assert isinstance(app.stack.top_screen, ResultScreen)
        result = app.stack.top_screen.result
        assert result.succeeded and result.score > 500
        assert not screen.flight.mission.rings.missed_count and "Checkpoint!" in toasts
        rig.apply_controls(Controls(), Controls())
        destination = screen.flight.mission.course.destination
        app.update_frame(ResultScreen.input_delay_s + FRAME_S)
        rig.press_buttons("accept")
        assert app.stack.top_screen.flight.mission.course.departure == destination


@pytest.mark.sweep
@parametrize_rigs("extreme_3d")
def test_menus_tabs_text_fields_and_the_replay(player_home, create_rig):
    with open_offscreen_app(player_home) as app:
        rig = open_title(app, create_rig)

        def get_tab_index():
            controls = (target.control for target in app.stack.screen_state.targets)
            return next(control.index for control in controls if isinstance(control, Tabs))

        for label in (*GAME_MODES, "Settings", "Controls"):
            rig.choose_item(label)
            assert not isinstance(app.stack.top_screen, TitleScreen), label
            if label not in GAME_MODES:
                first_index = get_tab_index()
                rig.press_buttons("next_tab")
                assert get_tab_index() != first_index
                rig.hold_button("previous_tab")  # The live view of devices ignores a tap.
                assert get_tab_index() == first_index
            rig.press_buttons("back")
            assert isinstance(app.stack.top_screen, TitleScreen), label

        rig.choose_item("Career")
        rig.choose_item("Your name")
        name = app.stack.screen_state.edit_text
        rig.press_buttons("left", "right", "up", "accept")
        edited_name = app.stack.screen_state.focused_target.control.value
        assert edited_name[:-1] == name[:-1] and edited_name != name
        rig.choose_item("Begin")
        assert isinstance(app.stack.top_screen, HubScreen)
        assert app.stack.top_screen.session.career.pilot == edited_name

        flight = start_run(app, autopilot=True)
        run_until(app, lambda: flight.flight.session.simulation.t > 4)
        rig.press_buttons("pause", "down", "down", "accept", "right", "accept", "camera")
        replay = app.stack.top_screen
        assert isinstance(replay, ReplayScreen) and replay.paused and replay.t > 3
        assert app.presenter.scene.cameras.mode == "chase"
        rig.press_buttons("down", "right", "accept", "back", "back")
        assert replay.playback_rate == 0.5 and app.stack.top_screen is flight

        flight = start_run(app)
        rig.device.unplug()
        app.update_frame(FRAME_S)
        assert isinstance(app.stack.top_screen, PauseScreen)
        rig.device.plug_in(app.input.devices)
        rig.press_buttons("back")
        assert app.stack.top_screen is flight
