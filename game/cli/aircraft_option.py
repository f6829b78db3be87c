"""The --aircraft option of `fly` and `tunnel`."""

import sys
from pathlib import Path

from game.aircraft.aircraft_file import resolve_aircraft_reference
from game.cli.notices import print_file_notices
from game.common.extra_suffixes import find_extra_suffixes


def resolve_aircraft_option(reference: str | None) -> str | None:
    """Return the argument for `load_aircraft`, and report which files are used or ignored."""
    print_file_notices(find_extra_suffixes(Path(), f"{reference}.toml") if reference else ())
    resolved = reference and resolve_aircraft_reference(reference, Path())
    if resolved != reference:
        print(f"read {resolved}", file=sys.stderr)
    return resolved
