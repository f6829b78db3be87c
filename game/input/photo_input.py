"""The free camera's controls. Like the menus' keys, the keys are fixed by position."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from game.common.coordinates import Vector
from game.input.action_map import ActionState
from game.input.buttons import ButtonId
from game.input.devices import Device

FAST_KEYS, FAST_MULTIPLIER = ("lshift", "rshift"), 4.0
# The keys of the positive and the negative direction.
RIGHT_KEYS, FORWARD_KEYS, UP_KEYS = ("d", "a"), ("w", "s"), ("r", "f")
YAW_KEYS, PITCH_KEYS, ROLL_KEYS = ("l", "j"), ("i", "k"), ("x", "z")


class PhotoControls(NamedTuple):
    movement: Vector  # right, forward and up, in multiples of the normal speed
    rotation: Vector  # right, up and clockwise roll, each -1..1


def read_photo_controls(
    held: Collection[ButtonId], actions: ActionState, devices: Iterable[Device]
) -> PhotoControls:
    """A controller moves with its pitch and roll axes, and climbs with its throttle triggers."""

    def read_keys(keys: tuple[str, str]) -> int:
        return (("keyboard", keys[0]) in held) - (("keyboard", keys[1]) in held)

    buttons = {name for device in devices for name in device.held}
    is_fast = "left_stick" in buttons or any(("keyboard", key) in held for key in FAST_KEYS)
    gain, get_axis = FAST_MULTIPLIER if is_fast else 1.0, actions.get_axis_value
    shoulders = ("right_shoulder" in buttons) - ("left_shoulder" in buttons)
    return PhotoControls(
        (
            gain * (read_keys(RIGHT_KEYS) + get_axis("roll")),
            gain * (read_keys(FORWARD_KEYS) - get_axis("pitch")),
            gain * (read_keys(UP_KEYS) + get_axis("throttle_up") - get_axis("throttle_down")),
        ),
        (read_keys(YAW_KEYS), read_keys(PITCH_KEYS), read_keys(ROLL_KEYS) + shoulders),
    )
