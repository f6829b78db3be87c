"""The closing pass: a timed flight over a pass, under a cloud base that is descending onto it."""

import math
from collections.abc import Sequence

import numpy as np

from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.flight_path import STEP_M, compute_offsets
from game.autopilot.ground_manoeuvres import ControlSequence
from game.autopilot.manoeuvres import FlightController
from game.autopilot.racing_line import compute_racing_speeds_mps, fly_racing_line
from game.common.coordinates import Vector
from game.common.units import TICKS_PER_S
from game.gameplay.challenges.medals import MedalThresholds
from game.gameplay.challenges.pass_course import (
    FIRST_RING_M,
    RING_SPACING_M,
    PassCourse,
    find_escape,
    find_pass_course,
)
from game.gameplay.course import place_rings
from game.gameplay.exercise import Exercise
from game.gameplay.hints import (
    SLOW_DOWN_HINT,
    TOO_SLOW_HINT,
    get_turn_hint,
    is_too_slow,
)
from game.gameplay.landing import Landing
from game.gameplay.mission_types import MissionResult, Objective
from game.gameplay.pattern_placement import make_airborne_start
from game.gameplay.ring_tracker import WING_MARGIN_M
from game.gameplay.saved_state import State
from game.gameplay.surface_hints import FULL_POWER
from game.gameplay.visibility_hints import CLOUD_ADVICE, get_cloud_above_hint
from game.sim.events import Event
from game.sim.snapshot import Snapshot
from game.world.environment import Environment, create_environment
from game.world.terrain import Terrain
from game.world.weather.config import CloudLowering, WeatherConfig
from game.world.weather.weather import STANDARD_TEMPERATURE_C
from game.world.wind import Wind

TITLE = "Closing pass"
HOUR, HEADWIND_MPS, GUST_MPS = 15.5, 2.0, 1.0
RING_RADIUS_M = 26.0
MISS_PENALTY_S = 5.0
CLOUD_PENALTY_RATIO, MAX_CLOUD_S = 3.0, 6.0  # seconds added for each second in cloud
# The turns limit Arcade's speed and the power limits Realistic's, so Arcade's times vary more.
PAR_RATIOS = {
    "arcade": MedalThresholds(1.03, 1.25, 1.8),
    "realistic": MedalThresholds(1.02, 1.1, 1.4),
}
# The time at which the base reaches the centre of the pass's ring / the par time to that ring.
CLOSING_PAR_RATIOS = {"arcade": 1.65, "realistic": 1.3}
START_SPEED_RATIO = 0.9  # of the mean speed that just gets through
PAR_GAP_M, END_GAP_M = 65.0, -70.0  # of the base above that ring, at the par time and at last
LOWERING_RADIUS_M, LOWERING_BEFORE_PASS_M = 2400.0, 500.0
COMMITTED_M = 700.0  # nearer to the pass than this, only the cloud itself ends the run
MAX_TURN_SPEED_MPS = 48.0  # a faster turn back does not fit in a valley
TURNED_BACK_M = 500.0  # the distance regained from the next ring
OPENING_HINT_S, MISS_HINT_S = 6.0, 2.5
_ENERGY_WINDOW = 41  # in points: an aircraft trades speed for height over this distance


def _compute_par_times_s(course: PassCourse, envelope: FlightEnvelope) -> tuple[float, float]:
    """Return the times to the pass and to the finish, limited by the turns and by the climb."""
    path = course.path
    performance = envelope.get_performance(path.get_position(course.pass_m / 2)[2])
    speeds_mps = np.linspace(performance.top_speed_mps, envelope.climb_speed_mps, 6)
    climbs_mps = [performance.solve_trim(speed, 1.0).climb_mps for speed in speeds_mps.tolist()]
    racing_mps = compute_racing_speeds_mps(envelope, path)
    gradients = [
        path.compute_gradient(index * STEP_M, _ENERGY_WINDOW * STEP_M)
        for index in range(len(racing_mps))
    ]
    climbing_mps = np.interp(gradients, np.maximum.accumulate(climbs_mps / speeds_mps), speeds_mps)
    times_s = np.cumsum(STEP_M / (np.minimum(racing_mps, climbing_mps) - HEADWIND_MPS))
    return times_s.item(round(course.pass_m / STEP_M)), times_s.item(
        round(course.finish_m / STEP_M)
    )


