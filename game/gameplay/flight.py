"""A player's flight: its restarts, rewinds and retries, and what they do to its result."""

import math
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from game.common.controls import Controls
from game.common.enums import FlightModelName
from game.gameplay.flight_config import FlightConfig, FlightOptions
from game.gameplay.mission_types import MissionResult, Pilot
from game.gameplay.recording import Recording
from game.gameplay.rewind import Rewinder
from game.gameplay.session import Session
from game.sim.events import Event
from game.sim.simulation import SavedFlight, Simulation
from game.sim.snapshot import Snapshot
from game.sim.telemetry import TelemetryWriter
from game.sim.trajectory import MOVING_THRESHOLD_MPS

RESUME_DELAY_S = 0.8  # the simulation is frozen after a rewind, so that the player can prepare

# Makes the player's `Pilot` from the simulation and the initial lever positions.
type PlayerFactory = Callable[[Simulation, Controls], Pilot]


class FlightRules:
    """Game-mode hooks for a `Flight`. The defaults restart the same config and store nothing."""

    def get_restart_config(self, flight: Flight, autopilot: bool) -> FlightConfig | None:
        """Return None to refuse the restart. `autopilot` asks for a demonstration."""
        return flight.config

    def get_next_stage(self, flight: Flight, result: MissionResult) -> FlightConfig | None:
        """Return the stage that continues from `result`, if the flight is not over."""
        return None

    def is_model_fixed(self) -> bool:
        """Whether a change of flight model in flight voids the score."""
        return False

    def record_result(self, flight: Flight, result: MissionResult) -> None:
        """Called when the mission ends, which can recur after a rewind or a retry."""


class Flight:
    """Each start, rewind and retry replaces `session`. Each start also replaces `mission`."""

    session: Session
    result: MissionResult | None  # the mission's, once the rules have recorded it
    _first_moved_t: float

    def __init__(
        self,
        config: FlightConfig,
        options: FlightOptions,
        create_player: PlayerFactory,
        rules: FlightRules | None = None,
        telemetry: TelemetryWriter | None = None,
        time_limit_s: float = math.inf,
    ) -> None:
        """`time_limit_s` counts flight time over all restarts."""
        self.options, self._create_player = options, create_player
        self._rules, self._telemetry = rules or FlightRules(), telemetry
        self._end_t = time_limit_s
        self._start_mission(config)

    @property
    def piloted(self) -> bool:
        """Whether the player, and not the autopilot, has the controls."""
        return not self.config.autopilot

    @property
    def model(self) -> FlightModelName:
        return self._simulation.model

    @property
    def assisted(self) -> bool:
        """Whether the score is void, so that it earns no medal and no record."""
        return self._rewound or self.voided_by_model_change

    @property
    def can_rewind(self) -> bool:
        return self.piloted and self.config.allows_rewind

    @property
    def can_retry(self) -> bool:
        """Whether `retry_approach` has an approach to return to."""
        if self.config.retry == "practice":
            return bool(self._rewinder and self._rewinder.approach)
        return self.piloted and self.config.retry == "restart"

    def get_ghost_snapshot(self) -> Snapshot | None:
        """The ghost waits at its start until the player moves."""
        if not (ghost := self.config.ghost):
            return None
        snapshot = self.session.frame_snapshot
        if snapshot.t < self._first_moved_t and snapshot.ground_speed_mps > MOVING_THRESHOLD_MPS:
            self._first_moved_t = snapshot.t
        return ghost.sample_at(ghost.first_motion_t + max(snapshot.t - self._first_moved_t, 0.0))

    def set_options(self, options: FlightOptions) -> None:
        """A change applies at once to a piloted flight, and otherwise at the next start."""
        if options == self.options:
            return
        self.options, previous_model = options, self.model
        if self.piloted:
            self._simulation.set_model(self.config.get_model(options), options.propeller_torque)
        if self.model != previous_model and not (self.assisted or self.mission.result):
            self.voided_by_model_change = self._rules.is_model_fixed()

    def advance_frame(self, dt_s: float) -> Sequence[Event]:
        if self.resume_delay_s > 0:
            self.resume_delay_s -= dt_s
            return ()
        events = self.session.advance_frame(dt_s)
        result = self.mission.result
        if not result or self.result:
            return events
        if next_stage := self._rules.get_next_stage(self, result):
            self.start_config(next_stage)
            return ()
        if self.assisted:
            self.mission.result = result = replace(result, value=None)
        self.result = result
        self._rules.record_result(self, result)
        return events

    def restart_mission(self, autopilot: bool = False) -> None:
        if config := self._rules.get_restart_config(self, autopilot):
            self.start_config(config)

    def start_config(self, config: FlightConfig, rules: FlightRules | None = None) -> None:
        """Start another mission with the same telemetry and time limit."""
        self._end_t -= self._simulation.t
        self._rules = rules or self._rules
        self._start_mission(config)

    def rewind_time(self) -> None:
        assert self._rewinder, "requires can_rewind"
        self._restore_state(self._rewinder.rewind_time)

    def retry_approach(self) -> None:
        if self.config.retry == "restart":
            self.restart_mission()
        else:
            assert self._rewinder, "requires can_retry"
            self._restore_state(self._rewinder.retry_approach)

    def _start_mission(self, config: FlightConfig) -> None:
        self.config = config
        self.mission = mission = config.create_mission(config.get_model(self.options))
        self._simulation = simulation = config.create_simulation(mission, self.options)
        self.recording = Recording(config, simulation, mission)
        restorable = self.piloted and (config.allows_rewind or config.retry == "practice")
        self._rewinder = Rewinder(simulation, mission) if restorable else None
        self._rewound = self.voided_by_model_change = False
        self._first_moved_t = math.inf
        self._start_session(mission.start.controls, resume_delay_s=0.0)

    def _restore_state(self, restore: Callable[[], SavedFlight]) -> None:
        previous_t, controls = self._simulation.t, restore().controls
        self._end_t -= previous_t - self._simulation.t
        self.recording.truncate_to_present()
        self._rewound = True
        levers = Controls(controls.throttle, flaps=controls.flaps, trim=controls.trim)
        self._start_session(levers, RESUME_DELAY_S)

    def _start_session(self, levers: Controls, resume_delay_s: float) -> None:
        mission, simulation = self.mission, self._simulation
        self.resume_delay_s = resume_delay_s
        self.result = None
        if self.piloted:
            pilot = mission.wrap_player(self._create_player(simulation, levers))
        else:
            pilot = mission.create_autopilot()
        self.session = session = Session.from_mission(simulation, mission, pilot, self._end_t)
        if self._telemetry:
            session.attach_telemetry(self._telemetry)
        session.listeners.append(self.recording.record_tick)
        if self._rewinder:
            session.listeners.append(self._rewinder.record_tick)
