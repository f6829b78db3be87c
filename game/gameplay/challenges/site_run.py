"""Timed runs to a site: in to a small lake's dock, or in and out of a high snowfield."""

import math
from collections.abc import Sequence
from typing import Literal

from game.aircraft.gear_fitting import fit_gear
from game.autopilot.autopilot import fly_arrival
from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.flight_path import FlightPath
from game.autopilot.ground_manoeuvres import ControlSequence
from game.autopilot.manoeuvres import FlightController
from game.autopilot.route import Route
from game.autopilot.site_manoeuvres import leave_site, park_at_site
from game.common.enums import GearKind
from game.common.errors import InputError
from game.gameplay.challenges.medals import MedalThresholds
from game.gameplay.course import make_touchdown_marker
from game.gameplay.exercise import Exercise
from game.gameplay.hints import get_landing_hint, is_on_ground
from game.gameplay.landing import Landing
from game.gameplay.mission_types import Marker, MissionResult, Objective
from game.gameplay.pattern_placement import PatternFrame, make_airborne_start
from game.gameplay.saved_state import State
from game.gameplay.site_guide import SiteGuide
from game.sim.events import Event
from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from game.world.sites.availability import get_small_lake
from game.world.strip import Strip
from game.world.terrain import Terrain

LAKE_TITLE, SNOWFIELD_TITLE = "Small lake", "High snowfield"
PENALTY_S_PER_POINT = 0.5  # of the landing's score, so that a dive at the mark cannot win
START_M, GATE_M, GATE_RADIUS_M = 1000.0, 500.0, 24.0  # from the threshold
FINISH_HEIGHT_M = 15.0
# The par time's estimates of a good pilot's run on the surface.
RUN_OUT_S, PAR_TAXI_MPS, PAR_SLIDE_MPS = 5.0, 6.0, 9.0
DOCKING_S, TURN_ROUND_S = {"arcade": 10.0, "realistic": 35.0}, {"arcade": 13.0, "realistic": 16.0}
THRESHOLD_RATIOS = (1.0, 1.4, 2.4)  # of the par time


class SiteRun(Exercise):
    _phase: State[Literal["landing", "parking", "leaving"]]

    def __init__(
        self,
        title: str,
        terrain: Terrain,
        envelope: FlightEnvelope,
        gear: GearKind,
        site: Strip | None,
        hour: float,
        wind: tuple[float, float],
    ) -> None:
        """`envelope` is on wheels. `wind` is (from_deg, speed_mps), where 0 is a headwind."""
        if not site:
            raise InputError(f"this region has no {title.lower()}")
        envelope = FlightEnvelope(fit_gear(envelope.aircraft, gear), envelope.model)
        self._frame = frame = PatternFrame(site, site.corridors[0])
        self._guide = SiteGuide(terrain, site, envelope)
        corridor = FlightPath(frame.corridor.points)
        distances_m = range(round(START_M), -1, -25)
        self._path = FlightPath([corridor.get_position(distance_m) for distance_m in distances_m])
        self._speed_mps = envelope.get_approach_speed_mps(site.elevation_m)
        start = make_airborne_start(terrain, envelope, self._path, self._speed_mps, flaps=1.0)
        markers = (
            Marker("ring", *frame.make_waypoint(-GATE_M, 0.0, None), GATE_RADIUS_M),
            make_touchdown_marker(site, frame.corridor),
            *self._guide.parking_markers,
        )
        environment = Environment(hour, frame.make_wind(terrain, *wind))
        super().__init__(title, terrain, envelope, start, markers, environment)
        self._phase = "landing"

    def compute_thresholds(self) -> MedalThresholds:
        frame, dock = self._frame, self._guide.dock
        mark_m = frame.compute_ahead_m(frame.glide_path.mark)
        par_s = (START_M + mark_m) / self._speed_mps
        if dock:
            settled = frame.get_position(mark_m + RUN_OUT_S * self._speed_mps)
            par_s += 2 * RUN_OUT_S + math.dist(settled, dock.berth_position) / PAR_TAXI_MPS
            par_s += DOCKING_S[self.envelope.model]
        else:
            par_s += (frame.strip.length_m - mark_m) / PAR_SLIDE_MPS + TURN_ROUND_S[
                self.envelope.model
            ]
        return MedalThresholds(*(round(ratio * par_s) for ratio in THRESHOLD_RATIOS))

    def fly_program(self, controller: FlightController) -> ControlSequence:
        site, corridor, _ = self._frame
        yield from fly_arrival(controller, Route(self._path, 0), site, corridor)
        yield from park_at_site(controller, self.terrain, site)
        if not self._guide.dock:
            yield from leave_site(controller, self.terrain, site, corridor)
            yield from controller.fly_straight_climb(controller.snapshot.heading_deg)

    def update_progress(
        self, snapshot: Snapshot, events: Sequence[Event], landing: Landing | None
    ) -> None:
        frame = self._frame
        if self._phase == "landing":
            if (
                self.markers[0].kind == "ring"
                and frame.compute_ahead_m(snapshot.position) > -GATE_M
            ):
                self.markers = self.markers[1:]
            if landing and self.accept_landing(landing, frame.strip):
                self._phase, self.markers = "parking", self.markers[1:]
        elif self._phase == "parking" and self._guide.is_parked(snapshot):
            self._phase, self.markers = "leaving", ()
            self.completed_count += 1
            if self._guide.dock:
                self._finish_run(f"Tied up at {frame.strip.name}", snapshot.t)
        elif self._phase == "leaving" and snapshot.clearance_m > FINISH_HEIGHT_M:
            self._finish_run(f"In and out of {frame.strip.name}", snapshot.t)

    def evaluate_objective(self, snapshot: Snapshot) -> Objective:
        frame = self._frame
        if self._phase == "leaving":
            return self._guide.evaluate_departure(snapshot, frame.corridor)
        if self._phase == "parking" or is_on_ground(snapshot):
            return self._guide.evaluate_arrival(snapshot)
        hint = get_landing_hint(snapshot, self.envelope, frame.glide_path)
        return Objective(f"Land at {frame.strip.name}", self.markers[0].position, hint)

    def _finish_run(self, headline: str, t: float) -> None:
        landing = self.landings[0]
        penalty_s = PENALTY_S_PER_POINT * (100 - landing.score)
        advice = f"The landing has added {penalty_s:g} s." if penalty_s else ""
        self.result = MissionResult(
            True, headline, landing=landing, advice=advice, value=round(t + penalty_s, 1)
        )


def create_lake_run(terrain: Terrain, envelope: FlightEnvelope) -> SiteRun:
    """A region with no lake uses its shortest lane."""
    site = get_small_lake(terrain) or min(
        terrain.water_sites, key=lambda site: site.length_m, default=None
    )
    return SiteRun(LAKE_TITLE, terrain, envelope, "floats", site, 16.0, (35.0, 2.5))


def create_snowfield_run(terrain: Terrain, envelope: FlightEnvelope) -> SiteRun:
    site = max(terrain.snowfields, key=lambda site: site.elevation_m, default=None)
    return SiteRun(SNOWFIELD_TITLE, terrain, envelope, "skis", site, 15.0, (90.0, 1.0))
