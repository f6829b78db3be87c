"""The set-up's pages: choose the kind of device, follow the prompts, then check and save."""

import math
from collections.abc import Sequence
from dataclasses import astuple
from functools import partial

from game.common.errors import InputError
from game.input.calibration import Calibration
from game.input.device_description import (
    describe_status,
    format_device_name,
    has_player_profile,
    needs_setup,
)
from game.input.devices import Device
from game.input.jitter_filter import JitterFilter
from game.input.player import PlayerInput
from game.screens.device_setup.diagrams import paint_progress, paint_target
from game.screens.device_setup.prompts import (
    AXES_BY_DEVICE_KIND,
    AXIS_PROMPTS,
    OTHER,
    PEDALS,
    STICK,
)
from game.storage.declined_devices import mark_declined
from game.storage.device_profiles import AxisCalibration
from game.ui import theme
from game.ui.buttons import Button, ListItem
from game.ui.image_widgets import CustomPaint, Meter
from game.ui.labels import ErrorNotice, Label, Text
from game.ui.layout import Column, Row, ScrollView, Spacer
from game.ui.pages import Dialog, Page
from game.ui.screen_stack import Screen, ScreenStack
from game.ui.widget import Widget

IDLE_TIMEOUT_S = 8.0  # A device with no buttons skips a step, or saves, by waiting.
_START_TRAVEL = 0.8  # of any axis; starts the set-up of a device with no buttons
_PAGE_WIDTH = 740.0
_DIAGRAM_SIDE = 200.0


def open_device_setup(
    stack: ScreenStack, player_input: PlayerInput, devices: Sequence[Device]
) -> None:
    """Open the set-up for one of `devices`, asking which if there are several."""
    devices = [device for device in devices if device.raw_axes]
    if len(devices) == 1:
        stack.push_screen(DeviceKindScreen(player_input, devices[0]))
    else:
        stack.push_screen(_DeviceListScreen(player_input))


class _DeviceListScreen(Screen):
    def __init__(self, player_input: PlayerInput) -> None:
        self._input = player_input

    def build_widget(self) -> Widget:
        items = [
            ListItem(
                format_device_name(device),
                partial(self.stack.push_screen, DeviceKindScreen(self._input, device)),
                [Label(describe_status(device), theme.SMALL)],
                autofocus=needs_setup(device),
            )
            for device in self._input.devices.connected
            if device.raw_axes
        ]
        return Page(
            "Set up a controller",
            ScrollView(items or [Text("No controller is plugged in.")]),
            [Button("Back", self.on_back)],
            default_help="A gamepad needs no set-up.",
            width=_PAGE_WIDTH,
        )


