"""The screen equivalents of `gravelbar aircraft test` and `gravelbar aircraft new`."""

from collections import deque
from collections.abc import Callable
from pathlib import Path

from game.aircraft.aircraft_file import MAX_NAME_LENGTH, Aircraft, load_aircraft
from game.common.enums import FlightModelName
from game.common.errors import InputError
from game.gameplay.flight_test.metrics import CLIMB_RATE, PERFORMANCE_METRICS, Metric
from game.gameplay.flight_test.procedures import FlightTest
from game.screens.flight_setup import MODEL_LABELS
from game.storage.aircraft_copy import copy_aircraft
from game.ui import theme
from game.ui.buttons import Button
from game.ui.fields import TextField
from game.ui.labels import ErrorNotice, Label, Text
from game.ui.layout import Column, Divider, Row, ScrollView
from game.ui.pages import Dialog, Page
from game.ui.screen_stack import Screen
from game.ui.unit_formatting import UnitFormatter
from game.ui.widget import Widget

_MODELS: tuple[FlightModelName, ...] = ("realistic", "arcade")
_VALUE_WIDTH = 150.0


class FlightTestScreen(Screen):
    def __init__(self, aircraft: Aircraft, unit_formatter: UnitFormatter) -> None:
        self._aircraft, self._unit_formatter = aircraft, unit_formatter
        self.results: dict[tuple[Metric, FlightModelName], float | str] = {}
        self._pending = deque[tuple[Metric, FlightModelName]]()
        self._error = ""
        self._start_tests()

    @property
    def is_complete(self) -> bool:
        return not self._pending

    def on_frame(self, dt_s: float) -> None:
        """One flight per frame, so that the window stays responsive."""
        if self._pending:
            metric, model = self._pending.popleft()
            self.results[metric, model] = metric.measure_result(FlightTest(self._aircraft, model))
            self.request_rebuild()

    def build_widget(self) -> Widget:
        mass_text = self._unit_formatter.weight.format_quantity(self._aircraft.mass.gross_kg)
        rows = [_build_row(f"At {mass_text}", [MODEL_LABELS[m] for m in _MODELS], theme.CAPTION)]
        for metric in PERFORMANCE_METRICS:
            cells = [self._format_result(metric, model) for model in _MODELS]
            rows += [Divider(), _build_row(metric.label.capitalize(), cells, theme.STRONG)]
        return Page(
            "Flight test",
            ScrollView([ErrorNotice(self._error)] if self._error else rows),
            [Button("Back", self.on_back), Button("Fly again", self._start_tests)],
            subtitle=self._aircraft.name,
            default_help="Calm air, sea level, grass. Fly again reads the file again.",
            width=640,
        )

    def _start_tests(self) -> None:
        self.results.clear()
        self._pending.clear()
        try:
            self._aircraft, self._error = load_aircraft(str(self._aircraft.file_path)), ""
        except InputError as error:
            self._error = str(error)
            return
        self._pending += ((metric, model) for model in _MODELS for metric in PERFORMANCE_METRICS)

    def _format_result(self, metric: Metric, model: FlightModelName) -> str:
        result, units = self.results.get((metric, model), "…"), self._unit_formatter
        if isinstance(result, str):
            return result
        speed_unit = units.climb if metric is CLIMB_RATE else units.speed
        return (units.length if metric.unit == "m" else speed_unit).format_quantity(result)


def _build_row(label: str, cells: list[str], style: theme.Style) -> Widget:
    label_style = theme.BODY if style is theme.STRONG else style
    values = [Label(cell, style, "right", width=_VALUE_WIDTH) for cell in cells]
    return Row([Label(label, label_style, grow=True), *values])


class CopyAircraftScreen(Screen):
    def __init__(self, source: Aircraft, on_copied: Callable[[Path], object]) -> None:
        self._source, self._on_copied = source, on_copied
        self._name, self._error = f"My {source.name}"[:MAX_NAME_LENGTH], ""

    def build_widget(self) -> Widget:
        rows = [
            Text(f"Makes an aircraft of your own from the {self._source.name}'s file."),
            TextField("Name", self._name, self._set_name, max_length=MAX_NAME_LENGTH),
            *([ErrorNotice(self._error)] if self._error else []),
        ]
        footer = [Button("Back", self.on_back), Button("Copy", self._copy_file, primary=True)]
        return Page("Copy an aircraft", Column(rows), footer, width=640)

    def _set_name(self, name: str) -> None:
        self._name, self._error = name, ""

    def _copy_file(self) -> None:
        try:
            path = copy_aircraft(self._source, self._name)
        except InputError as error:
            self._error = str(error)
            return
        stack = self.stack
        stack.pop_screen()
        self._on_copied(path)
        text = f"It is now in the aircraft list. To change it, edit this file:\n\n{path}"
        stack.push_screen(Dialog("Aircraft copied", text, [("Back", None)]))
