"""Report a fatal error to the player, on stderr or in a dialog."""

import shutil
import subprocess
import sys
import traceback
from collections.abc import Sequence

from game.common.log import get_log_path, write_log

_TITLE = "Gravelbar"
_WINDOWS_ERROR_ICON = 0x10
# Linux has no standard dialog, so try GNOME's, KDE's, then X11's. The text is the last argument.
_LINUX_DIALOG_COMMANDS = (
    ("zenity", "--error", "--no-markup", "--title", _TITLE, "--text"),
    ("kdialog", "--title", _TITLE, "--error"),
    ("xmessage", "-center", "-geometry", "640x160", "-xrm", "*wrap: word", "-title", _TITLE),
)
# The text is passed as an argument, so that AppleScript never evaluates it.
_MACOS_ALERT_SCRIPT = f'on run words_\ndisplay alert "{_TITLE}" message (item 1 of words_)\nend run'


def log_unexpected_error(error: BaseException, arguments: Sequence[str]) -> str:
    """Write the traceback of `error` to the log, and return the message for the player."""
    details = "".join(traceback.format_exception(error))
    if write_log(f"Stopped by an unexpected error. Arguments: {list(arguments)}\n{details}"):
        log_notice = f"Please send this log with your report:\n{get_log_path()}"
    else:
        log_notice = f"{get_log_path()} could not be written, so here are the details:\n{details}"
    return (
        f"sorry, an unexpected error has stopped the game ({type(error).__name__}).\n{log_notice}"
    )


def report_error(message: str, arguments: Sequence[str]) -> None:
    """Print `message` to stderr, and show a dialog if the game was started by a double click.

    A double click has no stderr, or has neither `arguments` nor a terminal.
    """
    if sys.stderr:
        print(f"gravelbar: {message}", file=sys.stderr)
    if not sys.stderr or not (arguments or sys.stderr.isatty()):
        _show_error_dialog(f"{_TITLE}: {message}")


def _show_error_dialog(text: str) -> None:
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.user32.MessageBoxW(None, text, _TITLE, _WINDOWS_ERROR_ICON)
        return
    commands = (
        [("osascript", "-e", _MACOS_ALERT_SCRIPT)]
        if sys.platform == "darwin"
        else _LINUX_DIALOG_COMMANDS
    )
    if command := next((command for command in commands if shutil.which(command[0])), None):
        devnull = subprocess.DEVNULL  # The dialog outlives the game, so it must not inherit pipes.
        subprocess.Popen([*command, text], stdin=devnull, stdout=devnull, stderr=devnull)
