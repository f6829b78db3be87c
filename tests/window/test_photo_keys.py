"""Photo mode in a real window, with real key presses."""

import numpy as np
import pytest
from PIL import Image

from tests.window.harness import GameProcess, VirtualDisplay


@pytest.mark.sweep
def test_a_photo_is_saved_and_the_flight_resumes(player_home):
    def load_photo(count):
        def list_photos():
            paths = (player_home / "screenshots").glob("*.png")
            return [path for path in paths if path.read_bytes().endswith(b"IEND\xaeB`\x82")]

        game.wait_until(lambda: len(list_photos()) == count, f"photo {count}")
        with Image.open(max(list_photos(), key=lambda path: path.stat().st_mtime_ns)) as image:
            return np.asarray(image, float)

    with VirtualDisplay() as display, GameProcess(display, player_home, "fly") as game:
        game.tap_keys("f6")
        game.tap_keys("f12")
        first, frozen_t = load_photo(1), game.last_row.t
        game.tap_keys("down", "down", *["right"] * 10)
        game.tap_keys("enter")
        assert load_photo(2).mean() > 1.1 * first.mean(), "one more stop of exposure is brighter"
        game.tap_keys("escape")
        game.wait_for_row(lambda row: row.t > frozen_t + 2)
