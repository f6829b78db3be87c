"""The base class of missions: landing detection, stall hints, crashes and the region boundary."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence

import msgspec

from game.aircraft.structural_parts import Overload
from game.common.enums import GearKind
from game.gameplay.commands import Command
from game.gameplay.crash_messages import CRASH_ADVICE, CRASH_HEADLINES, STALLED_ADVICE
from game.gameplay.engine_hints import get_engine_hint
from game.gameplay.gear_position import GearMonitor
from game.gameplay.hints import get_stall_hint
from game.gameplay.ice_hints import get_ice_advice, get_ice_hint
from game.gameplay.landing import Landing, LandingDetector
from game.gameplay.mission_types import Marker, MissionResult, Objective, Pilot
from game.gameplay.overload_messages import (
    OVERLOAD_ADVICE,
    find_breakup,
    get_structure_hint,
    summarise_overload,
)
from game.gameplay.saved_state import State, Stateful
from game.gameplay.surface_hints import get_stranded_hint
from game.gameplay.visibility_hints import CloudTracker
from game.sim.events import Crash, Damage, Event
from game.sim.initial_conditions import InitialConditions
from game.sim.snapshot import Snapshot
from game.world.environment import DEFAULT_ENVIRONMENT, Environment
from game.world.grid import HALF_EXTENT_M
from game.world.sites.availability import list_usable_sites
from game.world.terrain import Terrain

OPEN_SEA_M = HALF_EXTENT_M + 500.0  # distance from the region's centre on either axis
OBJECTIVE_INTERVAL_S = 0.1
STALL_ATTRIBUTION_S = 3.0  # a crash this soon after a stall is attributed to the stall


class Mission(Stateful, ABC):
    objective: State[Objective]
    markers: State[Sequence[Marker]]  # remaining markers in order; a new tuple on each change
    landings: State[Sequence[Landing]]  # every completed landing, on or off a strip
    result: State[MissionResult | None]  # set when the mission ends
    damage_events: State[tuple[Damage | Overload, ...]]
    _landing_detector: State[LandingDetector]
    _cloud_tracker: State[CloudTracker]
    _objective_t: State[float]
    _stalled_t: State[float]

    def __init__(
        self,
        title: str,
        terrain: Terrain,
        start: InitialConditions,
        markers: Sequence[Marker] = (),
        environment: Environment = DEFAULT_ENVIRONMENT,
        gear: GearKind = "wheels",
    ) -> None:
        self.title, self.terrain, self.start = title, terrain, start
        self.environment, self._gear = environment, gear
        self.sites = list_usable_sites(terrain, gear, environment.season)  # strips included
        self._gear_monitor = GearMonitor(terrain, gear, environment.season)
        self.markers, self.landings, self.result = tuple(markers), (), None
        self.damage_events = ()
        self.commands: list[Command] = []  # the session applies them before its next tick
        self.objective = Objective(
            title, markers[0].position if markers else (start.east_m, start.north_m, 0.0)
        )
        self._landing_detector = LandingDetector(terrain, gear, self.sites)
        self._cloud_tracker = CloudTracker()
        self._objective_t = self._stalled_t = -math.inf

    def update_state(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        if self.result:
            return
        for event in events:
            if isinstance(event, Damage | Overload):
                self.damage_events = (*self.damage_events, event)
            elif isinstance(event, Crash):
                self.result = self._create_crash_result(event, snapshot.ice)
        if not self.result:
            self._update_flight(snapshot, events)
        if self.result:
            self.result = msgspec.structs.replace(self.result, damage_events=self.damage_events)

    def _create_crash_result(self, crash: Crash, ice: float) -> MissionResult:
        """A break-up, ice, a stall, cloud and darkness take priority over the impact as causes."""
        if breakup := find_breakup(self.damage_events):
            advice = OVERLOAD_ADVICE[breakup.cause]
            return MissionResult(False, summarise_overload(breakup), advice=advice)
        stalled = crash.t - self._stalled_t < STALL_ATTRIBUTION_S
        visibility_advice = self._cloud_tracker.get_crash_advice(crash, self.environment)
        advice = STALLED_ADVICE if stalled else visibility_advice or CRASH_ADVICE[crash.cause]
        advice = get_ice_advice(crash, ice) or advice
        return MissionResult(False, CRASH_HEADLINES[crash.cause], advice=advice)

    def _update_flight(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        landing = self._landing_detector.detect_landing(snapshot, events)
        if landing:
            self.landings = (*self.landings, landing)
        markers = self.markers
        # A gate that is missed during the fall must not mask a break-up.
        if not snapshot.is_broken_up or snapshot.wheels_down:
            self.update_progress(snapshot, events, landing)
        due = (
            abs(snapshot.t - self._objective_t) >= OBJECTIVE_INTERVAL_S
            or markers is not self.markers
        )
        if due and not self.result:
            self._objective_t = snapshot.t
            self.objective = self._get_return_objective(snapshot) or self.evaluate_objective(
                snapshot
            )
            cloud_hint = self._cloud_tracker.update_hint(snapshot, self.environment.weather)
            if hint := get_stall_hint(snapshot):
                self._stalled_t = snapshot.t
            if snapshot.is_broken_up:
                hint = "The airframe has failed"
            if (
                hint := hint
                or get_structure_hint(snapshot)
                or self._gear_monitor.get_hint(snapshot)
                or cloud_hint
                or get_engine_hint(snapshot)
                or get_ice_hint(snapshot)
                or get_stranded_hint(snapshot, self._gear)
            ):
                self.objective = msgspec.structs.replace(self.objective, hint=hint)

    @abstractmethod
    def update_progress(
        self, snapshot: Snapshot, events: Sequence[Event], landing: Landing | None
    ) -> None:
        """Called every tick to update `markers`, and to set `result` when the mission ends."""

    @abstractmethod
    def evaluate_objective(self, snapshot: Snapshot) -> Objective:
        """Return the current objective. Called every `OBJECTIVE_INTERVAL_S`."""

    @abstractmethod
    def create_autopilot(self) -> Pilot:
        """Return a pilot that flies the whole mission from its start."""

    def wrap_player(self, player: Pilot) -> Pilot:
        """Return `player`, or a pilot that filters its controls."""
        return player

    def _get_return_objective(self, snapshot: Snapshot) -> Objective | None:
        if max(abs(snapshot.east_m), abs(snapshot.north_m)) < OPEN_SEA_M or not self.sites:
            return None
        strip = min(self.sites, key=lambda s: math.dist(s.get_position(0.0), snapshot.position))
        hint = "There is only open sea out here. Turn back with {roll_left} or {roll_right}"
        return Objective(f"Back to land: {strip.name}", strip.get_position(0.0), hint)
