"""Parse one keys file into its valid bindings and an error message for each invalid entry."""

from pathlib import Path
from typing import Any

import msgspec

from game.common.errors import InputError
from game.common.toml_schema import convert_table, format_suggestion, normalize_name, read_table
from game.storage.actions import ACTIONS, SECTIONS, Section, list_actions
from game.storage.bindings.binding import (
    ActionBindings,
    Binding,
    Bindings,
    KeyboardLayout,
    get_physical_controls,
)
from game.storage.bindings.input_names import (
    AXES,
    format_quoted,
    parse_input_name,
    split_combination,
)

KEYS_FILE_VERSION = 1
MAX_ERRORS = 20
MAX_BINDINGS = 16  # per action
_MAX_INPUT_NUMBER = 9999  # of a key or button; str() raises ValueError for a huge integer


def read_keys_file(path: Path, layout: KeyboardLayout) -> tuple[Bindings, list[str]]:
    layer: Bindings = {section: {} for section in SECTIONS}
    try:
        table = read_table(path)
    except InputError as error:
        return layer, [str(error)]
    errors: list[str] = []
    seen_names = set()
    for raw_name, entries in table.items():
        if len(errors) >= MAX_ERRORS:
            break
        name = normalize_name(raw_name)
        if name in seen_names:
            errors.append(f"{format_quoted(raw_name)} is given twice; merge the two entries")
        elif name == "version":
            if entries != KEYS_FILE_VERSION:
                errors.append(
                    f"version: this game reads only version {KEYS_FILE_VERSION}, with no quotes"
                )
        elif name in SECTIONS and isinstance(entries, dict):
            _read_section(name, entries, layer[name], errors)
        elif name in SECTIONS:
            errors.append(f"{name} is a section: write it as [{name}], on a line of its own")
        elif name in ACTIONS:
            errors.append(f"{name} must come under a section's heading, such as [keyboard]")
        else:
            errors.append(
                f"unknown section {format_quoted(raw_name)}; {format_suggestion(name, SECTIONS)}"
            )
        seen_names.add(name)
    for section in SECTIONS:
        errors += _remove_conflicts(section, layer[section], layout)
    return layer, [f"{path}: {message}" for message in errors[:MAX_ERRORS]]


def _read_section(
    section: Section, entries: dict[str, Any], action_bindings: ActionBindings, errors: list[str]
) -> None:
    valid_actions = list_actions(section)
    actions_by_spelling = {name.replace("_", ""): name for name in ACTIONS}
    for raw_name, value in entries.items():
        if len(errors) >= MAX_ERRORS:
            return
        action = actions_by_spelling.get(normalize_name(raw_name).replace("_", ""))
        if action is None:
            suggestion = format_suggestion(normalize_name(raw_name), valid_actions)
            errors.append(f"[{section}] unknown action {format_quoted(raw_name)}; {suggestion}")
        elif action not in valid_actions:
            errors.append(
                f"[{section}] {action} needs an axis; {format_suggestion(action, valid_actions)}"
            )
        elif action in action_bindings:
            errors.append(f"[{section}] {action} is given twice")
        else:
            try:
                action_bindings[action] = _parse_bindings(section, action, value)
            except InputError as error:
                errors.append(f"[{section}] {action}: {error}")


def _parse_bindings(section: Section, action: str, value: object) -> tuple[Binding, ...]:
    items = value if isinstance(value, list) else [value]
    if len(items) > MAX_BINDINGS:
        raise InputError(f"{len(items)} bindings are listed; the limit is {MAX_BINDINGS}")
    bound_items = [item for item in items if not _is_unbound(item)]
    bindings = tuple(dict.fromkeys(_parse_binding(section, item) for item in bound_items))
    for binding in bindings:
        if ACTIONS[action].is_axis and binding.input not in AXES:
            raise InputError(f'"{binding.input}" is a button, but this action needs an axis')
        if split_combination(binding.input)[1] == "escape" and action != "pause":
            raise InputError("Esc always pauses and goes back; choose another key")
    return bindings


def _is_unbound(item: object) -> bool:
    return isinstance(item, str) and item.lower() in ("", "none")


def _parse_binding(section: Section, item: object) -> Binding:
    if isinstance(item, str) or (type(item) is int and abs(item) <= _MAX_INPUT_NUMBER):
        return Binding(parse_input_name(section, str(item)))
    if not isinstance(item, dict) or section in ("keyboard", "mouse"):
        raise InputError('expected a name in quotes, or a list of them such as ["a", "b"]')
    if not any(normalize_name(key) == "input" for key in item):
        raise InputError('name the axis or button with input = "..."')
    try:
        binding = convert_table(item, Binding, Path())
    except InputError as error:
        raise InputError(str(error).partition(": ")[2]) from None
    if binding.device and section != "joystick":
        raise InputError("a device can be named only under [joystick]")
    name = parse_input_name(section, binding.input)
    return msgspec.structs.replace(binding, input=name, device=binding.device.strip().lower())


def _remove_conflicts(
    section: Section, action_bindings: ActionBindings, layout: KeyboardLayout
) -> list[str]:
    """Remove both actions of each conflict, since the intent is ambiguous. Return the errors."""
    owners: dict[tuple[str, str], tuple[str, Binding]] = {}
    errors = {}
    for action, bindings in list(action_bindings.items()):
        for binding in bindings:
            for control in get_physical_controls(section, binding, layout):
                owner, first_binding = owners.setdefault(control, (action, binding))
                if owner != action:
                    is_same_name = first_binding.input == binding.input
                    alias_note = "" if is_same_name else f' (as "{first_binding.input}")'
                    errors[owner, action] = (
                        f'[{section}] "{binding.input}" is given to two actions: '
                        f"{owner}{alias_note} and {action}"
                    )
                    action_bindings.pop(owner, None)
                    action_bindings.pop(action, None)
    return list(errors.values())
