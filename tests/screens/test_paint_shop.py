"""Tests of the paint shop, in the real app."""

import pytest

from game.common.livery import COLOURS, Livery
from game.storage.liveries import LiveryStore
from game.storage.replays.files import read_replay, save_replay
from tests.app.app_driver import choose_item, click_on, open_offscreen_app, tap_keys


@pytest.mark.sweep
def test_a_chosen_livery_is_stored_flown_and_replayed(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAVELBAR_HOME", str(tmp_path))
    expected = Livery(COLOURS["Snow"], COLOURS["Red"], "N7-GB")
    with open_offscreen_app(tmp_path) as app:
        app.show_title()
        app.update_frame(0.0)
        choose_item(app, "Free flight")
        preview_config = app.presenter.scene_config
        app.stack.handle_nav("next_tab")
        for label in ("Paint and registration", "Scheme"):
            choose_item(app, label)
        click_on(app, "Registration")
        for character in "n7é-gb":
            app.stack.type_character(character)
        tap_keys(app, "enter", "escape")
        assert LiveryStore().get_livery("pipit") == expected
        assert app.presenter.scene_config == preview_config

        click_on(app, "Take off")
        for _ in range(3):
            app.update_frame(0.1)
        assert app.presenter.scene.painter.livery == expected
        assert app.presenter.scene.cameras.free_camera is None
        app.show_title()
        path = save_replay(app.regions.last_flight)
    assert read_replay(path).livery == expected
