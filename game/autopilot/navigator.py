"""Fly to a strip in any weather: detour, wait, divert, or report that there is no way."""

import itertools
import math
from collections.abc import Callable, Generator, Iterator
from typing import Literal, NamedTuple

from game.autopilot.autopilot import FINAL_M, fly_arrival
from game.autopilot.flight_path import FlightPath
from game.autopilot.flight_planner import DETOUR_MARGINS, FlightPlan, FlightPlanner
from game.autopilot.ground_manoeuvres import ControlSequence
from game.autopilot.manoeuvres import FlightController
from game.autopilot.site_access import explain_unusable_site
from game.autopilot.site_manoeuvres import (
    estimate_lane_run_m,
    leave_site,
    park_at_site,
    turn_to_open_water,
)
from game.autopilot.weather_hazards import FLIGHT_MARGINS, Hazard
from game.common.controls import Controls
from game.world.environment import DEFAULT_ENVIRONMENT, Environment
from game.world.ground import get_ground_season
from game.world.passes import MountainPass, find_passes
from game.world.strip import Strip
from game.world.terrain import Terrain

DELAYS_MIN = (0, 2, 5, 10, 15, 20, 30, 45, 60)  # the departure times that are tried
CHECK_INTERVAL_S, RETRY_INTERVAL_S = 10.0, 30.0
MAX_SHOWER_HOLD_S = 900.0  # after circling for this long, a diversion is preferred
COMMITTED_M = 3 * FINAL_M  # this near the strip, the landing continues in any weather
ALTERNATE_COUNT, MIN_ALTERNATE_LENGTH_M = 4, 280.0
MAX_LANDMARK_DISTANCE_M = 2500.0

type ReportKind = Literal[
    "detour", "waiting", "departing", "diverting", "holding", "continuing", "no_way"
]


class NavigationReport(NamedTuple):
    t: float
    kind: ReportKind
    text: str

    @property
    def is_lasting(self) -> bool:
        """Whether it describes the flight until the next report."""
        return self.kind in ("waiting", "holding", "no_way")


def fly_to_strip(
    controller: FlightController,
    terrain: Terrain,
    strip: Strip,
    environment: Environment = DEFAULT_ENVIRONMENT,
    on_report: Callable[[NavigationReport], object] = lambda _: None,
) -> ControlSequence:
    """Fly from any position to a stop on `strip`, or on another strip if the weather closes it.

    The sequence ends without a take-off if no route opens within the last of `DELAYS_MIN`, or
    if the gear does not suit `strip`; an aircraft that is already airborne then diverts.
    """
    return _Navigator(controller, terrain, strip, environment, on_report).fly_flight()


