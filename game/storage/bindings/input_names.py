"""Canonical names and accepted aliases of keys, buttons and axes."""

import re
import string
from collections.abc import Iterable

from game.common.errors import InputError
from game.common.toml_schema import format_suggestion, normalize_name
from game.storage.actions import Section

PHYSICAL_PREFIX = "at:"
# "<" is the extra key beside the left Shift that most keyboards outside the US have.
US_CHARACTERS = frozenset(string.ascii_lowercase + string.digits + "-=[];'`\\,./<*")

MODIFIERS = ("control", "alt", "shift")  # in canonical order; each has an "l" and an "r" key
MODIFIER_KEYS = tuple(f"{side}{modifier}" for modifier in MODIFIERS for side in "lr")

NUMPAD_PREFIX = "numpad_"
# Panda3D reports each number pad key as the main key that has the same symbol.
MAIN_KEY_BY_NUMPAD_KEY = {
    **{NUMPAD_PREFIX + digit: digit for digit in string.digits},
    "numpad_plus": "+",
    "numpad_minus": "-",
    "numpad_multiply": "*",
    "numpad_divide": "/",
    "numpad_decimal": ".",
    "numpad_enter": "enter",
}

STICK_HALF_AXES = {
    "left_x": ("left_stick_left", "left_stick_right"),
    "left_y": ("left_stick_up", "left_stick_down"),
    "right_x": ("right_stick_left", "right_stick_right"),
    "right_y": ("right_stick_up", "right_stick_down"),
}
TRIGGERS = ("left_trigger", "right_trigger")
_DIRECTIONS = ("up", "down", "left", "right")
_MAX_BUTTONS = 128
_MAX_AXES = 32

# Each entry is a canonical name followed by its aliases.
_KEYS = [
    "space spacebar",
    "enter return",
    "escape esc",
    "tab",
    "backspace",
    "insert ins",
    "delete del",
    "home",
    "end",
    "page_up pgup",
    "page_down pgdn pgdown",
    "arrow_up up up_arrow up_key cursor_up ↑",
    "arrow_down down down_arrow down_key cursor_down ↓",
    "arrow_left left left_arrow left_key cursor_left ←",
    "arrow_right right right_arrow right_key cursor_right →",
    "shift",
    "lshift left_shift shift_left",
    "rshift right_shift shift_right",
    "control ctrl",
    "lcontrol lctrl left_control left_ctrl",
    "rcontrol rctrl right_control right_ctrl",
    "alt option",
    "lalt left_alt loption left_option",
    "ralt right_alt alt_gr roption right_option",
    "caps_lock caps",
    "num_lock",
    "scroll_lock",
    "print_screen prtsc",
    "pause break",
    "menu",
    *(f"f{number}" for number in range(1, 13)),
    ", comma",
    ". period dot full_stop",
    "/ slash",
    "\\ backslash",
    "; semicolon",
    "' apostrophe quote",
    "` backtick grave",
    "- minus dash hyphen",
    "= equals equal",
    "+ plus",
    "[ left_bracket bracket_left",
    "] right_bracket bracket_right",
    *MAIN_KEY_BY_NUMPAD_KEY,
]
_NUMPAD_SUFFIXES = [  # what follows "numpad", "keypad", "num" or "kp"
    *string.digits,
    "plus + add",
    "minus - subtract dash",
    "multiply * star asterisk times",
    "divide / slash",
    "decimal . , period dot point comma del delete",
    "enter return",
]
_MOUSE = [
    "left mouse1 left_button left_click lmb",
    "middle mouse2 middle_button middle_click mmb",
    "right mouse3 right_button right_click rmb",
    "back mouse4",
    "forward mouse5",
    "wheel_up scroll_up",
    "wheel_down scroll_down",
]
_GAMEPAD = [
    "a cross",
    "b circle",
    "x square",
    "y triangle",
    "left_shoulder lb l1 left_bumper",
    "right_shoulder rb r1 right_bumper",
    "both_shoulders both_bumpers",
    "both_triggers",
    "left_trigger lt l2",
    "right_trigger rt r2",
    "left_stick ls l3",
    "right_stick rs r3",
    "start options menu",
    "back select view share",
    *(f"dpad_{direction}" for direction in _DIRECTIONS),
    *(f"{axis} {axis.replace('_', '_stick_')}" for axis in STICK_HALF_AXES),
    *(half for halves in STICK_HALF_AXES.values() for half in halves),
    *(f"button_{number}" for number in range(1, _MAX_BUTTONS + 1)),
]
_JOYSTICK_AXES = [
    *("pitch", "roll", "yaw", "throttle", "rudder", "wheel", "accelerator", "brake", "pressure"),
    *("brake_left", "brake_right", "flaps", "trim", "axis_x", "axis_y", "axis_z"),
    *(f"axis_{number}" for number in range(1, _MAX_AXES + 1)),
]
# Some pedals and throttles report as gamepads, so a joystick also accepts gamepad names.
_JOYSTICK = [*_GAMEPAD, *_JOYSTICK_AXES, *(f"hat_{direction}" for direction in _DIRECTIONS)]

AXES = frozenset([*STICK_HALF_AXES, *TRIGGERS, *_JOYSTICK_AXES])


def _normalize_spelling(spelling: str) -> str:
    return normalize_name(spelling).replace("_", "") if len(spelling) > 1 else spelling


def _index_spellings(entries: list[str]) -> dict[str, str]:
    return {
        _normalize_spelling(word): entry.split()[0] for entry in entries for word in entry.split()
    }


