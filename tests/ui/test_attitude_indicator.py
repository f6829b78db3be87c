import pytest

from game.sim.snapshot import Snapshot
from game.ui.canvas import Canvas
from game.ui.hud.attitude import HIDE_DELAY_S, SIZE, AttitudeIndicator
from game.ui.overlay import Overlay
from game.ui.rect import Rect


def create_indicator():
    """Return the indicator and its node."""
    overlay = Overlay()
    canvas = Canvas(overlay.root, overlay.font)
    return AttitudeIndicator(canvas, Rect(0, 0, SIZE, SIZE)), canvas.node.get_child(0)


@pytest.mark.parametrize(
    ("visibility_m", "darkness", "is_shown"),
    [(37_000, 0.3, False), (60, 0, True), (37_000, 1, True)],
)
def test_it_shows_only_without_a_visible_horizon(visibility_m, darkness, is_shown):
    indicator, node = create_indicator()
    indicator.update_indicator(Snapshot(visibility_m=visibility_m), darkness)
    assert node.is_hidden() != is_shown


def test_it_stays_through_a_short_gap_in_the_cloud():
    indicator, node = create_indicator()
    indicator.update_indicator(Snapshot(0.0, visibility_m=60), 0.0)
    for t, is_hidden in ((1.0, False), (HIDE_DELAY_S + 1, True)):
        indicator.update_indicator(Snapshot(t), 0.0)
        assert node.is_hidden() == is_hidden
