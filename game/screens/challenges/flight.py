"""The presentation of a challenge flight: its announcements, its tries, its medal and record."""

from functools import partial

from msgspec.structs import replace

from game.app.app import App
from game.gameplay.challenges.rules import ChallengeRules, ChallengeSetup
from game.gameplay.challenges.short_field import ShortFieldContest
from game.gameplay.checkpoint_run import CheckpointRun, create_checkpoint_config
from game.gameplay.exercise import Exercise
from game.gameplay.mission_types import MissionResult
from game.screens.briefing import make_demonstration_item, show_autopilot_notice
from game.screens.challenges.medal_table import build_medal_table, format_score
from game.screens.flight import FlightMode, FlightScreen, start_flight
from game.screens.pause import MenuItem
from game.screens.result import ResultContent
from game.storage.record_store import open_records
from game.ui import theme
from game.ui.labels import ErrorNotice, Label
from game.ui.layout import Column
from game.ui.screen_stack import Screen
from game.ui.toasts import Toast
from game.ui.widget import Widget

_OUTCOME_CAPTIONS = {
    "demonstration": "The autopilot",
    "practice": "Practice: no record",
    "scored": "This try",
    "record": "New record",
}


def start_challenge(app: App, setup: ChallengeSetup, autopilot: bool) -> None:
    mode = ChallengeMode(app, setup)
    start_flight(app, mode.rules.create_config(app.settings.current.model, autopilot), mode)


class ChallengeMode(FlightMode):
    rules: ChallengeRules

    def __init__(self, app: App, setup: ChallengeSetup) -> None:
        self._app, self.rules = app, ChallengeRules(setup, partial(open_records, setup))
        self._cleared_count, self._void_announced = 0, False

    def on_mission_start(self, screen: FlightScreen) -> None:
        self._cleared_count, self._void_announced = 0, False
        show_autopilot_notice(screen)
        if result := self.rules.stage_result:
            self._app.presenter.play_cue("checkpoint")
            headline = f"{result.headline} in {self._format_value(result.value)}"
            self._app.toasts.show_toast(Toast(headline, "Now land"))

    def on_frame(self, screen: FlightScreen) -> None:
        app, mission = self._app, screen.flight.mission
        assert isinstance(mission, Exercise)
        if screen.flight.voided_by_model_change and not self._void_announced:
            self._void_announced = True
            detail = f"Press {app.get_key_label('restart')} for a run that can set a record"
            app.toasts.show_toast(Toast("The flight model has changed", detail, 4.0))
        previous_count, self._cleared_count = self._cleared_count, mission.completed_count
        if mission.completed_count > previous_count:
            app.presenter.play_cue("checkpoint")
            if isinstance(mission, ShortFieldContest):
                headline = f"Airborne in {self._format_value(mission.take_off_m)}"
                detail = (
                    f"Fly the circuit, or press {app.get_key_label('retry_approach')} to skip it"
                )
                app.toasts.show_toast(Toast(headline, detail, 4.0))

    def get_action_items(self, screen: FlightScreen, items: list[MenuItem]) -> list[MenuItem]:
        contest = screen.flight.mission
        if not (
            screen.flight.piloted and isinstance(contest, ShortFieldContest) and contest.in_circuit
        ):
            return items

        def skip_circuit() -> None:
            screen.stack.pop_to_screen(screen)
            contest.skip_circuit()

        other_items = [item for item in items if item.action != "retry_approach"]
        return [MenuItem("Skip the circuit", skip_circuit, "retry_approach"), *other_items]

    def get_pause_items(self, screen: FlightScreen, items: list[MenuItem]) -> list[MenuItem]:
        return [make_demonstration_item(screen), *items]

    def create_result_screen(self, screen: FlightScreen, result: MissionResult) -> Screen:
        mission = screen.flight.mission
        if (
            isinstance(mission, ShortFieldContest)
            and mission.take_off_m
            and result.value is not None
        ):
            take_off = self._format_value(mission.take_off_m)
            landing = self._format_value(result.value - mission.take_off_m)
            result = replace(result, headline=f"Off in {take_off}, and stopped in {landing}")
        items = self._get_result_items(screen, result)
        build_summary = partial(self._build_summary, screen, result)
        return screen.create_result_screen(ResultContent(result, items, build_summary))

    def _build_summary(self, screen: FlightScreen, result: MissionResult) -> Widget | None:
        challenge, outcome = self.rules.challenge, self.rules.outcome
        if not outcome or (not result.succeeded and challenge.attempt_count == 1):
            return None
        remark = ""
        if challenge.attempt_count > 1 and outcome.kind in ("scored", "record"):
            remark = self._describe_round()
        elif outcome.previous_best is not None:
            prefix = "It was" if outcome.kind == "record" else "Your best is"
            remark = f"{prefix} {self._format_value(outcome.previous_best)}"
        medal_table = build_medal_table(
            self._app.unit_formatter,
            challenge.metric,
            self.rules.get_thresholds(screen.flight),
            result.value,
            _OUTCOME_CAPTIONS[outcome.kind],
            remark,
        )
        rows = (
            [medal_table, ErrorNotice(outcome.save_error)] if outcome.save_error else [medal_table]
        )
        if result.score_rows:
            parts = (f"{name} {points} ({detail})" for name, detail, points in result.score_rows)
            rows.append(Label("   ·   ".join(parts), theme.SMALL))
        return Column(rows)

    def _get_result_items(self, screen: FlightScreen, result: MissionResult) -> list[MenuItem]:
        rules, flight = self.rules, screen.flight
        if not flight.piloted:
            return [MenuItem("My turn", screen.restart_flight)]
        if rules.attempt_values and not rules.round_complete:
            label = f"Try {len(rules.attempt_values) + 1} of {rules.challenge.attempt_count}"
            return [MenuItem(label, screen.restart_flight)]
        if isinstance(flight.mission, CheckpointRun) and result.succeeded:
            config = create_checkpoint_config(flight.config.terrain, flight.config.aircraft, leg=1)
            return [MenuItem("Next run", partial(screen.start_config, config, FlightMode()))]
        return [MenuItem("Try again", screen.restart_flight)]

    def _describe_round(self) -> str:
        text = "Tries:  " + "  ·  ".join(map(self._format_value, self.rules.attempt_values))
        best_value = self.rules.get_best_attempt()
        if best_value is None or not self.rules.round_complete:
            return text
        return f"{text}.  Best: {self._format_value(best_value)}"

    def _format_value(self, value: float | None) -> str:
        metric = self.rules.challenge.metric
        return "void" if value is None else format_score(metric, value, self._app.unit_formatter)
