"""Portable float32 `exp` and `power`, under the rules of `portable_math`.

Erosion amplifies a difference of one ulp into a different island, so the rounding errors of these
approximations are part of what a seed means. They have the coefficients, and so the results, of
numpy's AVX2 `exp` and glibc's `powf`, so that seeds keep the islands of generator version 3.
"""

import numpy as np

from game.world import portable_math
from game.world.grid import Grid
from game.world.portable_math import LN_2, evaluate_polynomial

# Polynomials list the constant term first.
_EXP_NUMERATOR = np.array(
    [1.0, 0.72576646132, 0.24736154349, 0.051145120816, 0.0067578969905, 0.00050827625276],
    np.float32,
)
_EXP_DENOMINATOR = np.array([1.0, -0.27423353904, 0.021595093757], np.float32)
_LN_2_PARTS = np.array([0.693145752, 1.42860677e-6], np.float32)

_LOG2_POLYNOMIAL = [
    0.0,
    1.4426950408774342,
    -0.7213474675006291,
    0.480898481472577,
    -0.36092606229713164,
    0.288457581109214,
]
_EXP2_POLYNOMIAL = [1.0, 0.6931471806916203, 0.2402284522445722, 0.05550361559341535]
# The logarithm splits an octave, starting at this float32 bit pattern (0.699), into 16 intervals.
_OCTAVE_START_BITS = 0x3F330000
_INTERVAL_RECIPROCALS = np.array(
    [
        1.398907162146528,
        1.3403141896637998,
        1.286432210124115,
        1.2367150214269895,
        1.1906977166711752,
        1.1479821020556429,
        1.1082251448272158,
        1.0711297413057381,
        1.036437278977283,
        1.0,
        0.9492859795739057,
        0.8951049428609004,
        0.8476821620351103,
        0.8050314851692001,
        0.7664671008843108,
        0.731428603316328,
    ]
)
_INTERVAL_LOG2 = -portable_math.log(_INTERVAL_RECIPROCALS) / LN_2
_EXP2_STEP_COUNT = 32
_EXP2_TABLE = portable_math.exp(np.arange(_EXP2_STEP_COUNT) * (LN_2 / _EXP2_STEP_COUNT))


def exp(x: Grid) -> Grid:
    """Within 3 ulp, for `x` from -87 to 88."""
    exponent = np.rint(x * np.float32(1 / LN_2))
    for part in _LN_2_PARTS:
        x = _compute_fma(exponent, -part, x)
    ratio = _evaluate_fused(_EXP_NUMERATOR, x) / _evaluate_fused(_EXP_DENOMINATOR, x)
    return np.asarray(np.ldexp(ratio, exponent.astype(np.int32)))


def power(base: Grid, exponent: float) -> Grid:
    """Within 1 ulp. `base` must not be negative, and may be 0 only if `exponent` is positive."""
    result = base.copy()
    needs_evaluation = (base != 0) & (base != 1)  # Most of a clipped ramp is 0 or 1.
    result[needs_evaluation] = _compute_exp2(
        float(np.float32(exponent)) * _compute_log2(base[needs_evaluation])
    )
    return result


def _compute_log2(x: Grid) -> portable_math.Float64Array:
    offset_bits = x.view(np.int32) - _OCTAVE_START_BITS
    octave, interval = offset_bits >> 23, (offset_bits >> 19 & 15).astype(np.intp)
    remainder = np.ldexp(x, -octave) * _INTERVAL_RECIPROCALS[interval] - 1
    return evaluate_polynomial(_LOG2_POLYNOMIAL, remainder) + (_INTERVAL_LOG2[interval] + octave)


def _compute_exp2(x: portable_math.Float64Array) -> portable_math.Float64Array:
    steps = np.rint(x * _EXP2_STEP_COUNT)
    octave, index = np.divmod(steps.astype(np.int32), _EXP2_STEP_COUNT)
    fraction = evaluate_polynomial(_EXP2_POLYNOMIAL, x - steps / _EXP2_STEP_COUNT)
    return np.asarray(np.ldexp(fraction * _EXP2_TABLE[index], octave))


def _compute_fma(a: Grid, b: Grid | np.float32, addend: Grid) -> Grid:
    """A float32 FMA: the product of two float32 values is exact in float64."""
    return np.asarray(np.multiply(a, b, dtype=np.float64) + addend, np.float32)


def _evaluate_fused(coefficients: Grid, x: Grid) -> Grid:
    total: Grid = coefficients[-1]
    for coefficient in coefficients[-2::-1]:
        total = _compute_fma(total, x, coefficient)
    return total
