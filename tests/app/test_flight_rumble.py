"""The running game rumbles an SDL virtual pad only while the player flies with it."""

import pytest

from game.screens.replay import ReplayScreen
from tests.app.app_driver import open_offscreen_app, run_until, start_run
from tests.input.virtual_device import make_gamepad


@pytest.mark.sweep
def test_only_the_pad_in_use_rumbles_and_only_in_a_piloted_flight(player_home):
    def is_rumbling():
        return bool(pad.rumble_calls) and any(pad.rumble_calls[-1])

    def run_frames():
        for _ in range(3):
            app.update_frame(0.06)

    def use_pad():
        pad.set_axis("left_x", 0.9)
        run_frames()
        pad.set_axis("left_x", 0.0)
        run_frames()

    def resume_flight():
        app.stack.pop_to_screen(screen)
        use_pad()
        assert is_rumbling()

    with open_offscreen_app(player_home) as app:
        idle_pad, pad = (make_gamepad().plug_in(app.input.devices) for _ in range(2))
        screen = start_run(app, autopilot=True)
        use_pad()
        run_until(app, lambda: screen.flight.session.frame_snapshot.ground_speed_mps > 10)
        assert app.input.active_device and not pad.rumble_calls

        screen = start_run(app)
        app.input.buttons.press_button("keyboard", "w")
        run_until(app, lambda: screen.flight.session.frame_snapshot.ground_speed_mps > 5)
        app.input.buttons.release_all()
        assert not pad.rumble_calls
        resume_flight()

        app.settings.update_settings(rumble=0.0)
        run_frames()
        assert not is_rumbling()
        app.settings.update_settings(rumble=1.0)
        resume_flight()

        pad.tap_button("start")
        run_frames()
        assert app.stack.top_screen is not screen and not is_rumbling()
        resume_flight()

        screen.open_replay()
        run_frames()
        assert isinstance(app.stack.top_screen, ReplayScreen) and not is_rumbling()
        resume_flight()

        app.input.set_focus(False)
        app.update_frame(0.01)
        assert not is_rumbling()
        app.input.set_focus(True)
        resume_flight()
    assert not is_rumbling() and not idle_pad.rumble_calls
