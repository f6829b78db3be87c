"""Restore points for a rewind and for a retry of the latest final approach."""

import math
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from game.autopilot.flight_envelope import FlightEnvelope
from game.common.units import TICKS_PER_S
from game.gameplay.final_approach import FinalApproach, find_current_final
from game.gameplay.landing import MIN_FLIGHT_HEIGHT_M
from game.gameplay.mission import Mission
from game.gameplay.saved_state import SavedState
from game.sim.events import Event, Touchdown
from game.sim.simulation import SavedFlight, Simulation
from game.sim.snapshot import Snapshot

MAX_RESTORE_POINTS = 300  # one per second
REWIND_S = 10.0
OFF_STRIP_FINAL_S = 15.0  # away from a strip, the final approach begins this long before touchdown
STALE_FINAL_S = 60.0


class RestorePoint(NamedTuple):
    snapshot: Snapshot
    flight: SavedFlight
    mission: SavedState
    has_rings_ahead: bool
    final: FinalApproach | None


class Rewinder:
    """`rewind_time` and `retry_approach` return the aircraft state that they restored."""

    def __init__(self, simulation: Simulation, mission: Mission) -> None:
        self._simulation, self._mission = simulation, mission
        self.approach: RestorePoint | None = None  # where the latest final approach began
        self._points: deque[RestorePoint] = deque(maxlen=MAX_RESTORE_POINTS)
        self._ended_t = math.inf
        self.record_tick(())

    def record_tick(self, events: Sequence[Event]) -> None:
        """Call after every tick, after `Mission.update_state`."""
        simulation = self._simulation
        if simulation.t > self._ended_t:
            return
        if events and any(isinstance(event, Touchdown) for event in events):
            self._record_touchdown()
        # After a break-up, a rewind must reach back to before it, however long the fall lasts.
        if self._mission.result or simulation.snapshot.is_broken_up:
            self._ended_t = simulation.t
        elif simulation.tick_count % TICKS_PER_S == 0 and not simulation.crash:
            self._add_restore_point()

    def rewind_time(self) -> SavedFlight:
        point = self._find_point_before(REWIND_S)
        return self._restore_point(point, point.flight)

    def retry_approach(self) -> SavedFlight:
        assert self.approach, "no final approach has been recorded"
        return self._restore_point(self.approach, self._make_stabilised_state(self.approach))

    def _add_restore_point(self) -> None:
        simulation, previous = self._simulation, self._points[-1] if self._points else None
        snapshot, mission = simulation.snapshot, self._mission
        has_rings_ahead = any(marker.kind == "ring" for marker in mission.markers)
        final = find_current_final(mission.sites, snapshot)
        self._points.append(
            RestorePoint(
                snapshot, simulation.save_state(), mission.save_state(), has_rings_ahead, final
            )
        )
        if final and not (previous and previous.final):
            self.approach = self._points[-1]

    def _record_touchdown(self) -> None:
        if not (self.approach and self._simulation.t - self.approach.snapshot.t < STALE_FINAL_S):
            point = self._find_point_before(OFF_STRIP_FINAL_S)
            if point.snapshot.clearance_m > MIN_FLIGHT_HEIGHT_M:
                self.approach = point

    def _find_point_before(self, interval_s: float) -> RestorePoint:
        """`interval_s` counts from the mission's end, if it ended. Defaults to the oldest point."""
        target_t = round(min(self._simulation.t, self._ended_t) - interval_s)
        earlier = (point for point in reversed(self._points) if point.snapshot.t <= target_t)
        return next(earlier, self._points[0])

    def _make_stabilised_state(self, point: RestorePoint) -> SavedFlight:
        """Return a state on the glide path; the saved one if the engine is off or rings remain."""
        saved, simulation = point.flight, self._simulation
        if not point.final or point.has_rings_ahead or not saved.engine.running:
            return saved
        temperature_c = simulation.environment.weather.sea_level_temperature_c
        envelope = FlightEnvelope(
            simulation.aircraft, simulation.model, saved.mass_kg, temperature_c
        )
        wind, season = simulation.environment.wind, simulation.environment.season
        start = point.final.make_start(simulation.terrain, envelope, wind, season)
        stabilised = Simulation(
            simulation.aircraft,
            simulation.terrain,
            start,
            simulation.model,
            simulation.environment,
            saved.mass_kg,
            saved.fuel_kg,
            loads=saved.loads,
        )
        return stabilised.save_state()._replace(tick_count=saved.tick_count, ice=saved.ice)

    def _restore_point(self, point: RestorePoint, flight: SavedFlight) -> SavedFlight:
        self._simulation.restore_state(flight)
        self._mission.restore_state(point.mission)
        snapshot = self._simulation.snapshot
        while self._points and self._points[-1].snapshot.t >= snapshot.t:
            self._points.pop()
        self._points.append(point._replace(snapshot=snapshot, flight=flight))
        if self.approach and self.approach.snapshot.t > snapshot.t:
            self.approach = None
        self._ended_t = math.inf
        return flight
