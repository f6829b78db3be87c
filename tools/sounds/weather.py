"""Rain, snow, storm wind, thunder, shed ice, and tyres on wet ground and cold snow."""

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
    make_time_axis,
    make_tone,
    normalize_rms,
)

STORM_LOOP_S, THUNDER_S = 7.0, 9.0


def synthesize_rain(rng: Rng) -> Waveform:
    """Model distant drops as noise, and near ones as clicks on leaves and bubbles in puddles."""

    def make_channel() -> Waveform:
        wash = make_noise(rng, LOOP_S, [(180, -3), (900, 0), (3500, -6), (9000, -19)])
        clicks = make_grains(rng, LOOP_S, 240, (1300, 1900, 2700, 3800, 5400))
        return wash + 0.7 * clicks + 0.2 * make_bubbles(rng, LOOP_S, 30)

    return apply_soft_clip(np.column_stack([make_channel(), make_channel()]), 6.5)


def synthesize_rain_drumming(rng: Rng) -> Waveform:
    """Model single drops on taut fabric and on the skylight."""

    def make_channel() -> Waveform:
        fabric = make_grains(rng, LOOP_S, 75, (170, 230, 310, 420, 560))
        return fabric + 0.55 * make_grains(rng, LOOP_S, 45, (950, 1400, 2100))

    return apply_soft_clip(np.column_stack([make_channel(), make_channel()]), 4.5)


def synthesize_rain_impacts(rng: Rng) -> Waveform:
    """Model dense, hard impacts at flying speed. They are above the engine's frequencies."""

    def make_channel() -> Waveform:
        impacts = make_grains(rng, LOOP_S, 1100, (800, 1250, 1800, 2600, 3700, 5200))
        return apply_modulation(rng, impacts, 0.2, 3)

    return apply_soft_clip(np.column_stack([make_channel(), make_channel()]), 3.6)


def synthesize_snow_hiss(rng: Rng) -> Waveform:
    hiss = make_noise(rng, LOOP_S, [(900, -9), (3600, 0), (9000, -7)])
    crystals = make_grains(rng, LOOP_S, 500, (4200, 5600, 7400))
    return apply_soft_clip(apply_modulation(rng, hiss + 0.4 * crystals, 0.2, 0.9), 3.5)


def synthesize_storm_wind(rng: Rng) -> Waveform:
    """Model a roar, and three resonances that each gust excites in ascending order."""
    gusts = make_modulation(rng, STORM_LOOP_S, 0.5)

    def make_channel() -> Waveform:
        roar = make_noise(rng, STORM_LOOP_S, [(45, 0), (260, 0), (1100, -13), (4500, -27)])
        wave = roar * np.exp(0.3 * gusts)
        for pitch_hz, gust in ((340, -0.4), (470, 0.5), (630, 1.4)):
            curve = [(pitch_hz * 0.93, -24), (pitch_hz, 0), (pitch_hz * 1.08, -24)]
            wave += 0.55 * make_noise(rng, STORM_LOOP_S, curve) * np.exp(-((gusts - gust) ** 2) * 2)
        return np.asarray(wave)

    return apply_soft_clip(np.column_stack([make_channel(), make_channel()]), 3.5)


def synthesize_tyres_wet(rng: Rng) -> Waveform:
    spray = make_noise(rng, LOOP_S, [(450, -6), (2000, 0), (7000, -15)])
    splashes = apply_modulation(rng, make_bubbles(rng, LOOP_S, 260), 0.6, 5)
    return add_tyre_rumble(rng, apply_modulation(rng, spray, 0.3, 6) + 0.5 * splashes, 0.7)


def synthesize_tyres_squeak(rng: Rng) -> Waveform:
    """Model the stick-slip of cold snow as short chirps."""
    wave = 0.25 * make_grains(rng, LOOP_S, 700, (700, 1000, 1500))
    t, chirp_count = make_time_axis(0.14), 14
    for pitch_hz in (720, 850, 1010, 1190, 1420):
        pitches_hz = pitch_hz * (1 + 1.6 * t + 0.05 * make_modulation(rng, 0.14, 140))
        chirp = make_tone(pitches_hz) + 0.4 * make_tone(2 * pitches_hz)
        times_s = rng.uniform(0, LOOP_S, chirp_count)
        impulses = make_impulses(LOOP_S, times_s, rng.uniform(0.4, 1.0, chirp_count))
        wave += apply_convolution(impulses, chirp * make_envelope(0.14, 0.03, 0, 0.02)) * 3
    return add_tyre_rumble(rng, wave, 0.25)


def synthesize_ice_shedding(rng: Rng) -> Waveform:
    """Model a crack, and then fragments that strike the fuselage."""
    crack = make_noise(rng, 0.9, [(900, 0), (6000, -4)]) * make_envelope(0.9, 0.012, 0, 0.0004)
    wave = 0.6 * crack + 0.3 * make_grains(rng, 0.9, 90, (2300, 3400, 4800)) * make_envelope(
        0.9, 0.16, 0.03, 0.02
    )
    for start_s, pitch_hz, gain in ((0.07, 210, 1.6), (0.16, 330, 0.9), (0.29, 260, 0.5)):
        wave += gain * make_damped_sine(0.9, pitch_hz, 0.03, start_s)
        wave += 0.5 * gain * make_damped_sine(0.9, 3.7 * pitch_hz, 0.012, start_s)
    return np.asarray(wave)


def synthesize_thunder_rumble(rng: Rng) -> Waveform:
    """Model the arrivals from several parts of a distant channel, after the air's absorption."""
    envelope = make_envelope(THUNDER_S, 1.7, attack_s=0.25)
    for start_s in rng.uniform(0.3, 4.5, 7):
        gain = rng.uniform(0.5, 1.4) * np.exp(-start_s / 3)
        envelope += gain * make_envelope(THUNDER_S, 0.5, start_s, 0.07)
    envelope *= np.exp(0.3 * make_modulation(rng, THUNDER_S, 11))
    rumble = make_noise(rng, THUNDER_S, [(35, 0), (110, 0), (300, -9), (900, -27)])
    fade = np.minimum((THUNDER_S - make_time_axis(THUNDER_S)) / 2, 1.0)
    return apply_soft_clip(rumble * envelope * fade, 5.0)


def synthesize_thunder_clap(rng: Rng) -> Waveform:
    """Model the shock waves of a near channel, followed by its rumble."""
    delays_s = rng.exponential(0.4, 900)
    amplitudes = rng.laplace(size=len(delays_s)) * np.exp(-delays_s / 0.9)
    shocks = make_impulses(THUNDER_S, delays_s + 0.01, amplitudes)
    shocks = apply_filter(shocks, [(60, 0), (400, 0), (2000, -10), (6000, -24)])
    rumble = normalize_rms(synthesize_thunder_rumble(rng))
    return apply_soft_clip(normalize_rms(shocks) + rumble, 6.0)
