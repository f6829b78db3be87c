"""The rules of a challenge: its stages and attempts, and which results can set a record."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, NamedTuple, Protocol

from msgspec.structs import replace

from game.aircraft.aircraft_file import Aircraft
from game.autopilot.flight_envelope import FlightEnvelope
from game.common.enums import FlightModelName
from game.common.errors import InputError
from game.gameplay.challenges.medals import MedalThresholds, compute_merit
from game.gameplay.challenges.registry import CHALLENGES, Challenge
from game.gameplay.exercise import Exercise, create_exercise_config
from game.gameplay.flight import Flight, FlightRules
from game.gameplay.flight_config import FlightConfig
from game.gameplay.mission_types import MissionResult
from game.sim.trajectory import Trajectory
from game.world.region import Region


class ChallengeSetup(NamedTuple):
    """A challenge, the region that it is held in, and the aircraft that flies it."""

    region: Region
    aircraft: Aircraft
    key: str

    @property
    def challenge(self) -> Challenge:
        return CHALLENGES[self.key]

    def create_exercise(self, model: FlightModelName) -> Exercise:
        return self.challenge.create_exercise(self.region, FlightEnvelope(self.aircraft, model))

    def compute_thresholds(self, model: FlightModelName) -> MedalThresholds:
        return self.challenge.compute_thresholds(self.region, FlightEnvelope(self.aircraft, model))


class RecordRepository(Protocol):
    """The stored records of one challenge, region, aircraft and flight model."""

    @property
    def best_value(self) -> float | None: ...

    def load_ghost(self, stage: int) -> Trajectory | None: ...

    def submit_result(self, value: float, tracks: Sequence[Trajectory], /) -> bool:
        """Store the result if it is the best so far, and return whether it was."""


class AttemptOutcome(NamedTuple):
    kind: Literal["demonstration", "practice", "scored", "record"]
    previous_best: float | None
    save_error: str = ""


class ChallengeRules(FlightRules):
    """A round has `challenge.attempt_count` attempts. An attempt has one or more stages."""

    def __init__(
        self, setup: ChallengeSetup, open_records: Callable[[FlightModelName], RecordRepository]
    ) -> None:
        self._setup, self._open_records = setup, open_records
        self.challenge = setup.challenge
        self._stage_tracks: list[Trajectory] = []
        self.stage_result: MissionResult | None = None  # of this attempt's previous stage
        self.attempt_values: list[float | None] = []  # of this round; None is a void attempt
        self.outcome: AttemptOutcome | None = None  # of the latest attempt

    @property
    def round_complete(self) -> bool:
        return len(self.attempt_values) >= self.challenge.attempt_count

    def get_best_attempt(self) -> float | None:
        values = [value for value in self.attempt_values if value is not None]
        return max(values, key=partial(compute_merit, self.challenge.metric), default=None)

    def get_thresholds(self, flight: Flight) -> MedalThresholds:
        return self._setup.compute_thresholds(_get_exercise(flight).envelope.model)

    def create_config(self, model: FlightModelName, autopilot: bool) -> FlightConfig:
        challenge = self.challenge
        return replace(
            create_exercise_config(self._setup.create_exercise, model),
            model=None if challenge.is_model_independent else model,
            autopilot=autopilot,
            ghost=self._open_records(model).load_ghost(0),
            retry=challenge.retry,
        )

    def get_restart_config(self, flight: Flight, autopilot: bool) -> FlightConfig:
        self._stage_tracks, self.stage_result = [], None
        if autopilot or not flight.piloted or self.round_complete:
            self.attempt_values = []
        return self.create_config(flight.options.model, autopilot)

    def get_next_stage(self, flight: Flight, result: MissionResult) -> FlightConfig | None:
        if not (next_stage := _get_exercise(flight).create_next_stage()):
            return None
        self._stage_tracks.append(flight.recording.build_trajectory())
        self.stage_result = result
        ghost = self._open_records(next_stage.envelope.model).load_ghost(len(self._stage_tracks))
        return replace(flight.config, create_mission=lambda _: next_stage, ghost=ghost)

    def is_model_fixed(self) -> bool:
        return True

    def record_result(self, flight: Flight, result: MissionResult) -> None:
        records = self._open_records(_get_exercise(flight).envelope.model)
        previous_best = records.best_value
        if not flight.piloted or flight.assisted:
            self.outcome = AttemptOutcome(
                "practice" if flight.piloted else "demonstration", previous_best
            )
            return
        self.attempt_values.append(result.value)
        self.outcome = AttemptOutcome("scored", previous_best)
        tracks = [*self._stage_tracks, flight.recording.build_trajectory()]
        try:
            if result.value is not None and records.submit_result(result.value, tracks):
                self.outcome = AttemptOutcome("record", previous_best)
        except InputError as error:
            self.outcome = AttemptOutcome("scored", previous_best, str(error))


def _get_exercise(flight: Flight) -> Exercise:
    assert isinstance(flight.mission, Exercise)
    return flight.mission
