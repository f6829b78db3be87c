"""Parse the arguments and run a command. Commands are imported lazily, for a fast start."""

import argparse
import contextlib
import gc
import importlib
import io
import math
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import get_args

from game import __version__
from game.cli.error_reporting import log_unexpected_error, report_error
from game.common.enums import DEFAULT_AIRCRAFT, MAX_SEED, FlightModelName, GearKind, Quality
from game.common.errors import InputError, NoDisplayError
from game.common.log import write_log
from game.world.season import Season
from game.world.weather.config import WeatherPreset

WINDOW_SIZE_RANGE_PX = range(200, 8193)


def _parse_seed(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,10}", text.strip()) or int(text) > MAX_SEED:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to {MAX_SEED}")
    return int(text)


def _parse_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*([0-9]{1,5})\s*[xX×]\s*([0-9]{1,5})\s*", text)
    if not match or not all(int(side) in WINDOW_SIZE_RANGE_PX for side in match.groups()):
        size_range = f"{WINDOW_SIZE_RANGE_PX[0]} to {WINDOW_SIZE_RANGE_PX[-1]}"
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a size like 1280x720, {size_range} pixels a side"
        )
    return int(match[1]), int(match[2])


def _parse_seconds(text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds, 0 or more")


def _parse_hour(text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 <= float(text) <= 24:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not an hour from 0 to 24, such as 6.5")


def _add_aircraft_actions(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    models, reference_help = get_args(FlightModelName), "a name, or the path of an aircraft file"
    action = actions.add_parser("new", help="copy an aircraft into your directory; print its path")
    action.add_argument("name", metavar="NAME", help="the copy's name")
    action.add_argument(
        "--from", dest="source", default=DEFAULT_AIRCRAFT, metavar="KEY", help=reference_help
    )
    action = actions.add_parser("test", help="fly stall, top speed, climb, take-off and landing")
    action.add_argument("name", metavar="NAME", help=reference_help)
    action.add_argument("--model", type=str.lower, choices=models, help="default: both")
    action = actions.add_parser("compare", help="fly several aircraft; print them side by side")
    action.add_argument("names", nargs="*", metavar="NAME", help="default: every aircraft")
    action.add_argument("--model", type=str.lower, choices=models, default="realistic")


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gravelbar", description="A bush-plane game. With no command, opens the title screen."
    )
    parser.add_argument("--version", action="version", version=f"Gravelbar {__version__}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND")

    command = subparsers.add_parser("fly", help="go straight to the checkpoint run")
    command.add_argument("--seed", type=_parse_seed, metavar="N", help="the region")
    command.add_argument(
        "--aircraft", metavar="NAME", help="a name, or the path of an aircraft file"
    )
    command.add_argument(
        "--model", type=str.lower, choices=get_args(FlightModelName), help="the flight model"
    )
    command.add_argument("--quality", type=str.lower, choices=get_args(Quality))
    command.add_argument(
        "--size", type=_parse_size, metavar="WxH", help="play in a window of this size"
    )
    command.add_argument(
        "--weather",
        type=str.lower,
        choices=(*get_args(WeatherPreset), "changing"),
        metavar="PRESET",
        help="%(choices)s",
    )
    command.add_argument("--hour", type=_parse_hour, metavar="H", help="0 to 24, such as 6.5")
    command.add_argument("--season", type=str.lower, choices=get_args(Season))
    command.add_argument(
        "--gear",
        type=str.lower,
        choices=get_args(GearKind),
        metavar="GEAR",
        help="%(choices)s; all but wheels start a free flight at a dock or on snow",
    )
    command.add_argument("--no-vsync", action="store_true", help="draw as fast as possible")
    command.add_argument("--autopilot", action="store_true", help="let the autopilot fly the run")
    command.add_argument(
        "--seconds", type=_parse_seconds, metavar="N", help="quit after this much flight time"
    )
    command.add_argument("--screenshot", type=Path, metavar="FILE", help="save the last frame")
    command.add_argument("--telemetry", type=Path, metavar="FILE", help="write the flight as CSV")

    command = subparsers.add_parser("run", help="fly a flight card and print a summary")
    command.add_argument(
        "card", type=Path, metavar="CARD", help="a TOML file, or the name of a shipped card"
    )
    command.add_argument("--telemetry", type=Path, metavar="FILE", help="write the flight as CSV")
    command.add_argument("--watch", action="store_true", help="show it in a window, in real time")
    command.add_argument(
        "--screenshot", type=Path, metavar="FILE", help="save the last frame; needs no display"
    )
    command.add_argument("--quality", type=str.lower, choices=get_args(Quality))
    command.add_argument("--size", type=_parse_size, metavar="WxH", help="of the image")
    command.add_argument("--camera", type=str.lower, choices=("chase", "cockpit"))
    command.add_argument("--no-hud", action="store_true", help="show the scene alone")

    command = subparsers.add_parser("keys", help="print the effective bindings")
    command.add_argument(
        "file", type=Path, nargs="?", metavar="FILE", help="a keys file to check and apply"
    )

    subparsers.add_parser("devices", help="list the connected controllers and their bindings")

    command = subparsers.add_parser("map", help="list a region's strips; draw its chart")
    command.add_argument("--seed", type=_parse_seed, required=True, metavar="N", help="the region")
    command.add_argument("--png", type=Path, metavar="FILE", help="draw the chart")
    command.add_argument("--json", action="store_true", help="list the strips as JSON")

    survey_help = "have the autopilot fly every lesson, challenge, site and kind of job"
    command = subparsers.add_parser("survey", help=survey_help)
    command.add_argument("--seed", type=_parse_seed, required=True, metavar="N", help="the region")
    command.add_argument(
        "--model", type=str.lower, choices=get_args(FlightModelName), default="arcade"
    )
    command.add_argument(
        "--only",
        type=str.lower,
        choices=("lessons", "challenges", "jobs", "sites"),
        help="fly only these",
    )

    command = subparsers.add_parser("replay", help="play a replay")
    command.add_argument("file", type=Path, metavar="FILE")

    command = subparsers.add_parser("files", help="check and list every stored file")
    command.add_argument("--json", action="store_true", help="print the list as JSON")

    _add_aircraft_actions(subparsers.add_parser("aircraft", help="copy, test or compare aircraft"))

    command = subparsers.add_parser("tunnel", help="open the wind tunnel")
    command.add_argument(
        "--aircraft", metavar="NAME", help="a name, or the path of an aircraft file"
    )

    command = subparsers.add_parser("bench", help="time the game on this machine")
    command.add_argument("--quality", type=str.lower, choices=get_args(Quality))
    command.add_argument("--scene", type=str.lower, metavar="NAME", help="time only this scene")
    command.add_argument(
        "--seconds", type=_parse_seconds, metavar="N", help="of each scene, or of a long run"
    )
    command.add_argument("--seed", type=_parse_seed, metavar="N", help="the region")
    command.add_argument(
        "--size", type=_parse_size, default=(1280, 720), metavar="WxH", help="of the window"
    )
    command.add_argument(
        "--long", type=str.lower, choices=("stutter", "soak", "sitting"), help="a long run instead"
    )
    command.add_argument(
        "--weather",
        type=str.lower,
        choices=get_args(WeatherPreset),
        metavar="PRESET",
        help="of the scenes: %(choices)s",
    )
    command.add_argument("--hour", type=_parse_hour, metavar="H", help="of the scenes, 0 to 24")
    command.add_argument("--season", type=str.lower, choices=get_args(Season), help="of the scenes")
    command.add_argument("--offscreen", action="store_true", help="draw with no display")
    command.add_argument("--json", action="store_true", help="print the results as JSON")
    return parser


def _import_command(name: str) -> ModuleType:
    # No matrix is large enough for BLAS's threads, which spin while they wait for work.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()  # An import creates many objects and almost no garbage.
    try:
        return importlib.import_module(f"game.cli.{name}")
    finally:
        gc.enable()


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows cannot encode all of Unicode.
        sys.stdout.reconfigure(errors="replace")
    arguments = sys.argv[1:] if argv is None else argv
    args = _build_parser().parse_args(arguments)
    try:
        module = _import_command(args.command or "title")
        exit_code: int = module.run_command(args)
    except InputError as error:
        report_error(str(error), arguments)
        return 2
    except NoDisplayError as error:
        write_log(str(error))
        report_error(str(error), arguments)
        return 1
    except BrokenPipeError:  # The reader, such as `head`, has exited.
        return 141
    except KeyboardInterrupt:
        return 130
    except Exception as error:  # Every screen has already been closed, and has saved its state.
        report_error(log_unexpected_error(error, arguments), arguments)
        return 1
    return exit_code
