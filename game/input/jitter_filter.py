"""A dead band for displayed axis values, so that sensor noise causes no redraw."""

from collections.abc import Callable

_DEFAULT_TOLERANCE = 0.04


class JitterFilter:
    """Wraps `get_value`. The result changes only by more than `tolerance`, or to -1, 0 or 1."""

    def __init__(
        self, get_value: Callable[[], float], tolerance: float = _DEFAULT_TOLERANCE
    ) -> None:
        self._get_value, self._tolerance = get_value, tolerance
        self._value = get_value()

    def __call__(self) -> float:
        value = self._get_value()
        if abs(value - self._value) > self._tolerance or value in (-1, 0, 1):
            self._value = value
        return self._value
