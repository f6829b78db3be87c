"""Classify stored records as current for an aircraft and course, or as earlier records."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.fingerprint import compute_fingerprint
from game.aircraft.gear_fitting import fit_gear
from game.autopilot.flight_envelope import FlightEnvelope
from game.common.enums import FlightModelName
from game.common.errors import InputError
from game.gameplay.challenges.course_signature import (
    CourseSignature,
    compute_signature,
    derive_signature,
)
from game.gameplay.challenges.medals import Medal, compute_merit
from game.gameplay.challenges.registry import CHALLENGES
from game.gameplay.challenges.rules import ChallengeSetup
from game.gameplay.exercise import Exercise
from game.sim.trajectory import Trajectory
from game.storage.records import (
    AircraftIdentity,
    Record,
    RecordFile,
    delete_record,
    get_record_directory,
    list_records,
    write_record,
)
from game.storage.replays.ghosts import encode_ghost, read_ghost
from game.world.region import Region

# The shipped aircraft as they were when version-1 records were written. Never update these.
V1_FINGERPRINTS: dict[tuple[str, FlightModelName], str] = {
    ("ibex", "arcade"): "fbb571225bb937b6",
    ("ibex", "realistic"): "ea4424bce0fa12cb",
    ("marten", "arcade"): "faeaefbedc849955",
    ("marten", "realistic"): "8e80067688fc88d4",
    ("pipit", "arcade"): "a206ec9e6bce01a1",
    ("pipit", "realistic"): "d87cea3d3a676ca7",
}

EarlierReason = Literal[
    "aircraft_changed", "aircraft_missing", "aircraft_unknown", "course_changed", "course_unknown"
]


class EarlierRecord(NamedTuple):
    challenge: str
    value: float
    medal: Medal | None  # as awarded at the time
    aircraft_name: str
    reason: EarlierReason


class RecordStore:
    """One challenge's records, for one region, aircraft and flight model."""

    def __init__(self, region: Region, challenge_key: str, envelope: FlightEnvelope) -> None:
        self._region, self._challenge_key, self._envelope = region, challenge_key, envelope
        self._challenge = CHALLENGES[challenge_key]
        self._fingerprint = self._compute_fingerprint(envelope.aircraft)
        self._reload_files()

    @property
    def best_value(self) -> float | None:
        return self._current_files[0].record.value if self._current_files else None

    @property
    def best_medal(self) -> Medal | None:
        """The medal under the current thresholds, which the briefing shows beside it."""
        return None if self.best_value is None else self._compute_medal(self.best_value)

    def load_ghost(self, stage: int) -> Trajectory | None:
        if self._current_files:
            with suppress(InputError):  # The record is valid without it.
                return read_ghost(self._current_files[0].get_ghost_path(stage))
        return None

    def submit_result(self, value: float, tracks: Sequence[Trajectory]) -> bool:
        """Store `value`, with one track for each stage, if it beats the current record."""
        self._reload_files()
        best_value = self.best_value
        if best_value is not None and self._compute_merit(value) <= self._compute_merit(best_value):
            return False
        aircraft, model = self._envelope.aircraft, self._envelope.model
        record = Record(
            value,
            self._compute_medal(value),
            AircraftIdentity(aircraft.key, aircraft.name, self._fingerprint),
            compute_signature(self._exercise, tracks[0]),
        )
        directory = get_record_directory(
            self._region.id, self._challenge_key, model, self._fingerprint
        )
        write_record(directory, record, [encode_ghost(track) for track in tracks])
        self._reload_files()
        for beaten_file in self._current_files[1:]:
            if beaten_file.path.parent == directory:  # Other directories belong to other releases.
                delete_record(beaten_file)
        return True

    def list_earlier_records(self, installed: Sequence[Aircraft]) -> list[EarlierRecord]:
        """Best first. A record that belongs to another aircraft in `installed` is omitted."""
        names = {aircraft.key: aircraft.name for aircraft in installed}
        fingerprints = set(map(self._compute_fingerprint, installed))
        earlier = []
        for file in self._files:
            key, fingerprint, record = file.aircraft_key, self._get_fingerprint(file), file.record
            reason: EarlierReason | None
            if fingerprint == self._fingerprint:
                reason = self._course_mismatches[file.path]
            elif key == self._envelope.aircraft.key:
                reason = "aircraft_changed" if fingerprint else "aircraft_unknown"
            elif key in names or fingerprint in fingerprints:
                reason = None
            else:  # Listed for every aircraft, because it would otherwise be listed for none.
                reason = "aircraft_missing" if fingerprint else "aircraft_unknown"
            if reason:
                name = record.aircraft.name if record.aircraft else names.get(key, key)
                earlier.append(
                    EarlierRecord(self._challenge_key, record.value, record.medal, name, reason)
                )
        return earlier

    @cached_property
    def _exercise(self) -> Exercise:
        return self._challenge.create_exercise(self._region, self._envelope)

    def _reload_files(self) -> None:
        files, errors = list_records(self._region.id, self._challenge_key, self._envelope.model)
        self.errors = list(errors.values())
        # Ties keep the order of their paths, so two games never delete each other's record.
        self._files = sorted(files, key=lambda file: -self._compute_merit(file.record.value))
        matching = [f for f in self._files if self._get_fingerprint(f) == self._fingerprint]
        self._course_mismatches = {file.path: self._find_course_mismatch(file) for file in matching}
        self._current_files = [file for file in matching if not self._course_mismatches[file.path]]

    def _compute_fingerprint(self, aircraft: Aircraft) -> str:
        return compute_fingerprint(fit_gear(aircraft, self._challenge.gear), self._envelope.model)

    def _get_fingerprint(self, file: RecordFile) -> str | None:
        """None for a version-1 record in a player's aircraft, which may have been edited since."""
        if file.record.aircraft:
            return file.record.aircraft.fingerprint
        return V1_FINGERPRINTS.get((file.aircraft_key, self._envelope.model))

    def _find_course_mismatch(self, file: RecordFile) -> EarlierReason | None:
        try:
            signature = file.record.course or _read_ghost_signature(file.get_ghost_path(0))
        except InputError:
            return "course_unknown"
        return None if signature.is_same_course(self._exercise) else "course_changed"

    def _compute_merit(self, value: float) -> float:
        return compute_merit(self._challenge.metric, value)

    def _compute_medal(self, value: float) -> Medal | None:
        thresholds = self._challenge.compute_thresholds(self._region, self._envelope)
        return thresholds.get_medal(self._challenge.metric, value)


@lru_cache(maxsize=64)  # Ghost files are immutable, and menus query after every key press.
def _read_ghost_signature(path: Path) -> CourseSignature:
    return derive_signature(read_ghost(path))


def open_records(fixture: ChallengeSetup, model: FlightModelName) -> RecordStore:
    return RecordStore(fixture.region, fixture.key, FlightEnvelope(fixture.aircraft, model))
