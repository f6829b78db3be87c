"""Floats on water, docks and paddles, and skis on snow and ice."""

import numpy as np

from tools.sounds.airframe import LOOP_S, add_tyre_rumble, apply_modulation, make_bubbles
from tools.sounds.dsp import (
    Rng,
    Waveform,
    apply_convolution,
    apply_filter,
    apply_soft_clip,
    make_damped_sine,
    make_envelope,
    make_grains,
    make_impulses,
    make_modulation,
    make_noise,
    normalize_rms,
)

LAPPING_LOOP_S = 8.0
HULL_MODES_HZ = (118, 187, 263, 410, 640)  # of a hollow aluminium float


def _make_hull_knock(duration_s: float, decay_s: float) -> Waveform:
    modes = [
        make_damped_sine(duration_s, pitch_hz, decay_s * (HULL_MODES_HZ[0] / pitch_hz) ** 0.6)
        for pitch_hz in HULL_MODES_HZ
    ]
    return np.asarray(np.linspace(1.0, 0.4, len(modes)) @ np.array(modes))


def _make_jittered_impulses(rng: Rng, duration_s: float, count: int) -> Waveform:
    times_s = (np.arange(count) + rng.uniform(0, 0.7, count)) * duration_s / count
    return make_impulses(duration_s, times_s, rng.uniform(0.35, 1.0, count))


def synthesize_water_lapping(rng: Rng) -> Waveform:
    """Model wavelets that each knock on the hull, and then break into bubbles."""
    wavelets = _make_jittered_impulses(rng, LAPPING_LOOP_S, 12)
    envelope = apply_convolution(wavelets, make_envelope(1.5, 0.16, attack_s=0.07)) + 0.02
    wash = make_noise(rng, LAPPING_LOOP_S, [(250, -3), (700, 0), (2500, -9), (7000, -22)])
    water = normalize_rms(envelope * (0.5 * wash + make_bubbles(rng, LAPPING_LOOP_S, 110)))
    knocks = normalize_rms(apply_convolution(wavelets, _make_hull_knock(0.5, 0.05)))
    return apply_soft_clip(water + 0.4 * knocks, 7.0)


def synthesize_water_rush(rng: Rng) -> Waveform:
    """Model a breaking bow wave: a churning roar, spray and entrained air."""
    churn = make_noise(rng, LOOP_S, [(90, -3), (320, 0), (1100, -3), (3500, -9), (9000, -20)])
    spray = apply_modulation(rng, make_grains(rng, LOOP_S, 900, (1900, 2900, 4300)), 0.35, 9)
    bubbles = apply_modulation(rng, make_bubbles(rng, LOOP_S, 700), 0.35, 4)
    return apply_soft_clip(apply_modulation(rng, churn, 0.22, 5) + 0.5 * (bubbles + spray), 3.4)


def synthesize_water_chatter(rng: Rng) -> Waveform:
    """Model the crests that slap a planing hull, about nine times a second."""
    slap = make_noise(rng, 0.3, [(300, 0), (1400, 0), (6000, -14)]) * make_envelope(0.3, 0.016)
    slap += 1.3 * _make_hull_knock(0.3, 0.035)
    return apply_soft_clip(apply_convolution(_make_jittered_impulses(rng, LOOP_S, 36), slap), 4.5)


def synthesize_water_touchdown(rng: Rng) -> Waveform:
    slap = make_noise(rng, 1.6, [(150, 0), (900, -2), (6000, -15)]) * make_envelope(1.6, 0.05)
    spray = make_noise(rng, 1.6, [(500, -3), (2200, 0), (9000, -13)])
    spray = spray * np.exp(0.3 * make_modulation(rng, 1.6, 25)) + 0.7 * make_bubbles(rng, 1.6, 300)
    wave = slap + spray * make_envelope(1.6, 0.24, 0.02, 0.1) + 0.9 * _make_hull_knock(1.6, 0.08)
    return apply_soft_clip(wave, 8.0)


def synthesize_dock_bump(rng: Rng) -> Waveform:
    """Model the hull against a fender, the dock's planks, and the water between them."""
    wave = apply_filter(_make_hull_knock(1.2, 0.13), [(60, 0), (260, 0), (900, -8)])
    for start_s, pitch_hz, gain in ((0.0, 82, 1.0), (0.05, 345, 0.35), (0.13, 290, 0.2)):
        wave += gain * make_damped_sine(1.2, pitch_hz, 9 / pitch_hz, start_s)
    return wave + 0.16 * make_bubbles(rng, 1.2, 130) * make_envelope(1.2, 0.18, 0.15, 0.1)


def synthesize_paddle_stroke(rng: Rng) -> Waveform:
    """Model the blade's entry, its swirl, and the drips as it leaves."""
    entry = make_noise(rng, 1.3, [(400, 0), (2500, -3), (7000, -14)])
    entry *= make_envelope(1.3, 0.045, attack_s=0.012)
    swirl = make_noise(rng, 1.3, [(150, 0), (500, 0), (1600, -14)]) + make_bubbles(rng, 1.3, 260)
    drips = make_bubbles(rng, 1.3, 40) * make_envelope(1.3, 0.11, 0.65, 0.05)
    wave = entry + 1.2 * swirl * make_envelope(1.3, 0.16, 0.06, 0.2) + 0.5 * drips
    return apply_soft_clip(wave, 7.0)


def synthesize_ski_hiss(rng: Rng) -> Waveform:
    hiss = make_noise(rng, LOOP_S, [(300, -8), (1600, 0), (4000, -3), (9000, -16)])
    crystals = make_grains(rng, LOOP_S, 600, (1500, 2300, 3400))
    return add_tyre_rumble(rng, apply_modulation(rng, hiss + 0.4 * crystals, 0.22, 5), 0.6)


def synthesize_ski_scrape(rng: Rng) -> Waveform:
    """Model a metal keel on ice, which makes the ski resonate and rattle."""
    grit = make_grains(rng, LOOP_S, 1500, (600, 950, 1500, 2300, 3600, 5200))
    grit = apply_filter(grit, [(250, 0), (6000, 0)], [(520, 8), (1340, 10), (2750, 8)])
    rattle = make_grains(rng, LOOP_S, 28, (210, 330))
    return add_tyre_rumble(
        rng, apply_modulation(rng, normalize_rms(grit), 0.4, 22) + rattle / 2, 0.5
    )
