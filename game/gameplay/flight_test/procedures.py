"""Test flights for any aircraft, in calm air near sea level.

The performance estimates only choose each flight's initial state. Every result is flown.
"""

import math
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from game.aircraft.aircraft_file import Aircraft
from game.autopilot.flight_envelope import FlightEnvelope
from game.common.enums import FlightModelName
from game.common.math_utils import clamp_value
from game.gameplay.card_session import CardSession
from game.gameplay.flight_test import measurements
from game.gameplay.flight_test.measurements import STOPPED_SPEED_MPS, FlightLog
from game.sim.card import CardEntry, FlightCard, StartTable
from game.sim.snapshot import Snapshot
from game.world.flat_terrain import FlatTerrain

LEVEL_HEIGHT_M, MANOEUVRE_HEIGHT_M, APPROACH_HEIGHT_M = 40.0, 120.0, 15.0
DESCENT_HEIGHT_M = 600.0
SETTLE_S, STEADY_S, TOP_SPEED_S, TIMEOUT_S = 2.0, 20.0, 30.0, 90.0
STALL_ENTRY_RATIO, POST_STALL_S = 1.35, 1.5
MAX_LEVEL_ERROR_M = 15.0
TAKE_OFF_COMPLETE_M, ROLL_COMPLETE_DEG = 5.0, 60.0
THRUST_STEP_S, THRUST_RISE_FRACTION = 8.0, 0.9
GLIDE_STALL_RATIOS = tuple(1.2 + 0.1 * index for index in range(9))


class FlightTestError(Exception):
    """A test flight gave no result. The message is the cause, short enough for a table cell."""


