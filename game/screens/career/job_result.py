"""The result of a job: the landing debrief, the statement, and anything unlocked."""

from collections.abc import Callable, Mapping

from game.gameplay.career.transactions import Settlement
from game.gameplay.mission_types import MissionResult
from game.screens.career.career_session import CareerSession
from game.screens.career.widgets import MUTED_STYLE, format_money
from game.ui import theme
from game.ui.buttons import Button
from game.ui.debrief import build_debrief, build_overload_rows
from game.ui.labels import Label, Prompt, Text
from game.ui.layout import Column, Divider, Row, ScrollView
from game.ui.pages import Page
from game.ui.screen_stack import Screen
from game.ui.widget import Widget


class JobResultScreen(Screen):
    input_delay_s = 0.6  # The brake shares its button with "accept".

    def __init__(
        self,
        session: CareerSession,
        title: str,
        result: MissionResult,
        settlement: Settlement,
        open_replay: Callable[[], object],
    ) -> None:
        self._session, self._title, self._result = session, title, result
        self._settlement, self._open_replay = settlement, open_replay

    def build_widget(self) -> Widget:
        session, result, app = self._session, self._result, self._session.app
        rows = [*session.build_notices(), self._build_statement()]
        rows += [
            Text(message, theme.BODY.apply_tint(theme.TEAL))
            for message in self._settlement.notifications
        ]
        rows += build_overload_rows(result, app.unit_formatter)
        if result.advice:
            rows.append(Prompt(result.advice, app.get_key_label, MUTED_STYLE))
        if result.landing:
            rows += [Divider(), build_debrief(result.landing, session.region, app.unit_formatter)]
        return Page(
            result.headline,
            ScrollView(rows, theme.GAP),
            [
                Button("Watch the replay", self._open_replay),
                Button("Carry on", self.on_back, primary=True),
            ],
            subtitle=self._title,
            align_top=not result.landing,
            width=880,
        )

    def on_frame(self, dt_s: float) -> None:
        # Plan the next jobs while the player reads this page.
        self._session.board.advance_planning()

    def get_shortcuts(self) -> Mapping[str, Callable[[], object]]:
        return {"replay": self._open_replay}

    def on_back(self) -> None:
        self._session.show_hub()

    def _build_statement(self) -> Widget:
        career, lines, _ = self._settlement
        rows = [
            Row(
                [
                    Label(label, theme.STRONG, width=130),
                    Label(detail, MUTED_STYLE, grow=True),
                    Label(format_money(amount), theme.STRONG, "right", width=90),
                ]
            )
            for label, detail, amount in lines
        ]
        net_amount = sum(amount for _, _, amount in lines)
        total = [
            Label("+" * (net_amount > 0) + format_money(net_amount), theme.DISPLAY, "right"),
            Label(f"{format_money(career.money)} in hand", theme.CAPTION, "right"),
        ]
        return Row([Column(rows, 2, grow=True), Column(total, 0, width=250)])
