import pytest

from game.app.window import compute_window_size


@pytest.mark.parametrize(
    ("display", "window"),
    [
        ((3840, 2160), (2880, 1620)),
        ((1920, 1080), (1440, 810)),
        ((1366, 768), (1280, 720)),
        ((1024, 600), (973, 547)),
        ((0, 0), (1280, 720)),
    ],
)
def test_the_first_window_suits_the_display(display, window):
    assert compute_window_size(*display) == window
