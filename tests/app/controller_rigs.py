"""Sets of virtual controllers, operated through their default bindings only."""

import math

import pytest

from game.common.key_axis_filter import THROTTLE_RATE_PER_S
from game.input.response_curve import apply_response_curve
from game.storage.bindings.binding import Binding
from game.ui.buttons import Button
from tests.input import virtual_device

FRAME_S = 1 / 15
_DIRECTIONS = ("up", "down", "left", "right")


def invert_response_curve(target, action="roll"):
    """Return the axis position that gives `target` through the default dead zone and curve."""
    low, high = 0.0, 1.0
    for _ in range(10):
        middle = (low + high) / 2
        overshoots = apply_response_curve(middle, action, Binding(action)) > abs(target)
        low, high = (low, middle) if overshoots else (middle, high)
    return math.copysign(low, target) if target else 0.0


class Rig:
    def __init__(self, app, *devices):
        self.app, self.device = app, devices[0]
        for device in devices:
            device.plug_in(app.input.devices)

    def press_buttons(self, *actions):
        for action in actions:
            self.device.tap_button(self.buttons[action])
            self.app.update_frame(FRAME_S)
            self.app.update_frame(FRAME_S)

    def hold_button(self, action, duration_s=1.0):
        self.device.set_button(self.buttons[action], True)
        for _ in range(round(duration_s / FRAME_S)):
            self.app.update_frame(FRAME_S)
        self.device.set_button(self.buttons[action], False)
        self.app.update_frame(FRAME_S)

    def choose_item(self, label):
        state = self.app.stack.screen_state
        for attempt in range(40):
            if getattr(state.focused_target.control, "label", "") == label:
                return self.press_buttons("accept")
            is_on_button = isinstance(state.focused_target.control, Button)
            self.press_buttons("right" if is_on_button and attempt % 2 else "down")
        raise AssertionError(f"the focus never reaches {label!r}")

    def apply_controls(self, target, current):
        """Move the hardware so that the `current` controls become the `target` ones."""
        self.apply_axes(target, current)
        self.device.set_button(self.buttons["back"], target.air_brake > 0.5)
        if abs(target.flaps - current.flaps) > 0.3:
            action = "flaps_down" if target.flaps > current.flaps else "flaps_up"
            self.device.tap_button(self.buttons[action])


class PadRig(Rig):
    buttons = {direction: f"dpad_{direction}" for direction in _DIRECTIONS} | {
        "accept": "a",
        "back": "b",
        "pause": "start",
        "camera": "y",
        "next_tab": "right_shoulder",
        "previous_tab": "left_shoulder",
        "flaps_down": "dpad_down",
        "flaps_up": "dpad_up",
    }

    def apply_axes(self, target, current):
        pad = self.device
        pad.axes["left_x"] = invert_response_curve(target.roll)
        pad.axes["left_y"] = invert_response_curve(target.pitch)
        opening = (target.throttle - current.throttle) / (THROTTLE_RATE_PER_S * FRAME_S)
        pad.axes["right_trigger"] = min(max(opening, 0), 1)
        pad.axes["left_trigger"] = min(max(-opening, 0), 1)
        pad.set_button("right_shoulder", target.yaw > max(current.yaw, 0.15))
        pad.set_button("left_shoulder", target.yaw < min(current.yaw, -0.15))
        pad.set_button("a", target.brake > 0.4)


class StickRig(Rig):
    buttons = {direction: f"hat_{direction}" for direction in _DIRECTIONS} | {
        "accept": "button_1",
        "back": "button_2",
        "pause": "button_7",
        "camera": "button_6",
        "next_tab": "button_4",
        "previous_tab": "button_3",
        "flaps_down": "button_3",
        "flaps_up": "button_5",
    }

    def __init__(self, app, stick, throttle=None, pedals=None):
        super().__init__(app, *filter(None, (stick, throttle, pedals)))
        self._throttle, self._pedals = throttle or stick, pedals

    def apply_axes(self, target, current):
        stick, pedals = self.device, self._pedals
        stick.axes["roll"] = invert_response_curve(target.roll)
        stick.axes["pitch"] = invert_response_curve(target.pitch)
        lever_travel = invert_response_curve(target.throttle, "throttle")
        self._throttle.set_axis("throttle", 1 - 2 * lever_travel)
        if pedals:
            pedals.axes["brake_left"] = pedals.axes["brake_right"] = 1 - 2 * target.brake
            pedals.set_axis("rudder", invert_response_curve(target.yaw))
        else:
            stick.axes["yaw"] = invert_response_curve(target.yaw)
            stick.set_button("button_1", target.brake > 0.4)


RIG_FACTORIES = {
    "t16000m": lambda app: StickRig(
        app,
        virtual_device.make_t16000m(),
        virtual_device.make_twcs_throttle(),
        virtual_device.make_tfrp_pedals(),
    ),
    "extreme_3d": lambda app: StickRig(app, virtual_device.make_stick()),
    "xbox": lambda app: PadRig(app, virtual_device.make_gamepad()),
    "dualsense": lambda app: PadRig(app, virtual_device.make_dualsense()),
    "switch_pro": lambda app: PadRig(app, virtual_device.make_switch_pro()),
}


def parametrize_rigs(default_name):
    """Run the test with the rig `default_name`, and with the others in a sweep."""
    parameters = [
        pytest.param(factory, id=name, marks=() if name == default_name else pytest.mark.sweep)
        for name, factory in RIG_FACTORIES.items()
    ]
    return pytest.mark.parametrize("create_rig", parameters)
