"""Ambient sounds: breeze, river and birds."""

from collections.abc import Sequence

import numpy as np

from tools.sounds.airframe import make_bubbles
from tools.sounds.dsp import (
    Rng,
    Waveform,
    add_reverb,
    apply_soft_clip,
    make_modulation,
    make_noise,
    make_time_axis,
    make_tone,
)

LOOP_S = 7.0  # Panda3D streams a sound of over 1 MB of samples, decoding it during play.

Note = tuple[float, float, float, float]  # start_s, duration_s, start_hz, end_hz


def synthesize_breeze(rng: Rng) -> Waveform:
    gusts = make_modulation(rng, LOOP_S, 0.4)

    def make_channel() -> Waveform:
        low_noise = make_noise(rng, LOOP_S, [(90, 0), (400, 0), (1200, -14)])
        foliage_noise = make_noise(rng, LOOP_S, [(600, 0), (2500, -6), (7000, -18)])
        return np.asarray(
            low_noise * np.exp(0.2 * gusts) + 0.4 * foliage_noise * np.exp(0.45 * gusts)
        )

    return apply_soft_clip(np.column_stack([make_channel(), make_channel()]), 3.5)


def synthesize_river(rng: Rng) -> Waveform:
    def make_channel() -> Waveform:
        flow_noise = make_noise(rng, LOOP_S, [(200, -4), (800, 0), (6000, -14)])
        return make_bubbles(rng, LOOP_S, 320) + 0.7 * flow_noise

    return apply_soft_clip(np.column_stack([make_channel(), make_channel()]), 3.5)


def _synthesize_birdsong(
    rng: Rng, notes: Sequence[Note], vibrato_hz: float, vibrato_depth: float
) -> Waveform:
    t = make_time_axis(max(start_s + duration_s for start_s, duration_s, _, _ in notes))
    wave = np.zeros_like(t)
    for start_s, duration_s, start_hz, end_hz in notes:
        progress = np.clip((t - start_s) / duration_s, 0, 1)
        pitch_hz = start_hz + (end_hz - start_hz) * np.sqrt(progress)
        pitch_hz *= 1 + vibrato_depth * np.sin(2 * np.pi * vibrato_hz * t)
        envelope = np.sqrt(4 * progress * (1 - progress)) ** 1.5
        wave += (make_tone(pitch_hz) + 0.08 * make_tone(2 * pitch_hz)) * envelope
    return add_reverb(rng, wave, 0.22, 0.5)


def synthesize_sparrow(rng: Rng) -> Waveform:
    """Return two steady notes and a trill."""
    trill = [(1.15 + 0.17 * n, 0.12, 3500, 3380) for n in range(6)]
    return _synthesize_birdsong(
        rng, [(0, 0.5, 2750, 2800), (0.62, 0.42, 3520, 3500), *trill], 30, 0.003
    )


def synthesize_thrush(rng: Rng) -> Waveform:
    """Return one long note and a rising sequence."""
    pitches_hz = (3100, 2600, 3500, 2950, 3900, 3300, 4400)
    rising_notes = [(0.42 + 0.085 * n, 0.1, hz, hz * 1.08) for n, hz in enumerate(pitches_hz)]
    return _synthesize_birdsong(rng, [(0, 0.38, 2050, 2080), *rising_notes], 55, 0.012)


def synthesize_loon(rng: Rng) -> Waveform:
    """Return a long call with an upward pitch jump."""
    return _synthesize_birdsong(
        rng, [(0, 0.8, 560, 690), (0.62, 1.7, 960, 1030), (2.1, 0.7, 760, 680)], 5, 0.004
    )


def synthesize_chickadee(rng: Rng) -> Waveform:
    """Return two whistles, of which the second is lower."""
    return _synthesize_birdsong(
        rng, [(0, 0.38, 3950, 3800), (0.48, 0.2, 3350, 3330), (0.68, 0.22, 3330, 3300)], 20, 0.002
    )
