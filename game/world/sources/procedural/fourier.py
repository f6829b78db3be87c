"""A portable FFT. numpy's takes its twiddle factors from libm, and may be compiled with FMA."""

import numpy as np

from game.world.portable_math import ComplexArray, Float64Array, make_phasor, multiply_complex


def compute_circular_convolution(values: ComplexArray, kernel: Float64Array) -> ComplexArray:
    """Both arrays are square and of the same size, which must be a power of two."""
    spectrum = multiply_complex(_compute_fft2(values), _compute_fft2(kernel.astype(np.complex128)))
    return np.asarray(_compute_fft2(spectrum.conj()).conj() / values.size)


def _compute_fft2(values: ComplexArray) -> ComplexArray:
    return _transform_columns(_transform_columns(values).T).T


def _transform_columns(values: ComplexArray) -> ComplexArray:
    """Radix-2 decimation in time, on axes (frequency, subsequence, column)."""
    spectra = np.ascontiguousarray(values)[None]
    while spectra.shape[1] > 1:
        length = len(spectra)
        twiddles = make_phasor(-np.pi * np.arange(length) / length)
        even, odd = np.split(spectra, 2, axis=1)
        odd = multiply_complex(odd, twiddles[:, None, None])
        spectra = np.empty((2 * length, *even.shape[1:]), np.complex128)
        np.add(even, odd, out=spectra[:length])
        np.subtract(even, odd, out=spectra[length:])
    return spectra[:, 0]
