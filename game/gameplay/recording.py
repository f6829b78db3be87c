"""Record a flight's trajectory and markers for its replay and its ghost."""

import math
from collections import deque
from collections.abc import Sequence

from game.gameplay.flight_config import FlightConfig
from game.gameplay.mission import Mission
from game.gameplay.mission_types import Marker
from game.sim.events import Event
from game.sim.simulation import Simulation
from game.sim.trajectory import Trajectory, TrajectoryRecorder

RECORDED_AFTER_END_S = 8.0
MAX_MARKER_CHANGES = 2_000
MAX_RECORDED_MARKERS = 3  # the maximum number drawn at once

MarkerChange = tuple[float, tuple[Marker, ...]]  # (time, markers shown from that time)


class Recording:
    def __init__(self, config: FlightConfig, simulation: Simulation, mission: Mission) -> None:
        self._simulation, self._mission = simulation, mission
        radius_m = max(config.aircraft.span_m / 2, config.aircraft.length_m)
        self._recorder = TrajectoryRecorder(simulation.snapshot, radius_m)
        self.marker_changes: deque[MarkerChange] = deque(maxlen=MAX_MARKER_CHANGES)
        self._last_markers: Sequence[Marker] | None = None
        self._end_t = math.inf
        self._record_mission_state(simulation.t)

    def record_tick(self, events: Sequence[Event]) -> None:
        """Call after every tick, after `Mission.update_state`."""
        snapshot = self._simulation.snapshot
        if snapshot.t <= self._end_t:
            self._recorder.record_tick(snapshot, events)
            self._record_mission_state(snapshot.t)

    def truncate_to_present(self) -> None:
        """After a rewind, discard everything recorded later than the simulation's current time."""
        snapshot = self._simulation.snapshot
        self._recorder.rewind_to(snapshot)
        while self.marker_changes and self.marker_changes[-1][0] >= snapshot.t:
            self.marker_changes.pop()
        self._last_markers, self._end_t = None, math.inf

    def build_trajectory(self) -> Trajectory:
        return self._recorder.build_trajectory()

    def _record_mission_state(self, t: float) -> None:
        mission = self._mission
        if mission.markers is not self._last_markers:
            self._last_markers = mission.markers
            self.marker_changes.append((t, tuple(mission.markers[:MAX_RECORDED_MARKERS])))
        if mission.result:
            self._end_t = min(self._end_t, t + RECORDED_AFTER_END_S)
