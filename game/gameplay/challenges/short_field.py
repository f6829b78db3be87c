"""The short take-off and landing contest, by the Valdez rules.

Both distances are measured from one line to the main wheels. The circuit between them is not
scored, so the pilot may skip it. The attempt then continues as a second stage from short final.
"""

import math
from collections.abc import Sequence

from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.glide_path import compute_touchdown_mark_m
from game.autopilot.ground_manoeuvres import ControlSequence
from game.autopilot.manoeuvres import FlightController
from game.common.coordinates import wrap_angle_deg
from game.gameplay.challenges.circuit import (
    DOWNWIND_LEG,
    LEGS,
    CircuitTracker,
    build_circuit_path,
    find_circuit_frame,
)
from game.gameplay.challenges.medals import MedalThresholds
from game.gameplay.exercise import Exercise
from game.gameplay.final_approach import is_on_final
from game.gameplay.hints import get_landing_hint, get_pattern_speed_hint, get_take_off_hint
from game.gameplay.landing import STOPPED_MPS, Landing
from game.gameplay.mission_types import Marker, MissionResult, Objective
from game.gameplay.pattern_placement import build_curve, make_airborne_start
from game.gameplay.saved_state import State
from game.sim.events import Damage, Event
from game.sim.initial_conditions import InitialConditions
from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from game.world.terrain import Terrain

TITLE = "Short take-off and landing"
HOUR = 16.0
HEADWIND_MPS = 4.0
FINAL_M, FINAL_SHORT_FIELD = 420.0, 0.5
LINE_BEFORE_MARK_M = 6.0
AIRBORNE_M = 8.0
MAX_ROLL_BACK_M, MAX_HEADING_ERROR_DEG = 1.0, 45.0
# Touchdown occurs slightly before the aiming point. A pilot with a low `gain_scale` adds a margin.
AIM_PAST_LINE_M, LOW_GAIN_MARGIN_M = 8.0, 30.0
POINTER_PAST_LINE_M = 20.0  # aiming at the line itself would void about half of all attempts

# Par is the take-off roll plus the landing roll, at these accelerations. Reverse thrust adds to the
# braking.
TAKE_OFF_THRUST_FRACTION = {"arcade": 0.72, "realistic": 0.6}
BRAKING_MPS2 = {"arcade": 6.5, "realistic": 3.4}
COASTING_MPS2 = 2.0  # drag alone, above the speed at which Arcade's wheel brakes act
SPOOL_DELAY_S = 3.3  # what lagging Arcade thrust adds to the take-off and the landing together
# Arcade's lift-off is so shallow that the wheels may touch one more bump.
BUMP_ALLOWANCE_M = {"arcade": 4.0, "realistic": 0.0}
PAR_RATIOS = MedalThresholds(1.03, 1.35, 2.2)

FLAPLESS_READY_HINT = "Hold {brake}, open up with {throttle_up}, let go"
READY_HINT = "Flaps down with {flaps_down}. " + FLAPLESS_READY_HINT
SKIP_HINT = "Follow the pointer round, or press {retry_approach} to skip to final"
FINAL_HINT = "Slow and steady. The wheels must not touch before the line"


def compute_contest_thresholds(terrain: Terrain, envelope: FlightEnvelope) -> MedalThresholds:
    alt_m, model = find_circuit_frame(terrain).strip.elevation_m, envelope.model
    liftoff_mps = envelope.get_rotation_speed_mps(alt_m) - HEADWIND_MPS
    touchdown_mps = envelope.get_approach_speed_mps(alt_m, short_field=1.0) - HEADWIND_MPS
    aircraft = envelope.aircraft
    reverse_mps2 = aircraft.engine.reverse_n / aircraft.mass.with_pilot_kg
    braking_mps, spool_m = touchdown_mps, 0.0
    if model == "arcade":
        braking_mps = min(braking_mps, aircraft.arcade.brakes_below_mps)
        spool_m = aircraft.arcade.spool_fraction * SPOOL_DELAY_S * liftoff_mps
    par_m = (
        liftoff_mps**2 / (2 * TAKE_OFF_THRUST_FRACTION[model] * envelope.thrust_mps2)
        + (touchdown_mps**2 - braking_mps**2) / (2 * (COASTING_MPS2 + reverse_mps2))
        + braking_mps**2 / (2 * (BRAKING_MPS2[model] + reverse_mps2))
        + spool_m
        + LINE_BEFORE_MARK_M
        + BUMP_ALLOWANCE_M[model]
    )
    return MedalThresholds(*(round(par_m * ratio) for ratio in PAR_RATIOS))


