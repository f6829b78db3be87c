"""Limit the rate of scroll steps.

Panda3D reports one step for each scroll event, whatever its distance. A wheel sends an event per
notch, but a trackpad sends 60 to 120 a second.
"""

import math

MAX_STEPS_PER_S = 12.0
MAX_BURST_STEPS = 3.0


class ScrollLimiter:
    """A token bucket. Excess steps are dropped, so scrolling stops when the events stop."""

    def __init__(self) -> None:
        self._available_steps = 0.0
        self._previous_time_s = -math.inf

    def accept_step(self, time_s: float) -> bool:
        refill_steps = (time_s - self._previous_time_s) * MAX_STEPS_PER_S
        self._available_steps = min(self._available_steps + refill_steps, MAX_BURST_STEPS)
        self._previous_time_s = time_s
        is_accepted = self._available_steps >= 1
        self._available_steps -= is_accepted
        return is_accepted
