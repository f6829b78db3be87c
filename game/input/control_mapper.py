"""Convert each frame's `ActionState` to `Controls` for each simulation tick."""

import math
from collections import defaultdict, deque

import msgspec

from game.common.controls import Controls, combine_brakes, split_brakes
from game.common.coordinates import ZERO, Vector
from game.common.key_axis_filter import THROTTLE_RATE_PER_S, TRIM_RATE_PER_S, KeyAxisFilter
from game.common.math_utils import clamp_value
from game.common.units import TICK_S
from game.input.action_map import ActionState
from game.input.response_curve import LEVER_ACTIONS
from game.storage.settings import Settings

# A key pressed and released within one slow frame has no measurable duration.
MIN_PRESS_TICKS = 6


class ControlMapper:
    def __init__(self, controls: Controls) -> None:
        self._key_filter = KeyAxisFilter(msgspec.structs.replace(controls))
        self._actions = ActionState()
        self._held: set[str] = set()
        self._press_queues: defaultdict[str, deque[bool]] = defaultdict(deque)

    def set_actions(self, actions: ActionState) -> None:
        self._actions = actions
        for action in actions.pressed:
            queue = self._press_queues[action]
            if queue or action in self._held:
                # Insert a release, so that two presses move the flaps two notches.
                queue.append(False)
            queue.extend([True] * MIN_PRESS_TICKS)

    def set_levers(self, actions: ActionState) -> None:
        """Apply each lever that has moved. Keys then adjust the control from that value."""
        for action in LEVER_ACTIONS:
            if action in actions.axis_values:
                setattr(self._key_filter.controls, action, actions.axis_values[action])

    def release_controls(self) -> None:
        """Release the self-centring controls. Keep the throttle, flaps and trim."""
        previous = self._key_filter.controls
        self._key_filter = KeyAxisFilter(
            Controls(throttle=previous.throttle, flaps=previous.flaps, trim=previous.trim)
        )
        self._actions = ActionState()
        self._press_queues.clear()

    def compute_controls(self, settings: Settings, steering: Vector = ZERO) -> Controls:
        """Advance one tick. Keys and sticks override `steering`, the mouse's pitch, roll, yaw."""
        self._held = self._advance_press_queues()
        filtered = self._key_filter.update_controls(self._held)
        pitch, roll, yaw = filtered.pitch, filtered.roll, filtered.yaw
        brake, air_brake, reverse = filtered.brake, filtered.air_brake, filtered.reverse
        brake_balance = filtered.brake_balance
        if self._actions.axis_values:
            get_value = self._actions.get_axis_value
            throttle_input = get_value("throttle_up") - get_value("throttle_down")
            throttle_delta = throttle_input * THROTTLE_RATE_PER_S * TICK_S
            filtered.throttle = clamp_value(filtered.throttle + throttle_delta, 0.0)
            trim_delta = (get_value("trim_up") - get_value("trim_down")) * TRIM_RATE_PER_S * TICK_S
            filtered.trim = clamp_value(filtered.trim + trim_delta)
            pitch += get_value("pitch") + get_value("pitch_up") - get_value("pitch_down")
            roll += get_value("roll") + get_value("roll_right") - get_value("roll_left")
            yaw += get_value("yaw") + get_value("yaw_right") - get_value("yaw_left")
            left, right = split_brakes(brake, brake_balance)
            brake, brake_balance = combine_brakes(
                max(left, get_value("brake"), get_value("brake_left")),
                max(right, get_value("brake"), get_value("brake_right")),
            )
            air_brake = max(air_brake, get_value("air_brake"))
            reverse = max(reverse, get_value("reverse"))
        return msgspec.structs.replace(
            filtered,
            pitch=_blend_inputs(-pitch if settings.invert_pitch else pitch, steering[0], settings),
            roll=_blend_inputs(roll, steering[1], settings),
            yaw=_blend_inputs(yaw, steering[2], settings),
            brake=brake,
            brake_balance=brake_balance,
            air_brake=air_brake,
            reverse=reverse,
        )

    def _advance_press_queues(self) -> set[str]:
        if not self._press_queues:
            return self._actions.held
        held = self._actions.held.difference(self._press_queues)
        for action, queue in list(self._press_queues.items()):
            if queue.popleft():
                held.add(action)
            if not queue:
                del self._press_queues[action]
        return held


def _blend_inputs(manual_input: float, mouse_input: float, settings: Settings) -> float:
    """Apply the sensitivity to `manual_input`, and give the remaining authority to `mouse_input`.

    Sensitivity is an exponent, so full deflection stays available for a flare.
    """
    magnitude = math.pow(min(abs(manual_input), 1.0), 1 / settings.sensitivity)
    return math.copysign(magnitude, manual_input) + (1 - magnitude) * mouse_input
