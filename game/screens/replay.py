"""The replay screen: pause, scrubbing, playback rate, cameras and saving."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from game.aircraft.structural_parts import Overload
from game.app.app import App, SceneScreen
from game.app.presenter import SceneConfig
from game.common.errors import InputError
from game.common.math_utils import clamp_value
from game.gameplay.mission_types import Marker
from game.input.player import InputFrame
from game.render.cameras.rig import CameraMode
from game.screens.photo import PhotoScreen
from game.sim.clock import MAX_FRAME_S
from game.sim.events import Crash, Damage, Liftoff, Touchdown
from game.storage.replays.files import Replay, save_replay
from game.ui import theme
from game.ui.buttons import Button
from game.ui.canvas import Canvas
from game.ui.image_widgets import CustomPaint
from game.ui.labels import Label
from game.ui.layout import Column, Row, Spacer
from game.ui.rect import Rect
from game.ui.scrubber import PlaybackPanel, Scrubber
from game.ui.toasts import Toast
from game.ui.widget import Widget

PLAYBACK_RATES = {1.0: "1×", 0.5: "½×", 0.25: "¼×", 0.1: "0.1×", 4.0: "4×"}
CAMERAS: dict[CameraMode, str] = {
    "cinematic": "Director",
    "chase": "Chase",
    "cockpit": "Cockpit",
    "flyby": "Fly-by",
    "wing": "Wing",
    "wheel": "Wheel",
}
STEP_S, PAUSED_STEP_S = 3.0, 0.25
LEAD_IN_S = 12.0  # played before the most recent landing or crash
RECENT_S = 45.0
CONTROLS_TIMEOUT_S = 4.0
_MAX_EVENTS_PER_FRAME = 8
_READINGS_PER_S = 5
_EVENT_COLOURS = {
    Liftoff: theme.PALE_GREY,
    Touchdown: theme.TEAL,
    Damage: theme.RUST,
    Overload: theme.RUST,
    Crash: theme.RUST,
}


class ReplayScreen(SceneScreen):
    def __init__(
        self,
        app: App,
        replay: Replay,
        start_near_end: bool = False,
        on_exit: Callable[[], object] | None = None,
        path: Path | None = None,
    ) -> None:
        """Without `on_exit`, Back returns to the flight below. `path` is the file, if saved."""
        self._app, self.replay, self._on_exit, self.path = app, replay, on_exit, path
        self._marker_times = [t for t, _ in replay.markers]
        self.playback_rate, self.paused = 1.0, False
        self.t = self._find_start_t() if start_near_end else replay.track.start_t
        self._idle_s, self._pointer, self._dirty = 0.0, app.input.pointer, True
        self._is_panel_hidden = False
        app.presenter.load_scene(
            SceneConfig(replay.terrain, replay.aircraft, replay.environment, livery=replay.livery)
        )
        cameras = app.presenter.scene.cameras
        self._previous_camera, cameras.mode = cameras.mode, "cinematic"

    def build_widget(self) -> Widget:
        app, replay, track = self._app, self.replay, self.replay.track
        ring_times = [
            t
            for (_, previous_markers), (t, _) in pairwise(replay.markers)
            if previous_markers and previous_markers[0].kind == "ring"
        ]
        marks = [(t, theme.GOLD) for t in ring_times] + [
            (e.t, _EVENT_COLOURS[type(e)]) for e in track.events
        ]
        scrubber = Scrubber(
            track.end_t - track.start_t,
            lambda: self.t - track.start_t,
            [(t - track.start_t, colour) for t, colour in marks],
            lambda at_s: self.seek_to(track.start_t + at_s),
            PAUSED_STEP_S if self.paused else STEP_S * max(self.playback_rate, 0.25),
            self.toggle_pause,
            autofocus=True,
        )
        camera = CAMERAS[app.presenter.scene.cameras.mode]
        buttons = [
            Button("Play" if self.paused else "Pause", self.toggle_pause, grow=True),
            Button(f"Speed {PLAYBACK_RATES[self.playback_rate]}", self._cycle_rate, grow=True),
            Button(f"Camera: {camera}", self._cycle_camera, width=200),
            Button("Next event", lambda: self._seek_next_mark([t for t, _ in marks]), grow=True),
            Button("Saved" if self.path else "Save", self._save_replay, width=96),
            Button("Photo", self._open_photo_mode),
            Button("Back", self.on_back),
        ]
        corner: list[Widget] = [
            Label(f"Replay  ·  {replay.aircraft.name}", theme.CAPTION.apply_tint(theme.GOLD)),
            Label(replay.title, theme.STRONG),
            Spacer(width=250),
            CustomPaint(
                20,
                self._paint_readings,
                lambda: round(self.t * _READINGS_PER_S / self.playback_rate),
            ),
        ]
        body = Column([scrubber, Row(buttons)], theme.SMALL_GAP + 2)
        is_hidden = self._is_panel_hidden or self._idle_s > CONTROLS_TIMEOUT_S
        return PlaybackPanel(body, Column(corner, 1), hidden=is_hidden)

    def get_shortcuts(self) -> Mapping[str, Callable[[], object]]:
        return {
            "camera": self._cycle_camera,
            "mounted_camera": self._cycle_mounted_camera,
            "photo_mode": self._open_photo_mode,
            "hide_hud": self._toggle_panel,
            "replay": self.on_back,
            "pause": self.toggle_pause,
        }

    def present_frame(self, dt_s: float, input_frame: InputFrame) -> bool:
        app, track, previous_t = self._app, self.replay.track, self.t
        if not self.paused and self.stack.top_screen is self:
            self.t = min(self.t + min(dt_s, MAX_FRAME_S) * self.playback_rate, track.end_t)
            if self.t == track.end_t:
                self.paused = True
                self._show_controls()
        self._dirty |= app.presenter.apply_free_look(input_frame)
        events = track.get_events_between(previous_t, self.t)[-_MAX_EVENTS_PER_FRAME:]
        app.presenter.present_snapshot(
            self.t - previous_t, track.sample_at(self.t), events, self._get_markers()
        )
        self._update_controls(dt_s, input_frame)
        dirty, self._dirty = self._dirty, False
        return dirty or self.t != previous_t

    @property
    def allows_free_look(self) -> bool:
        """Dragging the scrubber must not also orbit the camera."""
        return not self.stack.is_dragging

    def seek_to(self, t: float) -> None:
        track = self.replay.track
        self.t, self._dirty = clamp_value(t, track.start_t, track.end_t), True
        self._app.presenter.scene.reset_flight_state()

    def toggle_pause(self) -> None:
        if self.paused and self.t == self.replay.track.end_t:
            self.seek_to(0.0)
        self.paused = not self.paused
        self._show_controls()

    def on_back(self) -> None:
        if self._on_exit:
            self._on_exit()
        else:
            scene = self._app.presenter.scene
            scene.cameras.mode = self._previous_camera
            scene.reset_flight_state()
            self._app.toasts.clear()
            self.stack.pop_screen()

    def _find_start_t(self) -> float:
        track = self.replay.track
        recent = track.get_events_between(track.end_t - RECENT_S, track.end_t)
        arrivals = (event.t for event in recent if isinstance(event, Touchdown | Crash))
        return max(next(arrivals, track.end_t) - LEAD_IN_S, track.start_t)

    def _get_markers(self) -> Sequence[Marker]:
        index = bisect_right(self._marker_times, self.t)
        return self.replay.markers[index - 1][1] if index else ()

    def _update_controls(self, dt_s: float, input_frame: InputFrame) -> None:
        """Hide the controls after `CONTROLS_TIMEOUT_S` of playback with no input."""
        previous_pointer, self._pointer = self._pointer, self._app.input.pointer
        was_shown = self._idle_s <= CONTROLS_TIMEOUT_S
        has_input = (
            input_frame.menu_actions
            or input_frame.actions
            or previous_pointer != self._pointer
            or self.paused
        )
        self._idle_s = 0.0 if has_input else self._idle_s + dt_s
        if was_shown != (self._idle_s <= CONTROLS_TIMEOUT_S):
            self.request_rebuild()

    def _show_controls(self) -> None:
        self._idle_s = 0.0
        self.request_rebuild()

    def _paint_readings(self, canvas: Canvas, rect: Rect) -> None:
        snapshot, unit_formatter = self.replay.track.sample_at(self.t), self._app.unit_formatter
        readings = (
            unit_formatter.speed.format_quantity(snapshot.indicated_airspeed_mps),
            f"{unit_formatter.height.format_quantity(snapshot.clearance_m)} up",
            unit_formatter.climb.format_quantity(snapshot.v_up_mps),
        )
        canvas.draw_text_in_rect("  ·  ".join(readings), rect, theme.SMALL.apply_tint(theme.CREAM))

    def _cycle_rate(self) -> None:
        rates = list(PLAYBACK_RATES)
        self.playback_rate = rates[(rates.index(self.playback_rate) + 1) % len(rates)]

    def _cycle_camera(self) -> None:
        cameras, modes = self._app.presenter.scene.cameras, list(CAMERAS)
        cameras.mode = modes[(modes.index(cameras.mode) + 1) % len(modes)]
        self._show_controls()

    def _cycle_mounted_camera(self) -> None:
        self._app.presenter.scene.cameras.cycle_mounted_mode()
        self._show_controls()

    def _open_photo_mode(self) -> None:
        self._dirty = True  # The first frame afterwards must be drawn, even while paused.
        self.stack.push_screen(PhotoScreen(self._app, self.replay.track.sample_at(self.t)))

    def _toggle_panel(self) -> None:
        self._is_panel_hidden = not self._is_panel_hidden
        self._show_controls()

    def _seek_next_mark(self, times: Sequence[float]) -> None:
        """Seek to `STEP_S` before the next of `times`, or to the start after the last."""
        self.seek_to(min((t - STEP_S for t in times if t - STEP_S > self.t + 0.01), default=0.0))

    def _save_replay(self) -> None:
        try:
            self.path = self.path or save_replay(self.replay)
            self._app.toasts.show_toast(Toast("Saved, as one file to share", str(self.path), 6.0))
        except InputError as error:
            self._app.toasts.show_toast(
                Toast("It could not be saved", str(error), 8.0, theme.CREAM)
            )
