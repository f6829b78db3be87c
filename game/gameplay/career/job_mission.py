"""The base mission for career jobs. A subclass for each job type adjusts the pay."""

import math
from collections.abc import Sequence

from game.autopilot.autopilot import Autopilot, fly_arrival
from game.autopilot.glide_path import make_glide_path
from game.autopilot.ground_manoeuvres import ControlSequence
from game.autopilot.manoeuvres import FlightController
from game.autopilot.site_manoeuvres import leave_site, park_at_site
from game.gameplay.career.load_sheet import LoadSheet
from game.gameplay.career.mission_props import MissionProp
from game.gameplay.course import RING_RADIUS_M, make_touchdown_marker
from game.gameplay.engine_hints import STOPPED_ENGINE_HEADLINES, can_restart_engine
from game.gameplay.hints import get_landing_hint, get_take_off_hint, is_on_ground
from game.gameplay.landing import STOPPED_MPS, Landing
from game.gameplay.mission import Mission
from game.gameplay.mission_types import Marker, MissionResult, Objective
from game.gameplay.site_guide import SiteGuide, is_site, make_site_start
from game.sim.events import Event
from game.sim.snapshot import Snapshot

ARRIVAL_MARGIN_M = 40.0  # a stop within this distance of the strip's edge counts as arrival
DOCK_MARGIN_M = 400.0  # every dock is within this distance of its lane
ADRIFT_MPS = 3.0
GATE_DISTANCE_M = 1100.0  # from the threshold to an optional ring that marks the approach
GATE_PASS_RADIUS_M, SHORT_FINAL_M = 120.0, 700.0
LANDING_BONUS = {"A": 0.15, "B": 0.08}
LOW_FUEL_S = 30.0
NOVICE_FLIGHTS, CHART_HINT_RANGE_M = 3, 1200.0

PayLine = tuple[str, str, int]  # label, detail, amount


