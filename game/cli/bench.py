"""`gravelbar bench`: benchmark the game on this machine."""

import argparse
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any

import msgspec

from game.benchmark.commands import time_commands, time_ticks
from game.benchmark.device_polling import time_device_polling
from game.benchmark.harness import TimedApp
from game.benchmark.input_latency import measure_input_latency
from game.benchmark.memory import read_memory_mb
from game.benchmark.scenes import SCENES, time_scene
from game.benchmark.session_memory import measure_session_memory
from game.benchmark.soak_test import measure_paused_cpu_percent, run_soak_test, time_stutter
from game.common.errors import InputError
from game.common.paths import HOME_VARIABLE, get_user_data_directory
from game.common.toml_schema import format_suggestion
from game.screens.launch import DEFAULT_SEED
from game.sim.card import WeatherTable
from game.storage.settings import Settings, SettingsStore

_SCENE_DURATION_S, _LONG_RUN_DURATIONS_S = 5.0, {"stutter": 600.0, "soak": 3600.0}
_NAME_WIDTH, _VALUE_WIDTH = 22, 11


def run_command(args: argparse.Namespace) -> int:
    if args.scene and args.scene not in SCENES:
        raise InputError(
            f"--scene: there is no {args.scene!r}; {format_suggestion(args.scene, SCENES)}"
        )
    if args.scene and args.long:
        raise InputError("give --scene or --long, not both")
    if args.long and _get_conditions(args):
        raise InputError("--weather, --hour and --season apply to the scenes, not to --long")
    with _use_temporary_home() if args.long == "sitting" else nullcontext():
        report = _round_floats(_run_benchmarks(args))
    print(_format_json(report) if args.json else _format_text(report))
    return 0


def _get_conditions(args: argparse.Namespace) -> dict[str, Any]:
    """Return the keys of a card's [weather] table that the options give."""
    values = {"preset": args.weather, "hour": args.hour, "season": args.season}
    return {key: value for key, value in values.items() if value is not None}


@contextmanager
def _use_temporary_home() -> Iterator[None]:
    original_home = get_user_data_directory()
    with tempfile.TemporaryDirectory() as directory:
        os.environ[HOME_VARIABLE] = directory
        try:
            yield
        finally:
            os.environ[HOME_VARIABLE] = str(original_home)


def _run_benchmarks(args: argparse.Namespace) -> dict[str, Any]:
    default_s = _LONG_RUN_DURATIONS_S.get(args.long, _SCENE_DURATION_S)
    duration_s = default_s if args.seconds is None else args.seconds
    seed = DEFAULT_SEED if args.seed is None else args.seed
    is_full_run, size = not (args.scene or args.long), "{}x{}".format(*args.size)
    # Default settings override the player's, so that results are comparable between machines.
    settings = msgspec.structs.asdict(Settings(quality=args.quality, vsync=False))
    with TimedApp(SettingsStore(**settings), args.size, args.offscreen) as app:
        quality = app.presenter.quality
        report: dict[str, Any] = {
            "driver": app.window.driver,
            "quality": quality,
            "size": size,
            "seed": seed,
            **_get_conditions(args),
        }
        if args.long == "sitting":
            report["sitting"] = measure_session_memory(app, seed)
        elif args.long:
            run_benchmark = run_soak_test if args.long == "soak" else time_stutter
            report[args.long] = run_benchmark(app, seed, duration_s)
        else:
            input_latency = {"press_ms": measure_input_latency(app, seed)} if is_full_run else {}
            scene_names = SCENES if is_full_run else [args.scene]
            weather = WeatherTable(**_get_conditions(args))
            report["scenes"] = {
                n: time_scene(app, SCENES[n]._replace(weather=weather), seed, duration_s)
                for n in scene_names
            }
            report |= input_latency
        if is_full_run:
            report["paused_core_percent"] = measure_paused_cpu_percent(app, seed)
    report["peak_memory_mb"] = read_memory_mb().peak
    if is_full_run:
        launch_options = None if args.offscreen else ["--quality", quality, "--size", size]
        report |= {"tick_us": time_ticks(), "command_s": time_commands(seed, launch_options)}
        if device_poll_us := time_device_polling():
            report["device_poll_us"] = device_poll_us
    return report


def _round_floats(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _round_floats(item) for name, item in value.items()}
    return round(value, 2) if isinstance(value, float) else value


def _format_json(report: Mapping[str, Any]) -> str:
    return msgspec.json.format(msgspec.json.encode(report)).decode()


def _format_text(report: Mapping[str, Any]) -> str:
    scalar_lines = [f"{k:{_NAME_WIDTH}}{v}" for k, v in report.items() if not isinstance(v, dict)]
    blocks = ["\n".join(_format_block(k, v)) for k, v in report.items() if isinstance(v, dict)]
    return "\n\n".join(["\n".join(scalar_lines), *blocks])


def _format_block(title: str, rows: Mapping[str, Any]) -> Iterator[str]:
    first_row = next(iter(rows.values()))
    headings = first_row if isinstance(first_row, dict) else ()
    yield (f"{title:{_NAME_WIDTH}}" + "".join(f"{h:>{_VALUE_WIDTH}}" for h in headings)).rstrip()
    for name, row in rows.items():
        values = row.values() if headings else [row]
        yield f"  {name:{_NAME_WIDTH - 2}}" + "".join(f"{f:{_VALUE_WIDTH}.2f}" for f in values)
