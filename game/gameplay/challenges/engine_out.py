"""The engine-out challenge: a glide through a base turn to a gravel bar."""

import math
from collections.abc import Sequence

from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.flight_path import FlightPath
from game.autopilot.forced_landing import (
    fly_forced_landing,
    get_glide_speed_mps,
    make_power_off_path,
    replace_gradient,
)
from game.autopilot.glide_path import GlidePath
from game.autopilot.ground_manoeuvres import ControlSequence
from game.autopilot.manoeuvres import FlightController
from game.common.coordinates import convert_heading_to_vector
from game.gameplay.challenges.medals import MedalThresholds
from game.gameplay.course import make_touchdown_marker
from game.gameplay.exercise import Exercise
from game.gameplay.hints import (
    FAST_SPEED_RATIO,
    FLARE_HEIGHT_M,
    can_lower_flaps,
    get_roll_out_hint,
    is_on_ground,
)
from game.gameplay.landing import Landing
from game.gameplay.mission_types import MissionResult, Objective
from game.gameplay.pattern_placement import (
    PatternFrame,
    Waypoint,
    build_curve,
    find_pattern_frame,
    make_airborne_start,
)
from game.sim.events import Event
from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from game.world.terrain import Terrain

# Landing scores. Arcade glides much more steeply, so its flare is harder.
THRESHOLDS = {"arcade": MedalThresholds(88, 72, 40), "realistic": MedalThresholds(93, 72, 40)}
HOUR = 9.0
STRIP_LENGTH_M = (260.0, 400.0)
FINAL_M, TURN_RADIUS_M, BASE_M = 550.0, 220.0, 560.0
TURN_DEG = 50.0  # with a larger turn, the strip is outside the view at the start
PLACEMENT_GRADIENT = 0.13  # no aircraft's gradient is lower, so one placement suits all aircraft
HIGH_HEIGHT_RATIO, LOW_HEIGHT_RATIO = 1.25, 0.8  # multiples of the glide path's height
MIN_DIVE_HEIGHT_M = 40.0  # below this height, a long landing is safer than a dive
FLARE_BEFORE_S = 1.7  # time to the ground; an earlier flare runs out of speed while still high
STRAIGHT_IN_M = 100.0
SLOW_SPEED_RATIO = 0.9  # multiple of the approach speed
FAST_HINT_OFF_RATIO = 1.1  # hysteresis below FAST_SPEED_RATIO, so that the hint does not flicker
MIN_REMAINING_M = 20.0
LINED_UP_M = 100.0  # distance before the start of the final approach

_FAST_HINT = "Spend spare speed with {flaps_down} and {air_brake}"
_HIGH_HINT = "High. Lower the flaps with {flaps_down}, hold {air_brake}, and dive"
_LOW_HINT = "Low. Keep the flaps up, and cut the corner"
_FLAPLESS_HINTS = {
    _FAST_HINT: "Spend spare speed with {air_brake}",
    _HIGH_HINT: "High. Hold {air_brake}, and dive",
    _LOW_HINT: "Low. Cut the corner",
}


def _build_pattern(frame: PatternFrame, glide_path: GlidePath) -> FlightPath:
    """Return a path of a base leg, a turn, and the start of the final approach."""
    final_m = glide_path.compute_offsets_m(*frame.get_position(-FINAL_M)[:2])[0]
    sin, cos = convert_heading_to_vector(TURN_DEG)
    turn_m = math.radians(TURN_DEG) * TURN_RADIUS_M
    ahead_m, right_m = -FINAL_M - TURN_RADIUS_M * sin, TURN_RADIUS_M * (1 - cos)
    corners = (
        (ahead_m - BASE_M * cos, right_m + BASE_M * sin, -TURN_DEG, final_m + turn_m + BASE_M),
        (ahead_m, right_m, -TURN_DEG, final_m + turn_m),
        (-FINAL_M, 0.0, 0.0, final_m),
        (STRAIGHT_IN_M - FINAL_M, 0.0, 0.0, final_m - STRAIGHT_IN_M),
    )
    return build_curve(
        [
            Waypoint(
                (*frame.get_position(ahead_m, right_m)[:2], glide_path.compute_alt_m(remaining_m)),
                frame.get_heading_deg(turn_deg),
            )
            for ahead_m, right_m, turn_deg, remaining_m in corners
        ]
    )