class DeviceKindScreen(Screen):
    input_delay_s = 0.3

    def __init__(self, player_input: PlayerInput, device: Device) -> None:
        self._input, self._device = player_input, device

    def on_open(self) -> None:
        self._initial_axes = list(self._device.raw_axes)

    def on_frame(self, dt_s: float) -> None:
        device = self._device
        if device not in self._input.devices.connected:
            self.stack.pop_screen()
        elif not device.raw_buttons:
            # An axis's first report is a jump from 0, not a movement.
            self._initial_axes = [
                initial or value
                for initial, value in zip(self._initial_axes, device.raw_axes, strict=True)
            ]
            if math.dist(self._initial_axes, device.raw_axes) > _START_TRAVEL:
                self._start_setup(self._get_default_kind())

    def on_back(self) -> None:
        if needs_setup(self._device):
            mark_declined(self._device.hardware_identity)
        self.stack.pop_screen()

    def build_widget(self) -> Widget:
        device = self._device
        items = [
            ListItem(
                kind,
                partial(self._start_setup, kind),
                [Label(_format_axis_names(kind), theme.SMALL)],
                autofocus=kind == self._get_default_kind(),
            )
            for kind in AXES_BY_DEVICE_KIND
        ]
        status = "Its axes do nothing until it is set up. " if needs_setup(device) else ""
        body = Column(
            [
                Label(format_device_name(device), theme.LEAD),
                Text(f"{status}It takes under a minute. What kind of device is it?", theme.SMALL),
                Spacer(),
                ScrollView(items),
            ]
        )
        footer = [Button("Not now" if needs_setup(device) else "Back", self.on_back)]
        if has_player_profile(device):
            footer.insert(0, Button("Delete my profile", self._confirm_deletion))
        return Page(
            "Set up a controller",
            body,
            footer,
            default_help="You can do this at any time, under Controls."
            if device.raw_buttons
            else f"Or move it fully to begin as “{self._get_default_kind()}”.",
            width=_PAGE_WIDTH,
        )

    def _get_default_kind(self) -> str:
        """Without a hat the device cannot move the focus, so its default must cover its axes."""
        if self._device.hat_count:
            return STICK
        is_pedals = not self._device.raw_buttons and len(self._device.raw_axes) <= 3
        return PEDALS if is_pedals else OTHER

    def _confirm_deletion(self) -> None:
        text = f"What was learnt about {self._device.name} will be lost."
        options = [("Cancel", None), ("Delete", self._delete_profile)]
        self.stack.push_screen(Dialog("Delete the profile?", text, options))

    def _delete_profile(self) -> None:
        try:
            self._input.devices.delete_profile(self._device)
        except InputError as error:
            self.stack.push_screen(Dialog("Not deleted", str(error), [("Close", None)]))

    def _start_setup(self, kind: str) -> None:
        self.stack.pop_screen()
        self.stack.push_screen(
            CalibrationScreen(self._input, self._device, AXES_BY_DEVICE_KIND[kind])
        )


def _format_axis_names(kind: str) -> str:
    labels = (AXIS_PROMPTS[name].label.lower() for name in AXES_BY_DEVICE_KIND[kind])
    return "Asks for every axis" if kind == OTHER else ", ".join(labels).capitalize()


