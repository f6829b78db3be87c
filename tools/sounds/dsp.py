"""Signal processing primitives for sound synthesis.

Filters and noise operate on the FFT of the whole waveform, so they are circular. A loop therefore
has no filter transient at its seam.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE_HZ = 32_000

Waveform = NDArray[np.float64]
Rng = np.random.Generator
GainCurve = Sequence[tuple[float, float]]  # (Hz, dB), interpolated linearly in log frequency


def make_time_axis(duration_s: float) -> Waveform:
    return np.arange(round(duration_s * SAMPLE_RATE_HZ), dtype=np.float64) / SAMPLE_RATE_HZ


def normalize_rms(wave: Waveform) -> Waveform:
    """Scale `wave` to an RMS of 1."""
    return wave / float(np.sqrt(np.mean(wave**2)))


def apply_filter(
    wave: Waveform, curve: GainCurve, resonances: Sequence[tuple[float, float]] = ()
) -> Waveform:
    """Filter `wave` by `curve` and by `resonances`: (Hz, dB) peaks, a quarter octave wide."""
    octaves = np.log2(np.maximum(np.fft.rfftfreq(len(wave), 1 / SAMPLE_RATE_HZ), 1.0))
    corners_hz, corners_db = zip(*curve, strict=True)
    gain_db = np.interp(octaves, np.log2(corners_hz), corners_db)
    # Outside the range of `curve`, the gain falls by 24 dB per octave.
    gain_db -= 24 * abs(octaves - np.clip(octaves, *np.log2([corners_hz[0], corners_hz[-1]])))
    for centre_hz, peak_db in resonances:
        gain_db += peak_db * np.exp(-(((octaves - np.log2(centre_hz)) / 0.14) ** 2))
    return np.fft.irfft(np.fft.rfft(wave) * _compute_minimum_phase(gain_db, len(wave)), len(wave))


def _compute_minimum_phase(gain_db: Waveform, sample_count: int) -> NDArray[np.complex128]:
    """Return the minimum-phase response with `gain_db`. It is causal, so it has no pre-ringing."""
    cepstrum = np.fft.irfft(gain_db * np.log(10) / 20, sample_count)
    cepstrum[1 : sample_count // 2] *= 2
    cepstrum[sample_count // 2 + 1 :] = 0
    return np.exp(np.fft.rfft(cepstrum))


def make_noise(rng: Rng, duration_s: float, curve: GainCurve) -> Waveform:
    return normalize_rms(apply_filter(rng.standard_normal(len(make_time_axis(duration_s))), curve))


def make_modulation(rng: Rng, duration_s: float, cutoff_hz: float) -> Waveform:
    """Return noise low-passed at `cutoff_hz`, with a mean of 0 and an RMS of 1."""
    sample_count = len(make_time_axis(duration_s))
    frequencies_hz = np.fft.rfftfreq(sample_count, 1 / SAMPLE_RATE_HZ)
    spectrum = np.fft.rfft(rng.standard_normal(sample_count))
    spectrum *= np.exp(-((frequencies_hz / cutoff_hz) ** 2))
    spectrum[0] = 0
    return normalize_rms(np.fft.irfft(spectrum, sample_count))


def make_impulses(duration_s: float, times_s: Waveform, amplitudes: Waveform) -> Waveform:
    """Split each impulse between its two nearest samples, which avoids timing jitter."""
    wave = np.zeros_like(make_time_axis(duration_s))
    indices, fractions = np.divmod(times_s * SAMPLE_RATE_HZ, 1)
    np.add.at(wave, indices.astype(int) % len(wave), amplitudes * (1 - fractions))
    np.add.at(wave, (indices.astype(int) + 1) % len(wave), amplitudes * fractions)
    return wave


def apply_convolution(wave: Waveform, response: Waveform) -> Waveform:
    return np.fft.irfft(np.fft.rfft(wave) * np.fft.rfft(response, len(wave)), len(wave))


def make_grains(
    rng: Rng, duration_s: float, rate_hz: float, pitches_hz: Sequence[float]
) -> Waveform:
    """Return random clicks at `rate_hz`, with Laplace-distributed amplitudes, as of gravel."""
    wave = np.zeros_like(make_time_axis(duration_s))
    grain_count = round(rate_hz * duration_s / len(pitches_hz))
    for pitch_hz in pitches_hz:
        impulses = make_impulses(
            duration_s, rng.uniform(0, duration_s, grain_count), rng.laplace(size=grain_count)
        )
        wave += apply_convolution(impulses, make_damped_sine(0.05, pitch_hz, 2.0 / pitch_hz))
    return normalize_rms(wave)


def make_envelope(
    duration_s: float, decay_s: float, start_s: float = 0.0, attack_s: float = 0.002
) -> Waveform:
    elapsed_s = np.maximum(make_time_axis(duration_s) - start_s, 0.0)
    return -np.expm1(-elapsed_s / attack_s) * np.exp(-elapsed_s / decay_s)


def make_tone(pitch_hz: Waveform) -> Waveform:
    return np.sin(2 * np.pi * np.cumsum(pitch_hz) / SAMPLE_RATE_HZ)


def make_damped_sine(
    duration_s: float, pitch_hz: float, decay_s: float, start_s: float = 0.0
) -> Waveform:
    """Return one vibration mode of a struck object."""
    sine = np.sin(2 * np.pi * pitch_hz * (make_time_axis(duration_s) - start_s))
    return sine * make_envelope(duration_s, decay_s, start_s, attack_s=0.5 / pitch_hz)


def add_reverb(rng: Rng, wave: Waveform, decay_s: float, wet_gain: float) -> Waveform:
    """Return `wave` in stereo with outdoor reverb, extended by the length of the reverb tail."""
    tail_s = 5 * decay_s
    dry = np.concatenate([wave, np.zeros_like(make_time_axis(tail_s))])
    channels = []
    for _ in range(2):
        response = make_noise(rng, tail_s, [(150, 0), (2000, -2), (6000, -14)])
        response *= make_envelope(tail_s, decay_s, start_s=0.025, attack_s=0.02)
        channels.append(
            dry + wet_gain * apply_convolution(dry, response / np.linalg.norm(response))
        )
    return np.column_stack(channels)


def apply_soft_clip(wave: Waveform, max_crest_factor: float) -> Waveform:
    """Limit peaks smoothly to `max_crest_factor` times the RMS of `wave`."""
    return np.tanh(normalize_rms(wave) / max_crest_factor)
