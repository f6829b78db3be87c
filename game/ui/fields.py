"""Form fields: rows that display and edit a value."""

import string
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from game.common.math_utils import clamp_value, map_to_unit
from game.ui import theme
from game.ui.buttons import paint_row_background
from game.ui.canvas import Canvas
from game.ui.font import can_draw
from game.ui.rect import Point, Rect
from game.ui.widget import HORIZONTAL_STEPS, Control, NavAction, ScreenState

_MAX_VALUE_WIDTH = 300.0
_READOUT_WIDTH = 72.0
_GAMEPAD_CHARACTERS = string.ascii_uppercase + string.ascii_lowercase + string.digits + " -"


@dataclass
class FormField(Control):
    label: str

    def paint_control(self, state: ScreenState, canvas: Canvas, rect: Rect, focused: bool) -> None:
        content_rect = paint_row_background(canvas, rect, focused)
        value_rect = self._get_value_rect(rect)
        style = theme.BODY if self.enabled else theme.BODY.apply_tint(theme.PALE_GREY)
        canvas.draw_text_in_rect(
            self.label, content_rect._replace(width=value_rect.x - content_rect.x), style
        )
        self._paint_value(state, canvas, value_rect, focused)

    def _paint_value(self, state: ScreenState, canvas: Canvas, rect: Rect, focused: bool) -> None:
        raise NotImplementedError

    def _get_value_rect(self, row: Rect) -> Rect:
        return row.make_inset(theme.PADDING, 0).slice_right(min(row.width * 0.52, _MAX_VALUE_WIDTH))

    def _get_accent_colour(self, focused: bool) -> theme.Colour:
        return theme.GOLD if focused else theme.PALE_GREY if self.enabled else theme.LIGHT_SLATE


@dataclass
class Toggle(FormField):
    value: bool
    on_change: Callable[[bool], object]

    def _paint_value(self, state: ScreenState, canvas: Canvas, rect: Rect, focused: bool) -> None:
        track = rect.slice_right(42).make_centred(42, 22)
        is_active = self.value and self.enabled
        canvas.draw_box(track, theme.TEAL if is_active else theme.LIGHT_SLATE, corner=11)
        knob_x = track.right - 11 if self.value else track.x + 11
        canvas.draw_disc(
            (knob_x, track.centre_y), 8, theme.NEAR_BLACK if is_active else theme.PALE_GREY
        )
        text = "On" if self.value else "Off"
        canvas.draw_text(text, track.x - theme.GAP, rect.centre_y, theme.STRONG, "right")

    def handle_nav(self, nav: NavAction) -> bool:
        toggles = nav == "accept" or nav in HORIZONTAL_STEPS
        if toggles:
            self.on_change(not self.value)
        return toggles


@dataclass
class Selector[Value](FormField):
    options: Mapping[Value, str]
    value: Value
    on_change: Callable[[Value], object]

    def _paint_value(self, state: ScreenState, canvas: Canvas, rect: Rect, focused: bool) -> None:
        colour = self._get_accent_colour(focused)
        canvas.draw_triangle((rect.x + 7, rect.centre_y), 7, -90, colour)
        canvas.draw_triangle((rect.right - 7, rect.centre_y), 7, 90, colour)
        text = self.options.get(self.value, str(self.value))
        canvas.draw_text_in_rect(text, rect.make_inset(theme.PADDING, 0), theme.STRONG, "centre")

    def handle_nav(self, nav: NavAction) -> bool:
        step = {**HORIZONTAL_STEPS, "accept": 1}.get(nav)
        if step:
            values = list(self.options)
            index = values.index(self.value) + step if self.value in values else 0
            self.on_change(values[index % len(values)])
        return bool(step)

    def on_click(self, rect: Rect, point: Point) -> None:
        value_rect = self._get_value_rect(rect)
        on_left_arrow = (
            value_rect.x - theme.PADDING < point[0] < value_rect.x + value_rect.width / 3
        )
        self.handle_nav("left" if on_left_arrow else "right")


