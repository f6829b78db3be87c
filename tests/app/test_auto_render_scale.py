"""When the main loop lowers the render scale. A simulated clock stands in for a slow GPU."""

from types import SimpleNamespace

import pytest

from game.app import app as app_module
from game.app.window import Window
from tests.app.app_driver import open_offscreen_app, start_run, tap_keys


def run_slow_gpu(app, monkeypatch, **loop_options):
    """Return the drawn fraction after 2.5 s of frames that take 40 ms at full scale."""
    state = SimpleNamespace(time_s=0.0, fraction=1.0)

    def draw_frame():
        state.time_s += 0.04 * state.fraction**2
        app.running = state.time_s < 2.5

    with monkeypatch.context() as patch:
        patch.setattr(app_module, "time", SimpleNamespace(perf_counter=lambda: state.time_s))
        patch.setattr(app.window, "draw_frame", draw_frame)
        patch.setattr(app.window, "skip_frame", draw_frame)
        patch.setattr(
            app.presenter.viewport, "set_drawn_fraction", lambda f: setattr(state, "fraction", f)
        )
        app.running, app._last_frame_s = True, 0.0
        app.run_main_loop(**loop_options)
    return state.fraction


@pytest.fixture
def app(player_home):
    with open_offscreen_app(player_home) as app:
        start_run(app)
        yield app


@pytest.mark.sweep
def test_the_scale_falls_only_in_flight_on_a_gpu_and_is_not_stored(app, monkeypatch):
    assert run_slow_gpu(app, monkeypatch, allows_auto_scale=True) == 1  # a software renderer
    monkeypatch.setattr(Window, "has_software_renderer", False)
    assert run_slow_gpu(app, monkeypatch) == 1  # as `bench` and `--screenshot` run it

    settings, stored_text = app.settings.current, app.settings.path.read_text()
    assert run_slow_gpu(app, monkeypatch, allows_auto_scale=True) < 1
    assert (app.settings.current, app.settings.path.read_text()) == (settings, stored_text)

    app.settings.update_settings(auto_render_scale=False)
    assert run_slow_gpu(app, monkeypatch, allows_auto_scale=True) == 1
    app.settings.update_settings(auto_render_scale=True)
    tap_keys(app, "escape")
    assert run_slow_gpu(app, monkeypatch, allows_auto_scale=True) == 1
