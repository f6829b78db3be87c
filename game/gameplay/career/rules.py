"""Flight rules for a job, which is settled once, when its mission ends."""

from collections.abc import Callable

from game.gameplay.career.job_mission import JobMission
from game.gameplay.career.state import Career
from game.gameplay.career.transactions import Settlement, settle_job
from game.gameplay.flight import Flight, FlightRules
from game.gameplay.flight_config import FlightConfig
from game.gameplay.mission_types import MissionResult


class JobRules(FlightRules):
    def __init__(self, career: Career, save_career: Callable[[Career], object]) -> None:
        self._career, self._save_career = career, save_career
        self.settlement: Settlement | None = None

    def get_restart_config(self, flight: Flight, autopilot: bool) -> FlightConfig | None:
        """Return None once the job has ended: a logged job cannot be restarted."""
        return None if flight.mission.result else flight.config

    def record_result(self, flight: Flight, result: MissionResult) -> None:
        assert isinstance(flight.mission, JobMission)
        self.settlement = settle_job(self._career, flight.mission)
        self._save_career(self.settlement.career)
