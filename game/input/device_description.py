"""What each input of a connected device is bound to, for the CLI and the live view."""

from typing import NamedTuple

from game.input.devices import Device
from game.input.pad_labels import PAD_LABELS
from game.input.player import PlayerInput
from game.storage.actions import ACTIONS
from game.storage.bindings.binding import Binding
from game.storage.bindings.input_names import STICK_HALF_AXES, TRIGGERS
from game.storage.device_profiles import read_shipped_profiles

_DIRECTIONS = ("up", "down", "left", "right")


class InputDescription(NamedTuple):
    name: str  # as a keys file spells it
    label: str
    action_labels: tuple[str, ...]
    profile_axis: str = ""  # the name that the device's profile gives this raw axis


class DeviceDescription(NamedTuple):
    device: Device
    status: str
    axes: list[InputDescription]
    buttons: list[InputDescription]  # including the directions of a hat or a D-pad


def needs_setup(device: Device) -> bool:
    return bool(device.raw_axes) and not device.is_gamepad and device.profile is None


def has_player_profile(device: Device) -> bool:
    shipped_profile = read_shipped_profiles().get(device.usb_id)
    return device.profile is not None and device.profile is not shipped_profile


def format_device_name(device: Device) -> str:
    """Return the name, with the suffix (such as " #2") that distinguishes identical devices."""
    return device.name + device.hardware_identity.rpartition(device.usb_id)[2]


def describe_status(device: Device) -> str:
    if device.is_gamepad:
        return "Gamepad"
    if device.profile is None:
        return "Not set up" if device.raw_axes else "Buttons only"
    return "Your profile" if has_player_profile(device) else "Built-in profile"


def describe_devices(player_input: PlayerInput) -> list[DeviceDescription]:
    return [_describe_device(player_input, device) for device in player_input.action_map.sections]


def _describe_device(player_input: PlayerInput, device: Device) -> DeviceDescription:
    action_map = player_input.action_map
    bindings = [(b.input, action) for d, action, b in action_map.device_bindings if d is device]
    pad_labels = PAD_LABELS[device.pad_style] if device.is_gamepad else {}

    def describe_input(name: str, *aliases: str, profile_axis: str = "") -> InputDescription:
        actions = (action for input_name, action in bindings if input_name in (name, *aliases))
        label = pad_labels.get(name) or player_input.labeller.get_binding_label(
            action_map.sections[device], Binding(name)
        )
        action_labels = tuple(ACTIONS[action].label for action in dict.fromkeys(actions))
        return InputDescription(name, label, action_labels, profile_axis)

    if device.is_gamepad:
        axes = [
            describe_input(name, *STICK_HALF_AXES.get(name, ()))
            for name in (*STICK_HALF_AXES, *TRIGGERS)
        ]
    else:
        profile_axes = device.profile.axes if device.profile else {}
        name_by_index = {axis.index: name for name, axis in profile_axes.items()}
        axes = [
            describe_input(*device.get_axis_names(index), profile_axis=name_by_index.get(index, ""))
            for index in range(len(device.raw_axes))
        ]
    buttons = [describe_input(name) for name in _list_button_names(device)]
    return DeviceDescription(device, describe_status(device), axes, buttons)


def _list_button_names(device: Device) -> list[str]:
    mapped_indexes = device.source.get_mapped_buttons() if device.is_gamepad else set()
    indexes = range(len(device.raw_buttons))
    names = [f"button_{index + 1}" for index in indexes if index not in mapped_indexes]
    if device.is_gamepad:
        pad_names = [name for name in PAD_LABELS[device.pad_style] if name not in TRIGGERS]
        return [*pad_names, *(f"dpad_{direction}" for direction in _DIRECTIONS), *names]
    return names + [f"hat_{direction}" for direction in _DIRECTIONS if device.hat_count]