def _build_placement_pattern(frame: PatternFrame) -> FlightPath:
    return _build_pattern(frame, replace_gradient(frame.glide_path, PLACEMENT_GRADIENT))


class EngineOut(Exercise):
    fuel_kg = 0.0

    def __init__(self, terrain: Terrain, envelope: FlightEnvelope) -> None:
        self._frame = frame = find_pattern_frame(
            terrain, STRIP_LENGTH_M, _build_placement_pattern, "gravel_bar"
        )
        self._glide_path = make_power_off_path(frame.glide_path, envelope)
        self._path = _build_pattern(frame, self._glide_path)
        speed_mps = get_glide_speed_mps(envelope, frame.strip.elevation_m)
        start = make_airborne_start(terrain, envelope, self._path, speed_mps, flaps=0.0)
        spot = make_touchdown_marker(frame.strip, frame.corridor)
        super().__init__("Engine out", terrain, envelope, start, (spot,), Environment(HOUR))

    def fly_program(self, controller: FlightController) -> ControlSequence:
        return fly_forced_landing(controller, self._path, self._glide_path)

    def update_progress(
        self, snapshot: Snapshot, events: Sequence[Event], landing: Landing | None
    ) -> None:
        if landing and self.accept_landing(landing, self._frame.strip):
            self.markers = ()
            headline = f"Glided in to {self._frame.strip.name}"
            self.result = MissionResult(
                True, headline, score=landing.score, landing=landing, value=landing.score
            )

    def evaluate_objective(self, snapshot: Snapshot) -> Objective:
        """Point at the final entry first: a direct track arrives high and across the strip."""
        name, hint = self._frame.strip.name, self._get_hint(snapshot)
        remaining_m, _ = self._glide_path.compute_offsets_m(snapshot.east_m, snapshot.north_m)
        final_entry = self._path.get_position(self._path.length_m)
        if remaining_m > self._glide_path.compute_offsets_m(*final_entry[:2])[
            0
        ] + LINED_UP_M and hint != self._adapt_hint(_LOW_HINT, snapshot):
            return Objective(f"Line up with {name}", final_entry, hint)
        return Objective(f"Glide to {name}", self._glide_path.mark, hint)

    def _adapt_hint(self, hint: str, snapshot: Snapshot) -> str:
        return hint if can_lower_flaps(snapshot, self.envelope) else _FLAPLESS_HINTS[hint]

    def _get_hint(self, snapshot: Snapshot) -> str:
        if is_on_ground(snapshot):
            return get_roll_out_hint(snapshot, self.envelope)
        if snapshot.clearance_m < max(2 * FLARE_HEIGHT_M, -snapshot.v_up_mps * FLARE_BEFORE_S):
            return "Raise the nose with {pitch_up} until nearly level, and let it settle"
        approach_mps = self.envelope.get_approach_speed_mps(snapshot.alt_m)
        if snapshot.airspeed_mps < SLOW_SPEED_RATIO * approach_mps:
            return "Too slow. Lower the nose with {pitch_down}: height is your only fuel"
        remaining_m, right_m = self._glide_path.compute_offsets_m(snapshot.east_m, snapshot.north_m)
        mark_m = self._glide_path.mark[2]
        slope_m = self._glide_path.compute_alt_m(abs(remaining_m) + abs(right_m) + MIN_REMAINING_M)
        height_ratio = (snapshot.alt_m - mark_m) / (slope_m - mark_m)
        if height_ratio > HIGH_HEIGHT_RATIO and snapshot.clearance_m > MIN_DIVE_HEIGHT_M:
            return self._adapt_hint(_HIGH_HINT, snapshot)
        if height_ratio < LOW_HEIGHT_RATIO:
            return self._adapt_hint(_LOW_HINT, snapshot)
        if snapshot.clearance_m <= MIN_DIVE_HEIGHT_M:
            return "Nearly there. Keep your speed for the flare"
        fast_hint = self._adapt_hint(_FAST_HINT, snapshot)
        max_ratio = FAST_HINT_OFF_RATIO if self.objective.hint == fast_hint else FAST_SPEED_RATIO
        if snapshot.airspeed_mps > max_ratio * approach_mps:
            return fast_hint
        return "Follow the pointer down"
