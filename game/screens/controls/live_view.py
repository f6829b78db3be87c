"""The live state of every axis and button of every connected device."""

from functools import partial
from itertools import batched

from game.input.device_description import (
    DeviceDescription,
    InputDescription,
    describe_devices,
    format_device_name,
    needs_setup,
)
from game.input.devices import Device
from game.input.jitter_filter import JitterFilter
from game.input.player import PlayerInput
from game.storage.bindings.input_names import TRIGGERS
from game.storage.device_profiles import LEVER_AXES
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.image_widgets import CustomPaint, Meter
from game.ui.labels import Label, Text
from game.ui.layout import Divider, Row, Spacer
from game.ui.rect import Rect
from game.ui.widget import Widget

_BOUND_STYLE = theme.SMALL.apply_tint(theme.CREAM)
_BUTTON_HEIGHT = 24.0
_BUTTON_COLUMN_COUNT = 4
_AXIS_COLUMN_COUNT = 2


def build_live_view(player_input: PlayerInput) -> list[Widget]:
    rows = [row for device in describe_devices(player_input) for row in _build_device(device)]
    message = "No controller is plugged in. It will be found as soon as it is."
    return rows or [Text(player_input.devices.backend_error or message, theme.SMALL)]


def _build_device(description: DeviceDescription) -> list[Widget]:
    device = description.device
    status_style = theme.CAPTION.apply_tint(theme.GOLD if needs_setup(device) else theme.PALE_GREY)
    name = Label(format_device_name(device), theme.STRONG, grow=True)
    axes = [_build_axis(device, axis) for axis in description.axes]
    buttons: list[Widget] = [
        CustomPaint(
            _BUTTON_HEIGHT,
            partial(_paint_button, device, button),
            partial(_is_held, device, button),
            grow=True,
        )
        for button in description.buttons
    ]
    return [
        Spacer(),
        Row([name, Label(description.status, status_style)]),
        *_build_grid(axes, _AXIS_COLUMN_COUNT),
        Spacer(),
        *_build_grid(buttons, _BUTTON_COLUMN_COUNT),
        Divider(),
    ]


def _build_grid(cells: list[Widget], column_count: int) -> list[Widget]:
    padding = [Spacer(grow=True)] * (-len(cells) % column_count)
    return [Row(row) for row in batched([*cells, *padding], column_count, strict=True)]


def _build_axis(device: Device, axis: InputDescription) -> Widget:
    is_unsigned = axis.name in TRIGGERS or axis.profile_axis in LEVER_AXES
    meter = Meter(
        JitterFilter(partial(_read_axis, device, axis)),
        0.0 if is_unsigned else -1.0,
        width=100 if device.is_gamepad else 140,
    )
    label = Label(axis.label, theme.SMALL, width=104 if device.is_gamepad else 64)
    actions = Label(", ".join(axis.action_labels), _BOUND_STYLE, grow=True)
    if not axis.action_labels:
        actions = Label("Not in use", theme.SMALL, grow=True)
    return Row([label, meter, actions], grow=True)


def _read_axis(device: Device, axis: InputDescription) -> float:
    """Apply the profile, if any: a released toe brake's raw value is often the maximum."""
    value = device.axes.get(axis.name, 0.0)
    calibration = device.profile.axes.get(axis.profile_axis) if device.profile else None
    if calibration is None or axis.name in device.unreported_axes:
        return value
    if axis.profile_axis in LEVER_AXES:
        return calibration.compute_travel_fraction(value)
    return calibration.compute_centred_value(value)


def _is_held(device: Device, button: InputDescription) -> bool:
    return button.name in device.held


def _paint_button(device: Device, button: InputDescription, canvas: Canvas, rect: Rect) -> None:
    is_held = _is_held(device, button)
    label = button.label.removeprefix("Button ")
    style = theme.Style(14, "Bold", theme.NEAR_BLACK if is_held else theme.PALE_GREY)
    canvas.draw_box(rect, theme.GOLD if is_held else theme.SLATE, corner=3)
    content = rect.make_inset(theme.GAP, 0)
    canvas.draw_text_in_rect(label, content, style)
    free_width = content.width - max(canvas.font.measure_width(label, style), 14) - theme.GAP
    style = theme.Style(14, "Regular", theme.NEAR_BLACK if is_held else theme.CREAM)
    canvas.draw_text_in_rect(
        ", ".join(button.action_labels), content.slice_right(free_width), style
    )