def compute_pass_thresholds(terrain: Terrain, envelope: FlightEnvelope) -> MedalThresholds:
    _, par_s = _compute_par_times_s(find_pass_course(terrain), envelope)
    return MedalThresholds(*(round(par_s * ratio) for ratio in PAR_RATIOS[envelope.model]))


def _create_environment(
    terrain: Terrain, course: PassCourse, par_s: float, closing_t: float
) -> Environment:
    path = course.path
    ring_alt_m = path.get_position(course.pass_m)[2]
    descent_mps = PAR_GAP_M / (closing_t - par_s)
    lowering = CloudLowering(
        *path.get_position(course.pass_m - LOWERING_BEFORE_PASS_M)[:2],
        LOWERING_RADIUS_M,
        ring_alt_m + descent_mps * closing_t,
        ring_alt_m + END_GAP_M,
        0.0,
        closing_t - END_GAP_M / descent_mps,
    )
    config = WeatherConfig(
        "overcast",
        cloud_base_m=lowering.start_base_m,
        cloud_cover=1.0,
        temperature_c=STANDARD_TEMPERATURE_C,
        lowering=lowering,
    )
    wind = Wind(path.get_heading_deg(course.pass_m), HEADWIND_MPS, GUST_MPS, terrain)
    return create_environment(terrain, config, hour=HOUR, wind=wind)


