"""At night the HUD is dimmed, and the objective's marker does not cover a strip's lights."""

from types import SimpleNamespace

import pytest

from game.sim.snapshot import Snapshot
from game.ui.canvas import Canvas
from game.ui.hud.attitude import AttitudeIndicator
from game.ui.hud.reticles import Reticles
from game.ui.overlay import Overlay

STRIP = SimpleNamespace(east_m=0.0, north_m=0.0, length_m=400.0)


def create_canvas():
    overlay = Overlay()
    return Canvas(overlay.root, overlay.font), overlay.rect


def list_colour_scales(canvas):
    return [node.get_color_scale() for node in canvas.node.find_all_matches("**/canvas")]


@pytest.mark.parametrize(
    ("distance_m", "darkness", "is_ahead", "strips", "expected_opacity"),
    [
        (1000, 1.0, True, [STRIP], 0.0),
        (2000, 1.0, True, [STRIP], 0.5),
        (3000, 1.0, True, [STRIP], 1.0),
        (1000, 0.0, True, [STRIP], 1.0),
        (1000, 1.0, False, [STRIP], 1.0),
        (1000, 1.0, True, [], 1.0),
    ],
)
def test_the_marker_fades_only_on_a_night_approach(
    distance_m, darkness, is_ahead, strips, expected_opacity
):
    canvas, screen = create_canvas()
    Reticles(canvas, screen, strips).update_markers(
        Snapshot(north_m=-distance_m), lambda _: (0.0, 0.0, is_ahead), (0, 0, 0), None, darkness
    )
    opacity = min(scale[3] for scale in list_colour_scales(canvas))
    assert opacity == pytest.approx(expected_opacity, abs=0.01)


def test_the_attitude_indicator_is_dimmed_at_night_but_not_in_daytime_cloud():
    canvas, screen = create_canvas()
    indicator = AttitudeIndicator(canvas, screen)
    for darkness, expected_brightness in ((1.0, 0.55), (0.0, 1.0)):
        indicator.update_indicator(Snapshot(visibility_m=50), darkness)
        brightness = min(scale[0] for scale in list_colour_scales(canvas))
        assert brightness == pytest.approx(expected_brightness, abs=0.01)
