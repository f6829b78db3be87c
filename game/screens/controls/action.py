"""The screen for one action's bindings and axis tuning, with a live response plot."""

from functools import partial

import msgspec

from game.common.math_utils import map_to_unit
from game.input.jitter_filter import JitterFilter
from game.input.response_curve import apply_response_curve, get_response_parameters, is_centred
from game.screens.controls.rebind import Rebinder
from game.storage.actions import ACTIONS
from game.storage.bindings.binding import MAX_DEAD_ZONE, Binding
from game.ui import theme
from game.ui.buttons import Button
from game.ui.canvas import Canvas
from game.ui.fields import Selector, Slider, Toggle
from game.ui.image_widgets import CustomPaint
from game.ui.labels import KeyCap, Label
from game.ui.layout import Column, Row
from game.ui.pages import Page
from game.ui.rect import Point, Rect
from game.ui.screen_stack import Screen
from game.ui.widget import Widget

_PLOT_SIDE = 190.0
_PLOT_STEPS = 100


class ActionScreen(Screen):
    def __init__(self, rebinder: Rebinder, action: str) -> None:
        self._rebinder = rebinder
        self._input = rebinder.player_input
        self._action = action
        self._axis_index = 0  # of the axis being tuned

    def on_frame(self, dt_s: float) -> None:
        self._input.menu_input.stick_enabled = not self._rebinder.get_axis_bindings(self._action)

    def on_close(self) -> None:
        self._input.menu_input.stick_enabled = True

    def build_widget(self) -> Widget:
        action, rebinder = self._action, self._rebinder
        key_caps = [
            KeyCap(self._input.labeller.get_binding_label(*entry))
            for entry in rebinder.get_bindings(action)
        ]
        buttons = [
            Button("Change", partial(rebinder.start_capture, action), grow=True),
            Button("Add another", partial(rebinder.start_capture, action, append=True), grow=True),
            Button("Clear", partial(rebinder.clear_bindings, action), grow=True),
            Button("Reset", partial(rebinder.reset_bindings, action), grow=True),
        ]
        rows: list[Widget] = [Row(key_caps or [Label("Not set", theme.SMALL)]), Row(buttons)]
        if axes := rebinder.get_axis_bindings(action):
            rows.append(self._build_tuning_panel(axes))
        body = Column(rows, gap=theme.PADDING)
        return Page(ACTIONS[action].label, body, [Button("Back", self.on_back)], width=680)

    def _build_tuning_panel(self, axes: list[Binding]) -> Widget:
        self._axis_index = min(self._axis_index, len(axes) - 1)
        binding = axes[self._axis_index]
        dead_zone, curve = get_response_parameters(self._action, binding)

        def set_tuning(field: str, value: float) -> None:
            self._rebinder.replace_binding(
                self._action, binding, msgspec.structs.replace(binding, **{field: value})
            )

        rows: list[Widget] = [
            Toggle(
                "Invert",
                binding.invert,
                partial(set_tuning, "invert"),
                help_text="Swaps its two ends.",
            ),
            Slider(
                "Dead zone",
                *(dead_zone, 0, MAX_DEAD_ZONE, 0.02, partial(set_tuning, "dead_zone")),
                help_text="Raise it if the aircraft drifts when you let go.",
            ),
            Slider(
                "Curve",
                *(curve, 0, 1, 0.05, partial(set_tuning, "curve")),
                help_text="Higher makes small movements gentler.",
            ),
            Label(binding.device, theme.SMALL),
        ]
        if len(axes) > 1:
            names = [self._input.labeller.get_binding_label("joystick", axis) for axis in axes]
            rows.insert(
                0, Selector("Axis", dict(enumerate(names)), self._axis_index, self._select_axis)
            )
        plot = CustomPaint(
            _PLOT_SIDE,
            partial(self._paint_response, binding),
            JitterFilter(lambda: self._rebinder.read_axis(self._action, binding) or 0.0),
            width=_PLOT_SIDE,
        )
        return Row(
            [Column(rows, gap=theme.SMALL_GAP, grow=True), plot], gap=theme.PADDING, align_top=True
        )

    def _select_axis(self, index: int) -> None:
        self._axis_index = index

    def _paint_response(self, binding: Binding, canvas: Canvas, rect: Rect) -> None:
        """Plot the control output (vertical) against the axis position (horizontal)."""
        canvas.draw_box(rect, theme.NEAR_BLACK)
        caption = Rect(rect.x, rect.bottom - 30, rect.width, 26)
        plot = rect._replace(height=rect.height - 20).make_inset(theme.PADDING, theme.PADDING)
        low = -1.0 if is_centred(self._action) else 0.0

        def map_to_plot(input_value: float, output_value: float) -> Point:
            x = plot.x + plot.width * map_to_unit(input_value, low, 1)
            return x, plot.bottom - plot.height * map_to_unit(output_value, low, 1)

        def get_curve_point(axis_value: float) -> Point:
            return map_to_plot(axis_value, apply_response_curve(axis_value, self._action, binding))

        canvas.draw_line([map_to_plot(low, 0), map_to_plot(1, 0)], theme.LIGHT_SLATE, 1)
        canvas.draw_line([map_to_plot(0, low), map_to_plot(0, 1)], theme.LIGHT_SLATE, 1)
        steps = range(_PLOT_STEPS + 1)
        canvas.draw_line(
            [get_curve_point(low + (1 - low) * i / _PLOT_STEPS) for i in steps], theme.TEAL
        )
        text = "Not plugged in"
        if (axis_value := self._rebinder.read_axis(self._action, binding)) is not None:
            canvas.draw_disc(get_curve_point(axis_value), 6, theme.GOLD)
            response = apply_response_curve(axis_value, self._action, binding)
            text = f"{axis_value:z.0%} gives {response:z.0%}"
        canvas.draw_text_in_rect(text, caption, theme.SMALL, "centre")
