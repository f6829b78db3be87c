"""Non-interactive text widgets."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.font import Font
from game.ui.rect import Rect
from game.ui.theme import Align, Style
from game.ui.widget import ScreenState, Widget

KeyLabelLookup = Callable[[str], str]  # action name -> label of its key

KEY_CAP_HEIGHT = 26.0
_ICON_WIDTH = 44.0
_ARROW_ROTATIONS_DEG = {"↑": 0, "→": 90, "↓": 180, "←": 270}


@dataclass
class Label(Widget):
    """One line of text, truncated if it does not fit."""

    text: str
    style: Style = theme.BODY
    align: Align = "left"

    def measure_width(self, font: Font) -> float:
        return font.measure_width(self.text, self.style)

    def measure_height(self, font: Font, width: float) -> float:
        return self.style.line_height

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        if state.should_paint(rect):
            canvas.draw_text_in_rect(self.text, rect, self.style, self.align)


@dataclass
class Text(Label):
    """Word-wrapped text."""

    def measure_height(self, font: Font, width: float) -> float:
        return len(font.wrap_text(self.text, self.style, width)) * self.style.line_height

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        line_height = self.style.line_height
        for index, line in enumerate(canvas.font.wrap_text(self.text, self.style, rect.width)):
            line_rect = Rect(rect.x, rect.y + index * line_height, rect.width, line_height)
            Label(line, self.style, self.align).draw_widget(state, canvas, line_rect)


@dataclass
class Heading(Widget):
    """The heading of a group of rows."""

    text: str

    def measure_height(self, font: Font, width: float) -> float:
        return theme.CAPTION.line_height + theme.PADDING

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        if state.should_paint(rect):
            line = rect._replace(y=rect.y + theme.SMALL_GAP)
            canvas.draw_text_in_rect(self.text, line, theme.CAPTION.apply_tint(theme.GOLD))
            divider_x = rect.x + canvas.font.measure_width(self.text, theme.CAPTION) + theme.GAP
            canvas.draw_box(
                Rect(divider_x, line.centre_y, rect.right - divider_x, 1),
                theme.LIGHT_SLATE,
                corner=0,
            )


@dataclass
class ErrorNotice(Widget):
    """An error message in a box with a warning icon."""

    text: str

    def measure_height(self, font: Font, width: float) -> float:
        return Text(self.text).measure_height(font, width - _ICON_WIDTH - theme.GAP) + theme.PADDING

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        canvas.draw_box(rect, theme.NEAR_BLACK)
        canvas.draw_outline(rect, theme.RUST, 2)
        x, y = rect.x + _ICON_WIDTH / 2, rect.y + theme.GAP + theme.BODY.line_height / 2
        canvas.draw_triangle((x, y + 3), 13, 0, theme.GOLD)
        canvas.draw_text("!", x, y + 2, theme.KEY_CAP, "centre")
        text_rect = rect.slice_right(rect.width - _ICON_WIDTH + theme.GAP)
        Text(self.text).draw_widget(state, canvas, text_rect.make_inset(theme.GAP, theme.GAP))


@dataclass
class KeyCap(Widget):
    text: str

    def measure_width(self, font: Font) -> float:
        return max(font.measure_width(self.text, theme.KEY_CAP) + 14, KEY_CAP_HEIGHT)

    def measure_height(self, font: Font, width: float) -> float:
        return KEY_CAP_HEIGHT

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        if state.should_paint(rect):
            width = min(self.measure_width(canvas.font), rect.width)
            cap = Rect(rect.x, rect.centre_y - KEY_CAP_HEIGHT / 2, width, KEY_CAP_HEIGHT)
            cap_top = cap._replace(height=KEY_CAP_HEIGHT - 3)
            canvas.draw_box(cap, theme.LIGHT_SLATE)
            canvas.draw_box(cap_top, theme.CREAM)
            if self.text in _ARROW_ROTATIONS_DEG:  # The font's arrows are too small to distinguish.
                arrow = canvas.add_layer()
                arrow.draw_polygon([(0, -7), (5.5, 0), (-5.5, 0)], theme.NEAR_BLACK)
                arrow.draw_box(Rect(-1, -1, 2, 8), theme.NEAR_BLACK, corner=0)
                arrow.set_transform(
                    cap_top.centre_x, cap_top.centre_y, _ARROW_ROTATIONS_DEG[self.text]
                )
            else:
                canvas.draw_text_in_rect(self.text, cap_top, theme.KEY_CAP, "centre")


@dataclass
class Prompt(Widget):
    """Text in which each {action} is drawn as its key cap. Never use it for player-entered text."""

    text: str
    get_key_label: KeyLabelLookup
    style: Style = theme.BODY
    align: Align = "left"

    def measure_width(self, font: Font) -> float:
        return self.measure_wrapped_width(font, float("inf"))

    def measure_wrapped_width(self, font: Font, width: float) -> float:
        return max(line_width for _, line_width in self._layout_lines(font, width))

    def measure_height(self, font: Font, width: float) -> float:
        return len(self._layout_lines(font, width)) * self._line_height

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        for index, (spans, width) in enumerate(self._layout_lines(canvas.font, rect.width)):
            x = rect.x + (rect.width - width) * theme.ALIGN_FRACTIONS[self.align]
            y = rect.y + index * self._line_height
            for span in spans:
                span_width = span.measure_width(canvas.font)
                span.draw_widget(state, canvas, Rect(x, y, span_width, self._line_height))
                x += span_width + 2

    @property
    def _line_height(self) -> float:
        return max(self.style.line_height, KEY_CAP_HEIGHT + theme.SMALL_GAP)

    def _layout_lines(self, font: Font, width: float) -> list[tuple[list[Widget], float]]:
        def measure_spans(spans: list[Widget]) -> float:
            return sum(span.measure_width(font) + 2 for span in spans) - 2

        lines: list[list[Widget]] = [[]]
        for action, word in re.findall(r"\{(\w+)\}|(\{?[^{\s]*\s*)", self.text):
            span = KeyCap(self.get_key_label(action)) if action else Label(word, self.style)
            line = lines[-1]
            if line and isinstance(line[-1], Label) and not action:
                extended = [*line[:-1], Label(line[-1].text + word, self.style)]
            else:
                extended = [*line, span]
            if line and (action or word.strip()) and measure_spans(extended) > width + 1:
                lines.append([span])
            else:
                lines[-1] = extended
        return [(line, measure_spans(line)) for line in lines]
