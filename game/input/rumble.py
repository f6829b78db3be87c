"""Drives a gamepad's rumble motors from the flight state."""

from collections.abc import Sequence
from typing import NamedTuple

from game.common.smoothing import smooth_toward
from game.input.devices import Device
from game.sim.events import Event, Liftoff
from game.sim.snapshot import Snapshot
from game.sim.vibration import compute_buffet, compute_ground_vibration, compute_impact

MIN_IMPACT_STRENGTH = 0.3  # so that the softest touchdown is still felt
STRENGTH_PER_IMPACT = 1.2
DECAY_S = 0.12
MIN_STRENGTH = 0.02
SEND_INTERVAL_S = 0.05
# Longer than a slow frame, and short enough to stop the motors soon after the last command.
COMMAND_DURATION_S = 0.25


class MotorStrengths(NamedTuple):
    """Each is in 0..1."""

    low: float = 0.0  # the heavy, low-frequency motor
    high: float = 0.0


MOTORS_OFF = MotorStrengths()


def compute_motor_strengths(snapshot: Snapshot, events: Sequence[Event]) -> MotorStrengths:
    """Rough ground drives mostly the light motor, buffet the heavy one, and an impact both."""
    ground, buffet = compute_ground_vibration(snapshot), compute_buffet(snapshot)
    impacts = [compute_impact(event) for event in events if not isinstance(event, Liftoff)]
    impact = min(MIN_IMPACT_STRENGTH + STRENGTH_PER_IMPACT * max(impacts), 1.0) if impacts else 0.0
    return MotorStrengths(
        low=max(impact, 0.15 * ground, 0.55 * buffet),
        high=max(0.7 * impact, 0.35 * ground, 0.15 * buffet),
    )


def _combine_strengths(first: MotorStrengths, second: MotorStrengths) -> MotorStrengths:
    return MotorStrengths(max(first.low, second.low), max(first.high, second.high))


class RumbleController:
    """Lets each impact decay, and sets running motors at most once per `SEND_INTERVAL_S`."""

    def __init__(self) -> None:
        self._running_device: Device | None = None
        self._strengths = self._unsent_peak = MOTORS_OFF
        self._send_timer_s = 0.0

    def update_motors(
        self, dt_s: float, device: Device | None, target: MotorStrengths, scale: float
    ) -> None:
        """`device` is None while no controller is in use."""
        if not device or self._running_device not in (None, device):
            self.stop_motors()
        if not device:
            return
        decayed = (smooth_toward(strength, 0.0, dt_s, DECAY_S) for strength in self._strengths)
        self._strengths = _combine_strengths(target, MotorStrengths._make(decayed))
        # An impact between two commands must keep its full strength.
        self._unsent_peak = _combine_strengths(self._unsent_peak, self._strengths)
        self._send_timer_s -= dt_s
        if self._send_timer_s > 0:
            return
        low, high = (strength * scale for strength in self._unsent_peak)
        self._unsent_peak = MOTORS_OFF
        if max(low, high) < MIN_STRENGTH:
            self.stop_motors()
            return
        device.rumble(low, high, COMMAND_DURATION_S)
        self._running_device, self._send_timer_s = device, SEND_INTERVAL_S

    def stop_motors(self) -> None:
        if self._running_device:
            self._running_device.rumble(0.0, 0.0, 0.0)
        self._running_device = None
        self._strengths = self._unsent_peak = MOTORS_OFF
