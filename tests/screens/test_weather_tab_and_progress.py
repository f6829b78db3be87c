"""The labels on the chart's Weather tab, and the progress screen while a scene is built."""

import pytest

from game.ui.canvas import Canvas
from game.world.passes import find_passes
from tests.app.app_driver import open_offscreen_app, start_run
from tests.stress.monkey import disable_rendering


@pytest.fixture
def drawn_labels(monkeypatch):
    """Record the centred strings, which include the chart's labels but not the list's rows."""
    labels, original_draw_text = [], Canvas.draw_text

    def record_text(canvas, text, x, centre_y, style, align="left"):
        if align == "centre" or text.endswith("%"):
            labels.append(text)
        original_draw_text(canvas, text, x, centre_y, style, align)

    monkeypatch.setattr(Canvas, "draw_text", record_text)
    return labels


@pytest.fixture
def app(player_home, monkeypatch):
    disable_rendering(monkeypatch)
    with open_offscreen_app(player_home, (960, 540)) as app:
        yield app


def test_the_weather_tab_labels_every_pass_and_only_the_strips_of_the_route(app, drawn_labels):
    start_run(app).get_shortcuts()["chart"]()
    app.stack.handle_nav("next_tab")
    drawn_labels.clear()
    app.stack.request_rebuild()
    app.update_frame(0.0)
    region = app.regions.current_region
    assert {crossing.name for crossing in find_passes(region)} <= set(drawn_labels)
    strip_names = [strip.name for strip in region.strips if strip.name in drawn_labels]
    assert len(strip_names) == 2 and strip_names[0] == region.strips[0].name


def test_the_progress_screen_has_no_percentage_while_shaders_compile(app, drawn_labels):
    app.show_progress(None, "One moment")
    assert any("Preparing the graphics" in label for label in drawn_labels)
    assert not any("%" in label for label in drawn_labels)
    app.show_progress(0.5, "Loading")
    assert "50%" in drawn_labels
