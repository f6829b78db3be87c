"""The wind tunnel, in the real app with no display."""

import pytest

from game.cli.main import main
from game.common.paths import get_asset_directory
from game.screens.launch import open_app
from game.screens.wind_tunnel import TunnelScreen
from game.storage.settings import SettingsStore


@pytest.fixture
def app():
    with open_app(SettingsStore(quality="low"), (480, 270), offscreen=True) as app:
        yield app


def send_navigation(app, *navs):
    for nav in navs:
        app.stack.handle_nav(nav)
    app.update_frame(1 / 60)
    app.window.draw_frame()


def test_the_command_opens_on_the_aircraft_that_it_names(app, monkeypatch):
    monkeypatch.setattr(
        "game.cli.tunnel.launch_game", lambda first, _: app.replace_screen_stack(first(app))
    )
    main(["tunnel", "--aircraft", "marten"])
    assert app.stack.top_screen.tunnel.subject.name == "Marten"


def test_the_keys_set_the_airflow_for_every_subject_and_a_bad_model_is_named(app, player_home):
    directory = player_home / "aircraft"
    directory.mkdir()
    pipit = (get_asset_directory("config") / "aircraft" / "pipit.toml").read_text("utf-8")
    (directory / "broken.toml").write_text(pipit.replace("pipit.glb", "broken.glb"), "utf-8")
    (directory / "broken.glb").write_text("not a model")
    screen = TunnelScreen(app)
    app.replace_screen_stack(screen)
    send_navigation(app)
    assert not any(force.stalled for force in screen.reading.forces)

    send_navigation(app, "down", "down", *["right"] * 14)
    assert screen.reading.snapshot.aoa_deg == pytest.approx(22, abs=0.01)
    assert any(force.stalled for force in screen.reading.forces)
    send_navigation(app, "up", *["left"] * 30)
    assert screen.reading.lift_n == 0

    send_navigation(app, "right", "up")
    masses_kg = set()
    for _ in range(7):
        send_navigation(app, "right")
        masses_kg.add(screen.tunnel.mass_kg)
    assert masses_kg == {794, 1633, 2313, 2800, 60, 90}
    assert "broken.glb" in screen.errors[0]