class CalibrationScreen(Screen):
    def __init__(
        self, player_input: PlayerInput, device: Device, axis_names: Sequence[str]
    ) -> None:
        self.calibration = Calibration(axis_names)
        self._input, self._device = player_input, device
        self._is_connected = True
        self._idle_s = 0.0
        self._page_key: object = None
        self._footer_key = False, True

    def on_frame(self, dt_s: float) -> None:
        calibration = self.calibration
        self._follow_reconnection()
        if self._is_connected:
            calibration.read_axes(dt_s, self._device.raw_axes)
            is_waiting = not self._device.raw_buttons and calibration.is_idle
            self._idle_s = self._idle_s + dt_s if is_waiting else 0.0
        if self._idle_s > IDLE_TIMEOUT_S:
            self._confirm_step()
            return
        page_key = (
            *(calibration.step_index, calibration.stage_index, calibration.conflicting_axis_name),
            *(self._is_connected, int(self._idle_s)),
        )
        if page_key != self._page_key:
            self._page_key = page_key
            self.request_rebuild()
        if self._footer_key != (calibration.is_finished, self._is_connected):
            self._footer_key = calibration.is_finished, self._is_connected
            self.stack.screen_state.focus_index = -1  # Focus the new page's default button.
            self.request_rebuild()

    def on_back(self) -> None:
        if self.calibration.step_index and self._is_connected:
            self._go_to_step(self.calibration.step_index - 1)
        else:
            self.stack.pop_screen()
            if self._is_connected:
                self.stack.push_screen(DeviceKindScreen(self._input, self._device))

    def build_widget(self) -> Widget:
        calibration = self.calibration
        footer = [Button("Cancel", self.stack.pop_screen)]
        body: Widget
        if not self._is_connected:
            body = ErrorNotice("It was unplugged. Plug it in again to continue from this step.")
            help_text = ""
        elif calibration.is_finished:
            body = self._build_summary()
            label = "Save" if calibration.measurements else "Close"
            footer += [
                Button("Start again", partial(self._go_to_step, 0)),
                Button(label, self._confirm_step, primary=True),
            ]
            help_text = self._format_countdown("Saving" if calibration.measurements else "Closing")
        else:
            body = self._build_step()
            footer += [
                Button("Back", self.on_back),
                Button("Skip", self._confirm_step, primary=True),
            ]
            help_text = self._format_countdown("Skipping") or "Skip an axis that it does not have."
        return Page(
            "Set up a controller",
            body,
            footer,
            default_help=help_text,
            subtitle=self._device.name,
            width=_PAGE_WIDTH,
        )

    def _build_step(self) -> Widget:
        calibration = self.calibration
        prompts = AXIS_PROMPTS[calibration.axis_name]
        status = Text("The next prompt appears by itself.", theme.SMALL)
        if name := calibration.conflicting_axis_name:
            text = f"That axis is already “{AXIS_PROMPTS[name].label}”. Try another, or skip."
            status = Text(text, theme.SMALL.apply_tint(theme.GOLD))
        elif calibration.raw_index is not None:
            text = f"Found on axis {calibration.raw_index + 1}."
            status = Text(text, theme.SMALL.apply_tint(theme.TEAL))
        instruction = Text(prompts.instructions[calibration.stage], theme.Style(28, "Semibold"))
        diagram = CustomPaint(
            _DIAGRAM_SIDE,
            partial(paint_target, calibration),
            JitterFilter(lambda: calibration.get_position_fraction() or 0.0, 0.02),
            width=_DIAGRAM_SIDE,
        )
        text_column = Column([instruction, status], grow=True)
        progress = CustomPaint(31, partial(paint_progress, calibration))
        return Column([progress, Row([diagram, text_column], theme.MARGIN)], theme.PADDING)

    def _build_summary(self) -> Widget:
        if not self.calibration.measurements:
            return Text("Every axis was skipped, so nothing has changed.")
        rows = [self._build_summary_row(name) for name in self.calibration.axis_names]
        instruction = Text("Move each control, and check that its marker follows.", theme.STRONG)
        return Column([instruction, ScrollView(rows)], theme.PADDING)

    def _build_summary_row(self, name: str) -> Widget:
        prompts = AXIS_PROMPTS[name]
        label = Label(prompts.label, width=110)
        if not (measurement := self.calibration.measurements.get(name)):
            return Row([label, Label("Skipped", theme.SMALL)])
        minimum = 0.0 if measurement.rest is None else -1.0

        def get_value() -> float:
            raw_value = self._device.raw_axes[measurement.index]
            axis = AxisCalibration(*astuple(measurement))
            if measurement.rest is None:
                return axis.compute_travel_fraction(raw_value)
            return axis.compute_centred_value(raw_value)

        return Row(
            [
                label,
                Label(f"Axis {measurement.index + 1}", theme.SMALL, width=70),
                Label(prompts.start_label, theme.SMALL, "right", width=80),
                Meter(JitterFilter(get_value), minimum, grow=True),
                Label(prompts.end_label, theme.SMALL, width=70),
            ]
        )

    def _format_countdown(self, verb: str) -> str:
        remaining_s = IDLE_TIMEOUT_S - int(self._idle_s)
        return "" if self._device.raw_buttons else f"{verb} in {remaining_s:.0f} s."

    def _follow_reconnection(self) -> None:
        identity, devices = self._device.hardware_identity, self._input.devices.connected
        device = next((d for d in devices if d.hardware_identity == identity), None)
        self._is_connected = device is not None
        if device and device is not self._device:
            self._device, self._idle_s = device, 0.0
            self.calibration.restart_step()

    def _go_to_step(self, step_index: int) -> None:
        self._idle_s = 0.0
        self.calibration.begin_step(step_index)

    def _confirm_step(self) -> None:
        self._idle_s = 0.0
        if not self.calibration.is_finished:
            self.calibration.skip_step()
            return
        try:
            if self.calibration.measurements:
                profile = self.calibration.create_profile(self._device.name)
                self._input.devices.save_profile(self._device, profile)
        except InputError as error:
            self.stack.push_screen(Dialog("Not saved", str(error), [("Close", None)]))
        else:
            self.stack.pop_screen()
