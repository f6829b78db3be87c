"""Pressable widgets. Focus is shown by shape as well as by colour."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.font import Font
from game.ui.layout import Row
from game.ui.rect import Point, Rect
from game.ui.widget import HORIZONTAL_STEPS, Control, NavAction, ScreenState, Widget

MENU_BUTTON_HEIGHT = theme.ROW_HEIGHT + theme.SMALL_GAP
_INDENT = 22.0


def paint_row_background(canvas: Canvas, rect: Rect, focused: bool) -> Rect:
    """Paint a list row's background, and return its content rectangle."""
    canvas.draw_box(rect, theme.NEAR_BLACK if focused else theme.SLATE)
    if focused:
        canvas.draw_outline(rect, theme.GOLD, 2)
        canvas.draw_triangle((rect.x + 10, rect.centre_y), 5.5, 90, theme.GOLD)
    return Rect(rect.x + _INDENT, rect.y, rect.width - _INDENT - theme.GAP, rect.height)


@dataclass
class Pressable(Control):
    label: str
    on_press: Callable[[], object]

    def handle_nav(self, nav: NavAction) -> bool:
        if nav == "accept":
            self.on_press()
        return nav == "accept"


@dataclass
class Button(Pressable):
    primary: bool = False  # the default action, which has the initial focus

    def __post_init__(self) -> None:
        self.autofocus |= self.primary

    def measure_width(self, font: Font) -> float:
        return font.measure_width(self.label, theme.STRONG) + 2 * theme.MARGIN

    def paint_control(self, state: ScreenState, canvas: Canvas, rect: Rect, focused: bool) -> None:
        canvas.draw_box(rect, theme.GOLD if focused else theme.SLATE)
        if focused:
            canvas.draw_triangle((rect.x + 11, rect.centre_y), 5.5, 90, theme.NEAR_BLACK)
        elif self.primary:
            canvas.draw_outline(rect, theme.PALE_GREY)
        colour = theme.NEAR_BLACK if focused else theme.CREAM if self.enabled else theme.LIGHT_SLATE
        canvas.draw_text_in_rect(
            self.label, rect.make_inset(theme.PADDING, 0), theme.STRONG.apply_tint(colour), "centre"
        )


@dataclass
class MenuButton(Pressable):
    """A menu entry drawn over the scene, with a background only while focused."""

    height: float = field(default=MENU_BUTTON_HEIGHT, kw_only=True)

    def measure_height(self, font: Font, width: float) -> float:
        return self.height

    def paint_control(self, state: ScreenState, canvas: Canvas, rect: Rect, focused: bool) -> None:
        if focused:
            canvas.draw_box(rect, theme.GOLD)
            canvas.draw_triangle((rect.x + 14, rect.centre_y), 6.5, 90, theme.NEAR_BLACK)
        colour = theme.NEAR_BLACK if focused else theme.CREAM if self.enabled else theme.LIGHT_SLATE
        style = theme.Style(20, "Bold", colour, tracking=0.08, uppercase=True)
        canvas.draw_text_in_rect(
            self.label, rect.make_inset(theme.MARGIN + theme.SMALL_GAP, 0), style
        )


@dataclass
class ListItem(Pressable):
    """A list row with `trailing` widgets at its right, and a second line if `detail` is set."""

    trailing: Sequence[Widget] = ()
    detail: str = ""

    def measure_height(self, font: Font, width: float) -> float:
        return theme.ROW_HEIGHT + bool(self.detail) * theme.SMALL.line_height

    def paint_control(self, state: ScreenState, canvas: Canvas, rect: Rect, focused: bool) -> None:
        content_rect = paint_row_background(canvas, rect, focused)
        trailing = Row(self.trailing)
        trailing_width = min(trailing.measure_width(canvas.font), content_rect.width * 0.7)
        trailing.draw_widget(state, canvas, content_rect.slice_right(trailing_width))
        label_rect = Rect(
            content_rect.x,
            content_rect.y,
            content_rect.width - trailing_width - theme.GAP,
            theme.ROW_HEIGHT,
        )
        style = theme.STRONG if self.detail else theme.BODY
        canvas.draw_text_in_rect(
            self.label, label_rect, style if self.enabled else style.apply_tint(theme.PALE_GREY)
        )
        if self.detail:
            canvas.draw_text_in_rect(
                self.detail, label_rect._replace(y=label_rect.y + 21), theme.SMALL
            )


@dataclass
class Tabs(Control):
    labels: Sequence[str]
    index: int
    on_change: Callable[[int], object]

    def paint_control(self, state: ScreenState, canvas: Canvas, rect: Rect, focused: bool) -> None:
        canvas.draw_box(Rect(rect.x, rect.bottom - 1, rect.width, 1), theme.LIGHT_SLATE, corner=0)
        width = rect.width / len(self.labels)
        for index, label in enumerate(self.labels):
            tab = Rect(rect.x + index * width, rect.y, width, rect.height)
            colour = theme.PALE_GREY
            if index == self.index:
                colour = theme.NEAR_BLACK if focused else theme.CREAM
                indicator = tab if focused else Rect(tab.x, tab.bottom - 3, tab.width, 3)
                canvas.draw_box(indicator, theme.GOLD, theme.CORNER_RADIUS * focused)
            canvas.draw_text_in_rect(
                label, tab.make_inset(theme.SMALL_GAP, 0), theme.STRONG.apply_tint(colour), "centre"
            )

    def handle_nav(self, nav: NavAction) -> bool:
        step = {**HORIZONTAL_STEPS, "previous_tab": -1, "next_tab": 1}.get(nav)
        if step:
            self.on_change((self.index + step) % len(self.labels))
        return bool(step)

    def on_click(self, rect: Rect, point: Point) -> None:
        self.on_change(int((point[0] - rect.x) / rect.width * len(self.labels)))
