"""Free flight, with an optional destination that the player chooses. Every landing is graded."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from game.autopilot.autopilot import Autopilot
from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.glide_path import GlidePath, make_glide_path
from game.autopilot.inner_loop import compute_bearing_to
from game.autopilot.navigator import NavigationReport, fly_to_strip
from game.autopilot.route import choose_corridor
from game.autopilot.site_access import explain_unusable_site
from game.common.coordinates import Vector, wrap_angle_deg
from game.gameplay.air_start import AirStart
from game.gameplay.course import make_touchdown_marker
from game.gameplay.hints import get_landing_hint, get_take_off_hint, is_on_ground
from game.gameplay.landing import MIN_FLIGHT_HEIGHT_M, Landing
from game.gameplay.mission import Mission
from game.gameplay.mission_types import Objective
from game.gameplay.saved_state import State
from game.gameplay.site_guide import SiteGuide, is_site, make_site_start
from game.sim.events import Event, Touchdown
from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from game.world.strip import Strip
from game.world.terrain import Terrain

CHART_HINT = "Fly anywhere, or pick a destination with {chart}"
CHART_HINT_S = 25.0
BEHIND_DEG = 100.0
REPORT_HINT_S = 12.0
SITE_MARGIN_M = 150.0


class FreeFlight(Mission):
    destination: State[Strip | None]
    _glide_path: State[GlidePath | None]  # to `destination`
    _position: State[Vector]
    _t: State[float]
    _last_ground_strip: State[Strip]
    _arrival: State[SiteGuide | None]  # from a touchdown at a site until the aircraft is parked
    _departure: State[SiteGuide | None]  # from then until it is airborne
    _report: State[NavigationReport | None]  # the autopilot's latest

    def __init__(
        self,
        terrain: Terrain,
        envelope: FlightEnvelope,
        strip: Strip,
        environment: Environment,
        air_start: AirStart | None = None,
    ) -> None:
        """Without `air_start`, the flight starts on `strip`."""
        self._envelope = envelope
        self._position, self._t = strip.get_position(0.0), 0.0
        self.destination = self._glide_path = self._report = None
        self._last_ground_strip = strip
        outbound = choose_corridor(
            strip,
            self._position,
            environment.wind.sample_strip_velocity(strip, 0.0),
            departing=True,
        )
        if strip.surface == "water":
            outbound = strip.corridors[-1]  # The dock faces this one.
        start = make_site_start(terrain, strip, outbound)
        snapshot = Snapshot(0.0, *self._position, wheels_down=3)
        if air_start:
            start = air_start.create_initial_conditions(terrain, envelope)
            snapshot = Snapshot(0.0, *air_start.position, heading_deg=air_start.heading_deg)
        super().__init__(
            "Free flight", terrain, start, (), environment, envelope.aircraft.gear_kind
        )
        self._guides = [SiteGuide(terrain, site, envelope) for site in self.sites if is_site(site)]
        self._arrival = None
        self._departure = None if air_start else self._find_guide(strip.get_position(0.0))
        self.objective = self.evaluate_objective(snapshot)

    def set_destination(self, strip: Strip | None) -> None:
        self.destination, self.markers = strip, ()
        if strip:
            corridor = choose_corridor(
                strip,
                self._position,
                self.environment.wind.sample_strip_velocity(strip, self._t),
                departing=False,
            )
            self._glide_path = make_glide_path(strip, corridor)
            self.markers = (make_touchdown_marker(strip, corridor),)

    def update_progress(
        self, snapshot: Snapshot, events: Sequence[Event], landing: Landing | None
    ) -> None:
        if events and any(isinstance(event, Touchdown) for event in events):
            self._arrival = None if self._departure else self._find_guide(snapshot.position)
        if landing and landing.strip == self.destination:
            self.set_destination(None)
        if (guide := self._arrival) and snapshot.wheels_down:
            if landing and not self.destination:
                self.markers = guide.parking_markers
            # On water, full power means that the pilot is leaving again.
            if guide.is_parked(snapshot) or (guide.dock and snapshot.throttle == 1):
                self._arrival, self._departure = None, guide
                self.markers = self.markers if self.destination else ()
        elif (self._arrival or self._departure) and snapshot.clearance_m > MIN_FLIGHT_HEIGHT_M:
            self._arrival = self._departure = None
            self.markers = self.markers if self.destination else ()

    def evaluate_objective(self, snapshot: Snapshot) -> Objective:
        objective, report = self._get_navigation_objective(snapshot), self._report
        if report and (report.is_lasting or snapshot.t - report.t < REPORT_HINT_S):
            return replace(objective, hint=f"Autopilot: {report.text}")
        return objective

    def _get_navigation_objective(self, snapshot: Snapshot) -> Objective:
        self._position, self._t, envelope = snapshot.position, snapshot.t, self._envelope
        if is_on_ground(snapshot) and (objective := self._evaluate_site_objective(snapshot)):
            return objective
        take_off_hint = (
            ""
            if self.landings or snapshot.t > CHART_HINT_S
            else get_take_off_hint(snapshot, envelope)
        )
        if self.destination and self._glide_path:
            hint = get_landing_hint(snapshot, envelope, self._glide_path)
            if is_on_ground(snapshot) and not self.destination.contains_point(
                snapshot.east_m, snapshot.north_m
            ):
                hint = take_off_hint
            gear, season = envelope.aircraft.gear_kind, self.environment.season
            hint = explain_unusable_site(gear, self.destination, season) or hint
            return Objective(f"To {self.destination.name}", self._glide_path.mark, hint)
        strip = self._find_nearest(self.sites)
        label = "Nearest"
        if self._is_leaving(snapshot, strip):
            label, strip = "Next nearest", self._find_nearest_except(strip)
        hint = take_off_hint or (CHART_HINT if snapshot.t < CHART_HINT_S else "")
        return Objective(f"{label}: {strip.name}", strip.get_position(0.0), hint)

    def _evaluate_site_objective(self, snapshot: Snapshot) -> Objective | None:
        if self._arrival:
            return self._arrival.evaluate_arrival(snapshot)
        return self._departure.evaluate_departure(snapshot) if self._departure else None

    def _find_guide(self, position: Vector) -> SiteGuide | None:
        """Return the guide of the water or snow site at `position`."""
        return next(
            (g for g in self._guides if g.site.contains_point(*position[:2], SITE_MARGIN_M)), None
        )

    def create_autopilot(self) -> Autopilot:
        """Fly to the destination, or else to the second-nearest strip."""
        strip = self.destination or self._find_nearest_except(self._find_nearest(self.sites))
        return Autopilot(
            self._envelope,
            lambda controller: fly_to_strip(
                controller, self.terrain, strip, self.environment, self._store_report
            ),
        )

    def _store_report(self, report: NavigationReport) -> None:
        self._report = report

    def _is_leaving(self, snapshot: Snapshot, strip: Strip) -> bool:
        """Whether `strip` was just left. Pointing at it would suggest turning back."""
        if snapshot.wheels_down:
            self._last_ground_strip = strip
        bearing_deg = compute_bearing_to(snapshot, strip.get_position(0.0))
        behind = abs(wrap_angle_deg(bearing_deg - snapshot.heading_deg)) > BEHIND_DEG
        return strip is self._last_ground_strip and behind and not snapshot.wheels_down

    def _find_nearest_except(self, strip: Strip) -> Strip:
        others = [other for other in self.sites if other is not strip]
        return self._find_nearest(others or [strip])

    def _find_nearest(self, strips: Sequence[Strip]) -> Strip:
        east_m, north_m, _ = self._position
        return min(strips, key=lambda s: math.hypot(s.east_m - east_m, s.north_m - north_m))
