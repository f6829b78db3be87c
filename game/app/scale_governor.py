"""Chooses the render scale that holds the display's refresh rate, from frame times alone.

Frame times do not show whether the GPU is the bottleneck, and under vsync they do not show its
headroom either. So each change is a trial, which is reverted if it does not help, and each revert
lengthens the delay before the next trial.
"""

import math
import statistics

MIN_SCALE = 0.5
_SCALE_STEP = 0.05
_SAMPLE_S, _MIN_SAMPLE_FRAME_COUNT = 0.25, 10
_KEPT_FRAME_FRACTION = 0.9  # The slowest frames of a sample are discarded as stalls.
_STALL_S = 0.25
_QUEUED_FRAME_COUNT = 3  # The driver may still hold this many frames of the previous scale.
_SLOW_RATIO, _VERY_SLOW_RATIO, _HEADROOM_RATIO = 1.05, 1.25, 0.9
_TRIAL_RATIO = 1.02  # for a new scale: stricter than _SLOW_RATIO, which gives hysteresis
_SLOW_DURATION_S = 1.5  # before the scale is first lowered
_TRIAL_S = 2.0  # A raise that holds for this long is followed by the next.
_RAISE_FAILURE_S = 60.0  # A raise has failed if the scale is lowered within this time.
_MIN_RAISE_DELAY_S, _MAX_RAISE_DELAY_S = 10.0, 180.0
_MIN_RETRY_DELAY_S = 120.0
_BACKOFF_FACTOR = 4


class ScaleGovernor:
    """`scale` stays between `MIN_SCALE` and `max_scale`. Time advances only in `record_frame`."""

    def __init__(self, refresh_rate_hz: float, max_scale: float) -> None:
        self.scale = self._max_scale = max_scale
        self._period_s = 1 / refresh_rate_hz
        self._frames: list[tuple[float, float]] = []
        self._frames_to_skip = _QUEUED_FRAME_COUNT
        self._time_s = self._slow_s = self._steady_s = 0.0
        self._descent: dict[float, float] = {}  # the frame time at each scale, while lowering
        self._raise_time_s, self._raise_delay_s = -math.inf, _MIN_RAISE_DELAY_S
        self._is_raising = False
        self._frame_before_raise_s = 0.0
        # The frame time that the last unsuccessful descent could not improve on, and its expiry.
        self._best_frame_s = self._retry_time_s = 0.0
        self._retry_delay_s = _MIN_RETRY_DELAY_S

    def record_frame(self, frame_s: float, update_s: float) -> None:
        """Record a frame of flight. `update_s` is the part of `frame_s` spent before drawing."""
        if frame_s > _STALL_S:
            self.discard_sample()
        elif self._frames_to_skip:
            self._frames_to_skip -= 1
        else:
            self._frames.append((frame_s, update_s))
            duration_s = sum(frame_s for frame_s, _ in self._frames)
            if duration_s >= _SAMPLE_S and len(self._frames) >= _MIN_SAMPLE_FRAME_COUNT:
                kept = sorted(self._frames)[: round(len(self._frames) * _KEPT_FRAME_FRACTION)]
                self._frames.clear()
                self._evaluate_sample(duration_s, *map(statistics.fmean, zip(*kept, strict=True)))

    def discard_sample(self) -> None:
        """Call this for a frame that is not representative of flight, such as a menu's."""
        self._frames.clear()
        self._frames_to_skip, self._slow_s = _QUEUED_FRAME_COUNT, 0.0

    def _evaluate_sample(self, duration_s: float, frame_s: float, update_s: float) -> None:
        self._time_s += duration_s
        # No scale makes a frame shorter than its update.
        target_s = self._period_s if update_s < self._period_s else frame_s
        if self._descent:
            self._continue_descent(frame_s, target_s)
            return
        if self._is_raising and frame_s > max(target_s, self._frame_before_raise_s) * _TRIAL_RATIO:
            self._delay_next_raise()
            self._step_scale(-1)
            return
        if self._time_s < self._retry_time_s:
            target_s = max(target_s, self._best_frame_s * _VERY_SLOW_RATIO)
        if frame_s > target_s * _SLOW_RATIO:
            self._slow_s, self._steady_s = self._slow_s + duration_s, 0.0
            if self._slow_s >= _SLOW_DURATION_S and self.scale > MIN_SCALE:
                self._delay_next_raise()
                self._continue_descent(frame_s, target_s)
        else:
            self._slow_s, self._steady_s = 0.0, self._steady_s + duration_s
            self._raise_if_due(frame_s)

    def _continue_descent(self, frame_s: float, target_s: float) -> None:
        self._descent[self.scale] = frame_s
        if frame_s > target_s * _TRIAL_RATIO and self.scale > MIN_SCALE:
            self._step_scale(-2 if frame_s > target_s * _VERY_SLOW_RATIO else -1)
            return
        if frame_s > self._period_s * _SLOW_RATIO:
            # The rate is out of reach: keep only as much of the descent as has helped.
            self._best_frame_s, self._retry_time_s = frame_s, self._time_s + self._retry_delay_s
            self._retry_delay_s *= _BACKOFF_FACTOR
            max_frame_s = frame_s * _SLOW_RATIO**2
            self._set_scale(max(s for s, time_s in self._descent.items() if time_s <= max_frame_s))
        self._descent.clear()

    def _raise_if_due(self, frame_s: float) -> None:
        if self._steady_s < _TRIAL_S:
            return
        if self.scale == self._max_scale:
            self._is_raising = False
            return
        predicted_s = frame_s * (1 + _SCALE_STEP / self.scale) ** 2
        has_headroom = predicted_s < self._period_s * _HEADROOM_RATIO
        if has_headroom or self._is_raising or self._steady_s >= self._raise_delay_s:
            self._is_raising, self._raise_time_s = True, self._time_s
            self._frame_before_raise_s = frame_s
            self._step_scale(1)

    def _delay_next_raise(self) -> None:
        has_failed = self._time_s - self._raise_time_s < _RAISE_FAILURE_S
        longer_delay_s = min(self._raise_delay_s * _BACKOFF_FACTOR, _MAX_RAISE_DELAY_S)
        self._raise_delay_s = longer_delay_s if has_failed else _MIN_RAISE_DELAY_S
        self._is_raising = False

    def _step_scale(self, step_count: int) -> None:
        self._set_scale(round(self.scale + step_count * _SCALE_STEP, 6))

    def _set_scale(self, scale: float) -> None:
        self.scale = min(max(scale, MIN_SCALE), self._max_scale)
        self._steady_s = 0.0
        self.discard_sample()
