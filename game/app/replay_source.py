"""Builds the `Replay` of a flight from its recording."""

from contextlib import suppress

from game.common.livery import FACTORY_LIVERY, Livery
from game.gameplay.flight import Flight
from game.storage.replays.embedded_aircraft import ModelReadError, read_embedded_model
from game.storage.replays.files import Replay


class ReplaySource:
    """Create one when the mission starts: the player may then edit or delete the model file."""

    def __init__(self, flight: Flight, livery: Livery = FACTORY_LIVERY) -> None:
        self._livery = livery
        self._config, self._mission = flight.config, flight.mission
        self.recording = flight.recording
        self._model: bytes | None = None
        with suppress(ModelReadError):  # Saving retries, and reports the error.
            self._model = read_embedded_model(flight.config.aircraft)

    def create_replay(self) -> Replay:
        config, mission = self._config, self._mission
        outcome = f"Last landing: grade {mission.landings[-1].grade}" if mission.landings else ""
        return Replay(
            mission.title,
            self.recording.build_trajectory(),
            config.terrain,
            config.aircraft,
            config.environment,
            tuple(self.recording.marker_changes),
            mission.result.headline if mission.result else outcome,
            self._model,
            self._livery,
        )