class ShortFieldContest(Exercise):
    """If `take_off_m` is given, this is the second stage of an attempt that skipped the circuit."""

    take_off_m: State[float | None]
    _on_final: State[bool]
    _circuit: State[CircuitTracker]
    _max_past_m: State[float]
    _skipped: State[bool]

    def __init__(
        self, terrain: Terrain, envelope: FlightEnvelope, take_off_m: float | None = None
    ) -> None:
        self.take_off_m, self._on_final = take_off_m, take_off_m is not None
        self._frame = frame = find_circuit_frame(terrain)
        self._glide_path, self._circuit = frame.glide_path, CircuitTracker(frame)
        self._line_m = compute_touchdown_mark_m(frame.strip) - LINE_BEFORE_MARK_M
        east_m, north_m, _ = frame.get_position(self._line_m)
        position = east_m, north_m, terrain.get_elevation_m(east_m, north_m)
        self._line = Marker("line", position, frame.get_heading_deg(), frame.strip.width_m / 2)
        self._aiming_point = frame.make_glide_path_at(self._line_m + POINTER_PAST_LINE_M).mark
        self._max_past_m = 0.0  # the main wheels' greatest ground distance past the line
        self._skipped = False
        contacts = envelope.aircraft.gear.list_contacts()
        self._main_wheel_names = [contact.name for contact in contacts if contact.is_main]
        start = (
            self._make_final_start(terrain, envelope)
            if self._on_final
            else self._make_line_start(envelope)
        )
        wind = frame.make_wind(terrain, 0.0, HEADWIND_MPS)
        super().__init__(TITLE, terrain, envelope, start, (self._line,), Environment(HOUR, wind))

    @property
    def in_circuit(self) -> bool:
        return not (self.take_off_m is None or self._on_final or self.result)

    def skip_circuit(self) -> None:
        if self.in_circuit:
            self._skipped = True
            self.result = MissionResult(True, "Airborne", value=self.take_off_m)

    def create_next_stage(self) -> Exercise | None:
        return (
            ShortFieldContest(self.terrain, self.envelope, self.take_off_m)
            if self._skipped
            else None
        )

    def fly_program(self, controller: FlightController) -> ControlSequence:
        frame, gain_scale = self._frame, controller.inner_loop.gain_scale
        speed_mps = controller.envelope.get_approach_speed_mps(
            frame.strip.elevation_m, short_field=gain_scale
        )
        if self.take_off_m is None:
            yield from controller.take_off(frame.get_heading_deg(), self._line.position[:2])
            yield from controller.follow_path(build_circuit_path(frame), FINAL_M, speed_mps)
        aim_m = self._line_m + AIM_PAST_LINE_M + LOW_GAIN_MARGIN_M * (1 - gain_scale)
        yield from controller.fly_landing(frame.make_glide_path_at(aim_m), speed_mps)

    def update_progress(
        self, snapshot: Snapshot, events: Sequence[Event], landing: Landing | None
    ) -> None:
        past_m = self._measure_past_line_m(snapshot)
        if past_m is not None:
            self._max_past_m = max(self._max_past_m, past_m)
        if self.take_off_m is None:
            self._check_take_off(snapshot, events, past_m)
        elif past_m is not None and past_m < 0:
            advice = "Carry a little power until the line has passed under you."
            self.set_failure("Void: the wheels touched short of the line", advice)
        elif landing and self.accept_landing(landing, self._frame.strip):
            total_m = round(self.take_off_m + self._max_past_m, 1)
            self.result = MissionResult(True, "A fair try", landing=landing, value=total_m)
        elif not self._on_final:
            self._circuit.update_leg(snapshot)
            self._on_final = past_m is not None or is_on_final(self._glide_path, snapshot)

    def evaluate_objective(self, snapshot: Snapshot) -> Objective:
        envelope, frame, circuit = self.envelope, self._frame, self._circuit
        if self.take_off_m is None:
            stationary = snapshot.ground_speed_mps < STOPPED_MPS
            ready_hint = READY_HINT if envelope.aircraft.has_flaps else FLAPLESS_READY_HINT
            hint = (
                ready_hint if stationary else get_take_off_hint(snapshot, envelope) or "Climb away"
            )
            return Objective("Take off short", circuit.corners[0].position, hint)
        if self._on_final:
            hint = get_landing_hint(snapshot, envelope, self._glide_path, FINAL_HINT)
            return Objective("Land just past the line", self._aiming_point, hint)
        if circuit.leg_index >= DOWNWIND_LEG and frame.compute_ahead_m(snapshot.position) < 0:
            hint = get_landing_hint(snapshot, envelope, self._glide_path, SKIP_HINT)
        else:
            hint = get_pattern_speed_hint(snapshot, envelope) or SKIP_HINT
        return Objective(
            LEGS[circuit.leg_index][0], circuit.corners[circuit.leg_index].position, hint
        )

    def _make_line_start(self, envelope: FlightEnvelope) -> InitialConditions:
        offset_m = _compute_wheel_offset_m(envelope, envelope.standing_pitch_deg)
        east_m, north_m, _ = self._frame.get_position(self._line_m - offset_m)
        return InitialConditions(east_m, north_m, self._frame.get_heading_deg(), parking_brake=True)

    def _make_final_start(self, terrain: Terrain, envelope: FlightEnvelope) -> InitialConditions:
        frame = self._frame
        final = build_curve(
            [frame.make_waypoint(-distance_m, 0.0, None) for distance_m in (FINAL_M, FINAL_M / 4)]
        )
        speed_mps = envelope.get_approach_speed_mps(frame.strip.elevation_m, FINAL_SHORT_FIELD)
        return make_airborne_start(terrain, envelope, final, speed_mps, flaps=1.0)

    def _measure_past_line_m(self, snapshot: Snapshot) -> float | None:
        """Return the main wheels' distance past the line, or None if both are airborne."""
        if not any(snapshot.get_contact(name).load_n for name in self._main_wheel_names):
            return None
        offset_m = _compute_wheel_offset_m(self.envelope, snapshot.pitch_deg)
        return self._frame.compute_ahead_m(snapshot.position) + offset_m - self._line_m

    def _check_take_off(
        self, snapshot: Snapshot, events: Sequence[Event], past_m: float | None
    ) -> None:
        if events and any(isinstance(event, Damage) for event in events):
            advice = (
                "Raise the nose less."
                if self.envelope.is_tricycle
                else "Let the tail rise only a little."
            )
            self.set_failure("Void: something broke", advice)
        elif past_m is None:
            if snapshot.clearance_m > AIRBORNE_M:
                self.take_off_m, self._max_past_m = round(self._max_past_m, 1), 0.0
                self.completed_count = 1
        elif (
            past_m < -MAX_ROLL_BACK_M
            or abs(wrap_angle_deg(snapshot.heading_deg - self._line.heading_deg))
            > MAX_HEADING_ERROR_DEG
            or not self._frame.strip.contains_point(snapshot.east_m, snapshot.north_m)
        ):
            self.set_failure("Void: left the lane", "Take off straight ahead from the line.")


def _compute_wheel_offset_m(envelope: FlightEnvelope, pitch_deg: float) -> float:
    """Return the distance of the main wheels ahead of the centre of mass."""
    _, ahead_m, up_m = envelope.aircraft.gear.wheel_m
    pitch = math.radians(pitch_deg)
    return ahead_m * math.cos(pitch) - up_m * math.sin(pitch)
