"""Feeds the main loop's frame times to a `ScaleGovernor`, and applies its scale."""

from game.app.scale_governor import ScaleGovernor
from game.app.window import Window
from game.render.viewport import Viewport
from game.storage.settings import Settings


class AutoRenderScale:
    def __init__(self, window: Window) -> None:
        self._window = window
        self._governor: ScaleGovernor | None = None
        self._workload_key: object = None

    def record_frame(
        self,
        viewport: Viewport,
        settings: Settings,
        frame_s: float,
        update_s: float,
        is_flying: bool,
    ) -> None:
        """The governor restarts from `settings.render_scale` whenever the workload changes."""
        window, max_scale = self._window, settings.render_scale
        is_enabled = settings.auto_render_scale
        workload_key = is_enabled, window.size, settings.quality, settings.vsync, max_scale
        if workload_key != self._workload_key:
            self._workload_key = workload_key
            self._governor = (
                ScaleGovernor(window.get_refresh_rate_hz(), max_scale) if is_enabled else None
            )
        if self._governor and is_flying:
            self._governor.record_frame(frame_s, update_s)
        elif self._governor:
            self._governor.discard_sample()
        viewport.set_drawn_fraction(self._governor.scale / max_scale if self._governor else 1.0)
