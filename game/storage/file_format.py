"""A versioned file format: its name, version, size limit and migration chain."""

import itertools
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from game.common.errors import InputError
from game.storage.atomic import write_atomically

_MAX_HEADER_BYTES = 64
_MAX_CAUSE_LENGTH = 200

# Converts one version to the next. For a JSON format it maps the decoded `data` value (dicts and
# lists); for a packed format it maps the body (a memoryview) to bytes.
type Migration = Callable[[Any], Any]


class NewerFormatError(InputError):
    """The file has a newer format version. It is not damaged, and must not be modified."""


class _Envelope(msgspec.Struct):
    format: str
    version: int
    data: msgspec.Raw = msgspec.Raw(b"null")


@dataclass(frozen=True)
class FileFormat:
    """Small files are JSON (`write_json`, `read_json`); packed files are a header line and a body.

    `migrations[0]` converts version 1 to version 2, and so on. Reading applies them in memory.
    """

    name: str
    version: int
    max_bytes: int
    migrations: tuple[Migration, ...] = ()

    def __post_init__(self) -> None:
        if len(self.migrations) != self.version - 1:
            raise ValueError(
                f"format {self.name!r} version {self.version} needs {self.version - 1} migrations"
            )

    def write_json(self, path: Path, contents: object) -> None:
        envelope = {"format": self._format_id, "version": self.version, "data": contents}
        self.write_bytes(path, msgspec.json.format(msgspec.json.encode(envelope)) + b"\n")

    def write_bytes(self, path: Path, data: bytes) -> None:
        """Write a complete file, after backing up an existing one of another version."""
        self._create_version_backup(path)
        write_atomically(path, data)

    def read_json[Contents](self, path: Path, schema: type[Contents]) -> Contents:
        with self.convert_decode_errors(path):
            envelope = _decode_envelope(self.read_bytes(path))
            self._validate_header(path, envelope.format, envelope.version)
            encoded = bytes(envelope.data)
            for migrate in self.migrations[envelope.version - 1 :]:
                encoded = msgspec.json.encode(
                    _apply_migration(migrate, msgspec.json.decode(encoded))
                )
            return msgspec.json.decode(encoded, type=schema)

    def read_bytes(self, path: Path, max_bytes: int | None = None) -> bytes:
        try:
            if path.stat().st_size > self.max_bytes:
                limit = f"{self.max_bytes / 1e6:g} MB"
                raise InputError(f"{path}: the {self.name} is larger than the limit of {limit}")
            if not path.is_file():  # Reading a pipe could block forever.
                raise InputError(f"{path}: not a file")
            with path.open("rb") as file:
                return file.read(max_bytes)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None

    def add_header(self, body: bytes) -> bytes:
        return f"{self._format_id} {self.version}\n".encode() + body

    def read_body(self, path: Path) -> memoryview:
        return self.extract_body(self.read_bytes(path), path)

    def read_body_prefix(self, path: Path, max_bytes: int) -> memoryview:
        """Return the start of the body, unmigrated: only for a section common to all versions."""
        format_id, version, body = _split_header(self.read_bytes(path, max_bytes))
        self._validate_header(path, format_id, version)
        return body

    def extract_body(self, data: bytes | memoryview, source: Path | str) -> memoryview:
        """Return the body that follows the header line, migrated to the current version."""
        format_id, version, body = _split_header(data)
        self._validate_header(source, format_id, version)
        with self.convert_decode_errors(source):
            for migrate in self.migrations[version - 1 :]:
                body = memoryview(_apply_migration(migrate, body))
        return body

    @contextmanager
    def convert_decode_errors(self, source: Path | str) -> Iterator[None]:
        """Convert decoding errors to an InputError that reports `source` as damaged."""
        try:
            yield
        except (ValueError, zlib.error, RecursionError) as error:  # msgspec's are ValueErrors.
            cause = str(error)[:_MAX_CAUSE_LENGTH]
            raise InputError(f"{source}: the {self.name} is damaged: {cause}") from None

    @property
    def _format_id(self) -> str:
        return f"gravelbar {self.name}"

    def _validate_header(self, source: Path | str, format_id: str, version: int) -> None:
        if format_id != self._format_id or version < 1:
            raise InputError(f"{source}: not a Gravelbar {self.name}")
        if version > self.version:
            raise NewerFormatError(
                f"{source}: a newer Gravelbar wrote this {self.name} (format {version}; "
                f"this one reads up to {self.version})"
            )

    def _create_version_backup(self, path: Path) -> None:
        """Copy `career.json` to `career.v1.json`. An earlier backup is never overwritten."""
        try:
            data = self.read_bytes(path)
            format_id, version, _ = _split_header(data)
            if format_id != self._format_id:
                envelope = _decode_envelope(data)
                format_id, version = envelope.format, envelope.version
        except InputError, ValueError, RecursionError:  # A missing or damaged file has no version.
            return
        if format_id != self._format_id or version == self.version:
            return
        counter_suffixes = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
        for counter_suffix in counter_suffixes:
            backup_path = path.with_suffix(f".v{version}{counter_suffix}{path.suffix}")
            if not backup_path.exists():
                write_atomically(backup_path, data)
            if backup_path.read_bytes() == data:
                return


def _decode_envelope(data: bytes) -> _Envelope:
    return msgspec.json.decode(data.decode("utf-8-sig"), type=_Envelope)


def _split_header(data: bytes | memoryview) -> tuple[str, int, memoryview]:
    """Return the format ID, the version (0 if it is not a number) and the body."""
    header = bytes(data[:_MAX_HEADER_BYTES]).partition(b"\n")[0]
    format_id, _, version = header.decode("ascii", "replace").rpartition(" ")
    return format_id, int(version) if version.isdigit() else 0, memoryview(data)[len(header) + 1 :]


def _apply_migration(migrate: Migration, contents: object) -> Any:
    """A migration receives unvalidated data, so a missing key or a wrong type means damage."""
    try:
        return migrate(contents)
    except (LookupError, TypeError, AttributeError, ArithmeticError) as error:
        raise ValueError(f"migration from an older version failed: {error!r}") from None
