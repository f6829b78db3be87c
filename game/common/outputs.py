"""Write the files named by output options, replacing only an earlier output of the same kind."""

import contextlib
import errno
import os
import shutil
import stat
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from game.common.errors import InputError

_STANDARD_DESCRIPTORS = (1, 2)


class OutputKind(NamedTuple):
    name: str
    matches: Callable[[BinaryIO], bool]  # whether a non-empty file is an output of this kind


def check_output(path: Path, kind: OutputKind, create_parents: bool = False) -> None:
    """Raise InputError unless `path` can be written without loss. Changes nothing."""
    with _report_os_errors(path):
        try:
            status = path.stat()
        except FileNotFoundError:
            directory = path.resolve().parent
            if directory.is_dir():
                _require_write_access(directory)
            elif not create_parents:
                raise
            return
        if stat.S_ISDIR(status.st_mode):
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        if _is_stream(path):
            return
        if status.st_size:
            with path.open("rb") as file:
                if not kind.matches(file):
                    raise InputError(
                        f"{path}: this file is not recognised as Gravelbar's {kind.name} output, "
                        "so it is not replaced; choose another name, or delete the file"
                    )
            _require_write_access(path.resolve().parent)
        _require_write_access(path)


def check_distinct_outputs(first_path: Path, second_path: Path) -> None:
    """Raise InputError if both paths lead to one file."""
    if first_path.resolve() == second_path.resolve() and not _is_stream(first_path):
        raise InputError(f"{second_path}: two outputs cannot be written to the same file")


def write_output(path: Path, kind: OutputKind, data: bytes, create_parents: bool = False) -> None:
    if create_parents:
        with _report_os_errors(path):
            path.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.closing(OutputFile(path, kind)) as output:
        output.write(data)


class OutputFile:
    """An output that other programs can read while it grows. A failed write is rolled back.

    An earlier output is renamed to a hidden backup, which `close` deletes.
    """

    def __init__(self, path: Path, kind: OutputKind) -> None:
        check_output(path, kind)
        self._path, self._target = path, path.resolve()  # A symlink stays a symlink.
        self._backup: Path | None = None
        self._is_stream, self._existed = _is_stream(path), path.exists()
        with _report_os_errors(path):
            if self._existed and not self._is_stream and path.stat().st_size:
                backup = self._target.with_name(f".{self._target.name[:50]}.{os.getpid()}.old")
                self._backup = self._target.replace(backup)
            try:
                # Reopening a redirected standard stream would truncate it.
                descriptor = _find_standard_descriptor(path)
                self._file = os.fdopen(os.dup(descriptor), "wb") if descriptor else path.open("wb")
            except OSError:
                if self._backup:
                    self._backup.replace(self._target)
                raise
        self._is_terminal = self._file.isatty()

    def write(self, data: bytes) -> None:
        with self._roll_back_on_error():
            self._file.write(data)
            if self._is_terminal:  # Python line-buffers a terminal only in text mode.
                self._file.flush()

    def flush(self) -> None:
        with self._roll_back_on_error():
            self._file.flush()

    def close(self) -> None:
        if self._file.closed:
            return
        with self._roll_back_on_error():
            self._file.close()
        if self._backup:
            with contextlib.suppress(OSError):  # The new output is complete in any case.
                shutil.copymode(self._backup, self._target)
            self._backup.unlink(missing_ok=True)

    @contextlib.contextmanager
    def _roll_back_on_error(self) -> Iterator[None]:
        with _report_os_errors(self._path):
            try:
                yield
            except OSError:
                with contextlib.suppress(OSError):  # Closing retries the write that failed.
                    self._file.close()
                if self._backup:
                    self._backup.replace(self._target)
                elif not self._existed:
                    self._target.unlink(missing_ok=True)
                elif not self._is_stream:
                    os.truncate(self._target, 0)
                raise


def _find_standard_descriptor(path: Path) -> int | None:
    for descriptor in _STANDARD_DESCRIPTORS:
        with contextlib.suppress(OSError):
            status = path.stat()
            if stat.S_ISREG(status.st_mode) and os.path.samestat(status, os.fstat(descriptor)):
                return descriptor
    return None


def _is_stream(path: Path) -> bool:
    """Whether `path` is a pipe, a character device or a redirected standard stream."""
    return path.is_fifo() or path.is_char_device() or _find_standard_descriptor(path) is not None


def _require_write_access(path: Path) -> None:
    if not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))


@contextlib.contextmanager
def _report_os_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # The reader, such as `head`, has exited; that is not an input error.
        raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
