"""The checkpoint run: take off, follow the rings through the valleys, land and stop."""

from collections.abc import Sequence
from functools import partial

from game.aircraft.aircraft_file import Aircraft
from game.autopilot.autopilot import fly_arrival, fly_departure
from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.glide_path import make_glide_path
from game.autopilot.ground_manoeuvres import ControlSequence
from game.autopilot.inner_loop import compute_bearing_to
from game.autopilot.manoeuvres import FlightController
from game.common.coordinates import wrap_angle_deg
from game.common.enums import FlightModelName
from game.common.math_utils import map_to_unit
from game.gameplay.course import get_course, make_course_rings, make_touchdown_marker
from game.gameplay.exercise import Exercise
from game.gameplay.flight_config import FlightConfig
from game.gameplay.hints import STEERING_HINT, get_landing_hint, get_take_off_hint, get_turn_hint
from game.gameplay.landing import Landing
from game.gameplay.mission_types import MissionResult, Objective
from game.gameplay.ring_tracker import RingTracker
from game.gameplay.saved_state import State
from game.sim.events import Event
from game.sim.initial_conditions import make_runway_start
from game.sim.snapshot import Snapshot
from game.sim.trajectory import MOVING_THRESHOLD_MPS
from game.world.environment import DEFAULT_ENVIRONMENT, Environment
from game.world.terrain import Terrain

RING_POINTS, TIME_POINTS, POINTS_PER_LANDING_POINT = 400, 200, 4
TAKE_OFF_AND_LANDING_S = 25.0  # par is this plus the course time at cruise speed
MAX_PAR_RATIO = 2.5  # the multiple of par at which the time points reach zero
STEERING_HINT_RING_COUNT = 2  # the steering hint is shown for this many rings
HALF_POWER = 0.6
# Above this heading error and this fraction of cruise speed, the aircraft may overshoot a ring.
OVERSHOOT_DEG, OVERSHOOT_SPEED_RATIO = 25.0, 0.9


