"""`gravelbar run`: fly a card and print a summary."""

import argparse
import contextlib
import math
from collections.abc import Sequence

from game.aircraft.aircraft_file import is_aircraft_path
from game.aircraft.structural_parts import Overload
from game.cli.notices import print_file_notices
from game.common.errors import InputError
from game.common.extra_suffixes import find_extra_suffixes
from game.common.outputs import check_output
from game.common.paths import expand_home
from game.gameplay.card_session import CardSession
from game.gameplay.overload_messages import describe_overload, find_breakup
from game.gameplay.session import Session
from game.sim.card import load_card, resolve_card_argument
from game.sim.events import Crash, Damage, Event, Liftoff, Touchdown
from game.sim.telemetry import TELEMETRY_OUTPUT, TelemetryWriter
from game.world.region_id import RegionId
from game.world.terrain import Terrain

MAX_EVENTS_SHOWN = 12
POLL_INTERVAL_TICKS = 12  # between checks for a stall or a stop
STOPPED_SPEED_MPS, MAX_BOUNCE_HEIGHT_M = 0.2, 5.0


def _open_region(region_id: RegionId) -> Terrain:
    # This import is slow, and most cards use the flat terrain.
    from game.storage.region_cache import open_region

    return open_region(region_id)


class _EventLog:
    """A tick listener that describes a session's events, stalls and stops."""

    def __init__(self, session: Session) -> None:
        self.entries: list[tuple[float, str]] = []  # time and description
        self._simulation, self._start_position = session.simulation, session.snapshot.position[:2]
        # The first touchdown of the current landing, if there is one.
        self._touchdown_position: tuple[float, float] | None = None
        self._is_stalled = False
        self.breakup: Overload | None = None

    def record_tick(self, events: Sequence[Event]) -> None:
        for event in events:
            self.entries.append((event.t, _describe_event(event, self._start_position)))
            self._track_landing(event)
            self.breakup = self.breakup or find_breakup([event])
        if self._simulation.tick_count % POLL_INTERVAL_TICKS == 0 and not self.breakup:
            self._detect_stall()
            self._detect_stop()

    def _track_landing(self, event: Event) -> None:
        if isinstance(event, Touchdown) and not self._touchdown_position:
            self._touchdown_position = self._simulation.snapshot.position[:2]
        elif isinstance(event, Crash):
            self._touchdown_position = None

    def _detect_stall(self) -> None:
        """Log a stall once. It ends when the stall warning returns to 0."""
        stall = self._simulation.stall
        if stall == 1 and not self._is_stalled:
            snapshot = self._simulation.snapshot
            speed_text = _format_speed(snapshot.indicated_airspeed_mps)
            self.entries.append(
                (snapshot.t, f"stall at {speed_text} indicated, {snapshot.load_g:.2f} g")
            )
        self._is_stalled = stall == 1 or (self._is_stalled and stall > 0)

    def _detect_stop(self) -> None:
        if not self._touchdown_position:
            return
        snapshot = self._simulation.snapshot
        if snapshot.clearance_m > MAX_BOUNCE_HEIGHT_M:
            self._touchdown_position = None
        elif snapshot.ground_speed_mps < STOPPED_SPEED_MPS:
            ground_roll_m = math.dist(self._touchdown_position, snapshot.position[:2])
            self.entries.append(
                (snapshot.t, f"stopped, {ground_roll_m:.0f} m from the first touch")
            )
            self._touchdown_position = None


def _format_speed(speed_mps: float) -> str:
    return f"{speed_mps:.1f} m/s"


def _describe_event(event: Event, start_position: tuple[float, float]) -> str:
    match event:
        case Liftoff():
            return f"lift-off, {math.dist(start_position, event.position[:2]):.0f} m from the start"
        case Touchdown():
            return f"touchdown at {event.speed_mps:.1f} m/s, sinking {event.sink_mps:.1f} m/s"
        case Damage():
            return f"damage: {event.part.replace('_', ' ')}"
        case Overload():
            description = describe_overload(event, _format_speed).lower()
            return f"{'failure' if event.damage >= 1 else 'damage'}: {description}"
        case Crash():
            return f"crash: {event.cause.replace('_', ' ')}"


def _check_view_options(args: argparse.Namespace) -> None:
    if args.watch or args.screenshot:
        return
    for name in ("quality", "size", "camera", "no_hud"):
        if getattr(args, name):
            raise InputError(f"--{name.replace('_', '-')} needs --screenshot or --watch")


def run_command(args: argparse.Namespace) -> int:
    _check_view_options(args)
    telemetry_path = args.telemetry and expand_home(args.telemetry)
    if telemetry_path:
        check_output(telemetry_path, TELEMETRY_OUTPUT)
    path = resolve_card_argument(args.card)
    card = load_card(path)
    print_file_notices(
        find_extra_suffixes(expand_home(args.card).parent, f"{args.card.name}.toml")
        + find_extra_suffixes(path.parent, f"{card.aircraft}.toml")
    )
    flight = CardSession(card, path, _open_region)
    initial_snapshot, exit_code = flight.snapshot, 0
    event_log = _EventLog(flight)
    flight.listeners.append(event_log.record_tick)
    with contextlib.ExitStack() as exit_stack:
        if telemetry_path:
            flight.attach_telemetry(
                exit_stack.enter_context(TelemetryWriter(telemetry_path, card.samples_per_s))
            )
        if args.watch or args.screenshot:
            # This import is slow, and a headless run does not need it.
            from game.cli.card_view import show_card

            exit_code = show_card(flight, args)
        else:
            flight.run_headless()

    snapshot = flight.snapshot
    sources = f"{path} and {card.aircraft}" if is_aircraft_path(card.aircraft) else path
    print(f"{flight.title}, {snapshot.mass_kg:g} kg, {snapshot.t:.1f} s, from {sources}")
    for t, description in event_log.entries[:MAX_EVENTS_SHOWN]:
        print(f"{t:7.1f} s  {description}")
    if len(event_log.entries) > MAX_EVENTS_SHOWN:
        print(f"           and {len(event_log.entries) - MAX_EVENTS_SHOWN} more events")
    for report in flight.reports:
        print(f"{report.t:7.1f} s  autopilot: {report.text}")
    status = "on the ground" if snapshot.wheels_down else "flying"
    status = "falling" if snapshot.is_broken_up else status
    status = "crashed" if snapshot.crashed else flight.outcome or status
    distance_m = math.dist(initial_snapshot.position[:2], snapshot.position[:2])
    climb_mps = round(snapshot.v_up_mps, 1) + 0  # Adding 0 turns -0.0 into 0.0.
    print(
        f"{status}: {distance_m:.0f} m from the start, "
        f"altitude {snapshot.alt_m:.0f} m, airspeed {snapshot.airspeed_mps:.1f} m/s, "
        f"climb {climb_mps:.1f} m/s, heading {round(snapshot.heading_deg) % 360}"
    )
    if event_log.breakup:
        print(f"cause: {describe_overload(event_log.breakup, _format_speed).lower()}")
    elif snapshot.damage:
        print(f"structural damage: {snapshot.damage:.0%}")
    return exit_code
