"""The career save format, and the order in which careers were last played. See docs/career.md."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import msgspec

from game.common.errors import InputError
from game.gameplay.career.state import Amount, Career, Count
from game.storage.file_format import FileFormat
from game.world.region import Region

SAVE_FILENAME, PREVIOUS_FILENAME, REGION_FILENAME = "career.json", "previous.json", "island.region"
MAX_TIMESTAMP_MS = 2**53

# Copying a directory writes its files within seconds. One flight takes longer than this.
_MAX_COPY_DURATION_S = 60


def _migrate_v1_to_v2(data: dict[str, Any]) -> dict[str, Any]:
    return data | {"last_played_ms": 0, "strips_digest": ""}


def _migrate_v2_to_v3(data: dict[str, Any]) -> dict[str, Any]:
    """Version 3 adds optional keys for gear and sites, which an older release would discard."""
    return data


CAREER_FORMAT = FileFormat("career", 3, 8_000_000, (_migrate_v1_to_v2, _migrate_v2_to_v3))


class SaveMetadata(msgspec.Struct, frozen=True):
    """The keys of a save that are not game state. A version 1 save has the defaults."""

    last_played_ms: Annotated[int, msgspec.Meta(ge=0, le=MAX_TIMESTAMP_MS)] = 0
    strips_digest: Annotated[str, msgspec.Meta(max_length=64)] = ""


class _SortFields(SaveMetadata, frozen=True, rename={"flight_time_s": "flown_s"}):
    flight_time_s: Amount = 0.0
    turn: Count = -1  # sorts a career with no readable save last


def read_save(path: Path) -> tuple[Career, SaveMetadata]:
    data = CAREER_FORMAT.read_json(path, object)
    with CAREER_FORMAT.convert_decode_errors(path):
        return msgspec.convert(data, Career), msgspec.convert(data, SaveMetadata)


def write_save(path: Path, career: Career, metadata: SaveMetadata) -> None:
    data = msgspec.to_builtins(career) | msgspec.to_builtins(metadata)
    CAREER_FORMAT.write_json(path, data)


def compute_strips_digest(region: Region) -> str:
    """SHA-256 of each strip's name, position, elevation, heading and length, as integers."""
    rows = [
        (s.name, *map(round, (s.east_m, s.north_m, s.elevation_m, s.heading_deg, s.length_m)))
        for s in region.strips
    ]
    return hashlib.sha256(msgspec.json.encode(rows)).hexdigest()


def read_last_played_ms(directory: Path) -> int:
    return _read_sort_fields(directory).last_played_ms


def sort_by_last_played(directories: Iterable[Path]) -> list[Path]:
    """Return `directories`, most recently played first.

    Version 1 saves store no time. They follow all others, ordered by file modification time if a
    copy has not reset it, and otherwise by `flight_time_s`.
    """
    fields = {directory: _read_sort_fields(directory) for directory in sorted(directories)}
    undated = [
        path for path, entry in fields.items() if entry.turn >= 0 and not entry.last_played_ms
    ]
    save_times_s = {path: _get_mtime_s(path / SAVE_FILENAME) for path in undated}
    # The region is written once, when the career starts, so play leaves the save much newer.
    has_original_times = any(
        0 < _get_mtime_s(path / REGION_FILENAME) < save_time_s - _MAX_COPY_DURATION_S
        for path, save_time_s in save_times_s.items()
    )

    def get_sort_key(directory: Path) -> tuple[float, ...]:
        entry = fields[directory]
        save_time_s = save_times_s.get(directory, 0.0) if has_original_times else 0.0
        return entry.last_played_ms, save_time_s, entry.flight_time_s, entry.turn

    return sorted(fields, key=get_sort_key, reverse=True)


def _read_sort_fields(directory: Path) -> _SortFields:
    for name in (SAVE_FILENAME, PREVIOUS_FILENAME):
        with suppress(InputError):
            return CAREER_FORMAT.read_json(directory / name, _SortFields)
    return _SortFields()


def _get_mtime_s(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0
