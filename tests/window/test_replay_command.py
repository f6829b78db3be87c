import shutil

import pytest
from PIL import ImageChops

from game.storage.replays.files import save_replay
from tests.recording_helpers import HIGH_START, record_flight
from tests.region_helpers import get_shared_region
from tests.window.harness import GameProcess, VirtualDisplay


@pytest.mark.sweep
def test_a_shared_replay_plays_without_the_players_regions(tmp_path, player_home, monkeypatch):
    monkeypatch.setattr("tests.window.harness.store_shared_region", lambda *_: None)
    path = save_replay(record_flight(HIGH_START, 5, terrain=get_shared_region())[0]).rename(
        tmp_path / "a.replay"
    )
    shutil.rmtree(player_home)
    with (
        VirtualDisplay((640, 360)) as display,
        GameProcess(display, player_home, "replay", path) as game,
    ):

        def capture_rendered_frame():
            image = game.capture_window()
            return image if image.getcolors(5000) is None else None

        first_image = game.wait_until(capture_rendered_frame, "the picture")
        game.tap_keys("c", "c")
        game.wait_until(
            lambda: ImageChops.difference(first_image, game.capture_window()).getbbox(), "a change"
        )
        game.tap_keys("escape")
        assert game.wait_for_exit() == 0 and "Traceback" not in game.output
    assert not (player_home / "regions").exists()
