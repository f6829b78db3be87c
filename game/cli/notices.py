"""Report the player's misnamed files on the command line."""

import sys
from collections.abc import Iterable

from game.common.extra_suffixes import find_misnamed_player_files


def print_file_notices(additional_notices: Iterable[str] = ()) -> None:
    for notice in dict.fromkeys([*find_misnamed_player_files(), *additional_notices]):
        print(f"gravelbar: {notice}", file=sys.stderr)
