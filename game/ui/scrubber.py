"""Replay controls: the timeline with its markers, and the panel that contains it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from game.common.math_utils import map_to_unit
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.image_widgets import CustomPaint
from game.ui.rect import Point, Rect
from game.ui.unit_formatting import format_duration
from game.ui.widget import HORIZONTAL_STEPS, Control, NavAction, ScreenState, Widget

_TIME_LABEL_WIDTH = 62.0
_MAX_PANEL_WIDTH = 900.0


@dataclass
class Scrubber(Control):
    """A timeline. Left and right seek by `step_s`, and "accept" calls `on_toggle`."""

    duration_s: float
    get_time_s: Callable[[], float]
    markers: Sequence[tuple[float, theme.Colour]]
    on_seek: Callable[[float], object]
    step_s: float
    on_toggle: Callable[[], object]

    def paint_control(self, state: ScreenState, canvas: Canvas, rect: Rect, focused: bool) -> None:
        track = self._get_track_rect(rect)
        if focused:
            canvas.draw_outline(rect, theme.GOLD, 2)
        canvas.draw_box(track, theme.LIGHT_SLATE, corner=3)
        canvas.draw_text(
            format_duration(self.duration_s), rect.right - 12, rect.centre_y, theme.SMALL, "right"
        )
        # Markers at the same x are drawn once.
        colour_by_x = {round(self._compute_x(track, time_s)): c for time_s, c in self.markers}
        for x, colour in colour_by_x.items():
            canvas.draw_triangle((x, track.y - 7), 5, 180, colour)

        def paint_playhead(layer: Canvas, _: Rect) -> None:
            x = self._compute_x(track, self.get_time_s())
            layer.draw_box(track._replace(width=x - track.x), theme.GOLD, corner=3)
            layer.draw_disc((x, track.centre_y), 7, theme.CREAM)
            layer.draw_text(
                format_duration(self.get_time_s()), rect.x + 12, rect.centre_y, theme.STRONG
            )

        def get_displayed_state() -> object:
            return round(self._compute_x(track, self.get_time_s())), int(self.get_time_s())

        playhead = CustomPaint(rect.height, paint_playhead, get_displayed_state)
        playhead.draw_widget(state, canvas, rect)

    def handle_nav(self, nav: NavAction) -> bool:
        if nav in HORIZONTAL_STEPS:
            self.on_seek(self.get_time_s() + HORIZONTAL_STEPS[nav] * self.step_s)
        elif nav == "accept":
            self.on_toggle()
        return nav in HORIZONTAL_STEPS or nav == "accept"

    def on_click(self, rect: Rect, point: Point) -> None:
        self.on_drag(rect, point)

    def on_drag(self, rect: Rect, point: Point) -> bool:
        track = self._get_track_rect(rect)
        self.on_seek(self.duration_s * map_to_unit(point[0], track.x, track.right))
        return False  # The playhead has its own repaint callback.

    def _get_track_rect(self, rect: Rect) -> Rect:
        return Rect(
            rect.x + _TIME_LABEL_WIDTH, rect.centre_y - 1, rect.width - 2 * _TIME_LABEL_WIDTH, 6
        )

    def _compute_x(self, track: Rect, time_s: float) -> float:
        return track.x + track.width * map_to_unit(time_s, 0.0, self.duration_s or 1.0)


@dataclass
class PlaybackPanel(Widget):
    """`body` along the bottom of the screen, and `corner_widget` at the top left."""

    body: Widget
    corner_widget: Widget
    hidden: bool = False  # While hidden, the controls still take input and keep the focus.

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        canvas = canvas.add_layer()
        canvas.set_visible(not self.hidden)
        bounds, font = rect.make_inset(theme.PADDING + 12, theme.PADDING + theme.GAP), canvas.font
        width = min(bounds.width, _MAX_PANEL_WIDTH)
        height = self.body.measure_height(font, width)
        body_rect = bounds.make_centred(width, height)._replace(y=bounds.bottom - height)
        width = min(self.corner_widget.measure_width(font), bounds.width / 2)
        corner_rect = Rect(
            bounds.x, bounds.y, width, self.corner_widget.measure_height(font, width)
        )
        for widget, widget_rect in ((self.body, body_rect), (self.corner_widget, corner_rect)):
            canvas.draw_box(
                widget_rect.make_inset(-12, -theme.GAP),
                theme.apply_alpha(theme.NEAR_BLACK, 0.82),
                corner=8,
            )
            widget.draw_widget(state, canvas, widget_rect)
        if self.hidden:
            state.repaint_callbacks.clear()