class JobMission(Mission):
    """Flies plain freight and ferry jobs without subclassing. `result.score` is the pay."""

    def __init__(self, sheet: LoadSheet) -> None:
        self.sheet, self.job, course = sheet, sheet.job, sheet.job.course
        self.fee = self.job.compute_fee(sheet.unit_count)
        self.props: Sequence[MissionProp] = ()
        self.notifications: list[tuple[str, str]] = []  # (headline, detail) for the player
        self.snapshot = Snapshot(wheels_down=3)
        self.fuel_kg = sheet.fuel_kg
        self.has_run_rough = False  # latched, because other engine warnings take priority
        self._glide = make_glide_path(course.destination, course.inbound)
        self._touchdown_marker = make_touchdown_marker(course.destination, course.inbound)
        self._departure_position = course.departure.get_position(0.0)
        path = course.route.path
        gate_m = path.length_m - GATE_DISTANCE_M
        self._gate = Marker(
            "ring", path.get_position(gate_m), path.get_heading_deg(gate_m), RING_RADIUS_M
        )
        region, context = sheet.context.region, sheet.context
        start = make_site_start(region, course.departure, course.outbound)
        self._departure_guide, self._arrival_guide = (
            SiteGuide(region, site, sheet.envelope) if is_site(site) else None
            for site in (course.departure, course.destination)
        )
        markers = (self._gate, self._touchdown_marker)
        super().__init__(self.job.title, region, start, markers, gear=context.gear)
        self.init_state()
        self.objective = self.evaluate_objective(self.snapshot)

    def init_state(self) -> None:
        """Initialize a subclass's state, before the first objective is computed."""

    def drop_payload(self) -> None:
        """Handle a press of the drop key."""

    def on_tick(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        """Update a subclass's state. Called on every tick until the mission ends."""

    def format_status(self, snapshot: Snapshot) -> str:
        """Return a short status to show as the objective, or "" for the default."""
        return ""

    def compute_adjustment(self) -> PayLine | None:
        """Return the bonus or penalty to apply to the fee, if any."""
        return None

    def update_state(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        if not self.result:
            self.snapshot = snapshot
            capacity_kg = self.sheet.context.aircraft.mass.fuel_capacity_kg
            self.fuel_kg = snapshot.fuel_fraction * capacity_kg
            self.has_run_rough |= snapshot.engine_warning == "rough"
        super().update_state(snapshot, events)

    def update_progress(
        self, snapshot: Snapshot, events: Sequence[Event], landing: Landing | None
    ) -> None:
        self.on_tick(snapshot, events)
        if self.markers and self.markers[0] is self._gate:
            has_passed_gate = math.dist(snapshot.position, self._gate.position) < GATE_PASS_RADIUS_M
            touchdown_range_m = math.dist(snapshot.position, self._touchdown_marker.position)
            if has_passed_gate or touchdown_range_m < SHORT_FINAL_M:
                self.markers = (self._touchdown_marker,)
        guide = self._arrival_guide
        if guide and self.landings and self.has_arrived(snapshot):
            if landing:
                self.markers = guide.parking_markers
            if guide.is_parked(snapshot):
                self.complete_job()
            if self.result or guide.dock or snapshot.is_engine_running:
                return  # With no engine, the pilot can still paddle to the dock.
        is_afloat = snapshot.on_water and not snapshot.is_aground
        if snapshot.wheels_down and snapshot.ground_speed_mps <= (
            ADRIFT_MPS if is_afloat else STOPPED_MPS
        ):
            if self.landings and self.has_arrived(snapshot):
                self.complete_job()
            elif not snapshot.is_engine_running and not can_restart_engine(snapshot):
                headline = STOPPED_ENGINE_HEADLINES[snapshot.engine_state]
                self.result = MissionResult(False, headline, landing=landing)

    def has_arrived(self, snapshot: Snapshot) -> bool:
        site = self.job.destination
        is_near_dock = site.surface == "water" and (snapshot.on_water or snapshot.is_aground)
        margin_m = DOCK_MARGIN_M if is_near_dock else ARRIVAL_MARGIN_M
        return site.contains_point(snapshot.east_m, snapshot.north_m, margin_m)

    def complete_job(self) -> None:
        landing, name = self.landings[-1], self.job.destination.name
        pay_lines: list[PayLine] = []
        if self.fee:
            pay_lines.append(("Fee", self.job.kind.format_units(self.sheet.unit_count), self.fee))
        if adjustment := self.compute_adjustment():
            pay_lines.append(adjustment)
        earned = sum(money for _, _, money in pay_lines)
        if bonus := round(earned * LANDING_BONUS.get(landing.grade, 0.0)):
            pay_lines.append(("Landing", f"Grade {landing.grade}", bonus))
        succeeded = earned > 0 or not self.fee
        headline = f"Landed at {name}" if succeeded else f"Landed at {name}, with the job undone"
        self.markers = ()
        self.result = MissionResult(
            succeeded, headline, score=earned + bonus, score_rows=tuple(pay_lines), landing=landing
        )

    def evaluate_objective(self, snapshot: Snapshot) -> Objective:
        task = self.format_status(snapshot) or f"Land at {self.job.destination.name}"
        position = self.markers[0].position if self.markers else self._touchdown_marker.position
        envelope = self.sheet.arrival_envelope
        if objective := self.evaluate_site_departure(snapshot):
            return objective
        if is_on_ground(snapshot) and self.has_arrived(snapshot):
            if self._arrival_guide:
                return self._arrival_guide.evaluate_arrival(snapshot)
            return Objective(task, position, get_landing_hint(snapshot, envelope, self._glide))
        hint = "" if is_on_ground(snapshot) else get_landing_hint(snapshot, envelope, self._glide)
        return Objective(task, position, hint or self.get_general_hint(snapshot))

    def evaluate_site_departure(self, snapshot: Snapshot) -> Objective | None:
        """Return None unless the aircraft is on the water or snow that the job starts from."""
        guide, course = self._departure_guide, self.job.course
        if not guide or not is_on_ground(snapshot) or self.has_arrived(snapshot):
            return None
        is_near = course.departure.contains_point(*snapshot.position[:2], DOCK_MARGIN_M)
        return guide.evaluate_departure(snapshot, course.outbound) if is_near else None

    def get_general_hint(self, snapshot: Snapshot) -> str:
        endurance_s = self.fuel_kg / self.sheet.context.aircraft.engine.burn_kg_per_h * 3600
        if is_on_ground(snapshot):
            return get_take_off_hint(snapshot, self.sheet.envelope)
        if not snapshot.is_engine_running:
            return "The engine has stopped. Glide to open ground"
        if endurance_s < LOW_FUEL_S:
            return "Fuel is low. Ease the throttle back"
        if self.job.drop_zone or self.job.search_area:  # Subclass hints take priority.
            return ""
        is_novice = self.sheet.context.career.flight_count < NOVICE_FLIGHTS
        departure_range_m = math.dist(snapshot.position, self._departure_position)
        if is_novice and departure_range_m < CHART_HINT_RANGE_M:
            return "The gold line on the chart, {chart}, is a way through the hills"
        return ""

    def create_autopilot(self) -> Autopilot:
        return Autopilot(self.sheet.envelope, self.fly_route)

    def fly_route(self, manoeuvres: FlightController) -> ControlSequence:
        course = self.job.course
        yield from leave_site(manoeuvres, self.terrain, course.departure, course.outbound)
        yield from fly_arrival(manoeuvres, course.route, course.destination, course.inbound)
        yield from park_at_site(manoeuvres, self.terrain, course.destination)
