"""The panel of photo mode, in the bottom left corner."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import batched

from game.ui import theme
from game.ui.buttons import Button, Pressable
from game.ui.canvas import Canvas
from game.ui.fields import Slider
from game.ui.font import Font
from game.ui.labels import Label
from game.ui.layout import Column, Row, Spacer
from game.ui.rect import Rect
from game.ui.widget import NavAction, ScreenState, Widget

_WIDTH = 330.0
_SLIDER_HEIGHT = 28.0
_HINT_STYLE = theme.Style(13, "Regular", theme.PALE_GREY)
_INPUT_STYLE = theme.Style(13, "Bold")


@dataclass
class PhotoSlider(Slider):
    """A compact slider, on which "accept" calls `on_accept`."""

    on_accept: Callable[[], object] = object

    def measure_height(self, font: Font, width: float) -> float:
        return _SLIDER_HEIGHT

    def paint_control(self, state: ScreenState, canvas: Canvas, rect: Rect, focused: bool) -> None:
        if focused:
            canvas.draw_box(rect, theme.SLATE)
        style = theme.SMALL.apply_tint(theme.GOLD if focused else theme.CREAM)
        canvas.draw_text_in_rect(self.label, rect.make_inset(theme.GAP, 0), style)
        self._paint_value(state, canvas, self._get_value_rect(rect), focused)

    def handle_nav(self, nav: NavAction) -> bool:
        if nav == "accept":
            self.on_accept()
        return nav == "accept" or super().handle_nav(nav)

    def _get_value_rect(self, row: Rect) -> Rect:
        return row.make_inset(theme.GAP, 0).slice_right(row.width * 0.65)


@dataclass
class _InvisibleShutter(Pressable):
    def paint_control(self, state: ScreenState, canvas: Canvas, rect: Rect, focused: bool) -> None:
        pass


@dataclass
class PhotoPanel(Widget):
    """With no `sliders`, only `caption` is drawn, if any, and "accept" still calls `on_shutter`."""

    caption: str
    sliders: Sequence[Slider]
    buttons: Sequence[Button]
    hints: Sequence[tuple[str, str]]  # (action, inputs)
    on_shutter: Callable[[], object]

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        rows: list[Widget] = [Label(self.caption, theme.CAPTION.apply_tint(theme.GOLD))]
        if self.sliders:
            rows += [PhotoSlider(**vars(s), on_accept=self.on_shutter) for s in self.sliders]
            rows += [Spacer(), Row(list(self.buttons), theme.SMALL_GAP), Spacer()]
            rows += [
                Row([_build_hint(*hint) for hint in pair], theme.PADDING)
                for pair in batched(self.hints, 2, strict=True)
            ]
        else:
            _InvisibleShutter("", self.on_shutter).draw_widget(state, canvas, Rect(0, 0, 0, 0))
        if self.caption:
            column = Column(rows, 3)
            height = column.measure_height(canvas.font, _WIDTH)
            body = Rect(rect.x + 28, rect.bottom - 26 - height, _WIDTH, height)
            background = theme.apply_alpha(theme.NEAR_BLACK, 0.82)
            canvas.draw_box(body.make_inset(-12, -10), background, corner=8)
            column.draw_widget(state, canvas, body)


def _build_hint(action: str, inputs: str) -> Widget:
    return Row([Label(action, _HINT_STYLE, grow=True), Label(inputs, _INPUT_STYLE)], 0, grow=True)
