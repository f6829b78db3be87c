"""The presentation of a job flight and its pay."""

from collections.abc import Callable, Mapping

from msgspec.structs import replace

from game.gameplay.career.airdrop_missions import AirdropMission, JumpMission
from game.gameplay.career.job_mission import JobMission
from game.gameplay.career.job_types import create_job_config
from game.gameplay.career.load_sheet import LoadSheet
from game.gameplay.career.rules import JobRules
from game.gameplay.mission_types import MissionResult, Objective
from game.render.cameras.drop import DropSubject
from game.screens.career.career_session import CareerSession
from game.screens.career.job_result import JobResultScreen
from game.screens.flight import FlightMode, FlightScreen, start_flight
from game.screens.pause import MenuItem
from game.ui.screen_stack import Screen
from game.ui.toasts import Toast


class JobMode(FlightMode):
    rules: JobRules

    def __init__(self, session: CareerSession, sheet: LoadSheet) -> None:
        self.session, self.route = session, sheet.job.chart_points
        self.rules = JobRules(session.career, session.save_career)

    def on_open(self) -> None:
        self.session.activate_career()

    def on_close(self) -> None:
        self.session.deactivate_career()

    def on_mission_start(self, screen: FlightScreen) -> None:
        self._has_shown_drop_hint = False
        self.on_frame(screen)

    def on_frame(self, screen: FlightScreen) -> None:
        job = _get_job(screen)
        screen.app.presenter.scene.effects.mission_props.props = job.props
        while job.notifications:
            screen.app.toasts.show_toast(Toast(*job.notifications.pop(0)))
        if isinstance(job, AirdropMission) and job.dropped:
            self._update_drop_camera(screen, job)

    def _update_drop_camera(self, screen: FlightScreen, job: AirdropMission) -> None:
        app = screen.app
        subject = DropSubject(job.props[-1], job.drop_zone.position)
        # `props` lags a release by a tick.
        is_following = app.input.is_drop_camera_held and subject.payload.kind != "target"
        app.presenter.scene.cameras.drop_subject = subject if is_following else None
        if not self._has_shown_drop_hint and not job.units_aboard:
            self._has_shown_drop_hint = True
            is_keyboard = app.input.active_section == "keyboard"
            key_label = app.get_key_label("drop_camera" if is_keyboard else "parking_brake")
            app.toasts.show_toast(Toast(f"Hold {key_label} to follow the drop"))

    def format_objective(self, screen: FlightScreen, objective: Objective) -> Objective:
        app, job = screen.app, screen.flight.mission
        if "{drop}" in objective.hint and not app.input.get_action_labels("drop"):
            return replace(objective, hint=objective.hint.replace("{drop}", "{parking_brake}"))
        if isinstance(job, JumpMission):
            height = app.unit_formatter.height.format_quantity(job.min_height_m)
            return replace(objective, hint=objective.hint.replace("[height]", height))
        return objective

    def get_shortcuts(self, screen: FlightScreen) -> Mapping[str, Callable[[], object]]:
        return {"drop": _get_job(screen).drop_payload}

    def get_pause_items(self, screen: FlightScreen, items: list[MenuItem]) -> list[MenuItem]:
        if screen.flight.mission.result:
            return [item for item in items if item.action != "restart"]
        return [*items, MenuItem("Give up the flight", self.session.show_hub)]

    def create_result_screen(self, screen: FlightScreen, result: MissionResult) -> Screen:
        settlement, job_name = self.rules.settlement, _get_job(screen).job.kind.name
        assert settlement, "a flight is settled when it ends"
        return JobResultScreen(self.session, job_name, result, settlement, screen.open_replay)


def start_job(session: CareerSession, sheet: LoadSheet) -> None:
    start_flight(session.app, create_job_config(sheet), JobMode(session, sheet))


def _get_job(screen: FlightScreen) -> JobMission:
    assert isinstance(screen.flight.mission, JobMission)
    return screen.flight.mission
