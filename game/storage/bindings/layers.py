"""Binding layers, lowest priority first: built-in, config/keys.toml, the player's keys.toml."""

from collections.abc import Iterable
from pathlib import Path

from game.common.paths import get_asset_directory, get_user_data_directory
from game.storage.actions import ACTIONS, SECTIONS, Section, list_actions
from game.storage.bindings.binding import (
    ActionBindings,
    Binding,
    Bindings,
    KeyboardLayout,
    get_physical_controls,
)
from game.storage.bindings.parser import read_keys_file


def get_shipped_keys_path() -> Path:
    return get_asset_directory("config") / "keys.toml"


def get_user_keys_path() -> Path:
    return get_user_data_directory() / "keys.toml"


def get_builtin_bindings() -> Bindings:
    return {
        section: {
            name: tuple(map(Binding, getattr(ACTIONS[name], section).split()))
            for name in list_actions(section)
        }
        for section in SECTIONS
    }


def load_bindings(paths: Iterable[Path], layout: KeyboardLayout) -> tuple[Bindings, list[str]]:
    """Return the built-in bindings overridden by each of `paths` in order, and any errors."""
    bindings = get_builtin_bindings()
    errors = []
    for path in paths:
        layer, layer_errors = read_keys_file(path, layout)
        errors += layer_errors
        for section in SECTIONS:
            bindings[section] = merge_bindings(section, bindings[section], layer[section], layout)
    return bindings, errors


def merge_bindings(
    section: Section, base: ActionBindings, overrides: ActionBindings, layout: KeyboardLayout
) -> ActionBindings:
    """Apply `overrides` to `base`. A control bound in `overrides` is unbound in `base`."""
    used_controls = {
        control
        for bindings in overrides.values()
        for binding in bindings
        for control in get_physical_controls(section, binding, layout)
    }
    remaining = {
        action: tuple(
            b
            for b in bindings
            if used_controls.isdisjoint(get_physical_controls(section, b, layout))
        )
        for action, bindings in base.items()
    }
    return remaining | overrides
