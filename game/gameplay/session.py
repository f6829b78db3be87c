"""The only loop that steps a simulation and its mission, with or without a window."""

import math
from collections.abc import Callable, Sequence
from typing import Self

from game.aircraft.forces import Force
from game.aircraft.limits import Limits
from game.common.controls import Controls
from game.gameplay.commands import Command, ReleaseLoad
from game.gameplay.mission import Mission
from game.gameplay.mission_types import Pilot
from game.sim.clock import TickClock
from game.sim.events import Event
from game.sim.free_body import FreeBody
from game.sim.simulation import Simulation
from game.sim.snapshot import Snapshot, interpolate_snapshots
from game.sim.telemetry import TelemetryWriter

_PARKED_MPS = 2.0

type TickListener = Callable[[Sequence[Event]], object]


class Session:
    """Steps `simulation` until `end_t`. Each of `listeners` is called after every tick."""

    def __init__(
        self,
        simulation: Simulation | FreeBody,
        read_controls: Callable[[], Controls],
        mission: Mission | None = None,
        end_t: float = math.inf,
    ) -> None:
        """`read_controls` gets no snapshot, because a flight card needs one on few ticks."""
        self.simulation, self.read_controls = simulation, read_controls
        self.listeners: list[TickListener] = []
        self._mission, self._end_t = mission, end_t
        self._clock = TickClock()
        # Interpolated between the last two ticks by `advance_frame`, for the frame being drawn.
        self.frame_snapshot = self._previous_snapshot = simulation.snapshot

    @classmethod
    def from_mission(
        cls, simulation: Simulation, mission: Mission, pilot: Pilot, end_t: float = math.inf
    ) -> Self:
        def read_controls() -> Controls:
            snapshot = simulation.snapshot
            if mission.result and snapshot.ground_speed_mps < _PARKED_MPS:
                # The aircraft must not roll away behind the result screen.
                return Controls(brake=1.0, flaps=snapshot.flaps)
            return pilot.compute_controls(snapshot)

        return cls(simulation, read_controls, mission, end_t)

    @property
    def finished(self) -> bool:
        return self.simulation.t >= self._end_t

    @property
    def snapshot(self) -> Snapshot:
        """The state after the latest tick."""
        return self.simulation.snapshot

    @property
    def forces(self) -> Sequence[Force]:
        return self.simulation.forces

    @property
    def limits(self) -> Limits | None:
        """The structural limits, if the current flight model enforces them."""
        simulation = self.simulation
        if isinstance(simulation, Simulation) and simulation.model == "realistic":
            return simulation.structure.limits
        return None

    def attach_telemetry(self, telemetry: TelemetryWriter) -> None:
        """Record the current state, and then each tick that `telemetry` samples."""
        simulation = self.simulation

        def record_sample(_: Sequence[Event]) -> None:
            if telemetry.is_sample_tick(simulation.tick_count):
                telemetry.record_snapshot(simulation.snapshot)

        record_sample(())
        self.listeners.append(record_sample)

    def step_tick(self) -> Sequence[Event]:
        simulation, mission = self.simulation, self._mission
        controls = self.read_controls()
        while mission and mission.commands:
            self._apply_command(mission.commands.pop(0))
        events = simulation.step_tick(controls)
        if mission:
            mission.update_state(simulation.snapshot, events)
        for listener in self.listeners:
            listener(events)
        return events

    def run_headless(self) -> None:
        """Step at full speed until the session has finished or its mission has a result."""
        mission = self._mission
        while not (self.finished or (mission and mission.result)):
            self.step_tick()

    def advance_frame(self, dt_s: float) -> list[Event]:
        """Step the ticks that fall in a frame of `dt_s`, and update `frame_snapshot`."""
        events = list[Event]()
        for _ in range(self._clock.advance_time(dt_s)):
            if not self.finished:
                self._previous_snapshot = self.simulation.snapshot
                events += self.step_tick()
        fraction = 1.0 if self.finished else self._clock.tick_fraction
        self.frame_snapshot = interpolate_snapshots(
            self._previous_snapshot, self.simulation.snapshot, fraction
        )
        return events

    def _apply_command(self, command: Command) -> None:
        simulation = self.simulation
        assert isinstance(simulation, Simulation), "only an aircraft has a mission"
        match command:
            case ReleaseLoad():
                simulation.release_load()
