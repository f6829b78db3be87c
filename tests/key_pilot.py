"""An autopilot with a player's limits: on/off keys and a 250 ms reaction delay."""

import math
import random
from collections import deque

from game.autopilot import assists, pitch_assist
from game.autopilot.autopilot import Autopilot
from game.autopilot.flight_envelope import FlightEnvelope
from game.common.key_axis_filter import FLAP_NOTCH_COUNT, KeyAxisFilter
from game.common.units import TICKS_PER_S

DELAY_TICKS = TICKS_PER_S // 4
MIN_PRESS_TICKS = 9  # 75 ms; each lasts up to a third longer, at random
GAIN_SCALE = 0.5
TOGGLE_INTERVAL_S = 1.0
KEYS_BY_AXIS = {
    "pitch": ("pitch_up", "pitch_down"),
    "roll": ("roll_right", "roll_left"),
    "yaw": ("yaw_right", "yaw_left"),
}


class AssistedEnvelope(FlightEnvelope):
    """With the default assists, a held key commands a rotation rate."""

    def __init__(self, aircraft, mass_kg):
        super().__init__(aircraft, "realistic", mass_kg)
        self.is_rate_command = True

    def compute_input(self, axis, target_dps, actual_dps, snapshot):
        pitch_dps = pitch_assist.PITCH_DPS_PER_MPS * max(snapshot.airspeed_mps, 17.0)
        roll_dps = self.aircraft.realistic.assist_roll_dps
        return target_dps / (min(pitch_dps, pitch_assist.MAX_PITCH_DPS), roll_dps, 12.0)[axis]


class KeyPilot:
    def __init__(self, aircraft, model, plan, seed=0, mass_kg=None, initial_controls=None):
        is_realistic = model == "realistic"
        envelope = (
            AssistedEnvelope(aircraft, mass_kg)
            if is_realistic
            else FlightEnvelope(aircraft, model, mass_kg)
        )
        self._autopilot = Autopilot(envelope, plan, GAIN_SCALE)
        self._assistant = (
            assists.AssistController(aircraft, assists.Assists()) if is_realistic else None
        )
        self._key_filter, self._rng = KeyAxisFilter(initial_controls), random.Random(seed)
        self._delay_line = deque(maxlen=DELAY_TICKS + 1)
        self._integrated_errors = dict.fromkeys(KEYS_BY_AXIS, 0.0)
        self._held_keys, self._remaining_ticks = set(), 0
        self._pending_keys, self._pressed_times = set(), {}

    @property
    def done(self):
        return self._autopilot.done

    def compute_controls(self, snapshot):
        self._delay_line.append(snapshot)
        target = self._autopilot.compute_controls(self._delay_line[0])
        actual = self._key_filter.controls
        if target.gear_down not in (None, self._delay_line[0].gear_down):
            self._request_press("gear_toggle", snapshot.t)
        if target.park:
            self._request_press("parking_brake", snapshot.t)
        for axis, error in self._integrated_errors.items():
            error += (getattr(target, axis) - getattr(actual, axis)) / TICKS_PER_S
            self._integrated_errors[axis] = min(max(error * 0.995, -0.1), 0.1)
        self._remaining_ticks -= 1
        if self._remaining_ticks <= 0:
            self._remaining_ticks = MIN_PRESS_TICKS + self._rng.randrange(4)
            self._held_keys = self._choose_keys(target, actual)
        controls = self._key_filter.update_controls(self._held_keys)
        return self._assistant.apply_assists(controls, snapshot) if self._assistant else controls

    def _request_press(self, key, t):
        """A toggle is not pressed again until its effect can have been seen."""
        if t - self._pressed_times.get(key, -math.inf) > TOGGLE_INTERVAL_S:
            self._pressed_times[key] = t
            self._pending_keys.add(key)

    def _choose_keys(self, target, actual):
        """Press an axis key when that axis's integrated input error reaches half a key press."""
        keys = set()
        for axis, (positive_key, negative_key) in KEYS_BY_AXIS.items():
            demand = (
                self._integrated_errors[axis]
                + 0.12 * getattr(target, axis)
                - 0.08 * getattr(actual, axis)
            )
            if abs(demand) > 0.014:
                keys.add(positive_key if demand > 0 else negative_key)
        throttle_error = target.throttle - actual.throttle
        if abs(throttle_error) > 0.06 or (throttle_error and target.throttle in (0.0, 1.0)):
            keys.add("throttle_up" if throttle_error > 0 else "throttle_down")
        notches = round((target.flaps - actual.flaps) * FLAP_NOTCH_COUNT)
        if notches and not self._held_keys & {"flaps_down", "flaps_up"}:
            keys.add("flaps_down" if notches > 0 else "flaps_up")
        if abs(target.paddle) > 0.4:
            keys.add("paddle_forward" if target.paddle > 0 else "paddle_back")
        keys |= self._pending_keys
        self._pending_keys = set()
        return keys | {
            name for name in ("brake", "air_brake", "reverse") if getattr(target, name) > 0.4
        }
