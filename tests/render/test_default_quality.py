import itertools

import pytest

from game.render import default_quality
from game.render.default_quality import (
    PROBE_PIXEL_COUNT,
    choose_default_quality,
    is_software_renderer,
    iter_probe_times_s,
    select_quality,
)
from tools.offscreen_renderer import OffscreenRenderer

FULL_HD, ULTRA_HD = 1920 * 1080, 3840 * 2160


def compute_probe_s(tflops):
    """The probe's time at 85% of a card's peak rate, plus 0.3 ms for the read-back."""
    return PROBE_PIXEL_COUNT * 2048 / (0.85e12 * tflops) + 0.0003


@pytest.fixture
def renderer():
    renderer = OffscreenRenderer((96, 64))
    yield renderer
    renderer.close()


@pytest.mark.parametrize(
    ("tflops", "pixel_count", "quality"),
    [
        pytest.param(0.37, FULL_HD, "low", id="GT 710"),
        pytest.param(1.1, FULL_HD, "medium", id="MX150"),
        pytest.param(4.4, FULL_HD, "high", id="GTX 1060"),
        pytest.param(4.4, ULTRA_HD, "medium", id="GTX 1060 at 4K"),
        pytest.param(13.7, ULTRA_HD, "high", id="Arc B580 at 4K"),
    ],
)
def test_the_quality_follows_the_measured_speed(tflops, pixel_count, quality):
    assert select_quality(itertools.repeat(compute_probe_s(tflops)), pixel_count) == quality


def test_slow_first_frames_are_ignored_and_the_probe_ends_early():
    probe_times_s = iter([0.04, 0.02, 0.01, 0.002, 1.0])
    assert select_quality(probe_times_s, FULL_HD) == "high"
    assert list(probe_times_s) == [1.0]
    probe_times_s = iter([0.1] * 5)
    assert select_quality(probe_times_s, FULL_HD) == "low"
    assert len(list(probe_times_s)) == 3


def test_with_no_measurement_the_quality_is_medium():
    assert select_quality([], FULL_HD) == "medium"


def test_software_renderers_get_low_without_a_probe(renderer, monkeypatch):
    assert is_software_renderer("Microsoft Basic Render Driver")
    assert not is_software_renderer("AMD Radeon Graphics (renoir, LLVM 15.0.7)")
    monkeypatch.delattr(default_quality, "iter_probe_times_s")
    assert choose_default_quality(renderer.window, (1, 1)) == "low"


def test_the_probe_draws_only_offscreen_and_restores_the_outputs(renderer, monkeypatch):
    monkeypatch.setattr(default_quality, "_LAYER_COUNT", 2)
    probe_times_s = iter_probe_times_s(renderer.window)
    assert next(probe_times_s) > 0 and not renderer.window.is_active()
    (buffer,) = (output for output in renderer.engine.windows if output.is_active())
    assert len(set(bytes(buffer.get_texture().get_ram_image()))) > 20
    probe_times_s.close()
    assert list(renderer.engine.windows) == [renderer.window] and renderer.window.is_active()
