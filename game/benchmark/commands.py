"""Benchmarks that need no window in this process: the tick, and whole commands."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from msgspec.structs import replace

from game.common.enums import FlightModelName
from game.common.paths import HOME_VARIABLE, IS_BUNDLED
from game.gameplay.card_session import CardSession
from game.sim.card import CardEntry, FlightCard, StartTable, WorldTable
from game.storage.region_cache import open_region

_TICKS_PER_BATCH, _BATCH_COUNT = 120, 15
_CARD = "top-speed"  # a minute of flight
_FLIGHTS = {
    "cruise": (
        StartTable(height_m=300, speed_mps=40),
        CardEntry(0, throttle=0.7, hold_alt_m=300, hold_heading_deg=0),
    ),
    "ground": (StartTable(), CardEntry(0, throttle=0.1, hold_heading_deg=0)),
    "water": (StartTable(), CardEntry(0, throttle=0.4, hold_heading_deg=0)),
}


def time_ticks() -> dict[str, float]:
    """Return microseconds per tick, with hold modes active, as `gravelbar run` flies a card."""
    results = {}
    for model in get_args(FlightModelName):
        for name, (start, entry) in _FLIGHTS.items():
            card = FlightCard(60, model=model, start=start, at=(entry,))
            if name == "water":
                card = replace(card, gear="floats", world=WorldTable(surface="water"))
            session = CardSession(card, Path(), open_region)
            batches_s = [_time_batch(session) for _ in range(_BATCH_COUNT)]
            results[f"{model}_{name}"] = statistics.median(batches_s) / _TICKS_PER_BATCH * 1e6
    return results


def _time_batch(session: CardSession) -> float:
    start_s = time.perf_counter()
    for _ in range(_TICKS_PER_BATCH):
        session.step_tick()
    return time.perf_counter() - start_s


def time_commands(seed: int, fly_options: Sequence[str] | None) -> dict[str, float]:
    """Return seconds per command, in an empty player directory.

    `fly` quits after one frame. It needs a display, and is left out if `fly_options` is None.
    """
    fly = ["fly", "--seconds", "0", "--seed", str(seed), *(fly_options or ())]
    chart = ["map", "--seed", str(seed)]
    with tempfile.TemporaryDirectory() as home:
        commands = {} if fly_options is None else {"fly_new_region": fly, "fly_stored_region": fly}
        commands |= {
            "help": ["--help"],
            "keys": ["keys"],
            "map": chart,
            "map_png": [*chart, "--png", str(Path(home, "chart.png"))],
            "run": ["run", _CARD],
        }
        return {name: _time_command(arguments, home) for name, arguments in commands.items()}


def _time_command(arguments: Sequence[str], home: str) -> float:
    game = [sys.executable] if IS_BUNDLED else [sys.executable, "-m", "game"]
    start_s = time.perf_counter()
    environment = os.environ | {HOME_VARIABLE: home}
    subprocess.run([*game, *arguments], env=environment, capture_output=True, check=True)
    return time.perf_counter() - start_s
