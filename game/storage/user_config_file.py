"""A TOML file that the player and the game both edit."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

from game.common.errors import InputError
from game.common.toml_schema import read_text
from game.storage.atomic import convert_save_errors, write_atomically
from game.storage.toml_editor import KeyPath, set_value


def get_file_signature(path: Path) -> tuple[int, ...] | None:
    """Return a value that changes whenever the file changes, or None if `path` is missing."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def update_toml_file(path: Path, changes: Mapping[KeyPath, object], template: str) -> None:
    """Apply `changes`, in which None removes a key. A new file starts as `template`."""
    text = read_text(path) if get_file_signature(path) else template
    line_ending = "\r\n" if "\r\n" in text else "\n"
    text = text.replace("\r\n", "\n")
    try:
        for key_path, value in changes.items():
            text = set_value(text, key_path, value)
        tomllib.loads(text)  # Never save a file that cannot be read back.
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: cannot be changed: {error}") from None
    with convert_save_errors(path):
        write_atomically(path, text.replace("\n", line_ending).encode())
