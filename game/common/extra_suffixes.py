"""Detect TOML files to which an editor has added a suffix, such as keys.toml.txt."""

import contextlib
import re
from pathlib import Path

from game.common.paths import get_user_data_directory

# Backup and swap suffixes (.bak, .orig, .swp) are deliberate, so they are not listed.
_MISNAMED_FILE = re.compile(r"([^.].*?\.toml)((?:\.(?:txt|text|rtf|toml))+)", re.IGNORECASE)


def has_extra_suffix(path: Path) -> bool:
    return _MISNAMED_FILE.fullmatch(path.name) is not None


def find_extra_suffixes(directory: Path, *expected_names: str) -> list[str]:
    """Return a notice for each misnamed file; `expected_names`, if given, limits the search."""
    notices, names = [], {name.lower() for name in expected_names}
    with contextlib.suppress(OSError, ValueError):
        for path in sorted(directory.iterdir()):
            match = _MISNAMED_FILE.fullmatch(path.name)
            if match and (not names or match[1].lower() in names):
                notices.append(
                    f"{path}: ignored because of the extra suffix {match[2]}; "
                    f"rename it to {match[1]}"
                )
    return notices


def find_misnamed_aircraft() -> list[str]:
    return find_extra_suffixes(get_user_data_directory() / "aircraft")


def find_misnamed_player_files() -> list[str]:
    notices = find_extra_suffixes(get_user_data_directory(), "keys.toml", "settings.toml")
    return notices + find_misnamed_aircraft()