@dataclass
class Slider(FormField):
    value: float
    min_value: float
    max_value: float
    step: float
    on_change: Callable[[float], object]
    format_value: Callable[[float], str] = "{:.0%}".format

    def _paint_value(self, state: ScreenState, canvas: Canvas, rect: Rect, focused: bool) -> None:
        track = self._get_track_rect(rect)
        fraction = map_to_unit(self.value, self.min_value, self.max_value)
        filled = track._replace(width=track.width * fraction)
        canvas.draw_box(track, theme.LIGHT_SLATE)
        canvas.draw_box(filled, self._get_accent_colour(focused))
        canvas.draw_disc((filled.right, track.centre_y), 8, theme.CREAM)
        canvas.draw_text(
            self.format_value(self.value), rect.right, rect.centre_y, theme.STRONG, "right"
        )

    def handle_nav(self, nav: NavAction) -> bool:
        if nav in HORIZONTAL_STEPS:
            self._set_value(self.value + HORIZONTAL_STEPS[nav] * self.step)
        return nav in HORIZONTAL_STEPS

    def on_click(self, rect: Rect, point: Point) -> None:
        self.on_drag(rect, point)

    def on_drag(self, rect: Rect, point: Point) -> bool:
        track = self._get_track_rect(self._get_value_rect(rect))
        if point[0] < track.x - theme.MARGIN:  # Ignore a click on the label.
            return False
        fraction = map_to_unit(point[0], track.x, track.right)
        return self._set_value(self.min_value + (self.max_value - self.min_value) * fraction)

    def _get_track_rect(self, value_rect: Rect) -> Rect:
        return Rect(
            value_rect.x + 8, value_rect.centre_y - 2.5, value_rect.width - _READOUT_WIDTH - 8, 5
        )

    def _set_value(self, value: float) -> bool:
        step_count = round((value - self.min_value) / self.step)
        quantized = round(self.min_value + step_count * self.step, 9)
        value = clamp_value(quantized, self.min_value, self.max_value)
        if value != self.value:
            self.on_change(value)
        return value != self.value


@dataclass
class TextField(FormField):
    """ "accept" starts and ends editing. On a gamepad, up and down cycle the last character."""

    value: str
    on_change: Callable[[str], object]
    max_length: int = 24
    digits_only: bool = False

    def _paint_value(self, state: ScreenState, canvas: Canvas, rect: Rect, focused: bool) -> None:
        edit_text = state.edit_text if focused else None
        box = rect.make_inset(0, 5)
        canvas.draw_box(box, theme.DARK_SLATE if edit_text is None else theme.CREAM)
        content_rect = box.make_inset(theme.GAP, 0)
        if edit_text is None:
            canvas.draw_text_in_rect(self.value, content_rect, theme.STRONG, "centre")
            return
        while edit_text and canvas.font.measure_width(edit_text, theme.STRONG) > content_rect.width:
            edit_text = edit_text[1:]
        canvas.draw_text_in_rect(edit_text, content_rect, theme.STRONG.apply_tint(theme.NEAR_BLACK))
        caret_x = content_rect.x + canvas.font.measure_width(edit_text, theme.STRONG) + 1
        if state.is_text_selected:
            canvas.draw_box(
                Rect(content_rect.x - 2, box.y + 4, caret_x - content_rect.x + 2, box.height - 8),
                theme.GOLD,
                0,
            )
        canvas.draw_box(Rect(caret_x, box.y + 4, 2, box.height - 8), theme.RUST, corner=0)

    def validate_character(self, character: str) -> str:
        """Return an error message if `character` is not allowed, otherwise ""."""
        if character == "\b":
            return ""
        if self.digits_only:
            return "" if character in string.digits else "Only digits go here."
        return "" if can_draw(character) else "Only Latin, Greek and Cyrillic letters can be shown."

    def apply_character(self, edit_text: str, character: str) -> str:
        return edit_text[:-1] if character == "\b" else (edit_text + character)[: self.max_length]

    def apply_nav(self, edit_text: str, nav: NavAction) -> str:
        characters = string.digits if self.digits_only else _GAMEPAD_CHARACTERS
        if nav in ("up", "down") and edit_text:
            index = characters.find(edit_text[-1]) + (1 if nav == "up" else -1)
            return edit_text[:-1] + characters[index % len(characters)]
        return self.apply_character(edit_text, "\b" if nav == "left" else characters[0])
