"""Suppressing harmless warnings from C libraries."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_STDERR_DESCRIPTOR = 2


@contextmanager
def suppress_native_stderr() -> Iterator[None]:
    """Xlib, ALSA and OpenAL write directly to the file descriptor, bypassing `sys.stderr`."""
    if sys.stderr is None:  # The process has no console.
        yield
        return
    saved_descriptor = os.dup(_STDERR_DESCRIPTOR)
    try:
        with Path(os.devnull).open("wb") as null_device:
            os.dup2(null_device.fileno(), _STDERR_DESCRIPTOR)
        yield
    finally:
        os.dup2(saved_descriptor, _STDERR_DESCRIPTOR)
        os.close(saved_descriptor)
