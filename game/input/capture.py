"""Capture the key, button or axis that the player chooses for an action."""

from collections.abc import Sequence

from game.common.errors import InputError
from game.input.buttons import ButtonPress
from game.input.devices import Device
from game.storage.actions import ACTIONS, Section
from game.storage.bindings.binding import Binding
from game.storage.bindings.input_names import (
    MODIFIER_KEYS,
    PHYSICAL_PREFIX,
    join_combination,
    parse_input_name,
)

TIMEOUT_S = 8.0  # A gamepad has no spare button for cancelling.
MIN_AXIS_TRAVEL = 0.25  # as a fraction of the axis's range


class BindingCapture:
    def __init__(self, section: Section, action: str) -> None:
        self.section = section  # "keyboard" includes the mouse.
        self.action = action
        self.remaining_s = TIMEOUT_S
        self.is_finished = False
        self.result: tuple[Section, Binding] | None = None
        self._rest_values: dict[tuple[Device, str], float] = {}
        self._modifier_presses: list[ButtonPress] = []

    def read_input(
        self, dt_s: float, pressed: Sequence[ButtonPress], devices: dict[Device, Section]
    ) -> None:
        """Advance the capture by one frame. `devices` maps each device to its current section."""
        self.remaining_s -= dt_s
        other_devices = [device for device, section in devices.items() if section != self.section]
        if ("keyboard", "escape") in pressed or any(
            name in device.pressed for device in other_devices for name in ("b", "button_2")
        ):
            self.is_finished = True
            return
        if self.section == "keyboard":
            self.result = self._detect_key_binding(pressed)
        else:
            candidates = (
                self._detect_device_binding(device, section) for device, section in devices.items()
            )
            if binding := next(filter(None, candidates), None):
                self.result = self.section, binding
        cancelled_by_click = ("mouse", "left") in pressed
        self.is_finished = bool(self.result) or cancelled_by_click or self.remaining_s <= 0

    def _detect_key_binding(self, pressed: Sequence[ButtonPress]) -> tuple[Section, Binding] | None:
        """A modifier may begin a combination, so it is bound alone only when it is released."""
        self._modifier_presses += [press for press in pressed if press.name in MODIFIER_KEYS]
        presses = [press for press in pressed if press.name not in MODIFIER_KEYS]
        if all(press.is_released for press in self._modifier_presses):
            presses += self._modifier_presses[-1:]
        return next(filter(None, map(_make_key_binding, presses)), None)

    def _detect_device_binding(self, device: Device, section: Section) -> Binding | None:
        if self.section == "gamepad" and section != "gamepad":
            return None
        identity = device.identity if self.section == "joystick" else ""
        needs_axis = ACTIONS[self.action].is_axis
        if section == self.section and not needs_axis and device.pressed:
            return Binding(device.pressed[0], identity)
        if needs_axis or self.section == "joystick":
            for axis in device.axes:
                if axis in device.unreported_axes:
                    continue
                rest_value = self._rest_values.setdefault((device, axis), device.axes[axis])
                travel = (device.axes[axis] - rest_value) / device.get_range_size(axis)
                if abs(travel) > MIN_AXIS_TRAVEL:
                    return Binding(axis, identity, invert=travel < 0)
        return None


def _make_key_binding(press: ButtonPress) -> tuple[Section, Binding] | None:
    section, name = press[0], press.name
    try:
        name = parse_input_name(section, PHYSICAL_PREFIX + name if section == "keyboard" else name)
    except InputError:  # a key reserved by the system, such as the Windows key
        return None
    modifiers = () if name in MODIFIER_KEYS else press.modifiers
    # Drop each modifier's "l" or "r", so that the combination works with either side.
    return section, Binding(join_combination((key[1:] for key in modifiers), name))
