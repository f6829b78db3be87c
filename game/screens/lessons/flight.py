"""The presentation of a lesson: its briefing, its flight and its result."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from game.app.app import App
from game.gameplay.lessons.lesson import Lesson
from game.gameplay.lessons.lesson_config import list_lesson_files, load_lesson
from game.gameplay.lessons.rules import LessonRules
from game.gameplay.mission_types import MissionResult, Objective
from game.screens.briefing import (
    build_briefing_page,
    build_prompts,
    make_demonstration_item,
    show_autopilot_notice,
)
from game.screens.flight import FlightMode, FlightScreen, start_flight
from game.screens.pause import MenuItem
from game.screens.result import ResultContent
from game.storage.records import has_passed, mark_passed
from game.ui import theme
from game.ui.labels import ErrorNotice, Label
from game.ui.layout import Column, Row, Spacer
from game.ui.medals import CheckMark
from game.ui.screen_stack import Screen
from game.ui.toasts import Toast
from game.ui.widget import Widget
from game.world.region_id import RegionId
from game.world.terrain import Terrain

SPEED_PLACEHOLDER = "[slow]"  # in a prompt, replaced by the speed limit in the player's units


def start_lesson(app: App, region_id: RegionId, key: str, autopilot: bool) -> None:
    mode = LessonMode(app.regions.switch_region(region_id), key)
    start_flight(app, mode.rules.create_config(app.settings.current.model, autopilot), mode)


class LessonBriefing(Screen):
    def __init__(self, app: App, key: str, on_start: Callable[[bool], object]) -> None:
        self._app, self._lesson, self._on_start = app, load_lesson(key), on_start
        keys = list(list_lesson_files())
        self._progress_text = f"Lesson {keys.index(key) + 1} of {len(keys)}"

    def build_widget(self) -> Widget:
        body = build_prompts(self._app, self._lesson.briefing)
        return build_briefing_page(
            self, self._lesson.name, self._progress_text, body, self._on_start
        )


class LessonMode(FlightMode):
    rules: LessonRules

    def __init__(self, terrain: Terrain, key: str) -> None:
        self.rules = LessonRules(terrain, key, mark_passed)
        self._cleared_count = 0

    def on_mission_start(self, screen: FlightScreen) -> None:
        self._cleared_count = 0
        show_autopilot_notice(screen)

    def on_frame(self, screen: FlightScreen) -> None:
        lesson = _get_lesson(screen)
        previous_count, self._cleared_count = self._cleared_count, lesson.completed_count
        if lesson.completed_count > previous_count:
            screen.app.presenter.play_cue("checkpoint")
            if not lesson.result and (
                message := lesson.config.steps[lesson.completed_count - 1].praise
            ):
                screen.app.toasts.show_toast(Toast(message))

    def format_objective(self, screen: FlightScreen, objective: Objective) -> Objective:
        if SPEED_PLACEHOLDER not in objective.hint:
            return objective
        return replace(objective, hint=_insert_speed(screen, objective.hint))

    def get_pause_items(self, screen: FlightScreen, items: list[MenuItem]) -> list[MenuItem]:
        return [make_demonstration_item(screen), *items]

    def create_result_screen(self, screen: FlightScreen, result: MissionResult) -> Screen:
        return screen.create_result_screen(
            ResultContent(
                replace(result, advice=_insert_speed(screen, result.advice)),
                self._get_result_items(screen, result),
                lambda: self._build_summary(screen) if result.succeeded else None,
            )
        )

    def _build_summary(self, screen: FlightScreen) -> Widget:
        passed = [has_passed(key, screen.flight.model) for key in list_lesson_files()]
        text = "Now it is your turn"
        if screen.flight.piloted:
            text = f"{sum(passed)} of {len(passed)} lessons passed"
        ticks = [CheckMark(34, is_passed) for is_passed in passed]
        progress = Row([Label(text, theme.STRONG), Spacer(grow=True), *ticks])
        error = self.rules.save_error
        return Column([progress, ErrorNotice(error)]) if error else progress

    def _get_result_items(self, screen: FlightScreen, result: MissionResult) -> list[MenuItem]:
        if not screen.flight.piloted:
            return [MenuItem("My turn", screen.restart_flight)]
        if not result.succeeded:
            return [make_demonstration_item(screen), MenuItem("Try again", screen.restart_flight)]
        key = self.rules.get_next_key()
        return [MenuItem("Next lesson", partial(_open_briefing, screen, key))] if key else []


def _open_briefing(screen: FlightScreen, key: str) -> None:
    def start_next(autopilot: bool) -> None:
        mode = LessonMode(screen.flight.config.terrain, key)
        screen.start_config(mode.rules.create_config(screen.flight.options.model, autopilot), mode)

    screen.stack.push_screen(LessonBriefing(screen.app, key, start_next))


def _get_lesson(screen: FlightScreen) -> Lesson:
    assert isinstance(screen.flight.mission, Lesson)
    return screen.flight.mission


def _insert_speed(screen: FlightScreen, text: str) -> str:
    speed = screen.app.unit_formatter.speed.format_quantity(_get_lesson(screen).slow_limit_mps)
    return text.replace(SPEED_PLACEHOLDER, speed)
