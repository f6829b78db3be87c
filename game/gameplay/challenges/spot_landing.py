"""The spot landing: turn onto final through two rings, and touch down on the mark."""

import math
from collections.abc import Sequence

from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.ground_manoeuvres import ControlSequence
from game.autopilot.manoeuvres import FlightController
from game.autopilot.path_tracker import PathTracker
from game.gameplay.challenges.medals import MedalThresholds
from game.gameplay.course import make_touchdown_marker
from game.gameplay.exercise import Exercise
from game.gameplay.hints import get_landing_hint
from game.gameplay.landing import Landing
from game.gameplay.mission_types import Marker, MissionResult, Objective
from game.gameplay.pattern_placement import (
    PatternFrame,
    Waypoint,
    build_curve,
    find_pattern_frame,
    make_airborne_start,
)
from game.gameplay.ring_tracker import RingTracker, describe_miss
from game.gameplay.saved_state import State
from game.sim.events import Event, Touchdown
from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from game.world.terrain import Terrain

THRESHOLDS = MedalThresholds(3, 12, 40)  # metres from the mark, with penalties
HOUR = 19.0
STRIP_LENGTH_M = (280.0, 420.0)
RING_RADIUS_M = 22.0
HEADWIND_MPS = 2.0
AIM_PAST_M = 3.0  # at low speed, the autopilot touches down this far before its aiming point
# These penalties prevent a dive at the mark from winning.
MAX_FREE_SINK_MPS, PENALTY_M_PER_MPS, PENALTY_M_PER_BOUNCE = 1.5, 8.0, 5.0
MIN_REPORTED_PENALTY_M = 0.5


def _make_waypoints(frame: PatternFrame) -> list[Waypoint]:
    return [
        frame.make_waypoint(-700.0, 400.0, 100.0, -90.0),
        frame.make_waypoint(-700.0, 200.0, 88.0, -90.0),
        frame.make_waypoint(-500.0, 0.0, None),
    ]


class SpotLanding(Exercise):
    gates: State[RingTracker]
    _first_touchdown: State[Touchdown | None]

    def __init__(self, terrain: Terrain, envelope: FlightEnvelope) -> None:
        self._frame = frame = find_pattern_frame(
            terrain, STRIP_LENGTH_M, lambda frame: build_curve(_make_waypoints(frame)), "beach"
        )
        waypoints = _make_waypoints(frame)
        self._path, self._glide_path = build_curve(waypoints), frame.glide_path
        self._spot = make_touchdown_marker(frame.strip, frame.corridor)
        self.gates = RingTracker(
            [Marker("ring", *waypoint, RING_RADIUS_M) for waypoint in waypoints[1:]]
        )
        self._first_touchdown = None
        speed_mps = envelope.get_approach_speed_mps(frame.strip.elevation_m)
        start = make_airborne_start(terrain, envelope, self._path, speed_mps, flaps=1.0)
        markers = (*self.gates.remaining, self._spot)
        wind = frame.make_wind(terrain, 0.0, HEADWIND_MPS)
        super().__init__("Spot landing", terrain, envelope, start, markers, Environment(HOUR, wind))

    def fly_program(self, controller: FlightController) -> ControlSequence:
        tracker = PathTracker(controller, self._path)
        alt_m = self._frame.strip.elevation_m
        speed_mps = controller.envelope.get_approach_speed_mps(alt_m)
        while tracker.along_m < self._path.length_m:
            yield tracker.compute_controls(speed_mps, flaps=1.0)
        aim_m = self._frame.compute_ahead_m(self._spot.position) + AIM_PAST_M
        short_field_mps = controller.envelope.get_approach_speed_mps(
            alt_m, short_field=controller.inner_loop.gain_scale
        )
        yield from controller.fly_landing(self._frame.make_glide_path_at(aim_m), short_field_mps)

    def update_progress(
        self, snapshot: Snapshot, events: Sequence[Event], landing: Landing | None
    ) -> None:
        gates, ring = self.gates, self.markers[0]
        if gates.check_crossing(snapshot):
            self.markers, self.completed_count = (*gates.remaining, self._spot), gates.passed_count
        if events and not self._first_touchdown:
            self._first_touchdown = next(
                (event for event in events if isinstance(event, Touchdown)), None
            )
        if gates.missed_count:
            miss_direction, advice = describe_miss(ring, snapshot)
            self.set_failure(f"Went by {miss_direction} the ring", advice)
        elif self._first_touchdown and gates.remaining:
            self.set_failure("Came down before the rings", "Fly through both rings, then land.")
        elif landing and landing.touchdown != self._first_touchdown:
            self.set_failure("Touched and went around", "Only the first touch counts.", landing)
        elif landing and self.accept_landing(landing, self._frame.strip):
            self.markers, self.result = (), self._compute_result(landing)

    def evaluate_objective(self, snapshot: Snapshot) -> Objective:
        if self.gates.remaining:
            hint = "Turn in through both rings, slow and steady"
            return Objective(
                f"Ring {self.gates.passed_count + 1} of 2", self.gates.remaining[0].position, hint
            )
        default_hint = "Keep a little power on, and the winged circle on the mark"
        hint = get_landing_hint(snapshot, self.envelope, self._glide_path, default_hint)
        return Objective("Touch down on the mark", self._spot.position, hint)

    def _compute_result(self, landing: Landing) -> MissionResult:
        distance_m = math.dist(landing.touchdown.position[:2], self._spot.position[:2])
        sink_penalty_m = PENALTY_M_PER_MPS * max(landing.sink_mps - MAX_FREE_SINK_MPS, 0.0)
        penalty_m = sink_penalty_m + PENALTY_M_PER_BOUNCE * landing.bounce_count
        penalised = penalty_m > MIN_REPORTED_PENALTY_M
        advice = "A firm or bounced arrival has added to the distance." if penalised else ""
        headline = f"Landed at {self._frame.strip.name}"
        return MissionResult(
            True, headline, landing=landing, advice=advice, value=round(distance_m + penalty_m, 1)
        )
