"""Exponential smoothing that is independent of the frame rate."""

import math


def compute_smoothing_factor(dt_s: float, time_constant_s: float) -> float:
    """Return the fraction of the error removed in `dt_s`: 63% after `time_constant_s`."""
    return -math.expm1(-dt_s / time_constant_s)


def smooth_toward(value: float, target: float, dt_s: float, time_constant_s: float) -> float:
    return value + (target - value) * compute_smoothing_factor(dt_s, time_constant_s)
