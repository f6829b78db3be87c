"""Atomic file writes: a reader sees the old contents or the new, never a partial file."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from game.common.errors import InputError


def write_atomically(path: Path, data: bytes) -> None:
    path = path.resolve()  # Replace a symlink's target, not the symlink.
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, temp_path = tempfile.mkstemp(
        dir=path.parent, prefix=f".{path.name}.", suffix=".part"
    )
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        Path(temp_path).replace(path)
    finally:
        Path(temp_path).unlink(missing_ok=True)


@contextmanager
def convert_save_errors(path: Path) -> Iterator[None]:
    """Convert an OSError to an InputError that names `path`, since the player can fix it."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be saved: {error.strerror}") from None
