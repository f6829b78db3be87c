"""Marker files for the devices whose set-up the player has declined."""

import hashlib
from contextlib import suppress
from pathlib import Path

from game.common.errors import InputError
from game.common.paths import get_user_data_directory
from game.storage.records import create_marker_file


def is_declined(identity: str) -> bool:
    return _get_marker_path(identity).exists()


def mark_declined(identity: str) -> None:
    with suppress(InputError):  # If the directory is read-only, the next launch asks again.
        create_marker_file(_get_marker_path(identity))


def _get_marker_path(identity: str) -> Path:
    # `identity` comes from the device, and may be any text.
    digest = hashlib.sha256(identity.encode()).hexdigest()[:16]
    return get_user_data_directory() / "records" / f"declined-device-{digest}.mark"
