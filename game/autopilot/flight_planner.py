"""Plan a flight from the aircraft's state to a strip, clear of terrain and weather."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from game.autopilot.autopilot import compute_route_limits
from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.flight_path import STEP_M, FlightPath, resample_polyline
from game.autopilot.inner_loop import compute_track_deg
from game.autopilot.route import (
    Route,
    choose_corridor,
    compute_tailwind_mps,
    make_climb_out,
    make_straight_segment,
    plan_route,
)
from game.autopilot.water_manoeuvres import MAX_TAXI_MPS
from game.autopilot.water_taxi import is_within_taxi
from game.autopilot.weather_hazards import (
    DETOUR_RATIO,
    PLANNING_MARGINS,
    Hazard,
    Margins,
    WeatherAvoidance,
    estimate_times_s,
    iter_hazards,
)
from game.common.coordinates import Vector, convert_heading_to_vector
from game.sim.initial_conditions import make_runway_start
from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from game.world.ground import get_ground_season
from game.world.sites.availability import list_usable_sites
from game.world.strip import Corridor, Strip
from game.world.terrain import MAX_OBSTACLE_HEIGHT_M, FloatArray, Terrain

OFF_STRIP_CLIMB_OUT_M = 1200.0
STATIONARY_MPS = 3.0
STRIP_MARGIN_M = 20.0
TURN_MARGIN_M = 100.0  # straight distance, beyond one turn radius, before the first turn
TAKE_OFF_S, MEAN_TAXI_MPS = 25.0, 3.5
MAX_TAILWIND_MPS = 2.0  # for a corridor other than the preferred one
MIN_CLEARANCE_M = MAX_OBSTACLE_HEIGHT_M + 4.0
HOLD_RADIUS_RATIO, HOLD_CIRCLE_COUNT = 1.2, 4
# The `headroom_m` and `shower_margin_cells` of each attempt at a detour.
DETOUR_MARGINS = ((120.0, 2), (300.0, 4))
HAZARD_STEP_M = 75.0


class FlightPlan(NamedTuple):
    route: Route
    strip: Strip
    inbound: Corridor
    departure: tuple[Strip, Corridor] | None  # None unless the flight starts standing on a strip
    is_detour: bool = False


class FlightPlanner:
    def __init__(
        self, terrain: Terrain, environment: Environment, envelope: FlightEnvelope
    ) -> None:
        self._terrain, self._envelope = terrain, envelope
        self._weather, self._wind = environment.weather, environment.wind
        self._limits = compute_route_limits(envelope)
        season = get_ground_season(terrain, environment.season)
        self.usable_sites = list_usable_sites(terrain, envelope.aircraft.gear_kind, season)

    def plan_direct(self, snapshot: Snapshot, strip: Strip) -> FlightPlan:
        """Return the plan for clear weather."""
        inbound = self._list_arrivals(snapshot, strip)[0]
        return self._build_plan(
            snapshot, strip, inbound, self._list_departures(snapshot, inbound)[0]
        )

    def plan_detour(
        self, snapshot: Snapshot, strip: Strip, start_t: float, margins: tuple[float, int]
    ) -> FlightPlan | None:
        """Return a plan that is clear for a start at `start_t`, if this attempt finds one."""
        speed_mps = self._envelope.cruise_speed_mps
        distance_m = math.dist(snapshot.position[:2], (strip.east_m, strip.north_m))
        arrival_t = start_t + DETOUR_RATIO * distance_m / speed_mps
        # A shower can pass before a detour arrives, so only the complete route is tested for one.
        corridor_margins = PLANNING_MARGINS._replace(max_precipitation=1.0)

        def is_open(corridor: Corridor, t: float) -> bool:
            points = resample_polyline(np.array(corridor.points))
            return not any(
                iter_hazards(self._weather, points, 0 * points[:, 0], t, corridor_margins)
            )

        inbound = next(
            (c for c in self._list_arrivals(snapshot, strip) if is_open(c, arrival_t)), None
        )
        if not inbound:
            return None
        for departure in self._list_departures(snapshot, inbound):
            if departure is None or is_open(departure[1], start_t):
                avoidance = WeatherAvoidance(
                    self._weather, snapshot.position, start_t, speed_mps, *margins
                )
                plan = self._build_plan(snapshot, strip, inbound, departure, avoidance)
                is_clear = not self.find_hazard(plan, snapshot, start_t)
                return plan if is_clear and self._clears_terrain(plan, snapshot) else None
        return None

    def plan_hold(self, snapshot: Snapshot) -> FlightPath | None:
        """Return level circles that start at the aircraft, if either direction is clear."""
        radius_m = HOLD_RADIUS_RATIO * self._limits.turn_radius_m
        angles = np.arange(0.0, HOLD_CIRCLE_COUNT * math.tau, STEP_M / radius_m)
        east, north = convert_heading_to_vector(compute_track_deg(snapshot))
        for side in (-1, 1):
            offsets_m = np.outer(np.sin(angles), (east, north, 0))
            offsets_m += side * np.outer(1 - np.cos(angles), (north, -east, 0))
            points = snapshot.position + radius_m * offsets_m
            path = FlightPath(points)
            hazards = self.iter_path_hazards(path, 0.0, snapshot.t, PLANNING_MARGINS)
            if self._is_above_terrain(points) and not any(hazards):
                return path
        return None

    def find_hazard(self, plan: FlightPlan, snapshot: Snapshot, start_t: float) -> Hazard | None:
        """Return the first cloud or fog of `plan` for a start at `start_t`, or else a shower."""
        max_delay_s = TAKE_OFF_S * bool(snapshot.wheels_down)
        if plan.departure:
            start = make_runway_start(plan.departure[0], corridor=plan.departure[1])
            taxi_m = math.dist(snapshot.position[:2], (start.east_m, start.north_m))
            max_delay_s += taxi_m / MEAN_TAXI_MPS
        hazards = self.iter_path_hazards(
            plan.route.path, 0.0, start_t, PLANNING_MARGINS, max_delay_s
        )
        return min(filter(None, hazards), key=lambda hazard: hazard.is_shower, default=None)

    def iter_path_hazards(
        self, path: FlightPath, along_m: float, t: float, margins: Margins, max_delay_s: float = 0.0
    ) -> Iterator[Hazard | None]:
        """As `iter_hazards`, for an aircraft that is at `along_m` at time `t`."""
        first_index = max(int(along_m / STEP_M), 0)
        points = resample_polyline(np.array(path.points[first_index:]), HAZARD_STEP_M)
        times_s = estimate_times_s(points, self._envelope, self._wind)
        return iter_hazards(self._weather, points, times_s, t, margins, max_delay_s)

    def _list_arrivals(self, snapshot: Snapshot, strip: Strip) -> list[Corridor]:
        wind_mps = self._wind.sample_strip_velocity(strip, snapshot.t)
        preferred = choose_corridor(strip, snapshot.position, wind_mps, departing=False)
        return [preferred, *_list_other_corridors(strip, preferred, wind_mps, departing=False)]

    def _list_departures(
        self, snapshot: Snapshot, inbound: Corridor
    ) -> Sequence[tuple[Strip, Corridor] | None]:
        wind_mps = snapshot.wind_mps
        if not (strip := self._find_current_site(snapshot)):
            return [None]
        preferred = choose_corridor(
            strip, inbound.points[-1], wind_mps, departing=True, facing_deg=snapshot.heading_deg
        )
        others = _list_other_corridors(strip, preferred, wind_mps, departing=True)
        return [(strip, corridor) for corridor in (preferred, *others)]

    def _find_current_site(self, snapshot: Snapshot) -> Strip | None:
        """Return the site that the aircraft stands on, or the water site that it can taxi to."""
        max_speed_mps = MAX_TAXI_MPS if snapshot.on_water else STATIONARY_MPS
        if not snapshot.wheels_down or snapshot.ground_speed_mps >= max_speed_mps:
            return None
        for site in self.usable_sites:
            if snapshot.on_water:
                if site.surface == "water" and is_within_taxi(
                    self._terrain, site, snapshot.position
                ):
                    return site
            elif site.contains_point(snapshot.east_m, snapshot.north_m, STRIP_MARGIN_M):
                return site
        return None

    def _build_plan(
        self,
        snapshot: Snapshot,
        strip: Strip,
        inbound: Corridor,
        departure: tuple[Strip, Corridor] | None,
        avoidance: WeatherAvoidance | None = None,
    ) -> FlightPlan:
        limits, position = self._limits, snapshot.position
        if departure:
            points = make_climb_out(*departure)
        elif snapshot.wheels_down:
            points = make_straight_segment(
                position, snapshot.heading_deg, OFF_STRIP_CLIMB_OUT_M, limits.climb_gradient
            )
        else:
            points = make_straight_segment(
                position, compute_track_deg(snapshot), limits.turn_radius_m + TURN_MARGIN_M
            )
        route = plan_route(
            self._terrain, points, inbound.points, limits, bool(departure), avoidance
        )
        return FlightPlan(route, strip, inbound, departure, avoidance is not None)

    def _clears_terrain(self, plan: FlightPlan, snapshot: Snapshot) -> bool:
        """A turn in a narrow valley can need more height than `plan_route` can gain."""
        outbound_m = OFF_STRIP_CLIMB_OUT_M * bool(snapshot.wheels_down)
        if plan.departure:
            outbound_m = FlightPath(make_climb_out(*plan.departure)).length_m
        inbound_count = round(FlightPath(plan.inbound.points).length_m / STEP_M)
        points = np.array(plan.route.path.points)[round(outbound_m / STEP_M) : -inbound_count]
        return self._is_above_terrain(points)

    def _is_above_terrain(self, points: FloatArray) -> bool:
        elevations_m = self._terrain.get_elevations_m(points[:, 0], points[:, 1])
        return bool((points[:, 2] - elevations_m >= MIN_CLEARANCE_M).all())


def _list_other_corridors(
    strip: Strip, preferred: Corridor, wind_mps: Vector, departing: bool
) -> list[Corridor]:
    return [
        corridor
        for corridor in strip.corridors
        if corridor is not preferred
        and compute_tailwind_mps(corridor, wind_mps, departing) <= MAX_TAILWIND_MPS
    ]
