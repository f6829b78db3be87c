"""A simulated beginner that uses only the on-screen objective and hint.

The stick keeps the flight path on the objective's position. Throttle, flaps and brakes change only
as the hint instructs, READ_DELAY_S after it appears.
"""

import math
import re
from collections import Counter

from game.autopilot.assists import AssistController, Assists
from game.autopilot.inner_loop import (
    compute_bearing_to,
    compute_euler_pitch_rate_dps,
    compute_track_deg,
)
from game.common.coordinates import wrap_angle_deg
from game.common.key_axis_filter import KeyAxisFilter
from game.common.math_utils import clamp_value
from game.common.units import GRAVITY_MPS2

DECISION_TICKS = 10
DECISIONS_PER_TAP = 6  # two taps per second
READ_DELAY_S, TOGGLE_INTERVAL_S = 0.3, 2.0
MAX_BANK_DEG = 55
TURN_TIME_CONSTANT_S, TURN_LEAD_S, LOOKAHEAD_S = 0.6, 0.7, 1.2
# These hints are obeyed repeatedly while they are displayed.
CORRECTION_PATTERN = (
    "^(too slow|low|high|slow down|no hurry|taxi with)|, (and add power )?with taps"
)


class HintPilot:
    def __init__(self, exercise):
        self._exercise, self._key_filter = exercise, KeyAxisFilter(exercise.start.controls)
        envelope = exercise.envelope
        is_realistic = envelope.model == "realistic"
        self._assistant = AssistController(envelope.aircraft, Assists()) if is_realistic else None
        self._keys, self._tick_count, self._tap_counts = set(), 0, Counter()
        self._displayed_hint, self._displayed_t, self.hint = "", 0.0, ""
        self._toggled_t = -math.inf

    def compute_controls(self, snapshot):
        if self._tick_count % DECISION_TICKS == 0:
            self._read_hint(snapshot)
            self._keys = self._choose_keys(
                snapshot, can_tap=self._tick_count // DECISION_TICKS % DECISIONS_PER_TAP == 0
            )
        self._tick_count += 1
        controls = self._key_filter.update_controls(self._keys)
        if supervise := getattr(self._exercise, "limit_throttle", None):
            controls = supervise(controls, snapshot)
        return self._assistant.apply_assists(controls, snapshot) if self._assistant else controls

    def _read_hint(self, snapshot):
        displayed = self._exercise.objective.hint.lower()
        if displayed != self._displayed_hint:
            self._displayed_hint, self._displayed_t = displayed, snapshot.t
        if displayed != self.hint and snapshot.t - self._displayed_t >= READ_DELAY_S:
            self.hint = displayed

    def _match_hint(self, pattern):
        return re.search(pattern, self.hint)

    def _choose_keys(self, snapshot, can_tap):
        target = self._exercise.objective.position
        range_m = math.dist(target[:2], snapshot.position[:2])
        path_deg = math.degrees(math.atan2(snapshot.v_up_mps, snapshot.ground_speed_mps))
        target_deg = math.degrees(math.atan2(target[2] - snapshot.wheels_alt_m, max(range_m, 40)))
        path_error_deg = clamp_value(target_deg, -30, 12) - path_deg
        if snapshot.wheels_down:
            keys = self._choose_steering_keys(
                snapshot,
                wrap_angle_deg(compute_bearing_to(snapshot, target) - snapshot.heading_deg),
                range_m,
            )
        else:
            if self._match_hint("^then|^sharp") and range_m < LOOKAHEAD_S * snapshot.airspeed_mps:
                target, range_m = self._exercise.markers[1].position, math.inf
            course_error_deg = wrap_angle_deg(
                compute_bearing_to(snapshot, target) - compute_track_deg(snapshot)
            )
            keys = self._choose_roll_keys(snapshot, course_error_deg, range_m)
            keys |= self._choose_pitch_keys(snapshot, path_error_deg, path_deg, can_tap)
        return (
            keys
            | self._choose_throttle_keys(snapshot, path_error_deg, range_m, can_tap)
            | self._choose_flap_and_brake_keys(range_m)
            | self._choose_mooring_keys(snapshot.t)
        )

    def _choose_mooring_keys(self, t):
        if self._match_hint("{parking_brake}") and t - self._toggled_t > TOGGLE_INTERVAL_S:
            self._toggled_t = t
            return {"parking_brake"}
        return set(re.findall("{(paddle_forward|paddle_back)}", self.hint)[:1])

    def _choose_steering_keys(self, snapshot, course_error_deg, range_m):
        keys = {"pitch_up"} if self._match_hint("nose up|tail down") else set()
        if self._tick_count // DECISION_TICKS % DECISIONS_PER_TAP == 0:
            keys |= set(re.findall("tap {(pitch_up|pitch_down)}", self.hint))
        if range_m > 4 and (self._match_hint("circle") or not self._match_hint("{brake}")):
            keys |= _select_key(
                "yaw_right", "yaw_left", course_error_deg - 0.4 * snapshot.yaw_rate_dps, 3
            )
        return keys

    def _choose_roll_keys(self, snapshot, course_error_deg, range_m):
        """Bank immediately, and level the wings as `course_error_deg` approaches zero."""
        actual_dps = math.degrees(GRAVITY_MPS2 * math.tan(math.radians(snapshot.roll_deg)))
        actual_dps /= max(snapshot.airspeed_mps, 10)
        target_dps = (course_error_deg - TURN_LEAD_S * actual_dps) / TURN_TIME_CONSTANT_S
        sideways_mps2 = snapshot.airspeed_mps * math.radians(target_dps)
        bank_deg = math.degrees(math.atan2(sideways_mps2, GRAVITY_MPS2))
        can_turn = snapshot.clearance_m > 6 and range_m > 40
        bank_deg = clamp_value(bank_deg, -MAX_BANK_DEG, MAX_BANK_DEG) * can_turn
        error_deg = bank_deg - snapshot.roll_deg - 0.2 * snapshot.roll_rate_dps
        return _select_key("roll_right", "roll_left", error_deg, 4)

    def _choose_pitch_keys(self, snapshot, path_error_deg, path_deg, can_tap):
        if self._match_hint("^tap {pitch_up}"):
            return {"pitch_up"} if can_tap else set()
        if self._match_hint("rising fast"):
            return {"pitch_up"}
        if self._match_hint("until nearly level"):
            return {"pitch_up"} if path_deg + 0.5 * snapshot.pitch_rate_dps < -3 else set()
        if self._match_hint("let it settle"):
            return set()
        if self._match_hint("^too slow.*{pitch_down}"):
            path_error_deg = min(path_error_deg, -2)
        error_deg = path_error_deg - 0.8 * compute_euler_pitch_rate_dps(snapshot)
        if snapshot.pitch_deg > 14:
            error_deg = min(error_deg, 0)
        return _select_key("pitch_up", "pitch_down", error_deg, 1)

    def _choose_throttle_keys(self, snapshot, path_error_deg, range_m, can_tap):
        if self._match_hint("circle") and range_m > (9 if snapshot.wheels_down else 30):
            return {"throttle_up"} if can_tap and self._match_hint("tap of") else set()
        if self._match_hint("close the throttle"):
            return {"throttle_down"}
        if self._match_hint("hold {throttle_up}|^power with|open the throttle|open up"):
            return {"throttle_up"}
        if not can_tap:
            return set()
        if self._match_hint(r"low\?|power for height|power holds|hold your height|rings down"):
            return _select_key("throttle_up", "throttle_down", path_error_deg, 1.5)
        if self._match_hint("to half"):
            return {"throttle_down"} if snapshot.throttle > 0.5 else set()
        if self._match_hint("little power on"):
            return {"throttle_up"} if snapshot.throttle < 0.1 else set()
        self._tap_counts[self.hint] += 1
        if self._tap_counts[self.hint] > 1 and not self._match_hint(CORRECTION_PATTERN):
            return set()
        return set(re.findall("{(throttle_up|throttle_down)}", self.hint))

    def _choose_flap_and_brake_keys(self, range_m):
        keys = set(re.findall("{(flaps_up|flaps_down)}", self.hint)) - self._keys
        if not (self._match_hint("let go") or (self._match_hint("circle") and range_m > 7)):
            keys |= set(re.findall("{(brake|air_brake|reverse)}", self.hint))
        return keys


def _select_key(positive_key, negative_key, error, deadband):
    return {positive_key} if error > deadband else {negative_key} if error < -deadband else set()