class CheckpointRun(Exercise):
    rings: State[RingTracker]
    _first_moved_t: State[float | None]

    def __init__(
        self,
        terrain: Terrain,
        aircraft: Aircraft,
        leg: int = 0,
        model: FlightModelName = "arcade",
        environment: Environment = DEFAULT_ENVIRONMENT,
    ) -> None:
        self.course = course = get_course(terrain, leg)
        self.rings = RingTracker(make_course_rings(course))
        self._ring_positions = [ring.position for ring in self.rings.remaining]
        self._spot = make_touchdown_marker(course.destination, course.inbound)
        self._glide_path = make_glide_path(course.destination, course.inbound)
        self._shows_turn_hints = leg == 0
        self._first_moved_t = None
        start = make_runway_start(course.departure, corridor=course.outbound)
        title = f"{course.departure.name} to {course.destination.name}"
        markers = (*self.rings.remaining, self._spot)
        temperature_c = environment.weather.sea_level_temperature_c
        envelope = FlightEnvelope(aircraft, model, sea_level_temperature_c=temperature_c)
        super().__init__(title, terrain, envelope, start, markers, environment)
        self.objective = self.evaluate_objective(Snapshot(wheels_down=3))

    def update_progress(
        self, snapshot: Snapshot, events: Sequence[Event], landing: Landing | None
    ) -> None:
        if self._first_moved_t is None and snapshot.ground_speed_mps > MOVING_THRESHOLD_MPS:
            self._first_moved_t = snapshot.t
        if self.rings.check_crossing(snapshot):
            self.markers = (*self.rings.remaining, self._spot)
        if landing and landing.strip == self.course.destination:
            elapsed_s = snapshot.t - (self._first_moved_t or 0.0)
            self.markers, self.result = (), self._compute_result(elapsed_s, landing)

    def evaluate_objective(self, snapshot: Snapshot) -> Objective:
        rings, envelope = self.rings, self.envelope
        landing_hint = get_landing_hint(snapshot, envelope, self._glide_path)
        if not rings.remaining:
            stopped = snapshot.wheels_down and snapshot.ground_speed_mps < MOVING_THRESHOLD_MPS
            hint = (
                "Not there yet. Take off and land on the strip, or press {restart}"
                if stopped
                else landing_hint
            )
            return Objective(f"Land at {self.course.destination.name}", self._spot.position, hint)
        number = rings.total_count - len(rings.remaining) + 1
        hint = get_take_off_hint(snapshot, envelope)
        if not hint and len(rings.remaining) == 1:
            hint = landing_hint
        elif not hint and self._shows_turn_hints and number <= STEERING_HINT_RING_COUNT:
            hint = STEERING_HINT
        elif not hint and self._shows_turn_hints:
            hint = self._get_turning_hint(snapshot, number - 1)
        return Objective(
            f"Checkpoint {number} of {rings.total_count}", rings.remaining[0].position, hint
        )

    def fly_program(self, controller: FlightController) -> ControlSequence:
        course = self.course
        yield from fly_departure(controller, course.departure, course.outbound)
        yield from fly_arrival(controller, course.route, course.destination, course.inbound)

    def _get_turning_hint(self, snapshot: Snapshot, index: int) -> str:
        previous_ring, ring, next_ring = self._ring_positions[index - 1 : index + 2]
        error_deg = wrap_angle_deg(compute_bearing_to(snapshot, ring) - snapshot.heading_deg)
        if (
            abs(error_deg) < OVERSHOOT_DEG
            or snapshot.airspeed_mps < OVERSHOOT_SPEED_RATIO * self.envelope.cruise_speed_mps
        ):
            return get_turn_hint(snapshot, self.envelope, previous_ring, ring, next_ring)
        if snapshot.throttle > HALF_POWER:
            return "Ease off to half power with {throttle_down}: a slower turn is a tighter one"
        return "Hold {air_brake}: a slower turn is a tighter one"

    def _compute_result(self, elapsed_s: float, landing: Landing) -> MissionResult:
        rings = self.rings
        par_s = (
            self.course.route.path.length_m / self.envelope.cruise_speed_mps
            + TAKE_OFF_AND_LANDING_S
        )
        # Time points scale with the rings passed, so a short cut gains nothing.
        fraction = rings.passed_count / rings.total_count
        minutes, seconds = divmod(round(elapsed_s), 60)
        score_rows = (
            (
                "Checkpoints",
                f"{rings.passed_count} of {rings.total_count}",
                round(RING_POINTS * fraction),
            ),
            (
                "Time",
                f"{minutes}:{seconds:02}",
                round(TIME_POINTS * fraction * map_to_unit(elapsed_s / par_s, MAX_PAR_RATIO, 1.0)),
            ),
            ("Landing", f"Grade {landing.grade}", landing.score * POINTS_PER_LANDING_POINT),
        )
        headline = f"Landed at {self.course.destination.name}"
        score = sum(points for _, _, points in score_rows)
        if rings.passed_count < rings.total_count:
            return MissionResult(
                True,
                headline,
                score=score,
                score_rows=score_rows,
                landing=landing,
                advice="A medal takes every ring.",
            )
        return MissionResult(
            True, headline, score=score, score_rows=score_rows, landing=landing, value=score
        )


def create_checkpoint_config(
    terrain: Terrain,
    aircraft: Aircraft,
    leg: int = 0,
    environment: Environment = DEFAULT_ENVIRONMENT,
) -> FlightConfig:
    """Return a run that stores no record. The challenge, which stores records, is leg 0."""
    return FlightConfig(
        terrain,
        aircraft,
        partial(CheckpointRun, terrain, aircraft, leg, environment=environment),
        environment,
        create_next=partial(create_checkpoint_config, terrain, aircraft, leg + 1, environment),
    )
