"""Elementary functions that return the same bits on every processor and operating system.

numpy and libm select SIMD kernels, fused multiply-add (FMA) and BLAS routines by platform, and
their results differ in the last bit. These functions use only operations that IEEE 754 rounds
exactly, one per numpy call, so that no compiler can fuse them. Arguments must be finite. Results
are float64, with an error of a few ulp.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

Float64Array = NDArray[np.float64]
ComplexArray = NDArray[np.complex128]

LN_2 = 0.6931471805599453
# Each high part has trailing zero bits, so its product with an integer below 2**20 is exact.
_LN_2_HIGH, _LN_2_LOW = 0.6931471803691238, 1.9082149292705877e-10
_HALF_PI_HIGH, _HALF_PI_LOW = 1.5707963267341256, 6.077100506506192e-11

# Taylor coefficients, constant term first.
_EXP_SERIES = [1 / math.factorial(degree) for degree in range(15)]
_COS_SERIES = [1 / math.factorial(degree) for degree in range(0, 18, 2)]
_SIN_SERIES = [1 / math.factorial(degree) for degree in range(1, 19, 2)]
_ARCTANH_SERIES = [1 / degree for degree in range(1, 27, 2)]
_QUARTER_TURNS = np.array([1, 1j, -1, -1j])


def evaluate_polynomial(coefficients: Sequence[float], x: Float64Array) -> Float64Array:
    """Horner's method. `coefficients` starts with the constant term."""
    total = np.full(np.shape(x), coefficients[-1], np.float64)
    for coefficient in coefficients[-2::-1]:
        total *= x
        total += coefficient
    return total


def exp(x: ArrayLike) -> Float64Array:
    x = np.asarray(x, np.float64)
    exponent = np.rint(x / LN_2)
    remainder = x - exponent * _LN_2_HIGH - exponent * _LN_2_LOW
    mantissa = evaluate_polynomial(_EXP_SERIES, remainder)
    return np.asarray(np.ldexp(mantissa, exponent.astype(np.int32)))


def log(x: ArrayLike) -> Float64Array:
    """`x` must be positive."""
    mantissa, exponent = np.frexp(np.asarray(x, np.float64))
    is_small = mantissa < math.sqrt(0.5)
    mantissa = np.where(is_small, 2 * mantissa, mantissa)
    ratio = (mantissa - 1) / (mantissa + 1)
    series = evaluate_polynomial(_ARCTANH_SERIES, ratio * ratio)
    return np.asarray((exponent - is_small) * LN_2 + 2 * ratio * series)


def power(base: ArrayLike, exponent: float) -> Float64Array:
    """`base` must be positive."""
    return exp(exponent * log(base))


def logaddexp(a: ArrayLike, b: ArrayLike) -> Float64Array:
    a, b = np.asarray(a, np.float64), np.asarray(b, np.float64)
    return np.asarray(np.maximum(a, b) + log(1 + exp(-np.abs(a - b))))


def hypot(x: ArrayLike, y: ArrayLike) -> Float64Array:
    x, y = np.asarray(x, np.float64), np.asarray(y, np.float64)
    return np.asarray(np.sqrt(x * x + y * y))


def make_phasor(angle_rad: ArrayLike) -> ComplexArray:
    """cos(angle_rad) + i * sin(angle_rad)."""
    angle_rad = np.asarray(angle_rad, np.float64)
    quadrant = np.rint(angle_rad / (math.pi / 2))
    remainder = angle_rad - quadrant * _HALF_PI_HIGH - quadrant * _HALF_PI_LOW
    cosine = evaluate_polynomial(_COS_SERIES, -remainder * remainder)
    sine = evaluate_polynomial(_SIN_SERIES, -remainder * remainder) * remainder
    return np.asarray((cosine + 1j * sine) * _QUARTER_TURNS[quadrant.astype(np.intp) % 4])


def arctan(x: float) -> float:
    for _ in range(3):  # Each pass halves the angle, so that the series converges.
        x /= 1 + math.sqrt(1 + x * x)
    return 8 * x * float(evaluate_polynomial(_ARCTANH_SERIES, np.asarray(-x * x)))


def multiply_complex(a: ArrayLike, b: ArrayLike) -> ComplexArray:
    """numpy's own product is portable only if one factor is purely real or purely imaginary."""
    a, b = np.asarray(a, np.complex128), np.asarray(b, np.complex128)
    product = np.empty(np.broadcast_shapes(a.shape, b.shape), np.complex128)
    np.subtract(a.real * b.real, a.imag * b.imag, out=product.real)
    np.add(a.real * b.imag, a.imag * b.real, out=product.imag)
    return product


def compute_modulus(z: ArrayLike) -> Float64Array:
    z = np.asarray(z)
    return hypot(z.real, z.imag)


def interpolate_linear[Value: np.inexact](
    x: NDArray[np.floating], knots: NDArray[np.floating], values: NDArray[Value]
) -> NDArray[Value]:
    """Piecewise linear. `knots` must increase strictly, and `x` must lie within their range."""
    index = np.searchsorted(knots, x, side="right") - 1
    slopes = np.append(np.diff(values) / np.diff(knots), 0)
    return np.asarray(slopes[index] * (x - knots[index]) + values[index])


# The simulation calls these two on every tick, with the constant angles of a region's strips.
@lru_cache(maxsize=256)
def compute_direction(heading_deg: float) -> tuple[float, float]:
    """The unit vector (east, north) along `heading_deg`."""
    phasor = complex(make_phasor(math.radians(heading_deg)))
    return phasor.imag, phasor.real


@lru_cache(maxsize=256)
def compute_gradient(slope_deg: float) -> float:
    """The tangent of `slope_deg`."""
    sine, cosine = compute_direction(slope_deg)
    return sine / cosine


def compute_bearing_deg(east: float, north: float) -> float:
    """The heading of a non-zero vector, from 0 to 360."""
    if abs(east) <= abs(north):
        return (math.degrees(arctan(east / north)) + (180 if north < 0 else 0)) % 360
    return (270 if east < 0 else 90) - math.degrees(arctan(north / east))