class FlightTest:
    def __init__(
        self, aircraft: Aircraft, model: FlightModelName, mass_kg: float | None = None
    ) -> None:
        """`mass_kg` defaults to the gross mass."""
        self.aircraft, self.model = aircraft, model
        self._mass_kg = mass_kg or aircraft.mass.gross_kg
        self._envelope = FlightEnvelope(aircraft, model, self._mass_kg)
        self._performance = self._envelope.get_performance(0.0)
        self._approach_mps = self._envelope.get_approach_speed_mps(0.0)

    def measure_stall_speed_mps(self, flaps: float) -> float:
        if flaps and not self.aircraft.has_flaps:
            raise FlightTestError("no flaps")
        if self.model == "arcade":
            raise FlightTestError("cannot stall")
        entry = CardEntry(0, flaps=flaps, hold_alt_m=MANOEUVRE_HEIGHT_M, hold_heading_deg=0)
        speed_mps = STALL_ENTRY_RATIO * self._performance.get_stall_point(flaps).speed_mps
        start = self._make_start(MANOEUVRE_HEIGHT_M, speed_mps, entry, is_level=True)
        end_t = math.inf

        def is_complete(snapshot: Snapshot) -> bool:
            nonlocal end_t
            if snapshot.stall == 1:
                end_t = min(end_t, snapshot.t + POST_STALL_S)
            return snapshot.t >= end_t or snapshot.agl_m < LEVEL_HEIGHT_M

        log = self._fly_card(TIMEOUT_S, start, entry, is_complete=is_complete)
        return _require_finite(measurements.measure_stall_speed_mps(log), "did not stall")

    def measure_top_speed_mps(self) -> float:
        entry = CardEntry(0, throttle=1, hold_alt_m=LEVEL_HEIGHT_M, hold_heading_deg=0)
        start = self._make_start(LEVEL_HEIGHT_M, self._performance.top_speed_mps, entry, True)
        log = self._fly_card(TOP_SPEED_S, start, entry)
        if abs(log[-1].alt_m - LEVEL_HEIGHT_M) > MAX_LEVEL_ERROR_M:
            raise FlightTestError("cannot fly level")
        return measurements.measure_top_speed_mps(log)

    def measure_climb_rate_mps(self) -> float:
        log = self._fly_steady(LEVEL_HEIGHT_M, self._performance.best_climb_mps, throttle=1)
        return measurements.measure_climb_rate_mps(log)

    def measure_climb_angle_deg(self) -> float:
        log = self._fly_steady(LEVEL_HEIGHT_M, self._envelope.climb_speed_mps, throttle=1)
        return measurements.measure_path_angle_deg(log)

    def measure_take_off_roll_m(self) -> float:
        log = self._fly_card(
            TIMEOUT_S,
            StartTable(),
            CardEntry(0, flaps=1, autopilot="takeoff"),
            is_complete=lambda snapshot: snapshot.clearance_m > TAKE_OFF_COMPLETE_M,
        )
        return _require_finite(measurements.measure_take_off_roll_m(log), "did not lift off")

    def measure_landing_roll_m(self) -> float:
        entry = CardEntry(0, flaps=1, autopilot="land")
        log = self._fly_card(
            TIMEOUT_S,
            self._make_start(APPROACH_HEIGHT_M, self._approach_mps, entry, is_level=True),
            entry,
            is_complete=lambda snapshot: snapshot.ground_speed_mps < STOPPED_SPEED_MPS,
        )
        if not log[-1].wheels_down:
            raise FlightTestError("did not land")
        return _require_finite(measurements.measure_landing_roll_m(log), "did not stop")

    def measure_roll_rate_dps(self) -> float:
        return max(snapshot.roll_rate_dps for snapshot in self._fly_roll())

    def measure_roll_time_s(self) -> float:
        """Return the time from full aileron to a bank of ROLL_COMPLETE_DEG."""
        last = self._fly_roll()[-1]
        if last.roll_deg < ROLL_COMPLETE_DEG:
            raise FlightTestError("did not roll")
        return last.t - SETTLE_S

    def measure_throttle_response_s(self) -> float:
        """Return the time from idle to THRUST_RISE_FRACTION of the change in thrust."""
        speed_mps = self._envelope.climb_speed_mps
        entry = CardEntry(0, hold_speed_mps=speed_mps, hold_heading_deg=0)
        start = self._make_start(MANOEUVRE_HEIGHT_M, speed_mps, entry)
        step = CardEntry(SETTLE_S, throttle=1)
        session = self._create_session(SETTLE_S + THRUST_STEP_S, start, (entry, step))
        samples = []
        while not session.finished:
            session.step_tick()
            if (t := session.snapshot.t) >= SETTLE_S:
                forces = (force for force in session.forces if force.name == "thrust")
                samples.append((t - SETTLE_S, sum(force.force_n[1] for force in forces)))
        _check_airframe(session.snapshot)
        idle_n, full_n = samples[0][1], samples[-1][1]
        threshold_n = idle_n + THRUST_RISE_FRACTION * (full_n - idle_n)
        if full_n <= max(idle_n, 0.0):
            raise FlightTestError("no thrust")
        return next(t for t, thrust_n in samples if thrust_n >= threshold_n)

    def measure_glide_ratio(self) -> float:
        stall_mps = self._performance.get_stall_point().speed_mps
        speed_mps = max(
            (ratio * stall_mps for ratio in GLIDE_STALL_RATIOS),
            key=lambda speed_mps: self._performance.solve_trim(speed_mps).climb_mps / speed_mps,
        )
        angle_deg = measurements.measure_path_angle_deg(
            self._fly_steady(DESCENT_HEIGHT_M, speed_mps)
        )
        return -1 / math.tan(math.radians(angle_deg))

    def measure_descent_angle_deg(self) -> float:
        """At approach speed and idle, with flaps and reverse but without the air brake."""
        log = self._fly_steady(DESCENT_HEIGHT_M, self._approach_mps, flaps=1, reverse=1)
        return -measurements.measure_path_angle_deg(log)

    def measure_slip_sink_percent(self) -> float:
        """Return what full rudder adds to the sink rate, at approach speed with flaps."""
        straight_mps, slipping_mps = (
            measurements.measure_climb_rate_mps(
                self._fly_steady(DESCENT_HEIGHT_M, self._approach_mps, flaps=1, yaw=yaw)
            )
            for yaw in (None, 1.0)
        )
        return 100 * (slipping_mps / straight_mps - 1)

    def _fly_roll(self) -> FlightLog:
        """Apply full aileron in level cruise, with the rudder and the elevator neutral."""
        speed_mps = self._envelope.cruise_speed_mps
        throttle = clamp_value(self._performance.estimate_throttle(speed_mps, 0.0, 0.0), 0.0)
        entry = CardEntry(0, throttle, hold_alt_m=MANOEUVRE_HEIGHT_M, hold_heading_deg=0)
        return self._fly_card(
            STEADY_S,
            self._make_start(MANOEUVRE_HEIGHT_M, speed_mps, entry, is_level=True),
            entry,
            CardEntry(SETTLE_S, pitch=0, roll=1),
            is_complete=lambda snapshot: snapshot.roll_deg >= ROLL_COMPLETE_DEG,
        )

    def _fly_steady(
        self,
        height_m: float,
        speed_mps: float,
        throttle: float = 0.0,
        flaps: float = 0.0,
        reverse: float = 0.0,
        yaw: float | None = None,
    ) -> FlightLog:
        entry = CardEntry(0, throttle, hold_speed_mps=speed_mps, hold_heading_deg=0)
        entry = replace(entry, flaps=flaps, reverse=reverse, yaw=yaw)
        return self._fly_card(STEADY_S, self._make_start(height_m, speed_mps, entry), entry)

    def _make_start(
        self, height_m: float, speed_mps: float, entry: CardEntry, is_level: bool = False
    ) -> StartTable:
        """Return a start in level flight, or on the steady path for the levers of `entry`."""
        trim = self._performance.solve_trim(speed_mps, entry.throttle or 0.0, entry.flaps or 0.0)
        path_angle = 0.0 if is_level else math.asin(trim.climb_mps / speed_mps)
        return StartTable(
            height_m=height_m,
            pitch_deg=trim.aoa_deg + math.degrees(path_angle),
            speed_mps=speed_mps * math.cos(path_angle),
            sink_mps=-speed_mps * math.sin(path_angle),
        )

    def _create_session(
        self, seconds: float, start: StartTable, entries: tuple[CardEntry, ...]
    ) -> CardSession:
        card = FlightCard(seconds, model=self.model, mass_kg=self._mass_kg, start=start, at=entries)
        return CardSession(card, Path(), lambda _: FlatTerrain(), self.aircraft)

    def _fly_card(
        self,
        seconds: float,
        start: StartTable,
        *entries: CardEntry,
        is_complete: Callable[[Snapshot], bool] = lambda _: False,
    ) -> FlightLog:
        log = measurements.record_flight(
            self._create_session(seconds, start, entries),
            lambda snapshot: snapshot.crashed or is_complete(snapshot),
        )
        _check_airframe(log[-1])
        return log


def _check_airframe(snapshot: Snapshot) -> None:
    if snapshot.crashed:
        raise FlightTestError("crashed")
    if not snapshot.is_engine_running:
        raise FlightTestError(f"engine {snapshot.engine_state}")


def _require_finite(value: float, cause: str) -> float:
    if not math.isfinite(value):
        raise FlightTestError(cause)
    return value
