"""Clamping and interpolation of Python floats, which are faster than numpy scalars."""


def clamp_value(value: float, low: float = -1.0, high: float = 1.0) -> float:
    return low if value < low else high if value > high else value


def map_to_unit(value: float, at_zero: float, at_one: float) -> float:
    """Map `value` linearly from [`at_zero`, `at_one`] to [0, 1], and clamp the result."""
    fraction = (value - at_zero) / (at_one - at_zero)
    return 0.0 if fraction < 0.0 else 1.0 if fraction > 1.0 else fraction


def move_toward(value: float, target: float, max_step: float) -> float:
    return min(value + max_step, target) if value < target else max(value - max_step, target)
