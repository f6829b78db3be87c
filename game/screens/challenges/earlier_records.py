"""The records that no longer apply to the chosen aircraft or course, each with its reason."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from game.app.app import App
from game.gameplay.challenges.registry import CHALLENGES
from game.screens.challenges.medal_table import format_score
from game.storage.record_store import EarlierReason, EarlierRecord
from game.ui import theme
from game.ui.buttons import Button
from game.ui.labels import Heading, Label
from game.ui.layout import Column, Row, ScrollView
from game.ui.medals import MedalIcon
from game.ui.pages import Page
from game.ui.screen_stack import Screen
from game.ui.widget import Widget

_REASON_TEXTS: dict[EarlierReason, str] = {
    "aircraft_changed": "The aircraft's parameters have changed since.",
    "aircraft_missing": "No installed aircraft has these parameters.",
    "aircraft_unknown": "An older release did not store the aircraft's parameters.",
    "course_changed": "It was flown on a different course or terrain.",
    "course_unknown": "Its ghost cannot be read, so its course cannot be checked.",
}


class EarlierRecordsScreen(Screen):
    def __init__(self, app: App, records: Sequence[EarlierRecord]) -> None:
        """`records` is ordered by challenge."""
        self._app, self._records = app, records

    def build_widget(self) -> Widget:
        rows: list[Widget] = []
        for key, records in groupby(self._records, attrgetter("challenge")):
            rows += [Heading(CHALLENGES[key].name), *map(self._build_row, records)]
        return Page(
            "Earlier records",
            ScrollView(rows),
            [Button("Back", self.on_back)],
            default_help="These are kept, but not raced. "
            "Undoing an aircraft's edit restores its records.",
        )

    def _build_row(self, record: EarlierRecord) -> Widget:
        metric = CHALLENGES[record.challenge].metric
        labels = [
            Label(record.aircraft_name, theme.STRONG),
            Label(_REASON_TEXTS[record.reason], theme.SMALL),
        ]
        value = Label(format_score(metric, record.value, self._app.unit_formatter), theme.STRONG)
        return Row([Column(labels, 0, grow=True), value, MedalIcon(42, record.medal)])
