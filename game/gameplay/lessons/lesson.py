"""The mission for a lesson: it prompts each step and checks whether the step is passed."""

import math
from collections.abc import Sequence

import msgspec

from game.aircraft.aircraft_file import load_aircraft
from game.aircraft.gear_fitting import fit_gear
from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.ground_manoeuvres import ControlSequence
from game.autopilot.manoeuvres import FlightController
from game.common.controls import Controls
from game.common.coordinates import wrap_angle_deg
from game.common.enums import DEFAULT_AIRCRAFT, FlightModelName
from game.common.math_utils import map_to_unit
from game.common.units import TICKS_PER_S
from game.gameplay.exercise import Exercise
from game.gameplay.hints import (
    FAST_SPEED_RATIO,
    FLAPS_DOWN,
    SLOW_DOWN_HINT,
    TOO_SLOW_HINT,
    get_flaps_down_hint,
    get_landing_hint,
    get_pattern_speed_hint,
    get_slow_down_hint,
    get_take_off_hint,
    is_on_ground,
    is_too_slow,
)
from game.gameplay.landing import MIN_FLIGHT_HEIGHT_M, STOPPED_MPS, Landing
from game.gameplay.lessons.demonstration import fly_demonstration, get_target_speed_mps
from game.gameplay.lessons.lesson_config import LessonConfig, LessonStep
from game.gameplay.lessons.lesson_placement import build_layout, create_lesson_environment
from game.gameplay.lessons.site_steps import SITE_STEP_KINDS, SiteSteps
from game.gameplay.mission_types import Marker, MissionResult, Objective, Pilot
from game.gameplay.pattern_placement import make_airborne_start
from game.gameplay.ring_tracker import RingTracker, describe_miss
from game.gameplay.saved_state import State
from game.gameplay.visibility_hints import CLOUD_ADVICE, get_cloud_above_hint
from game.sim.events import Damage, Event
from game.sim.initial_conditions import InitialConditions
from game.sim.snapshot import Snapshot
from game.world.terrain import Terrain

# The throttle limit is zero at the first speed and greatest at the second. Realistic has lower
# speeds because its turns are wider.
TAXI_LIMIT_MPS = {"arcade": (8.0, 5.0), "realistic": (6.0, 3.5)}
TAXI_ACCELERATION_MPS2 = 2.2
STRIP_MARGIN_M = 4.0
ROLLING_MPS, MAX_TAXI_HEIGHT_M = 5.0, 1.0
MIN_PROMPT_S = 3.0  # a step's prompt is shown this long before a non-urgent correction
WARNING_SPEED_RATIO = 0.94  # fraction of `slow_limit_mps`, so that a warning precedes failure
MAX_CLOUD_S = 5.0
TURNED_BACK_DEG = 35.0  # from the heading of a `turn_back` step
START_SPEED_RATIO = 1.25  # multiple of `slow_limit_mps`, if the first step is to slow down


