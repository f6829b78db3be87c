"""Map keys, buttons and axes to actions according to the bindings."""

from collections.abc import Iterable, Mapping, Sequence

import msgspec

from game.input.buttons import ButtonId, ButtonPress
from game.input.devices import JITTER_THRESHOLD, PRESS_THRESHOLD, RELEASE_THRESHOLD, Device
from game.input.response_curve import (
    LEVER_ACTIONS,
    apply_response_curve,
    is_centred,
    read_axis_value,
)
from game.storage.actions import ACTIONS, Section
from game.storage.bindings.binding import Binding, Bindings, KeyboardLayout, get_physical_controls
from game.storage.bindings.input_names import AXES

# These actions respond proportionally to a trigger or pedal. Others treat an axis as a button.
ANALOG_ACTIONS = frozenset(
    [
        *("throttle_up", "throttle_down", "trim_up", "trim_down"),
        *("brake", "brake_left", "brake_right", "air_brake", "reverse"),
        *("pitch_up", "pitch_down", "roll_left", "roll_right", "yaw_left", "yaw_right"),
        *("look_left", "look_right", "look_up", "look_down", "zoom_in", "zoom_out"),
    ]
)


class ActionState(msgspec.Struct):
    """The actions that are active in one frame."""

    pressed: list[str] = []
    held: set[str] = set()  # by keys and buttons
    # After the response curve. One of LEVER_ACTIONS is present only when its lever has moved.
    axis_values: dict[str, float] = {}
    steering_section: Section | None = None  # of a device whose stick is past RELEASE_THRESHOLD

    def get_axis_value(self, action: str) -> float:
        return self.axis_values.get(action, 0.0)

    def get_signed_value(self, positive: str, negative: str) -> float:
        """Return -1..1 from two opposed actions, bound to keys or to axes."""
        return (
            (positive in self.held)
            - (negative in self.held)
            + self.get_axis_value(positive)
            - self.get_axis_value(negative)
        )


class ActionMap:
    def __init__(
        self, bindings: Bindings, layout: KeyboardLayout, devices: Sequence[Device]
    ) -> None:
        self._action_by_button: dict[ButtonId, str] = {
            (section, raw_key): action
            for section in ("keyboard", "mouse")
            for action, binding in _list_bindings(bindings, section)
            for _, raw_key in get_physical_controls(section, binding, layout)
        }
        joystick_ids = {binding.device for _, binding in _list_bindings(bindings, "joystick")}
        self.sections: dict[Device, Section] = {
            device: "gamepad"
            if device.is_gamepad and device.identity not in joystick_ids
            else "joystick"
            for device in devices
        }
        self.device_bindings = [
            device_binding
            for device, section in self.sections.items()
            for device_binding in _list_device_bindings(device, section, bindings)
        ]
        self._pressed_axes: set[tuple[Device, Binding]] = set()
        self._lever_values: dict[tuple[Device, Binding], float] = {}

    def read_buttons(
        self,
        actions: ActionState,
        held: Mapping[ButtonId, ButtonPress],
        pressed: Iterable[ButtonPress],
    ) -> None:
        """A key keeps the action of its press until it is released, whatever the modifiers do."""
        actions.held.update(filter(None, map(self._find_action, held.values())))
        actions.pressed += filter(None, map(self._find_action, pressed))

    def _find_action(self, press: ButtonPress) -> str | None:
        return next(filter(None, map(self._action_by_button.get, press.candidates)), None)

    def read_devices(self, actions: ActionState) -> None:
        for device, action, binding in self.device_bindings:
            if (raw_value := read_axis_value(device, action, binding)) is None:
                if binding.input in device.held:
                    actions.held.add(action)
                actions.pressed += [action] * device.pressed.count(binding.input)
                continue
            value = apply_response_curve(raw_value, action, binding)
            if action in LEVER_ACTIONS:
                self._read_lever(actions, action, device, binding, value)
            elif is_centred(action) and not (binding.device or device.is_settled(binding.input)):
                continue
            elif abs(value) > abs(actions.get_axis_value(action)):
                actions.axis_values[action] = value
                if is_centred(action) and abs(value) > RELEASE_THRESHOLD:
                    actions.steering_section = self.sections[device]
            if not ACTIONS[action].is_axis and action not in ANALOG_ACTIONS:
                self._read_axis_as_button(actions, action, (device, binding), value)

    def _read_lever(
        self, actions: ActionState, action: str, device: Device, binding: Binding, value: float
    ) -> None:
        """Apply the lever only once it moves, so that one left open never starts a take-off."""
        previous = self._lever_values.setdefault((device, binding), value)
        at_limit = value != previous and value in (-1.0, 0.0, 1.0)
        has_moved = at_limit or abs(value - previous) > JITTER_THRESHOLD / 3
        if binding.input in device.moved_axes and has_moved:
            actions.axis_values[action] = self._lever_values[device, binding] = value

    def _read_axis_as_button(
        self, actions: ActionState, action: str, axis_binding: tuple[Device, Binding], value: float
    ) -> None:
        if value < RELEASE_THRESHOLD:
            self._pressed_axes.discard(axis_binding)
        elif value > PRESS_THRESHOLD and axis_binding not in self._pressed_axes:
            self._pressed_axes.add(axis_binding)
            actions.pressed.append(action)


def _list_bindings(bindings: Bindings, section: Section) -> list[tuple[str, Binding]]:
    return [
        (action, binding)
        for action, action_bindings in bindings[section].items()
        for binding in action_bindings
    ]


def _is_default_button(action: str, binding: Binding) -> bool:
    is_default = not binding.device and binding.input in ACTIONS[action].joystick.split()
    return is_default and binding.input not in AXES


def _list_device_bindings(
    device: Device, section: Section, bindings: Bindings
) -> list[tuple[Device, str, Binding]]:
    """Return the bindings of `device`. Device-specific ones override generic ones per input."""
    section_bindings = _list_bindings(bindings, section)
    overridden_inputs = {
        binding.input for _, binding in section_bindings if binding.device == device.identity
    }
    accepts_generic = section == "gamepad" or device.is_stick
    if device.is_auxiliary:  # The default buttons are a stick's, not a throttle's or pedals'.
        section_bindings = [pair for pair in section_bindings if not _is_default_button(*pair)]
    return [
        (device, action, binding)
        for action, binding in section_bindings
        if binding.device == device.identity
        or (accepts_generic and not binding.device and binding.input not in overridden_inputs)
    ]
