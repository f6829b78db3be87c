"""Menu navigation. The bindings are fixed, so that no keys file can lock a player out."""

from collections.abc import Iterable, Sequence

from game.input.buttons import ButtonId
from game.input.devices import Device

REPEAT_DELAY_S = 0.4
REPEAT_INTERVAL_S = 0.09

_DIRECTIONS = ("up", "down", "left", "right")
_ACTION_BY_BUTTON: dict[ButtonId, str] = {
    **{("keyboard", f"arrow_{direction}"): direction for direction in _DIRECTIONS},
    ("keyboard", "tab"): "next_tab",
    ("keyboard", "page_down"): "next_tab",
    ("keyboard", "page_up"): "previous_tab",
    ("keyboard", "enter"): "accept",
    ("keyboard", "space"): "accept",
    ("keyboard", "escape"): "back",
    ("mouse", "left"): "click",
    ("mouse", "back"): "back",
    ("mouse", "wheel_up"): "scroll_up",
    ("mouse", "wheel_down"): "scroll_down",
}
_ACTION_BY_DEVICE_BUTTON = {
    **{f"{pad}_{direction}": direction for pad in ("dpad", "hat") for direction in _DIRECTIONS},
    "a": "accept",
    "b": "back",
    "right_shoulder": "next_tab",
    "left_shoulder": "previous_tab",
    "button_1": "accept",
    "button_2": "back",
    "button_3": "previous_tab",
    "button_4": "next_tab",
}
_ACTION_BY_DEVICE_INPUT = _ACTION_BY_DEVICE_BUTTON | {
    f"left_stick_{direction}": direction for direction in _DIRECTIONS
}


class MenuInput:
    def __init__(self) -> None:
        self.stick_enabled = True  # False while a screen uses the stick to test an axis
        self._repeat_action = ""
        self._repeat_timer_s = 0.0

    def read_actions(
        self,
        dt_s: float,
        held: Iterable[ButtonId],
        pressed: Iterable[ButtonId],
        devices: Sequence[Device],
    ) -> list[str]:
        action_by_name = _ACTION_BY_DEVICE_INPUT if self.stick_enabled else _ACTION_BY_DEVICE_BUTTON
        actions = [_ACTION_BY_BUTTON[button] for button in pressed if button in _ACTION_BY_BUTTON]
        actions += [
            action_by_name[n] for device in devices for n in device.pressed if n in action_by_name
        ]
        if directions := [action for action in actions if action in _DIRECTIONS]:
            self._repeat_action, self._repeat_timer_s = directions[-1], REPEAT_DELAY_S
        elif self._repeat_action:
            held_actions = {_ACTION_BY_BUTTON.get(button) for button in held}
            held_actions.update(
                action_by_name.get(name) for device in devices for name in device.held
            )
            self._repeat_timer_s -= dt_s
            if self._repeat_action not in held_actions:
                self.stop_repeating()
            elif self._repeat_timer_s <= 0:
                self._repeat_timer_s = REPEAT_INTERVAL_S
                actions.append(self._repeat_action)
        return actions

    def stop_repeating(self) -> None:
        self._repeat_action = ""
