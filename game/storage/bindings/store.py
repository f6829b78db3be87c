"""The active bindings: reloaded when a keys file changes, and edited by the Controls screen."""

from collections.abc import Iterable

import msgspec

from game.common.errors import InputError
from game.storage.actions import Section
from game.storage.bindings.binding import ActionBindings, Binding, KeyboardLayout
from game.storage.bindings.layers import (
    get_shipped_keys_path,
    get_user_keys_path,
    load_bindings,
    merge_bindings,
)
from game.storage.bindings.parser import KEYS_FILE_VERSION, read_keys_file
from game.storage.toml_editor import KeyPath
from game.storage.user_config_file import get_file_signature, update_toml_file

_FILE_TEMPLATE = f"""\
# Your bindings. They override the game's config/keys.toml, which lists every action and key name.
# Only what you changed belongs here. Edits take effect as soon as you save.
version = {KEYS_FILE_VERSION}
"""


class BindingStore:
    def __init__(self) -> None:
        self.path = get_user_keys_path()
        self._shipped_path = get_shipped_keys_path()
        self.layout: KeyboardLayout = {}
        self._load_files()

    def set_layout(self, layout: KeyboardLayout) -> None:
        self.layout = layout
        self._load_files()

    def reload_if_edited(self) -> bool:
        is_edited = self._file_signatures != (
            get_file_signature(self._shipped_path),
            get_file_signature(self.path),
        )
        if is_edited:
            self._load_files()
        return is_edited

    def find_conflicts(self, section: Section, action: str, binding: Binding) -> list[str]:
        """Return the other actions that would lose a binding if `action` took `binding`."""
        current = self.bindings[section]
        after = merge_bindings(section, current, {action: (binding,)}, self.layout)
        return [name for name in current if name != action and after[name] != current[name]]

    def bind_action(self, section: Section, action: str, bindings: Iterable[Binding]) -> None:
        """Replace the bindings of `action`, and unbind those controls from other actions.

        Raises InputError if the player's keys file is invalid or cannot be saved.
        """
        requested = {action: tuple(dict.fromkeys(bindings))}
        before = self._read_user_bindings(section)
        after = merge_bindings(section, before, requested, self.layout)
        if after[action] == self._defaults[section][action]:
            del after[action]
        self._save_changes(section, before, after)

    def reset_bindings(self, section: Section, action: str | None = None) -> None:
        """Restore the defaults of `action`, or of the whole `section` if `action` is None."""
        if action:
            self.bind_action(section, action, self._defaults[section][action])
        else:
            self._save_changes(section, self._read_user_bindings(section), {})

    def _load_files(self) -> None:
        self._file_signatures = (
            get_file_signature(self._shipped_path),
            get_file_signature(self.path),
        )
        self._defaults, _ = load_bindings([self._shipped_path], self.layout)
        paths = (
            [self._shipped_path, self.path] if self._file_signatures[1] else [self._shipped_path]
        )
        self.bindings, self.errors = load_bindings(paths, self.layout)

    def _read_user_bindings(self, section: Section) -> ActionBindings:
        if not get_file_signature(self.path):
            return {}
        layer, errors = read_keys_file(self.path, self.layout)
        if errors:
            raise InputError(f"Nothing was changed. First correct or delete {errors[0]}")
        return layer[section]

    def _save_changes(
        self, section: Section, before: ActionBindings, after: ActionBindings
    ) -> None:
        changes: dict[KeyPath, object] = {
            (section, action): _encode_bindings(after[action]) if action in after else None
            for action in before | after
            if before.get(action) != after.get(action)
        }
        if changes:
            update_toml_file(self.path, changes, _FILE_TEMPLATE)
        self._load_files()


def _encode_bindings(bindings: Iterable[Binding]) -> object:
    """Return the shortest TOML value: a name, a table, or a list of those."""
    tables = [msgspec.to_builtins(binding) for binding in bindings]
    values = [table["input"] if len(table) == 1 else table for table in tables]
    return values[0] if len(values) == 1 else values
