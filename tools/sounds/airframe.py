"""Airflow, tyre, control and impact sounds."""

import numpy as np

from tools.sounds.dsp import (
    Rng,
    Waveform,
    add_reverb,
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

LOOP_S = 4.0
SHORT_LOOP_S = 2.0


def apply_modulation(rng: Rng, wave: Waveform, depth: float, cutoff_hz: float) -> Waveform:
    return wave * np.exp(depth * make_modulation(rng, LOOP_S, cutoff_hz))


def synthesize_wind(rng: Rng) -> Waveform:
    def make_channel() -> Waveform:
        airflow = make_noise(rng, LOOP_S, [(70, 0), (450, 0), (1500, -10), (7000, -27)])
        strut_whistle = make_noise(rng, LOOP_S, [(700, -20), (790, 0), (890, -20)])
        airflow = apply_modulation(rng, airflow, 0.1, 3)
        return airflow + 0.16 * apply_modulation(rng, strut_whistle, 0.3, 1.5)

    return apply_soft_clip(np.column_stack([make_channel(), make_channel()]), 3.2)


def synthesize_buffet(rng: Rng) -> Waveform:
    rumble = apply_modulation(
        rng, make_noise(rng, LOOP_S, [(40, 0), (130, 0), (500, -18)]), 0.7, 14
    )
    rattle = apply_modulation(rng, make_grains(rng, LOOP_S, 45, (330, 520, 870, 2400)), 0.5, 10)
    return apply_soft_clip(normalize_rms(rumble) + 0.25 * normalize_rms(rattle), 2.6)


def synthesize_stall_horn(rng: Rng) -> Waveform:
    """Model a suction-driven reed: five harmonics with phase modulation, plus noise."""
    phase = 2 * np.pi * 820 * make_time_axis(SHORT_LOOP_S)
    phase += 0.7 * make_modulation(rng, SHORT_LOOP_S, 12)
    amplitudes = (1.0, 0.55, 0.3, 0.1, 0.05)
    reed = np.sum(
        [amplitude * np.sin(n * phase) for n, amplitude in enumerate(amplitudes, 1)], axis=0
    )
    return normalize_rms(reed) + 0.08 * make_noise(rng, SHORT_LOOP_S, [(800, 0), (4000, -8)])


def add_tyre_rumble(rng: Rng, texture: Waveform, rumble_gain: float) -> Waveform:
    rumble = apply_modulation(
        rng, make_noise(rng, LOOP_S, [(45, 0), (140, 0), (420, -18)]), 0.35, 8
    )
    return apply_soft_clip(normalize_rms(texture) + rumble_gain * normalize_rms(rumble), 3.2)


def synthesize_tyres_grass(rng: Rng) -> Waveform:
    texture = make_noise(rng, LOOP_S, [(250, 0), (1200, -5), (6000, -14)])
    return add_tyre_rumble(rng, apply_modulation(rng, texture, 0.3, 12), 2.2)


def synthesize_tyres_gravel(rng: Rng) -> Waveform:
    texture = make_grains(rng, LOOP_S, 520, (520, 760, 1100, 1600, 2300, 3400))
    return add_tyre_rumble(rng, apply_modulation(rng, texture, 0.3, 14), 0.9)


def synthesize_tyres_sand(rng: Rng) -> Waveform:
    texture = make_noise(rng, LOOP_S, [(500, -4), (2200, 0), (8000, -8)])
    return add_tyre_rumble(rng, apply_modulation(rng, texture, 0.1, 5), 0.9)


def synthesize_tyres_snow(rng: Rng) -> Waveform:
    texture = make_grains(rng, LOOP_S, 1600, (380, 560, 800, 1150))
    return add_tyre_rumble(rng, apply_modulation(rng, texture, 0.55, 22), 0.5)


def synthesize_brakes(rng: Rng) -> Waveform:
    friction = make_noise(rng, SHORT_LOOP_S, [(300, -3), (900, 0), (4000, -14)])
    squeal = np.sin(
        2 * np.pi * 1240 * make_time_axis(SHORT_LOOP_S) + 2 * make_modulation(rng, SHORT_LOOP_S, 8)
    )
    return apply_soft_clip(
        friction + 0.5 * squeal * np.exp(0.4 * make_modulation(rng, SHORT_LOOP_S, 4)), 3.0
    )


def _make_click(rng: Rng, duration_s: float, start_s: float, pitch_hz: float) -> Waveform:
    transient = make_noise(rng, duration_s, [(800, 0), (5000, -6)])
    transient *= make_envelope(duration_s, 0.004, start_s, 0.0002)
    modes = (
        make_damped_sine(duration_s, pitch_hz * n, 0.03 / n, start_s) / n for n in (1, 2.3, 3.9)
    )
    return sum(modes, 0.4 * transient)


def synthesize_flap_lever(rng: Rng) -> Waveform:
    """Model the latch releasing, the cable running, and the latch engaging the next notch."""
    cable = make_noise(rng, 0.5, [(300, 0), (1500, -4)]) * make_envelope(0.5, 0.07, 0.03, 0.08)
    return 0.6 * _make_click(rng, 0.5, 0, 520) + 0.35 * cable + _make_click(rng, 0.5, 0.24, 270)


def synthesize_ratchet(rng: Rng) -> Waveform:
    clicks = [_make_click(rng, 0.4, 0.05 * n, 620 + 45 * n) * (0.5 + 0.15 * n) for n in range(4)]
    return sum(clicks[1:], clicks[0])


def _make_thud(
    duration_s: float, pitch_hz: float, decay_s: float, start_s: float = 0.0
) -> Waveform:
    elapsed_s = np.maximum(make_time_axis(duration_s) - start_s, 0)
    tone = make_tone(pitch_hz * (1 + 0.9 * np.exp(-elapsed_s / 0.03)))
    return tone * make_envelope(duration_s, decay_s, start_s)


def synthesize_thump(rng: Rng) -> Waveform:
    """Model the touchdown of a large, soft tyre."""
    low_noise = make_noise(rng, 0.7, [(90, 0), (260, 0), (900, -16)])
    low_noise *= make_envelope(0.7, 0.05, attack_s=0.004)
    high_noise = make_noise(rng, 0.7, [(500, 0), (4000, -10)])
    high_noise *= make_envelope(0.7, 0.09, attack_s=0.02)
    return (
        _make_thud(0.7, 72, 0.1)
        + 0.4 * make_damped_sine(0.7, 185, 0.06)
        + 0.45 * low_noise
        + 0.09 * high_noise
    )


def synthesize_bang(rng: Rng) -> Waveform:
    """Model the gear reaching its end stops, with loose objects rattling in the cabin."""
    rattle = make_grains(rng, 0.9, 90, (430, 700, 1250, 2100)) * make_envelope(0.9, 0.13, 0.02)
    return _make_thud(0.9, 58, 0.13) + 0.9 * _make_click(rng, 0.9, 0.012, 190) + 0.3 * rattle


def _make_metal_impact(rng: Rng, duration_s: float, start_s: float, decay_s: float) -> Waveform:
    pitches_hz = np.exp(rng.uniform(np.log(170), np.log(2600), 16))
    modes = [
        make_damped_sine(duration_s, hz, decay_s * (300 / hz) ** 0.5, start_s) for hz in pitches_hz
    ]
    return sum(modes[1:], modes[0]) / 5


def synthesize_damage(rng: Rng) -> Waveform:
    transient = make_noise(rng, 1.2, [(300, 0), (3000, -3), (8000, -12)])
    transient *= make_envelope(1.2, 0.025)
    return (
        0.5 * transient + _make_metal_impact(rng, 1.2, 0.0, 0.16) + 0.6 * _make_thud(1.2, 85, 0.07)
    )


def synthesize_creak(rng: Rng) -> Waveform:
    """Model stick-slip in loaded joints: bursts of impulses, at a gliding rate, excite panels."""
    wave = np.zeros_like(make_time_axis(LOOP_S))
    for start_s in np.linspace(0, LOOP_S, 7, endpoint=False):
        count = int(rng.integers(30, 70))
        first_hz, last_hz = rng.uniform(55, 210, 2)
        rates_hz = np.geomspace(first_hz, last_hz, count) * rng.uniform(0.94, 1.06, count)
        times_s = start_s + rng.uniform(0, 0.25) + np.cumsum(1 / rates_hz)
        impulses = make_impulses(LOOP_S, times_s, np.hanning(count) * rng.uniform(0.5, 1))
        pitch_hz = rng.uniform(380, 720)
        for ratio in (1.0, 1.62, 2.7, 4.1):
            mode = make_damped_sine(0.1, pitch_hz * ratio, 0.012 / ratio)
            wave += apply_convolution(impulses, mode) / ratio**0.5
    groan = apply_modulation(
        rng, make_noise(rng, LOOP_S, [(90, -12), (120, 0), (170, -14)]), 0.6, 2
    )
    return apply_soft_clip(normalize_rms(wave) + 0.3 * normalize_rms(groan), 3.5)


def synthesize_break_up(rng: Rng) -> Waveform:
    """Model a spar snapping, rivets failing in a row, and the skin tearing away."""
    duration_s = 1.8
    crack = make_noise(rng, duration_s, [(200, 0), (2500, 0), (9000, -8)])
    wave = 1.6 * crack * make_envelope(duration_s, 0.02, attack_s=0.0003)
    wave += 1.2 * _make_thud(duration_s, 64, 0.12) + _make_metal_impact(rng, duration_s, 0.0, 0.25)
    for start_s in 0.06 + np.cumsum(np.geomspace(0.05, 0.015, 9)):
        wave += 0.5 * _make_click(rng, duration_s, start_s, rng.uniform(700, 1500))
    tearing = make_grains(rng, duration_s, 900, (450, 800, 1400, 2300, 3700))
    tearing *= np.exp(0.5 * make_modulation(rng, duration_s, 45))
    wave += 0.5 * tearing * make_envelope(duration_s, 0.26, 0.1, 0.08)
    # Filtering after the clip keeps the lossy encoding from overshooting.
    return apply_filter(apply_soft_clip(wave, 5.0), [(30, 0), (3000, 0), (6000, -10)])


def synthesize_crash(rng: Rng) -> Waveform:
    duration_s = 2.6
    wave = 0.8 * make_noise(rng, duration_s, [(35, 0), (120, 0), (500, -16)])
    wave *= make_envelope(duration_s, 0.4)
    for start_s, amplitude in ((0.0, 1.0), (0.11, 0.6), (0.34, 0.55), (0.7, 0.3), (1.15, 0.14)):
        tearing = make_noise(rng, duration_s, [(150, 0), (1100, -4), (7000, -20)])
        envelope = make_envelope(duration_s, 0.11, start_s)
        tearing *= np.exp(0.6 * make_modulation(rng, duration_s, 70)) * envelope
        impact = _make_thud(duration_s, rng.uniform(45, 70), 0.15, start_s)
        wave += amplitude * (
            0.7 * tearing + 1.2 * impact + 1.3 * _make_metal_impact(rng, duration_s, start_s, 0.14)
        )
    debris = make_grains(rng, duration_s, 70, (700, 1300, 2200, 3600, 5200))
    wave += 0.25 * debris * make_envelope(duration_s, 0.5, 0.1, 0.15)
    return add_reverb(rng, apply_soft_clip(wave, 5.0), 0.25, 0.3)


def make_bubbles(rng: Rng, duration_s: float, rate_hz: float) -> Waveform:
    """Model each bubble as a damped sine whose pitch rises as it nears the surface."""
    wave = np.zeros_like(make_time_axis(duration_s))
    pitches_hz = np.geomspace(380, 3200, 24)
    bubble_count = round(rate_hz * duration_s / len(pitches_hz))
    for pitch_hz in pitches_hz:
        decay_s = 9 / pitch_hz
        bubble = make_tone(pitch_hz * (1 + 0.09 * make_time_axis(0.15) / decay_s))
        bubble *= make_envelope(0.15, decay_s, 0, 0.001)
        impulses = make_impulses(
            duration_s, rng.uniform(0, duration_s, bubble_count), rng.laplace(size=bubble_count)
        )
        wave += apply_convolution(impulses, bubble)
    return normalize_rms(apply_filter(wave, [(200, 0), (2000, 0), (7000, -10)]))


def synthesize_splash(rng: Rng) -> Waveform:
    duration_s = 3.0
    impact = make_noise(rng, duration_s, [(80, 0), (700, -3), (6000, -16)])
    impact *= make_envelope(duration_s, 0.14)
    spray = make_noise(rng, duration_s, [(400, 0), (2500, -2), (9000, -12)])
    envelope = make_envelope(duration_s, 0.45, 0.05, 0.3)
    spray *= envelope * np.exp(0.3 * make_modulation(rng, duration_s, 25))
    bubble_noise = make_bubbles(rng, duration_s, 220) * make_envelope(duration_s, 0.6, 0.25, 0.3)
    wave = impact + 1.3 * _make_thud(duration_s, 52, 0.2) + 0.8 * spray + 0.45 * bubble_noise
    return add_reverb(rng, apply_soft_clip(wave, 5.0), 0.15, 0.35)
