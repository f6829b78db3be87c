from dataclasses import replace

import numpy as np
import pytest

from game.render.meshes import attach_geom, make_geom
from game.render.quality import HIGH, LOW, MEDIUM
from tools.offscreen_renderer import OffscreenRenderer


def test_antialiasing_and_render_scale_switch_on_and_off_while_running():
    offscreen = OffscreenRenderer((96, 64))
    offscreen.window.set_clear_color((0, 0, 0, 1))
    attach_geom(
        offscreen.root, "slope", make_geom([(0, 1, 2)], [(-3, 9, -2), (4, 9, -1), (0, 9, 3)])
    )

    def render_greyscale():
        return np.asarray(offscreen.render_image().convert("L"), float)

    def count_grey_pixels(image):
        return ((image > 20) & (image < 235)).sum()

    aliased = render_greyscale()
    assert aliased.max() == 255
    assert count_grey_pixels(aliased) == 0
    for quality, scale in ((replace(HIGH, hdr=False), 1.0), (MEDIUM, 1.0), (LOW, 0.5)):
        offscreen.viewport.set_quality(quality)
        offscreen.viewport.set_render_scale(scale)
        smooth = render_greyscale()
        assert count_grey_pixels(smooth) > 30
        assert np.abs(smooth - aliased).mean() < 8
    offscreen.viewport.set_render_scale(1.0)
    assert (render_greyscale() == aliased).all()
    offscreen.close()


@pytest.mark.parametrize("quality", [LOW, HIGH], ids=["low", "high"])
def test_a_drawn_fraction_matches_that_render_scale_without_reallocating(quality):
    offscreen = OffscreenRenderer((96, 64), quality)
    offscreen.window.set_clear_color((0, 0, 0, 1))
    corners = [(-3, 9, -2), (30, 9, -1), (9, 9, 30)]  # It covers the top and right edges.
    attach_geom(offscreen.root, "slope", make_geom([(0, 1, 2)], corners))
    viewport = offscreen.viewport
    viewport.set_render_scale(0.5)
    expected_half = np.asarray(offscreen.render_image(), float)
    viewport.set_render_scale(1.0)
    expected_full = np.asarray(offscreen.render_image(), float)

    viewport.set_drawn_fraction(0.75)
    offscreen.render_image()
    outputs = list(offscreen.engine.windows)
    for fraction, expected in ((0.5, expected_half), (1.0, expected_full), (0.5, expected_half)):
        viewport.set_drawn_fraction(fraction)
        assert np.abs(np.asarray(offscreen.render_image(), float) - expected).max() <= 2
        assert list(offscreen.engine.windows) == outputs
    offscreen.close()
