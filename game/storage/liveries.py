"""The storage of each aircraft's livery in paint.toml."""

from pathlib import Path

import msgspec

from game.common.errors import InputError
from game.common.livery import FACTORY_LIVERY, Livery
from game.common.paths import get_user_data_directory
from game.common.toml_schema import convert_table, normalize_name, read_table
from game.storage.settings import MAX_ERRORS
from game.storage.toml_editor import KeyPath
from game.storage.user_config_file import get_file_signature, update_toml_file

LIVERIES_FILENAME = "paint.toml"
MAX_TABLE_COUNT = 1000
_FILE_TEMPLATE = """\
# One table for each aircraft, with the optional keys base, trim and registration.
"""


def read_liveries(path: Path) -> tuple[dict[str, Livery], list[str]]:
    """Return the liveries by normalised aircraft key, and a message for each invalid entry."""
    try:
        tables = read_table(path)
    except InputError as error:
        return {}, [str(error)]
    if len(tables) > MAX_TABLE_COUNT:
        return {}, [f"{path}: more than the limit of {MAX_TABLE_COUNT} aircraft"]
    liveries, errors = {}, []
    for name, table in tables.items():
        if not isinstance(table, dict):
            errors.append(f"{path}: {name[:60]}: must be in an aircraft's table, such as [pipit]")
            continue
        valid_table: dict[str, object] = {}
        for key, value in table.items():
            if len(errors) >= MAX_ERRORS:
                break
            try:
                liveries[normalize_name(name)] = convert_table(
                    valid_table | {key: value}, Livery, path
                )
                valid_table[key] = value
            except InputError as error:
                errors.append(f"{path}: [{name[:60]}] {str(error).removeprefix(f'{path}: ')}")
    return liveries, errors[:MAX_ERRORS]


class LiveryStore:
    """Follows edits to the file. A change that cannot be saved lasts until the game exits."""

    def __init__(self) -> None:
        self.path = get_user_data_directory() / LIVERIES_FILENAME
        self.errors: list[str] = []
        self._stored: dict[str, Livery] = {}
        self._unsaved_fields: dict[str, dict[str, str]] = {}
        self._file_signature: object = None

    def get_livery(self, aircraft_key: str) -> Livery:
        if (signature := get_file_signature(self.path)) != self._file_signature:
            self._file_signature = signature
            self._stored, self.errors = read_liveries(self.path) if signature else ({}, [])
        name = normalize_name(aircraft_key)
        stored = self._stored.get(name, FACTORY_LIVERY)
        return msgspec.structs.replace(stored, **self._unsaved_fields.get(name, {}))

    def update_livery(self, aircraft_key: str, **fields: str) -> None:
        """Write only `fields`, so that the file's other entries stay, even invalid ones."""
        name = normalize_name(aircraft_key)
        fields = self._unsaved_fields.pop(name, {}) | fields
        try:
            if self.path.exists() and not isinstance(read_table(self.path).get(name, {}), dict):
                raise InputError(f"{self.path}: {name}: must be a table, such as [{name}]")
            changes: dict[KeyPath, object] = {
                (name, key): value or None for key, value in fields.items()
            }
            update_toml_file(self.path, changes, _FILE_TEMPLATE)
        except InputError as error:
            self._unsaved_fields[name], self.errors = fields, [str(error)]
        else:
            self._file_signature = None  # A write within one clock tick can keep the signature.