_SPELLINGS: dict[Section, dict[str, str]] = {
    "keyboard": _index_spellings(_KEYS),
    "mouse": _index_spellings(_MOUSE),
    "gamepad": _index_spellings(_GAMEPAD),
    "joystick": _index_spellings(_JOYSTICK),
}


_NUMPAD_SPELLINGS = _index_spellings(_NUMPAD_SUFFIXES)
_PHYSICAL_PREFIX_PATTERN = re.compile(r"at\s*:\s*(?=.)")
_NUMPAD_PREFIX_REGEX = r"(?:(?:number|num|key)[\s_-]?pad|num|kp)[\s_-]*"
_NUMPAD_PATTERN = re.compile(_NUMPAD_PREFIX_REGEX + "(.+)")
_MODIFIER_PATTERN = re.compile(
    r"(alt[\s_-]?gr|(?:(?:left|right|l|r)[\s_-]?)?(?:shift|control|ctrl|alt|option))"
    r"(?:\s*[+_-]\s*|\s+)(?=.)"
)
_SYSTEM_MODIFIER_PATTERN = re.compile(r"(cmd|command|win|windows|super|meta)\s*[+-]")


def split_combination(name: str) -> tuple[tuple[str, ...], str]:
    """Return the modifiers and the key of a canonical `name`. The key itself may be "+"."""
    *modifiers, key = re.split(r"(?<=\w)\+", name)
    return tuple(modifiers), key


def join_combination(modifiers: Iterable[str], key: str) -> str:
    """Return the canonical name of `key` pressed with `modifiers`."""
    ordered = sorted(set(modifiers), key=lambda name: MODIFIERS.index(name.lstrip("lr")))
    return "+".join([*ordered, key])


def parse_input_name(section: Section, raw_name: str) -> str:
    """Return the canonical name for `raw_name`. Raises InputError if it is not in `section`."""
    text = raw_name.strip().lower()
    if section == "keyboard":
        return _parse_combination(text or raw_name[:1].replace(" ", "space"), raw_name)
    if section == "joystick" and text.isdigit():
        text = f"button_{text}"
    return _resolve_spelling(section, text, raw_name)


def _parse_combination(text: str, raw_name: str) -> str:
    prefix_match = _PHYSICAL_PREFIX_PATTERN.match(text)
    remainder = text[prefix_match.end() :] if prefix_match else text
    modifiers: list[str] = []
    while match := _MODIFIER_PATTERN.match(remainder):
        if remainder[-1].isalpha() and _normalize_spelling(remainder) in _SPELLINGS["keyboard"]:
            break  # "shift left" and "alt gr" are single keys.
        modifier = _resolve_spelling("keyboard", match[1], raw_name)
        if any(modifier.lstrip("lr") == other.lstrip("lr") for other in modifiers):
            raise InputError(f"{format_quoted(raw_name)} has the modifier {match[1]} twice")
        modifiers.append(modifier)
        remainder = remainder[match.end() :]
    if _SYSTEM_MODIFIER_PATTERN.match(remainder) or _is_malformed(remainder):
        raise InputError(_describe_invalid_combination(raw_name))
    key = _parse_key_name(PHYSICAL_PREFIX + remainder if prefix_match else remainder, raw_name)
    if modifiers and key in (*MODIFIERS, *MODIFIER_KEYS):
        raise InputError(_describe_invalid_combination(raw_name))
    return join_combination(modifiers, key)


def _is_malformed(key: str) -> bool:
    """Return whether `key` contains a "+" that is not the name of a plus key."""
    return "+" in key and not re.fullmatch(rf"(at\s*:\s*)?({_NUMPAD_PREFIX_REGEX})?\+", key)


def _describe_invalid_combination(raw_name: str) -> str:
    return (
        f"{format_quoted(raw_name)}: a combination is ctrl, alt or shift followed by one other "
        'key, as in "ctrl+alt+r"'
    )


def _parse_key_name(text: str, raw_name: str) -> str:
    prefix_match = _PHYSICAL_PREFIX_PATTERN.match(text)
    key = text[prefix_match.end() :] if prefix_match else text
    numpad_match = _NUMPAD_PATTERN.fullmatch(key)
    if numpad_match and (suffix := _NUMPAD_SPELLINGS.get(_normalize_spelling(numpad_match[1]))):
        return NUMPAD_PREFIX + suffix
    if len(key) != 1 or not key.isprintable() or key in _SPELLINGS["keyboard"]:
        key = _resolve_spelling("keyboard", key, raw_name)
    if not prefix_match or len(key) > 1:
        return key
    if key not in US_CHARACTERS:
        raise InputError(
            f'{format_quoted(raw_name)}: a US keyboard has no such key; did you mean "{key}"?'
        )
    return PHYSICAL_PREFIX + key


def _resolve_spelling(section: Section, text: str, raw_name: str) -> str:
    spellings = _SPELLINGS[section]
    if name := spellings.get(_normalize_spelling(text)):
        return name
    known_names = set(spellings.values())
    if section == "keyboard":
        known_names |= US_CHARACTERS | {PHYSICAL_PREFIX + key for key in US_CHARACTERS}
    noun = {"keyboard": "key", "mouse": "button"}.get(section, "button or axis")
    suggestion = format_suggestion(
        split_combination(raw_name.strip().lower())[1], sorted(known_names)
    )
    raise InputError(f"unknown {noun} {format_quoted(raw_name)}; {suggestion}")


def format_quoted(raw_name: str) -> str:
    return f'"{raw_name[:60]}"' if raw_name.isprintable() else repr(raw_name[:60])
