import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_max_ulp

from game.common.coordinates import compute_bearing_deg, convert_heading_to_vector, wrap_angle_deg
from game.world import portable_math
from game.world.sources.procedural import distributions, float32_math, fourier

X = np.linspace(-40, 40, 4001)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("exp", [X]),
        ("log", [np.exp(X)]),
        ("power", [np.exp(X / 8), -0.9]),
        ("logaddexp", [X, X[::-1] / 3]),
        ("hypot", [X, X[::-1] + 3]),
    ],
)
def test_float64_functions_agree_with_numpy(name, arguments):
    expected = getattr(np, name)(*arguments)
    assert_allclose(getattr(portable_math, name)(*arguments), expected, rtol=2e-15, atol=3e-16)


def test_complex_functions_agree_with_numpy():
    a, b = X + 1j * X[::-1] / 3, np.exp(20j * X)
    assert_allclose(portable_math.make_phasor(20 * X), b, rtol=1e-15)
    assert_allclose(portable_math.multiply_complex(a, b), a * b, rtol=1e-15)
    assert_allclose(portable_math.compute_modulus(a), np.abs(a), rtol=1e-15)


def test_angle_functions_agree_with_libm():
    for angle_deg in np.arange(0, 360, 2.5).tolist():
        east, north = portable_math.compute_direction(angle_deg)
        assert (east, north) == pytest.approx(convert_heading_to_vector(angle_deg), abs=1e-15)
        bearing = portable_math.compute_bearing_deg(east, north)
        assert 0 <= bearing < 360
        assert abs(wrap_angle_deg(bearing - compute_bearing_deg(east, north))) < 1e-12
    assert portable_math.compute_gradient(9.0) == pytest.approx(math.tan(math.pi / 20), abs=1e-15)


def test_interpolation_agrees_with_numpy_and_is_exact_at_the_knots():
    knots, values = np.array([-40, -7.3, 1.1, 40]), np.array([0.3, 9.1, 0.7, 0.0])
    assert_allclose(portable_math.interpolate_linear(X, knots, values), np.interp(X, knots, values))
    assert np.array_equal(portable_math.interpolate_linear(knots, knots, values), values)


def test_float32_functions_are_within_their_stated_error():
    x = np.linspace(-87, 88, 100_001, dtype=np.float32)
    assert_array_max_ulp(float32_math.exp(x), np.exp(x.astype(float)).astype(np.float32), 3)
    base = np.linspace(0, 50, 100_001, dtype=np.float32)
    for exponent, valid_base in ((1.5, base), (-0.25, base[1:])):
        expected = (valid_base.astype(float) ** exponent).astype(np.float32)
        assert_array_max_ulp(float32_math.power(valid_base, exponent), expected, 1)


def test_convolution_agrees_with_numpy():
    real, imaginary, kernel = np.random.default_rng(0).random((3, 32, 32))
    values = real + 1j * imaginary
    expected = np.fft.ifft2(np.fft.fft2(values) * np.fft.fft2(kernel))
    assert_allclose(fourier.compute_circular_convolution(values, kernel), expected, rtol=1e-13)


@pytest.mark.parametrize(("count", "repeat_count"), [(1, 1000), (200_001, 1)])
def test_normal_variates_agree_with_numpy_and_consume_the_same_bits(count, repeat_count):
    rng, reference_rng = np.random.default_rng(5), np.random.default_rng(5)
    for _ in range(repeat_count):
        expected = reference_rng.standard_normal(count, np.float32)
        assert_array_max_ulp(distributions.draw_normal(rng, count), expected, 1)
    assert rng.random() == reference_rng.random()
