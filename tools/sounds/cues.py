"""User interface sounds: marimba notes, all in one key."""

import numpy as np

from tools.sounds.dsp import Rng, Waveform, add_reverb, make_damped_sine, make_time_axis

TONIC_HZ = 587.33
BAR_MODES = ((1.0, 1.0), (2.0, 0.18), (3.98, 0.16), (9.2, 0.03))  # (frequency ratio, amplitude)


def _synthesize_marimba(notes: list[tuple[float, int]], decay_s: float) -> Waveform:
    """Mix `notes`, each a start time in seconds and a pitch in semitones above `TONIC_HZ`."""
    duration_s = notes[-1][0] + 6 * decay_s
    wave = np.zeros_like(make_time_axis(duration_s))
    for start_s, semitones in notes:
        pitch_hz = TONIC_HZ * 2 ** (semitones / 12)
        for ratio, amplitude in BAR_MODES:
            wave += amplitude * make_damped_sine(
                duration_s, pitch_hz * ratio, decay_s / ratio, start_s
            )
    return wave


def synthesize_checkpoint(rng: Rng) -> Waveform:
    return add_reverb(rng, _synthesize_marimba([(0, 7), (0.09, 12)], 0.18), 0.12, 0.3)


def synthesize_success(rng: Rng) -> Waveform:
    notes = [(0, -5), (0.12, 0), (0.24, 4), (0.36, 7), (0.6, 12), (0.61, 4), (0.62, -12)]
    return add_reverb(rng, _synthesize_marimba(notes, 0.3), 0.18, 0.3)


def synthesize_failure(rng: Rng) -> Waveform:
    return add_reverb(
        rng, _synthesize_marimba([(0, -5), (0.24, -9), (0.52, -12), (0.53, -17)], 0.3), 0.18, 0.3
    )


def synthesize_click(rng: Rng) -> Waveform:
    return add_reverb(rng, _synthesize_marimba([(0, 0), (0.035, 7)], 0.03), 0.03, 0.15)


def synthesize_move(rng: Rng) -> Waveform:
    return add_reverb(rng, _synthesize_marimba([(0, -5)], 0.018), 0.02, 0.1)
