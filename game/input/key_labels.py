"""Display labels for inputs, so that a prompt names a key as the player's hardware does."""

from collections.abc import Mapping

from game.input.combination_labels import format_compound_label
from game.input.pad_labels import PAD_LABELS, PadStyle
from game.storage.actions import Section
from game.storage.bindings.binding import Binding, Bindings, KeyboardLayout, get_physical_keys

KeyLabels = Mapping[str, str]  # US key position -> character in the current layout

_ARROWS = {"up": "↑", "down": "↓", "left": "←", "right": "→"}
_KEY_LABELS = {
    **{f"arrow_{direction}": arrow for direction, arrow in _ARROWS.items()},
    "escape": "Esc",
    "control": "Ctrl",
    **{
        f"{side[0].lower()}{key}": f"{side} {label}"
        for side in ("Left", "Right")
        for key, label in (("shift", "Shift"), ("control", "Ctrl"), ("alt", "Alt"))
    },
}
_DEVICE_INPUT_LABELS = {
    "left_x": "Left stick ← →",
    "left_y": "Left stick ↑ ↓",
    "right_x": "Right stick ← →",
    "right_y": "Right stick ↑ ↓",
    "pitch": "Stick ↑ ↓",
    "roll": "Stick ← →",
    "yaw": "Twist",
    "brake_left": "Left toe brake",
    "brake_right": "Right toe brake",
    **{f"axis_{letter}": f"Axis {letter.upper()}" for letter in "xyz"},
    **{
        f"{part}_{direction}": f"{label} {arrow}"
        for part, label in (
            ("dpad", "D-pad"),
            ("hat", "Hat"),
            ("left_stick", "Left stick"),
            ("right_stick", "Right stick"),
        )
        for direction, arrow in _ARROWS.items()
    },
}
_MENU_INPUTS: dict[Section, dict[str, str]] = {
    "keyboard": {"accept": "enter", "back": "escape"},
    "gamepad": {"accept": "a", "back": "b"},
    "joystick": {"accept": "button_1", "back": "button_2"},
}
# For each action, the equivalent axis and the sign of its deflection.
_AXIS_BY_ACTION = {
    "pitch_up": ("pitch", 1),
    "pitch_down": ("pitch", -1),
    "roll_right": ("roll", 1),
    "roll_left": ("roll", -1),
    "yaw_right": ("yaw", 1),
    "yaw_left": ("yaw", -1),
    "throttle_up": ("throttle", 1),
    "throttle_down": ("throttle", -1),
    "look_right": ("look_x", 1),
    "look_left": ("look_x", -1),
    "look_down": ("look_y", 1),
    "look_up": ("look_y", -1),
}


class InputLabeller:
    def __init__(self, bindings: Bindings, layout: KeyboardLayout, labels: KeyLabels) -> None:
        self._bindings = bindings
        self._layout = layout
        self._labels = labels
        self.pad_style: PadStyle = "xbox"
        self.superseded_axes: tuple[str, ...] = ()

    def get_binding_label(self, section: Section, binding: Binding) -> str:
        name = binding.input
        if section == "keyboard":
            if compound_label := format_compound_label(
                name, lambda key: self.get_binding_label(section, Binding(key))
            ):
                return compound_label
            raw_key, *other_keys = get_physical_keys(name, self._layout)
            if other_keys or len(raw_key) > 1:
                return _KEY_LABELS.get(name, name.replace("_", " ").title())
            character = self._labels.get(raw_key, raw_key)
            return character.upper() if len(character.upper()) == 1 else character  # not ß -> SS
        label = name.replace("_", " ").capitalize()
        if section == "mouse":
            return label if name.startswith("wheel") else f"{label} mouse"
        return PAD_LABELS[self.pad_style].get(name) or _DEVICE_INPUT_LABELS.get(name, label)

    def get_action_labels(self, section: Section, action: str) -> tuple[str, ...]:
        """Return the labels for `action` in `section`, falling back to the keyboard and mouse."""
        if action in _MENU_INPUTS[section]:
            return (self.get_binding_label(section, Binding(_MENU_INPUTS[section][action])),)
        if section != "keyboard" and (
            labels := self.get_axis_labels(section, action)
            + self._get_section_labels(section, action)
        ):
            return labels
        keyboard_labels = self._get_section_labels("keyboard", action)
        return keyboard_labels + self._get_section_labels("mouse", action)

    def _get_section_labels(self, section: Section, action: str) -> tuple[str, ...]:
        return tuple(
            self.get_binding_label(section, b) for b in self._bindings[section].get(action, ())
        )

    def get_axis_labels(self, section: Section, action: str) -> tuple[str, ...]:
        """Return the label of the axis deflection that is equivalent to `action`, if any."""
        axis, sign = _AXIS_BY_ACTION.get(action, ("", 0))
        labels = []
        bindings = self._bindings[section].get(axis, ())
        for binding in sorted(bindings, key=lambda b: b.input in self.superseded_axes)[:1]:
            opposite_arrows = ("← ", "↑ ") if (sign > 0) != binding.invert else (" →", " ↓")
            label = self.get_binding_label(section, binding)
            labels.append(label.replace(opposite_arrows[0], "").replace(opposite_arrows[1], ""))
        return tuple(labels)
