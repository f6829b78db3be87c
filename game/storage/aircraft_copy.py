"""Copy an aircraft's file into the player's directory under a new name."""

import ntpath
import re
import unicodedata
from pathlib import Path

from game.aircraft.aircraft_file import MAX_NAME_LENGTH, Aircraft, list_aircraft_names
from game.common.errors import InputError
from game.common.paths import get_asset_directory, get_user_data_directory
from game.common.toml_schema import normalize_name, read_text
from game.storage.atomic import convert_save_errors
from game.storage.toml_editor import set_value

_FILE_NAME_SEPARATORS = re.compile(r'[\s<>:"/\\|?*]+')  # spaces, and what Windows forbids


def copy_aircraft(source: Aircraft, name: str) -> Path:
    """Return the new file's path. Comments are kept, and no existing file is replaced."""
    name = re.sub(r"(?i)\.toml$", "", name.strip())
    directory = get_user_data_directory() / "aircraft"
    path = directory / f"{_make_file_stem(name)}.toml"
    if normalize_name(path.stem) in map(normalize_name, list_aircraft_names()):
        raise InputError(f"an aircraft named {path.stem!r} already exists; choose another name")

    text = set_value(read_text(source.file_path), ("name",), name)
    is_shipped_model = source.model_path.parent == get_asset_directory("models")
    if not is_shipped_model and source.file_path.parent.resolve() != directory.resolve():
        text = set_value(text, ("model",), source.model_path.resolve().as_posix())
    with convert_save_errors(path):
        directory.mkdir(parents=True, exist_ok=True)
        path.touch(exist_ok=False)
        try:
            path.write_text(text, "utf-8", newline="")
        except OSError:
            path.unlink()
            raise
    return path


def _make_file_stem(name: str) -> str:
    if not 1 <= len(name) <= MAX_NAME_LENGTH:
        raise InputError(f"the name must have 1 to {MAX_NAME_LENGTH} characters, found {len(name)}")
    if not name.isprintable():
        raise InputError(f"the name {name!r} contains a character that is not printable")
    stem = _FILE_NAME_SEPARATORS.sub("-", unicodedata.normalize("NFKC", name).lower()).strip("-.")
    if not stem or ntpath.isreserved(stem) or ".toml" in stem:
        raise InputError(f"the name {name!r} gives no valid file name; choose another name")
    return stem
