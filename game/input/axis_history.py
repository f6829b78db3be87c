"""The recent samples of one raw axis, filtered for calibration."""

from collections import deque
from statistics import fmean, median

HOLD_DURATION_S = 0.4
HOLD_TOLERANCE = 0.1  # peak to peak; exceeds hand tremor and the noise of a worn potentiometer

_MAX_SAMPLE_INTERVAL_S = 0.1  # One long frame must not count as a hold.
_MAX_MEAN_REVERSAL = 0.06  # per sample; an unconnected, floating input exceeds it
_REVERSAL_SAMPLE_COUNT = 40
_ZERO_TOLERANCE = 1e-4


class AxisHistory:
    """Values are in -1..1. Some drivers report 0 for an axis until it first moves."""

    def __init__(self, raw_value: float) -> None:
        self.began_at_zero = abs(raw_value) < _ZERO_TOLERANCE
        self.is_reported = not self.began_at_zero
        self.value = self.initial_value = raw_value
        self.origin = self.minimum = self.maximum = raw_value  # since `reset_range`
        self.is_origin_reported = self.is_reported
        self.held_value: float | None = None  # the mean, while the axis is stationary
        self._reversals: deque[float] = deque(maxlen=_REVERSAL_SAMPLE_COUNT)
        self._time_s = 0.0
        self._raw_values: deque[float] = deque([raw_value] * 3, maxlen=3)
        self._samples: deque[tuple[float, float]] = deque()  # time, filtered value

    @property
    def span(self) -> float:
        return self.maximum - self.minimum

    @property
    def is_erratic(self) -> bool:
        return sum(self._reversals) > _MAX_MEAN_REVERSAL * len(self._reversals)

    def reset_range(self) -> None:
        self.origin = self.minimum = self.maximum = self.value
        self.is_origin_reported = self.is_reported

    def add_sample(self, dt_s: float, raw_value: float) -> None:
        if not self.is_reported:
            if abs(raw_value) < _ZERO_TOLERANCE:
                return
            self.is_reported = True
            self.initial_value = self.origin = self.minimum = self.maximum = raw_value
            self._raw_values.extend([raw_value] * 3)
        self._raw_values.append(raw_value)
        self.value = median(self._raw_values)  # rejects single-sample spikes
        self._reversals.append(abs(self._raw_values[1] - self.value))  # 0 in a steady movement
        self.minimum, self.maximum = min(self.minimum, self.value), max(self.maximum, self.value)
        self._time_s += min(dt_s, _MAX_SAMPLE_INTERVAL_S)
        self._samples.append((self._time_s, self.value))
        while self._samples[0][0] < self._time_s - HOLD_DURATION_S:
            self._samples.popleft()
        values = [value for _, value in self._samples]
        spread = max(values) - min(values)
        is_held = self._time_s > HOLD_DURATION_S and spread < HOLD_TOLERANCE
        self.held_value = fmean(values) if is_held else None