class Lesson(Exercise):
    _step_start_t: State[float]
    _ring_tracker: State[RingTracker]
    _cloud_s: State[float]

    def __init__(self, terrain: Terrain, config: LessonConfig, model: FlightModelName) -> None:
        self.config, self._layout = config, build_layout(terrain, config)
        self._frame = frame = self._layout.frame
        self._glide_path = frame.glide_path
        aircraft = fit_gear(load_aircraft(DEFAULT_AIRCRAFT), config.gear)
        envelope, point = FlightEnvelope(aircraft, model), config.start
        self._site_steps = None if config.gear == "wheels" else SiteSteps(terrain, frame, envelope)
        approach_mps = envelope.get_approach_speed_mps(frame.strip.elevation_m)
        # Indicated, because the player compares it with the HUD.
        self.slow_limit_mps = (
            FAST_SPEED_RATIO * approach_mps * envelope.get_indicated_ratio(frame.strip.elevation_m)
        )
        if config.starts_airborne:
            speed_mps = get_target_speed_mps(envelope, point, frame.strip.elevation_m)
            if config.steps[0].slow and not point.slow:
                speed_mps = max(speed_mps, START_SPEED_RATIO * FAST_SPEED_RATIO * approach_mps)
            flaps = float(point.flaps == "down")
            start = make_airborne_start(terrain, envelope, self._layout.path, speed_mps, flaps)
        elif self._site_steps:
            start = self._site_steps.start
        else:
            east_m, north_m, _ = frame.get_position(point.ahead_m, point.right_m)
            start = InitialConditions(
                east_m, north_m, frame.get_heading_deg(point.heading_deg), parking_brake=True
            )
        environment = create_lesson_environment(terrain, config, frame)
        super().__init__(config.name, terrain, envelope, start, (), environment)
        self._cloud_s = 0.0
        self._begin_step(0.0)
        self.objective = self.evaluate_objective(Snapshot(wheels_down=3))

    @property
    def step(self) -> LessonStep:
        return self.config.steps[min(self.completed_count, len(self.config.steps) - 1)]

    def fly_program(self, controller: FlightController) -> ControlSequence:
        return fly_demonstration(controller, self.terrain, self.config, self._layout)

    def wrap_player(self, player: Pilot) -> Pilot:
        return _ThrottleLimitedPilot(super().wrap_player(player), self)

    def limit_throttle(self, controls: Controls, snapshot: Snapshot) -> Controls:
        """Limit the throttle by ground speed during the taxiing steps."""
        if self.step.kind not in ("arch", "stop"):
            return controls
        max_mps2 = (
            map_to_unit(snapshot.ground_speed_mps, *TAXI_LIMIT_MPS[self.envelope.model])
            * TAXI_ACCELERATION_MPS2
        )
        throttle = min(controls.throttle, max_mps2 / self.envelope.thrust_mps2)
        return msgspec.structs.replace(controls, throttle=throttle)

    def update_progress(
        self, snapshot: Snapshot, events: Sequence[Event], landing: Landing | None
    ) -> None:
        self._cloud_s += snapshot.in_cloud / TICKS_PER_S
        if self._cloud_s > MAX_CLOUD_S:
            self.set_failure("Flew into the cloud", CLOUD_ADVICE)
            return
        if self.step.kind == "turn_back":
            error_deg = wrap_angle_deg(snapshot.heading_deg - self._marker.heading_deg)
            done = abs(error_deg) < TURNED_BACK_DEG and not snapshot.in_cloud
        elif self.step.kind == "land":
            done = self._check_landing_step(snapshot, landing)
        elif self.step.kind == "ring":
            done = self._check_ring_step(snapshot)
        elif self._site_steps:
            done = self._site_steps.is_passed(self.step, snapshot)
        else:
            done = self._check_ground_limits(snapshot, events) and self._check_ground_step(snapshot)
        if not done:
            return
        self.completed_count += 1
        if self.completed_count < len(self.config.steps):
            self._begin_step(snapshot.t)
        else:
            self.markers = ()
            landing = self.landings[-1] if self.landings else None
            self.result = MissionResult(True, self.step.praise or "Lesson passed", landing=landing)

    def evaluate_objective(self, snapshot: Snapshot) -> Objective:
        step = self.step
        is_landed = step.kind == "land" and is_on_ground(snapshot)
        if self._site_steps and (step.kind in SITE_STEP_KINDS or is_landed):
            return self._site_steps.evaluate_objective(step, snapshot)
        if step.kind == "land":
            hint = get_landing_hint(snapshot, self.envelope, self._glide_path, step.prompt)
        elif step.kind == "take_off" and snapshot.ground_speed_mps > ROLLING_MPS:
            hint = get_take_off_hint(snapshot, self.envelope) or step.prompt
        elif step.has_ring:
            hint = get_cloud_above_hint(snapshot, self.environment.weather)
            hint = hint or self._get_correction_hint(snapshot) or step.prompt
        elif step.kind == "stop" and snapshot.ground_speed_mps < STOPPED_MPS:
            hint = "Not there yet. Roll on into the circle with a tap of {throttle_up}"
        else:
            hint = step.prompt
        return Objective(step.goal, self._marker.position, hint)

    @property
    def _marker(self) -> Marker:
        """The current step's marker. For a take-off step, the next ring."""
        return self.markers[0]

    def _begin_step(self, t: float) -> None:
        self._step_start_t = t
        self.markers = tuple(
            marker for marker in self._layout.markers[self.completed_count :] if marker
        )
        if self._site_steps and self.step.kind in ("land", "park"):
            self.markers += self._site_steps.guide.parking_markers
        self._ring_tracker = RingTracker(self.markers[:1], on_ground=self.step.kind == "arch")

    def _check_ground_limits(self, snapshot: Snapshot, events: Sequence[Event]) -> bool:
        if events and any(isinstance(event, Damage) for event in events):
            self.set_failure(
                "Something broke", "Be gentle with {brake} and {pitch_down} on the ground."
            )
        elif snapshot.wheels_down and not self._frame.strip.contains_point(
            *snapshot.position[:2], STRIP_MARGIN_M
        ):
            self.set_failure(
                "Ran off the strip", "Steer with short taps of {yaw_left} and {yaw_right}."
            )
        elif self.step.kind != "take_off" and snapshot.clearance_m > MAX_TAXI_HEIGHT_M:
            self.set_failure("Took off too soon", "Taxi at a trot: ease off with {throttle_down}.")
        return not self.result

    def _check_ground_step(self, snapshot: Snapshot) -> bool:
        step = self.step
        if step.kind == "take_off":
            return snapshot.clearance_m > MIN_FLIGHT_HEIGHT_M
        if step.kind == "arch":
            if self._ring_tracker.check_crossing(snapshot) and self._ring_tracker.missed_count:
                advice = "Aim the nose at its middle with {yaw_left} and {yaw_right}."
                self.set_failure("Went by outside the arch", advice)
            return bool(self._ring_tracker.passed_count)
        if self._frame.compute_ahead_m(snapshot.position) > step.ahead_m + step.radius_m:
            advice = "Close the throttle with {throttle_down} well before it, then hold {brake}."
            self.set_failure("Rolled past the circle", advice)
        inside = math.dist(snapshot.position[:2], self._marker.position[:2]) < step.radius_m
        return inside and snapshot.ground_speed_mps < STOPPED_MPS

    def _check_ring_step(self, snapshot: Snapshot) -> bool:
        step = self.step
        if snapshot.wheels_down:
            advice = "Add power with {throttle_up} first, then raise the nose with {pitch_up}."
            self.set_failure(f"The {self.config.gear} touched", advice)
        elif not self._ring_tracker.check_crossing(snapshot):
            return False
        elif self._ring_tracker.missed_count:
            miss_direction, advice = describe_miss(self._marker, snapshot)
            self.set_failure(f"Went by {miss_direction} the ring", advice)
        elif step.slow and snapshot.indicated_airspeed_mps > self.slow_limit_mps:
            self.set_failure(
                "Too fast at the ring", f"{SLOW_DOWN_HINT}, until you are under [slow]."
            )
        elif hint := self._get_flaps_hint(snapshot):
            self.set_failure(f"The flaps were not {step.flaps}", f"{hint} before the ring.")
        return not self.result

    def _check_landing_step(self, snapshot: Snapshot, landing: Landing | None) -> bool:
        strip = self._frame.strip
        if (
            not snapshot.wheels_down
            and self._frame.compute_ahead_m(snapshot.position) > strip.length_m
        ):
            advice = "Close the throttle with {throttle_down} over the threshold, and let it sink."
            self.set_failure("Flew past the strip", advice)
        if not (landing and self.accept_landing(landing, strip)):
            return False
        if landing.score < self.step.min_score:
            self.set_failure("Down, but not yet well enough", "", landing)
        return not self.result

    def _get_correction_hint(self, snapshot: Snapshot) -> str:
        if snapshot.stall:
            return "Too slow! Lower the nose with {pitch_down} and add power with {throttle_up}"
        if is_too_slow(snapshot, self.envelope):
            return TOO_SLOW_HINT
        slow_enough = snapshot.indicated_airspeed_mps <= self.slow_limit_mps
        if self.step.slow and slow_enough and "{air_brake}" in self.step.prompt:
            return "Slow enough. Let go of {air_brake}, and keep a little power on"
        if snapshot.t - self._step_start_t < MIN_PROMPT_S:
            return ""
        true_limit_mps = self.slow_limit_mps / self.envelope.get_indicated_ratio(snapshot.alt_m)
        if self.step.slow and not slow_enough:
            hint = get_slow_down_hint(snapshot, self.envelope, true_limit_mps)
            return f"{hint}, to under [slow]"
        warning_mps = WARNING_SPEED_RATIO * true_limit_mps
        near_limit = get_slow_down_hint(snapshot, self.envelope, warning_mps) == SLOW_DOWN_HINT
        if self.step.slow and near_limit:
            return self._get_flaps_hint(snapshot) or "Slow down a little: a tap of {throttle_down}"
        steps = self.config.steps[self.completed_count :]
        if any(step.kind == "land" or step.right_m or step.heading_deg for step in steps):
            return get_pattern_speed_hint(snapshot, self.envelope) or self._get_flaps_hint(snapshot)
        return self._get_flaps_hint(snapshot)  # A straight climb needs no speed hint.

    def _get_flaps_hint(self, snapshot: Snapshot) -> str:
        if self.step.flaps == "down":
            return get_flaps_down_hint(snapshot, self.envelope)
        if self.step.flaps == "up" and snapshot.flaps > 1 - FLAPS_DOWN:
            return "Raise the flaps fully with {flaps_up}"
        return ""


class _ThrottleLimitedPilot:
    """The player, with the instructor's throttle limit applied."""

    def __init__(self, player: Pilot, lesson: Lesson) -> None:
        self._player, self._lesson = player, lesson

    def compute_controls(self, snapshot: Snapshot) -> Controls:
        return self._lesson.limit_throttle(self._player.compute_controls(snapshot), snapshot)
