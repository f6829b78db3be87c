"""Career storage: one directory per career, with the save, previous save, region and lock.

See docs/career.md.
"""

import shutil
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

import msgspec
from filelock import FileLock, Timeout
from msgspec.structs import replace

from game.common.errors import InputError
from game.common.paths import get_user_data_directory
from game.gameplay.career.state import Career, relocate_career
from game.storage.atomic import write_atomically
from game.storage.career_saves import (
    MAX_TIMESTAMP_MS,
    PREVIOUS_FILENAME,
    REGION_FILENAME,
    SAVE_FILENAME,
    SaveMetadata,
    compute_strips_digest,
    read_last_played_ms,
    read_save,
    sort_by_last_played,
    write_save,
)
from game.storage.file_format import NewerFormatError
from game.storage.region_cache import get_region_bytes
from game.storage.region_file import REGION_FORMAT
from game.world.region import Region

LOCK_FILENAME = "lock"
IN_USE_MESSAGE = "This career is open in another copy of the game."


class SaveStatus(NamedTuple):
    """The result of a read-only inspection of a career directory."""

    directory: Path
    career: Career | None  # None if the save cannot be read; `error_message` gives the cause
    error_message: str = ""
    is_newer_format: bool = False

    @property
    def previous_career(self) -> Career | None:
        """The previous save, or None if it is unreadable or the current save's format is newer."""
        with suppress(InputError):
            if not self.is_newer_format:
                return read_save(self.directory / PREVIOUS_FILENAME)[0]
        return None


def inspect_save(directory: Path) -> SaveStatus:
    try:
        return SaveStatus(directory, read_save(directory / SAVE_FILENAME)[0])
    except InputError as error:
        return SaveStatus(directory, None, str(error), isinstance(error, NewerFormatError))


def list_career_directories() -> list[Path]:
    """Return the career directories, most recently played first."""
    root, names = _get_careers_directory(), (SAVE_FILENAME, PREVIOUS_FILENAME)
    return sort_by_last_played({path.parent for name in names for path in root.glob(f"*/{name}")})


def delete_career(directory: Path) -> None:
    """Delete `directory`, readable or not. Raises InputError if it is locked or removal fails."""
    try:
        with FileLock(directory / LOCK_FILENAME, timeout=0):
            pass  # Windows cannot delete a lock file while it is held.
        shutil.rmtree(directory)
    except Timeout:
        raise InputError(IN_USE_MESSAGE) from None
    except OSError as error:
        raise InputError(f"{directory}: {error.strerror or error}") from None


