"""Copying and test-flying an aircraft from the wind tunnel, in the real app with no display."""

import pytest

from game.aircraft.aircraft_file import load_aircraft
from game.gameplay.flight_test.metrics import TOP_SPEED
from game.screens.aircraft_tools import CopyAircraftScreen
from game.screens.launch import open_app
from game.screens.wind_tunnel import TunnelScreen
from game.storage.settings import SettingsStore
from tests.app.app_driver import choose_item, run_until


@pytest.mark.sweep
def test_a_copy_is_selected_and_its_flight_test_reads_the_edited_file(player_home):
    with open_app(SettingsStore(quality="low"), (480, 270), offscreen=True) as app:
        tunnel_screen = TunnelScreen(app)
        app.replace_screen_stack(tunnel_screen)
        app.update_frame(1 / 60)
        for label in ("Make a copy", "Copy", "Back"):
            choose_item(app, label)
        path = player_home / "aircraft" / "my-pipit.toml"
        assert tunnel_screen.tunnel.subject.file_path == path

        path.write_text(path.read_text("utf-8").replace("thrust_n = 5000", "thrust_n = 2500"))
        choose_item(app, "Flight test")
        screen = app.stack.top_screen
        run_until(app, lambda: screen.is_complete)
        assert 70 < screen.results[TOP_SPEED, "arcade"] < 75

        app.stack.pop_screen()
        app.stack.push_screen(CopyAircraftScreen(load_aircraft("pipit"), print))
        app.update_frame(1 / 60)
        choose_item(app, "Copy")
        assert isinstance(app.stack.top_screen, CopyAircraftScreen)
        assert "thrust_n = 2500" in path.read_text("utf-8")
