"""The log file in the user data directory, which records each window opened and each error."""

import contextlib
import faulthandler
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from game import __version__
from game.common.paths import get_user_data_directory

MAX_LOG_BYTES = 1_000_000


def get_log_path() -> Path:
    return get_user_data_directory().absolute() / "gravelbar.log"


def write_log(text: str) -> bool:
    """Append an entry. Return False on an OS error, which must not stop the game."""
    python_version = sys.version.split()[0]
    header = f"Gravelbar {__version__}, Python {python_version}, {sys.platform}"
    try:
        with _open_log() as log_file:
            log_file.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {header}\n{text.rstrip()}\n\n")
    except OSError:
        return False
    return True


@contextlib.contextmanager
def log_native_crashes() -> Iterator[None]:
    """Write a traceback to the log on a native crash, such as a segfault in a driver."""
    with contextlib.ExitStack() as stack:
        if not faulthandler.is_enabled():  # An enabled handler keeps its own output file.
            with contextlib.suppress(OSError):
                faulthandler.enable(stack.enter_context(_open_log()))
                stack.callback(faulthandler.disable)
        yield


def _open_log() -> TextIO:
    path = get_log_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.suppress(OSError):  # The log does not exist, or Windows has locked it.
        if path.stat().st_size > MAX_LOG_BYTES:
            path.replace(path.with_suffix(".old.log"))
    return path.open("a", encoding="utf-8", errors="backslashreplace")