class CareerFile:
    """An open career. `career` is always the latest state, even if saving it failed."""

    def __init__(self, directory: Path, career: Career, stored_career: Career | None) -> None:
        self.directory, self.career = directory, career
        self._stored_career, self._last_good = stored_career, career
        self.save_error = ""  # why the last save failed
        self._metadata = self._last_good_metadata = SaveMetadata()
        self._unwritten_region = b""  # encoded, so that it can outlive its Region
        self._lock = FileLock(directory / LOCK_FILENAME)

    @classmethod
    def create_new(cls, career: Career, region: Region) -> Self:
        """Nothing is written until `save_career`. The directory name is a UUID, never the pilot."""
        file = cls(_get_careers_directory() / uuid.uuid4().hex, career, None)
        file.replace_region(region)
        return file

    @classmethod
    def open_directory(cls, directory: Path, use_previous: bool = False) -> Self:
        """Open and lock the save in `directory`, or the previous save if `use_previous`.

        Raises InputError if the save is unreadable or another process holds the lock.
        """
        status = inspect_save(directory)
        career = status.previous_career if use_previous else status.career
        path = directory / (PREVIOUS_FILENAME if use_previous else SAVE_FILENAME)
        if not career:
            raise InputError(status.error_message or f"{path}: the save cannot be read")
        file = cls(directory, career, status.career)
        _, file._metadata = read_save(path)
        file._last_good_metadata = file._metadata
        if not file.try_lock():
            raise InputError(IN_USE_MESSAGE)
        return file

    @property
    def has_unsaved_changes(self) -> bool:
        return self.career != self._stored_career or bool(self._unwritten_region)

    @property
    def last_played_ms(self) -> int:
        return self._metadata.last_played_ms

    @property
    def can_verify_region(self) -> bool:
        """Whether `has_same_strips` can be true of a regenerated region."""
        return bool(self._metadata.strips_digest) or self.career.region_id.is_reproducible

    def has_same_strips(self, region: Region) -> bool:
        """A version 1 save has no digest, so only the region's identity can be compared."""
        if digest := self._metadata.strips_digest:
            return digest == compute_strips_digest(region)
        return region.id == self.career.region_id

    def matches_region(self, region: Region) -> bool:
        return region.id == self.career.region_id and self.has_same_strips(region)

    def read_region_bytes(self) -> bytes:
        return self._unwritten_region or REGION_FORMAT.read_bytes(self.directory / REGION_FILENAME)

    def record_strips(self, region: Region) -> None:
        """Store the strips digest of `region`, to be written with the next save."""
        self._metadata = replace(self._metadata, strips_digest=compute_strips_digest(region))

    def replace_region(self, region: Region) -> None:
        """The next save writes `region`, and keeps any existing region file under another name."""
        if region.id != self.career.region_id or not self.has_same_strips(region):
            self.career = relocate_career(self.career, region)
        self._unwritten_region = get_region_bytes(region)
        self.record_strips(region)

    def mark_played(self, after_ms: int = 0) -> None:
        """Raise `last_played_ms` above `after_ms` and all other careers, even if the clock lags."""
        directories = list_career_directories()
        if directories[:1] == [self.directory] and self.last_played_ms >= after_ms:
            return
        self._advance_timestamp(max([after_ms, *map(read_last_played_ms, directories[:1])]) + 1)
        if not self.has_unsaved_changes:
            self.save_career(self.career)  # A failure loses only the order, so it is not retried.

    def try_lock(self) -> bool:
        """Return False only if another process holds the lock.

        Other errors are ignored, so that a career in a read-only directory can be played.
        """
        try:
            self._acquire_lock()
        except OSError as error:
            return not isinstance(error, Timeout)
        return True

    def release_lock(self) -> None:
        self._lock.release(force=True)

    def save_career(self, career: Career) -> str:
        """Return an error message, or "" on success. After a failure, the call can be retried."""
        if not self.last_played_ms:
            latest_ms = max(map(read_last_played_ms, list_career_directories()), default=0)
            self._advance_timestamp(latest_ms + 1)
        elif career != self.career:  # A retry keeps the time of the change.
            self._advance_timestamp(self.last_played_ms)
        self.career = career
        self.save_error = self._try_save(career)
        return self.save_error

    def _advance_timestamp(self, minimum_ms: int) -> None:
        timestamp_ms = min(max(time.time_ns() // 1_000_000, minimum_ms), MAX_TIMESTAMP_MS)
        self._metadata = replace(self._metadata, last_played_ms=timestamp_ms)

    def _try_save(self, career: Career) -> str:
        try:
            # Validate first, so that an unreadable save never replaces a valid one.
            msgspec.convert(msgspec.to_builtins(career), Career)
            self._acquire_lock()
            status = inspect_save(self.directory)
            if status.is_newer_format or status.career not in (None, self._stored_career):
                return "Another copy of the game has saved this career, so this copy cannot save."
            self._write_files(preserve_existing=status.career != self._last_good)
        except Timeout:
            return IN_USE_MESSAGE
        except msgspec.ValidationError as error:
            return f"The career could not be saved, because a value has passed a limit: {error}."
        except OSError as error:
            return f"The career could not be saved: {error.strerror or error} ({self.directory})."
        self._record_success()
        return ""

    def _record_success(self) -> None:
        self._stored_career = self._last_good = self.career
        self._last_good_metadata = self._metadata

    def _acquire_lock(self) -> None:
        if not self._lock.is_locked:
            self._lock.acquire(timeout=0)

    def _write_files(self, preserve_existing: bool) -> None:
        directory = self.directory
        for temp_path in directory.glob(".*.part"):  # left by a killed process
            temp_path.unlink()
        if self._unwritten_region:
            _rename_damaged_file(directory / REGION_FILENAME)
            write_atomically(directory / REGION_FILENAME, self._unwritten_region)
            self._unwritten_region = b""
        if preserve_existing:
            _rename_damaged_file(directory / SAVE_FILENAME)
        if self._stored_career and self.career != self._stored_career:
            write_save(directory / PREVIOUS_FILENAME, self._last_good, self._last_good_metadata)
        write_save(directory / SAVE_FILENAME, self.career, self._metadata)
        if not (directory / PREVIOUS_FILENAME).exists():
            self._record_success()
            write_save(directory / PREVIOUS_FILENAME, self.career, self._metadata)


def _rename_damaged_file(path: Path) -> None:
    if path.exists():
        path.rename(path.with_stem(f"damaged-{uuid.uuid4().hex[:8]}"))


def _get_careers_directory() -> Path:
    return get_user_data_directory() / "careers"
