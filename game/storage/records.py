"""The player's record files and lesson marks. See docs/school-and-challenges.md.

No file is ever rewritten, so two running games need no lock.
"""

import glob
import re
import uuid
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec

from game.common.enums import FlightModelName
from game.common.errors import InputError
from game.common.paths import get_user_data_directory
from game.gameplay.challenges.course_signature import CourseSignature
from game.gameplay.challenges.medals import Medal
from game.storage.atomic import convert_save_errors, write_atomically
from game.storage.file_format import FileFormat
from game.world.region_id import RegionId


def _migrate_from_v1(data: dict[str, Any]) -> dict[str, Any]:
    return {"value": data["figure"], "medal": data["medal"], "aircraft": None, "course": None}


RECORD_FORMAT = FileFormat("record", 2, max_bytes=100_000, migrations=(_migrate_from_v1,))
MARK_FORMAT = FileFormat("mark", 1, max_bytes=10_000)


class AircraftIdentity(msgspec.Struct, frozen=True):
    key: str
    name: str
    fingerprint: str


class Record(msgspec.Struct, frozen=True):
    """Version 1 stored neither `aircraft` nor `course`."""

    value: Annotated[float, msgspec.Meta(ge=0, le=1e6)]
    medal: Medal | None
    aircraft: AircraftIdentity | None = None
    course: CourseSignature | None = None


class RecordFile(NamedTuple):
    """Its directory is named CHALLENGE-MODEL-FINGERPRINT; in version 1, CHALLENGE-MODEL-KEY."""

    path: Path
    record: Record

    @property
    def challenge(self) -> str:
        return self.path.parent.name.partition("-")[0]

    @property
    def aircraft_key(self) -> str:
        aircraft = self.record.aircraft
        return aircraft.key if aircraft else self.path.parent.name.split("-", 2)[-1]

    def get_ghost_path(self, stage: int) -> Path:
        """The file may be missing."""
        return self.path.with_suffix(f".{stage}.ghost")

    def list_ghost_paths(self) -> list[Path]:
        return sorted(self.path.parent.glob(f"{glob.escape(self.path.stem)}.*.ghost"))


class RecordListing(NamedTuple):
    files: list[RecordFile]  # sorted by path
    errors: dict[Path, str]  # for each file that cannot be read


def list_all_records() -> RecordListing:
    return _read_records("*/*")


def list_records(
    region_id: RegionId, challenge: str = "*", model: FlightModelName | None = None
) -> RecordListing:
    """The records of every aircraft, from every generator version of `region_id`."""
    region_pattern = re.sub(r"-v\d+", "-v*", region_id.key)
    return _read_records(f"{region_pattern}/{challenge}-{model or '*'}-*")


def get_record_directory(
    region_id: RegionId, challenge: str, model: FlightModelName, fingerprint: str
) -> Path:
    return _get_records_directory() / region_id.key / f"{challenge}-{model}-{fingerprint}"


def write_record(directory: Path, record: Record, ghosts: Sequence[bytes]) -> None:
    """The ghosts are written first, so that a visible record has all of them."""
    file = RecordFile(directory / f"{uuid.uuid4().hex}.record", record)
    with convert_save_errors(file.path):
        for stage, ghost in enumerate(ghosts):
            write_atomically(file.get_ghost_path(stage), ghost)
        RECORD_FORMAT.write_json(file.path, record)


def delete_record(file: RecordFile) -> None:
    for path in (file.path, *file.list_ghost_paths()):
        with suppress(OSError):  # A beaten record that remains is ignored.
            path.unlink()


def _read_records(directory_pattern: str) -> RecordListing:
    listing = RecordListing([], {})
    for path in sorted(_get_records_directory().glob(f"{directory_pattern}/*.record")):
        try:
            listing.files.append(RecordFile(path, RECORD_FORMAT.read_json(path, Record)))
        except InputError as error:
            if path.exists():  # Otherwise another game has just deleted it.
                listing.errors[path] = str(error)
    return listing


def has_passed(lesson: str, model: FlightModelName) -> bool:
    return _get_pass_marker_path(lesson, model).exists()


def mark_passed(lesson: str, model: FlightModelName) -> None:
    create_marker_file(_get_pass_marker_path(lesson, model))


def consume_first_launch() -> bool:
    """Return True on the first call for this user data directory, and False afterward."""
    path = _get_records_directory() / "welcomed.mark"
    is_first_launch = not path.exists()
    with suppress(InputError):  # An unwritable directory must not prevent startup.
        create_marker_file(path)
    return is_first_launch


def _get_records_directory() -> Path:
    return get_user_data_directory() / "records"


def _get_pass_marker_path(lesson: str, model: FlightModelName) -> Path:
    return _get_records_directory() / "school" / f"{lesson}-{model}.mark"


def create_marker_file(path: Path) -> None:
    """Create a file at `path` whose existence is the only information that it stores."""
    if not path.exists():
        with convert_save_errors(path):
            MARK_FORMAT.write_json(path, {})
