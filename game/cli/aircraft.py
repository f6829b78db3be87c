"""`gravelbar aircraft`: copy an aircraft, fly its performance figures, or compare several."""

import shlex
import sys
from argparse import Namespace
from collections.abc import Sequence
from typing import get_args

from game.aircraft.aircraft_file import Aircraft, list_aircraft_names, load_aircraft
from game.cli.aircraft_option import resolve_aircraft_option
from game.common.enums import FlightModelName
from game.gameplay.flight_test.metrics import COMPARISON_METRICS, PERFORMANCE_METRICS, Metric
from game.gameplay.flight_test.procedures import FlightTest
from game.storage.aircraft_copy import copy_aircraft


def run_command(args: Namespace) -> int:
    match args.action:
        case "new":
            path = copy_aircraft(_load_reference(args.source), args.name)
            print(path)
            print(f"to fly it: gravelbar fly --aircraft {shlex.quote(path.stem)}", file=sys.stderr)
        case "test":
            aircraft = _load_reference(args.name)
            models = [args.model] if args.model else sorted(get_args(FlightModelName), reverse=True)
            columns = [(model.title(), FlightTest(aircraft, model)) for model in models]
            title = f"{aircraft.name} at {aircraft.mass.gross_kg:g} kg"
            print(_format_table(_fly_rows(title, columns, PERFORMANCE_METRICS)))
        case "compare":
            fleet = [_load_reference(name) for name in args.names] or sorted(
                map(load_aircraft, list_aircraft_names()), key=lambda each: each.mass.gross_kg
            )
            columns = [(aircraft.name, FlightTest(aircraft, args.model)) for aircraft in fleet]
            print(_format_table(_fly_rows(args.model.title(), columns, COMPARISON_METRICS)))
    return 0


def _load_reference(reference: str) -> Aircraft:
    return load_aircraft(resolve_aircraft_option(reference) or reference)


def _fly_rows(
    title: str, columns: Sequence[tuple[str, FlightTest]], metrics: Sequence[Metric]
) -> list[list[str]]:
    rows = [[title, *(heading for heading, _ in columns)]]
    for metric in metrics:
        cells = [_format_result(metric.measure_result(test)) for _, test in columns]
        rows.append([f"{metric.label}, {metric.unit}", *cells])
    return rows


def _format_result(result: float | str) -> str:
    if isinstance(result, str):
        return result
    return f"{result:z.{0 if abs(result) >= 100 else 1}f}"


def _format_table(rows: Sequence[Sequence[str]]) -> str:
    """Return a Markdown table whose columns also align in a terminal."""
    cells = [[" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    lines = (" | ".join(map(str.ljust, row, widths, strict=True)) for row in cells)
    return "\n".join(f"| {line} |" for line in lines)
