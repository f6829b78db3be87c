"""Apply inversion, a dead zone and a cubic curve to an axis value."""

import math

from game.common.math_utils import map_to_unit
from game.input.devices import Device
from game.storage.actions import ACTIONS
from game.storage.bindings.binding import Binding

STICK_RESPONSE = 0.1, 0.4  # dead zone, curve
LEVER_RESPONSE = 0.04, 0.0
SATURATION_THRESHOLD = 0.98  # Worn sticks do not reach their full range.

# These axes stay where the player leaves them.
LEVER_ACTIONS = ("throttle", "flaps", "trim")


def is_centred(action: str) -> bool:
    """Return whether the range of `action` is -1..1. Otherwise it is 0..1."""
    return ACTIONS[action].is_axis and action not in ("throttle", "flaps")


def get_response_parameters(action: str, binding: Binding) -> tuple[float, float]:
    is_stick = is_centred(action) and action not in LEVER_ACTIONS
    dead_zone, curve = STICK_RESPONSE if is_stick else LEVER_RESPONSE
    return (
        dead_zone if binding.dead_zone is None else binding.dead_zone,
        curve if binding.curve is None else binding.curve,
    )


def read_axis_value(device: Device, action: str, binding: Binding) -> float | None:
    """Return the bound axis's value: -1..1 if `action` is centred, else 0..1; None if absent."""
    if binding.input not in device.axes:
        return device.analog_values.get(binding.input)
    if binding.input in device.unreported_axes and not is_centred(action):
        return None  # A raw value of 0 would be half travel.
    if action == "trim":
        return 2 * device.get_travel_fraction(binding.input) - 1
    if is_centred(action):
        return device.get_centred_value(binding.input)
    return device.get_travel_fraction(binding.input)


def apply_response_curve(value: float, action: str, binding: Binding) -> float:
    if binding.invert:
        value = -value if is_centred(action) else 1 - value
    dead_zone, curve = get_response_parameters(action, binding)
    magnitude = map_to_unit(abs(value), dead_zone, SATURATION_THRESHOLD)
    return math.copysign(magnitude * (1 - curve) + magnitude**3 * curve, value)