class _Navigator:
    def __init__(
        self,
        controller: FlightController,
        terrain: Terrain,
        destination: Strip,
        environment: Environment,
        on_report: Callable[[NavigationReport], object],
    ) -> None:
        self._controller, self._terrain, self._on_report = controller, terrain, on_report
        self._has_weather = not environment.weather.is_clear
        self._planner = FlightPlanner(terrain, environment, controller.envelope)
        self._destination = destination
        self._season = get_ground_season(terrain, environment.season)
        self._origin: Strip | None = None
        self._last_report, self._held_s = "", 0.0

    def fly_flight(self) -> ControlSequence:
        controller, snapshot = self._controller, self._controller.snapshot
        gear_kind = controller.envelope.aircraft.gear_kind
        if reason := explain_unusable_site(gear_kind, self._destination, self._season):
            if snapshot.wheels_down or not (alternates := self._list_alternates()):
                self._report("no_way", f"cannot land there: {reason}")
                return
            self._destination = alternates[0]
            self._report("diverting", f"diverting to {alternates[0].name}: {reason}")
        plan = self._planner.plan_direct(snapshot, self._destination)
        hazard = (
            self._planner.find_hazard(plan, snapshot, snapshot.t) if self._has_weather else None
        )
        if snapshot.wheels_down:
            if reason := self._explain_short_lane(plan):
                self._report("no_way", f"cannot take off: {reason}")
                return
            if hazard:
                if snapshot.on_water:
                    yield from controller.stop_taxiing()
                if not (clear_plan := (yield from self._wait_for_plan(plan, hazard))):
                    return
                plan = clear_plan
            if plan.departure:
                self._origin = plan.departure[0]
                yield from leave_site(controller, self._terrain, *plan.departure)
            else:
                if snapshot.on_water or (snapshot.is_aground and gear_kind == "floats"):
                    yield from turn_to_open_water(controller, self._terrain)
                    snapshot = controller.snapshot
                    plan = self._planner.plan_direct(snapshot, self._destination)
                yield from controller.take_off(snapshot.heading_deg, snapshot.position[:2])
        elif hazard:
            replacement = next(filter(None, self._iter_replacements(hazard)), plan)
            plan = yield from self._hold_for_plan(replacement, hazard)
        while replacement_and_hazard := (yield from self._follow_plan(plan)):
            plan = yield from self._hold_for_plan(*replacement_and_hazard)
        yield from park_at_site(controller, self._terrain, plan.strip)

    def _explain_short_lane(self, plan: FlightPlan) -> str | None:
        """Return why the take-off would end on the shore, if `plan` starts on water."""
        if not plan.departure or plan.departure[0].surface != "water":
            return None
        site, run_m = plan.departure[0], estimate_lane_run_m(self._controller, *plan.departure)
        if run_m <= site.length_m:
            return None
        return f"the run of {run_m:.0f} m is longer than the {site.length_m:.0f} m at {site.name}"

    def _wait_for_plan(
        self, direct: FlightPlan, hazard: Hazard
    ) -> Generator[Controls, None, FlightPlan | None]:
        """Stand until a route is clear, and return it. Each update makes at most one attempt."""
        planner, snapshot = self._planner, self._controller.snapshot
        cause, name = self._describe_hazard(hazard), self._destination.name
        for previous_min, delay_min in itertools.pairwise((-1, *DELAYS_MIN)):
            start_t = snapshot.t + 60 * delay_min
            plan = None if planner.find_hazard(direct, snapshot, start_t) else direct
            for margins in DETOUR_MARGINS:
                yield Controls(brake=1.0)
                plan = plan or planner.plan_detour(snapshot, self._destination, start_t, margins)
            if not plan:
                continue
            for wait_min in range(previous_min + 1, delay_min + 1):
                yield Controls(brake=1.0)
                if not planner.find_hazard(plan, snapshot, snapshot.t + 60 * wait_min):
                    break
            if wait_min:
                self._report("waiting", f"waiting {wait_min} min for the weather: {cause}")
                while self._controller.snapshot.t < snapshot.t + 60 * wait_min:
                    yield Controls(brake=1.0)
                self._report("departing", f"the way to {name} is open")
            elif plan.is_detour:
                self._report("detour", f"going round {cause}")
            return plan
        self._report("no_way", f"no way to {name} within {DELAYS_MIN[-1]} min: {cause}")
        return None

    def _follow_plan(
        self, plan: FlightPlan
    ) -> Generator[Controls, None, tuple[FlightPlan | FlightPath, Hazard] | None]:
        """Land from `plan`, unless a hazard appears on it and there is a replacement."""
        controller = self._controller
        monitor = self._iter_checks(plan.route.path) if self._has_weather else iter(())
        for controls in fly_arrival(controller, plan.route, plan.strip, plan.inbound):
            yield controls
            if replacement_and_hazard := next(monitor, None):
                return replacement_and_hazard
        return None

    def _iter_checks(
        self, path: FlightPath
    ) -> Iterator[tuple[FlightPlan | FlightPath, Hazard] | None]:
        """Do a small part of the work for each update. Yield a replacement if `path` closes."""
        controller = self._controller
        hazard = None
        while True:
            due_t = controller.snapshot.t + (RETRY_INTERVAL_S if hazard else CHECK_INTERVAL_S)
            while controller.snapshot.t < due_t:
                yield None
            if controller.along_m > path.length_m - COMMITTED_M:
                return
            for hazard in self._planner.iter_path_hazards(
                path, controller.along_m, controller.snapshot.t, FLIGHT_MARGINS
            ):
                if hazard:
                    break
                yield None
            if hazard:
                for replacement in self._iter_replacements(hazard):
                    yield (replacement, hazard) if replacement else None

    def _hold_for_plan(
        self, replacement: FlightPlan | FlightPath, hazard: Hazard
    ) -> Generator[Controls, None, FlightPlan]:
        """Return `replacement` if it is a plan. Otherwise circle on it until there is one."""
        controller = self._controller
        while isinstance(hold := replacement, FlightPath):
            due_t, attempts = (
                controller.snapshot.t + RETRY_INTERVAL_S,
                self._iter_replacements(hazard),
            )
            self._held_s += RETRY_INTERVAL_S
            speed_mps = controller.envelope.cruise_speed_mps
            for controls in controller.follow_path(hold, 0.0, speed_mps):
                yield controls
                if controller.snapshot.t >= due_t and (found := next(attempts, None)):
                    replacement = found
                    break
            else:
                replacement = self._planner.plan_direct(controller.snapshot, self._destination)
        return hold

    def _iter_replacements(self, hazard: Hazard) -> Iterator[FlightPlan | FlightPath | None]:
        """Yield one attempt at a time, in order of preference. The caller stops at a success."""
        cause = self._describe_hazard(hazard)
        yield from self._iter_routes(self._destination, cause)
        if hazard.is_shower and self._held_s < MAX_SHOWER_HOLD_S:
            yield self._plan_hold(f"circling to wait for {cause} to pass")
        for strip in self._list_alternates():
            yield from self._iter_routes(strip, cause)
        yield self._plan_hold(f"no way to any strip, circling in clear air: {cause}")
        self._report("continuing", f"no way clear of the weather, continuing: {cause}")

    def _iter_routes(self, strip: Strip, cause: str) -> Iterator[FlightPlan | None]:
        for margins in DETOUR_MARGINS:
            snapshot = self._controller.snapshot
            plan = self._planner.plan_detour(snapshot, strip, snapshot.t, margins)
            if plan and strip is self._destination:
                self._report("detour", f"going round {cause}")
            elif plan:
                action = "turning back" if strip is self._origin else "diverting"
                self._report("diverting", f"{action} to {strip.name}: {cause}")
                self._destination = strip
            yield plan

    def _plan_hold(self, text: str) -> FlightPath | None:
        if hold := self._planner.plan_hold(self._controller.snapshot):
            self._report("holding", text)
        return hold

    def _list_alternates(self) -> list[Strip]:
        """Return the nearest strips that are long enough, and the strip of departure."""
        position = self._controller.snapshot.position
        min_length_m = min(MIN_ALTERNATE_LENGTH_M, self._destination.length_m)
        sites = self._planner.usable_sites
        strips = sorted(
            (s for s in sites if s.length_m >= min_length_m or s is self._origin),
            key=lambda strip: math.dist(strip.get_position(0.0), position),
        )
        strips = [strip for strip in strips if strip is not self._destination]
        return [s for i, s in enumerate(strips) if i < ALTERNATE_COUNT or s is self._origin]

    def _describe_hazard(self, hazard: Hazard) -> str:
        landmarks: list[Strip | MountainPass] = [*self._terrain.strips, *find_passes(self._terrain)]
        distance_m, name = min(
            (math.dist((landmark.east_m, landmark.north_m), hazard.position[:2]), landmark.name)
            for landmark in landmarks
        )
        return f"{hazard.kind} {'at' if distance_m < MAX_LANDMARK_DISTANCE_M else 'near'} {name}"

    def _report(self, kind: ReportKind, text: str) -> None:
        if text != self._last_report:
            self._last_report = text
            self._on_report(NavigationReport(self._controller.snapshot.t, kind, text))
