"""The rules of a lesson flight: its configuration, and when it counts as passed."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from game.common.enums import FlightModelName
from game.common.errors import InputError
from game.gameplay.exercise import create_exercise_config
from game.gameplay.flight import Flight, FlightRules
from game.gameplay.flight_config import FlightConfig, RetryPolicy
from game.gameplay.lessons.lesson import Lesson
from game.gameplay.lessons.lesson_config import list_lesson_files, load_lesson
from game.gameplay.mission_types import MissionResult
from game.world.terrain import Terrain


class LessonRules(FlightRules):
    def __init__(
        self, terrain: Terrain, key: str, store_pass: Callable[[str, FlightModelName], None]
    ) -> None:
        self._terrain, self.key, self._store_pass = terrain, key, store_pass
        self.save_error = ""

    def create_config(self, model: FlightModelName, autopilot: bool) -> FlightConfig:
        lesson = load_lesson(self.key)
        config = create_exercise_config(partial(Lesson, self._terrain, lesson), model)
        has_landing = any(step.kind == "land" for step in lesson.steps)
        retry: RetryPolicy = "practice" if has_landing else "none"
        return replace(config, autopilot=autopilot, allows_rewind=True, retry=retry)

    def get_next_key(self) -> str | None:
        keys = list(list_lesson_files())
        return next(iter(keys[keys.index(self.key) + 1 :]), None)

    def get_restart_config(self, flight: Flight, autopilot: bool) -> FlightConfig:
        return self.create_config(flight.options.model, autopilot)

    def record_result(self, flight: Flight, result: MissionResult) -> None:
        """A rewound lesson counts, and a demonstration does not."""
        self.save_error = ""
        if result.succeeded and flight.piloted:
            try:
                self._store_pass(self.key, flight.model)
            except InputError as error:
                self.save_error = str(error)
