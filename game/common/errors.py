"""Errors that the player can correct, which are reported without a traceback."""


class InputError(Exception):
    """An invalid file or argument. The message names the file, the key and the cause."""


class NoDisplayError(Exception):
    """There is no display, or no display that supports rendering. The message gives the cause."""