class ClosingPass(Exercise):
    """`completed_count` counts the rings that were flown through."""

    missed_count: State[int]
    cloud_s: State[float]
    _escape: State[tuple[str, Vector] | None]  # from `find_escape`, once the pass is out of reach
    _missed_t: State[float]
    _min_range_m: State[float]  # to the next ring

    def __init__(self, terrain: Terrain, envelope: FlightEnvelope) -> None:
        self.course = course = find_pass_course(terrain)
        path, pass_m = course.path, course.pass_m
        rings = place_rings(path, FIRST_RING_M, pass_m, RING_SPACING_M, RING_RADIUS_M)
        self._pass_index = len(rings) - 1
        rings += place_rings(path, pass_m, course.finish_m, RING_SPACING_M, RING_RADIUS_M)[1:]
        self._positions = [path.get_position(0.0), *(ring.position for ring in rings)]
        self._spacing_m = (pass_m - FIRST_RING_M) / self._pass_index
        par_s, _ = _compute_par_times_s(course, envelope)
        self.closing_t = CLOSING_PAR_RATIOS[envelope.model] * par_s
        self._top_speed_mps = envelope.get_performance(rings[0].position[2]).top_speed_mps
        self._turn_speed_mps = max(MAX_TURN_SPEED_MPS, envelope.climb_speed_mps)
        self.missed_count, self.cloud_s, self._escape = 0, 0.0, None
        self._missed_t, self._min_range_m = -math.inf, math.inf
        speed_mps = max(START_SPEED_RATIO * pass_m / self.closing_t, envelope.climb_speed_mps)
        start = make_airborne_start(terrain, envelope, path, speed_mps, flaps=0.0)
        environment = _create_environment(terrain, course, par_s, self.closing_t)
        super().__init__(TITLE, terrain, envelope, start, rings, environment)

    @property
    def _ring_index(self) -> int:
        return self.completed_count + self.missed_count

    def fly_program(self, controller: FlightController) -> ControlSequence:
        return fly_racing_line(controller, self.course.path)

    def update_progress(
        self, snapshot: Snapshot, events: Sequence[Event], landing: Landing | None
    ) -> None:
        self.cloud_s += snapshot.in_cloud / TICKS_PER_S
        if self.cloud_s > MAX_CLOUD_S:
            self.set_failure("Pressed on into the cloud", CLOUD_ADVICE)
        elif landing:
            self.set_failure("Landed on the course", "The rings count only in the air.")
        elif self._escape:
            self._check_turn_back(snapshot, self._positions[self._pass_index + 1])
        else:
            self._check_turn_back(snapshot, self.markers[0].position)
            self._check_ring(snapshot)
            if self._is_out_of_reach(snapshot) and snapshot.airspeed_mps <= self._turn_speed_mps:
                self._escape = find_escape(self.terrain, snapshot.position, snapshot.heading_deg)
                self.markers, self._min_range_m = (), math.inf

    def evaluate_objective(self, snapshot: Snapshot) -> Objective:
        name, index = self.course.mountain_pass.name, self._ring_index
        if self._escape:
            side, position = self._escape
            hint = f"{name} will close first. Turn back to the {side}, where there is room"
            return Objective("Turn back", position, hint)
        if self._is_out_of_reach(snapshot):
            hint = f"{SLOW_DOWN_HINT}. {name} will close first, and you need room to turn"
            return Objective("Slow down to turn back", self.markers[0].position, hint)
        remaining_s = math.ceil(self.closing_t - snapshot.t)
        text = f"The pass closes in {remaining_s} s" if remaining_s > 0 else "The pass is closing"
        if index > self._pass_index:
            text = "Through! Down to the finish"
        return Objective(text, self.markers[0].position, self._get_hint(snapshot))

    def _get_hint(self, snapshot: Snapshot) -> str:
        index = self._ring_index
        if snapshot.t < OPENING_HINT_S and snapshot.throttle < FULL_POWER:
            return f"Cloud is coming down on {self.course.mountain_pass.name}. Hold {{throttle_up}}"
        if hint := get_cloud_above_hint(snapshot, self.environment.weather):
            return hint
        if snapshot.t - self._missed_t < MISS_HINT_S:
            return f"Missed a ring: {MISS_PENALTY_S:g} s added"
        if is_too_slow(snapshot, self.envelope):
            return TOO_SLOW_HINT
        reach_m = snapshot.ground_speed_mps * (self.closing_t - snapshot.t)
        is_late = index <= self._pass_index and self._measure_remaining_m(snapshot) > reach_m
        if is_late and snapshot.throttle < FULL_POWER:
            return "At this speed the cloud wins. Hold {throttle_up}, or turn back"
        if len(self.markers) > 1:
            return get_turn_hint(snapshot, self.envelope, *self._positions[index : index + 3])
        return ""

    def _measure_remaining_m(self, snapshot: Snapshot) -> float:
        """Return the distance to the pass, through the remaining rings."""
        range_m = math.dist(snapshot.position, self.markers[0].position)
        return range_m + (self._pass_index - self._ring_index) * self._spacing_m

    def _check_ring(self, snapshot: Snapshot) -> None:
        """A ring that is passed at any distance is missed, so a short cut is a choice."""
        ring = self.markers[0]
        if compute_offsets(ring.position, ring.heading_deg, snapshot.position)[0] < 0:
            return
        if math.dist(ring.position, snapshot.position) <= ring.radius_m + WING_MARGIN_M:
            self.completed_count += 1
        else:
            self.missed_count, self._missed_t = self.missed_count + 1, snapshot.t
        self.markers, self._min_range_m = self.markers[1:], math.inf
        if not self.markers:
            self.result = self._create_finish_result(snapshot.t)

    def _is_out_of_reach(self, snapshot: Snapshot) -> bool:
        if self._ring_index > self._pass_index:
            return False
        reach_m = max(self._top_speed_mps * (self.closing_t - snapshot.t), COMMITTED_M)
        return self._measure_remaining_m(snapshot) > reach_m

    def _check_turn_back(self, snapshot: Snapshot, target: Vector) -> None:
        range_m = math.dist(snapshot.position[:2], target[:2])
        self._min_range_m = min(self._min_range_m, range_m)
        if range_m < self._min_range_m + TURNED_BACK_M or snapshot.in_cloud:
            return
        if self._ring_index > self._pass_index:
            self.set_failure("Left the course", "Beyond the pass, follow the rings to the finish.")
        else:
            advice = (
                "No medal, and no harm done. The pass will be there another day, and so will you."
            )
            self.result = MissionResult(True, "Turned back in good time", advice=advice)

    def _create_finish_result(self, t: float) -> MissionResult:
        miss_penalty_s = MISS_PENALTY_S * self.missed_count
        cloud_penalty_s = CLOUD_PENALTY_RATIO * self.cloud_s
        parts = [f"{miss_penalty_s:g} s for missed rings"] if miss_penalty_s else []
        parts += [f"{cloud_penalty_s:.1f} s for entering cloud"] if cloud_penalty_s else []
        return MissionResult(
            True,
            f"Through {self.course.mountain_pass.name} before it closed",
            advice=f"The time includes {' and '.join(parts)}." if parts else "",
            value=round(t + miss_penalty_s + cloud_penalty_s, 1),
        )
