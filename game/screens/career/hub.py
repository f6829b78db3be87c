"""The screen between flights: the job board and the chart, over the parked aircraft."""

from functools import partial

from msgspec.structs import replace

from game.aircraft.aircraft_file import Aircraft
from game.app.app import SceneScreen
from game.app.presenter import SceneConfig
from game.gameplay.career.career_config import load_career_config
from game.gameplay.career.job import Job, compute_strip_distance_m
from game.gameplay.career.transactions import has_landed_everywhere
from game.input.player import InputFrame
from game.screens.career.career_session import CareerSession
from game.screens.career.hangar import HangarScreen
from game.screens.career.load_sheet import LoadSheetScreen
from game.screens.career.logbook import EndingScreen, LogbookScreen
from game.screens.career.relocation import RelocationScreen, build_wait_item
from game.screens.career.widgets import (
    MONEY_STYLE,
    MUTED_STYLE,
    build_career_chart,
    build_statistic,
    format_conditions,
    format_money,
)
from game.ui import theme
from game.ui.buttons import Button, ListItem
from game.ui.labels import Label, Text
from game.ui.layout import Column, Row, ScrollView, Spacer
from game.ui.pages import Page
from game.ui.widget import Widget

_NO_JOBS_TEXT = "No work suits this aircraft in this wind. Wait for another, or choose Elsewhere."
_LOGBOOK_HELP = "Your flights, strips and reputation."
_RELOCATION_HELP = "Wait for other jobs, or move on without one."
_HANGAR_HELP = "Upgrades, floats, skis and bigger aircraft."


class HubScreen(SceneScreen):
    def __init__(self, session: CareerSession) -> None:
        self.session, self._selected_index = session, 0
        self._jobs, self._complete = (
            session.board.jobs,
            session.board.is_complete,
        )
        self._scene_key: object = None
        self.show_aircraft(session.context.aircraft)

    def on_open(self) -> None:
        session = self.session
        session.activate_career()
        if has_landed_everywhere(session.context) and not session.career.ending_seen:
            self.stack.push_screen(EndingScreen(session))

    def on_close(self) -> None:
        self.session.deactivate_career()

    def on_back(self) -> None:
        self.session.app.show_title()

    def show_aircraft(self, aircraft: Aircraft) -> None:
        """Show `aircraft` parked on the current strip, in the current environment."""
        context, presenter = self.session.context, self.session.app.presenter
        if self._scene_key != (aircraft, context.career.turn):
            self._scene_key = aircraft, context.career.turn
            self._parked_snapshot = context.create_parked_snapshot(aircraft)
            scene_config = SceneConfig(context.region, aircraft, context.environment)
            presenter.load_scene(scene_config, bake_in_background=True)
            presenter.scene.cameras.mode = "cinematic"

    def present_frame(self, dt_s: float, input_frame: InputFrame) -> bool:
        self._parked_snapshot = replace(self._parked_snapshot, t=self._parked_snapshot.t + dt_s)
        self.session.app.presenter.present_snapshot(dt_s, self._parked_snapshot, ())
        return True

    def on_frame(self, dt_s: float) -> None:
        self.show_aircraft(self.session.context.aircraft)
        state = self.stack.screen_state
        if state.age_s > dt_s:  # Planning starts after the page's first frame.
            self.session.board.advance_planning()
        self._sync_board()
        if state.focus_index != self._selected_index and 0 <= state.focus_index < len(self._jobs):
            self._selected_index = state.focus_index
            self.request_rebuild()

    def build_widget(self) -> Widget:
        session, push = self.session, self.stack.push_screen
        context, career, jobs, unit_formatter = (
            session.context,
            session.career,
            self._jobs,
            session.app.unit_formatter,
        )
        job = jobs[min(self._selected_index, len(jobs) - 1)] if jobs else None
        statistics = [
            build_statistic(load_career_config().get_rank(career.reputation).name, career.pilot),
            build_statistic(
                "Strips", f"{len(career.visited_indexes)} of {len(context.region.strips)}"
            ),
            build_statistic("Money", format_money(career.money), MONEY_STYLE),
        ]
        board = [
            Row(statistics),
            ScrollView([*session.build_notices(), *self._build_job_items()], key=str(career.turn)),
            Text(job.text if job else "", MUTED_STYLE),
        ]
        return Page(
            context.current_strip.name,
            Row(
                [Column(board, grow=True), build_career_chart(context, unit_formatter, job)],
                theme.PADDING,
            ),
            [
                Button("Title screen", self.on_back),
                Button("Logbook", lambda: push(LogbookScreen(session)), help_text=_LOGBOOK_HELP),
                Button(
                    "Elsewhere", lambda: push(RelocationScreen(session)), help_text=_RELOCATION_HELP
                ),
                Button(
                    "Hangar",
                    lambda: push(HangarScreen(session, self.show_aircraft)),
                    help_text=_HANGAR_HELP,
                ),
            ],
            subtitle=format_conditions(context, unit_formatter),
            width=1020,
        )

    def _sync_board(self) -> None:
        board, state, row_count = self.session.board, self.stack.screen_state, self._row_count
        if board.jobs is not self._jobs or board.is_complete != self._complete:
            self._jobs, self._complete = board.jobs, board.is_complete
            if state.focus_index >= row_count:  # A button under the list keeps the focus.
                state.focus_index += self._row_count - row_count
            else:
                state.focus_index = min(state.focus_index, self._row_count - 1)
            self.request_rebuild()

    @property
    def _row_count(self) -> int:
        return max(len(self._jobs) + (not self._complete), 1)

    def _build_job_items(self) -> list[Widget]:
        items = [*map(self._build_job_item, self._jobs)]
        if not self._complete:
            return [*items, ListItem("Asking around…", self._select_next_job)]
        return items or [Text(_NO_JOBS_TEXT), Spacer(theme.GAP), build_wait_item(self.session)]

    def _select_next_job(self) -> None:
        """Finish planning the next job and open it, so that an early selection is not lost."""
        board, index = self.session.board, len(self._jobs)
        while len(board.jobs) <= index and not board.is_complete:
            board.advance_planning()
        if len(board.jobs) > index:
            self._open_load_sheet(board.jobs[index])

    def _build_job_item(self, job: Job) -> Widget:
        session, unit_formatter, strip = (
            self.session,
            self.session.app.unit_formatter,
            job.destination,
        )
        details = [
            job.kind.format_units(job.max_units),
            unit_formatter.long_distance.format_quantity(
                compute_strip_distance_m(session.context.current_strip, strip)
            ),
        ]
        if job.search_area:
            details.append("no strip")
        else:
            details.append(
                f"{unit_formatter.length.format_quantity(strip.length_m)} of {strip.surface}"
            )
            if session.context.is_unvisited(strip):
                details.append("new")
        return ListItem(
            job.title,
            partial(self._open_load_sheet, job),
            [Label(format_money(job.compute_fee(job.max_units)), MONEY_STYLE)],
            "  ·  ".join(details),
            help_text=job.kind.description,
        )

    def _open_load_sheet(self, job: Job) -> None:
        self.stack.push_screen(LoadSheetScreen(self.session, job))
