"""Engine sounds, modelled as exhaust pulses filtered by a pipe, plus propeller noise."""

from typing import NamedTuple

import numpy as np

from game.audio.engine_loops import ROUGH_LOOP, STARTER_LOOP, WINDMILL_LOOP, EngineLoop
from tools.sounds.dsp import (
    Rng,
    Waveform,
    apply_convolution,
    apply_filter,
    apply_soft_clip,
    make_damped_sine,
    make_envelope,
    make_impulses,
    make_modulation,
    make_noise,
    make_time_axis,
    make_tone,
    normalize_rms,
)

LOOP_S = 4.0
START_LOOP_S = 2.0  # for sounds that play only during a start


class CylinderProfile(NamedTuple):
    """Differences between cylinders, which add sidebands between the firing harmonics."""

    amplitudes: tuple[float, ...]  # in firing order
    delays: tuple[float, ...]  # caused by unequal pipe lengths, in firing intervals
    resonances: tuple[tuple[float, float], ...]  # of the exhaust pipe, as (Hz, dB)
    blade_count: int = 2


CYLINDER_PROFILES = {
    "piston": CylinderProfile(
        (1.0, 0.72, 0.92, 0.62),
        (0.0, 0.045, -0.02, 0.06),
        ((118, 5), (235, 6), (410, 5), (690, 4), (1150, 3)),
    ),
    # The two banks fire alternately into separate pipes, which adds a tone at half the firing rate.
    "flat_six": CylinderProfile(
        (1.0, 0.68, 0.94, 0.74, 0.97, 0.64),
        (0.0, 0.07, 0.01, 0.08, -0.01, 0.06),
        ((138, 4), (276, 6), (415, 7), (830, 6), (1380, 5)),
        blade_count=3,
    ),
    "radial": CylinderProfile(
        (1.0, 0.9, 0.66, 0.5, 0.85, 0.45, 0.55, 0.92, 0.7),
        (0.0, 0.06, 0.13, 0.19, 0.1, -0.04, -0.12, -0.14, -0.07),
        ((72, 6), (150, 6), (270, 6), (480, 3), (820, 2)),
    ),
}
TURBOPROP_BLADE_COUNT = 4


def synthesize_engine(rng: Rng, kind: str, layer: EngineLoop) -> Waveform:
    if kind == "turboprop":
        exhaust_noise = make_noise(rng, LOOP_S, [(70, 0), (300, 0), (1200, -10), (6000, -27)])
        exhaust_noise *= 1 + 0.12 * make_modulation(rng, LOOP_S, 9)
        mix = (
            _synthesize_propeller(rng, layer, TURBOPROP_BLADE_COUNT)
            + (0.6 - 0.2 * layer.load) * exhaust_noise
        )
    else:
        cylinders = CYLINDER_PROFILES[kind]
        mix = (0.55 + 0.45 * layer.load) * _synthesize_exhaust(rng, layer, cylinders)
        mix += (0.1 + layer.rpm / 6000) * _synthesize_propeller(rng, layer, cylinders.blade_count)
        mix += (0.1 - 0.05 * layer.load) * _synthesize_valves(rng, layer, len(cylinders.amplitudes))
    return apply_filter(apply_soft_clip(mix, 2.8), [(38, 0), (2000, 0), (3500, -3), (8000, -8)])


def apply_cabin_filter(wave: Waveform) -> Waveform:
    """Attenuate high frequencies and add the cabin's resonances."""
    return apply_filter(
        wave, [(38, 0), (320, 0), (900, -9), (2200, -18), (9000, -20)], [(105, 3), (210, 3)]
    )


def synthesize_turbine(rng: Rng) -> Waveform:
    """Model the compressor with narrowband noise, which is less tiring to hear than pure tones."""
    t = make_time_axis(LOOP_S)
    wave = 0.5 * make_noise(rng, LOOP_S, [(1500, -4), (3000, 0), (7000, -8)])
    for pitch_hz, amplitude in ((1180, 0.5), (2360, 1.0), (3130, 0.35), (4720, 0.3)):
        phase = 2 * np.pi * pitch_hz * t + 0.9 * make_modulation(rng, LOOP_S, 14)
        wave += amplitude * np.sin(phase) * (1 + 0.15 * make_modulation(rng, LOOP_S, 5))
    return wave


def synthesize_engine_rough(rng: Rng) -> Waveform:
    """Model one bad cylinder: a knock every second revolution, and irregular exhaust pops."""
    times_s = _make_pulse_times_s(ROUGH_LOOP, 0.5)
    knocks = make_impulses(LOOP_S, times_s, rng.lognormal(0, 0.4, len(times_s)))
    modes = make_damped_sine(0.08, 340, 0.012) + 0.6 * make_damped_sine(0.08, 910, 0.006)
    pops = make_impulses(LOOP_S, times_s + 0.5 * times_s[1], rng.random(len(times_s)) ** 5)
    pop_noise = make_noise(rng, LOOP_S, [(70, 0), (260, 0), (1400, -14), (5000, -30)])
    pop_noise *= apply_convolution(pops, make_envelope(0.15, 0.022))
    wave = normalize_rms(apply_convolution(knocks, modes)) + 1.1 * normalize_rms(pop_noise)
    return apply_soft_clip(wave, 3.5)


def synthesize_windmill(rng: Rng) -> Waveform:
    """Model unpowered blades and the air that the pistons pump, with no combustion."""
    swish = _make_stroke_envelope(WINDMILL_LOOP, LOOP_S) * make_noise(
        rng, LOOP_S, [(120, 0), (450, 0), (1500, -13), (5000, -30)]
    )
    wave = normalize_rms(swish) + 0.5 * _synthesize_propeller(rng, WINDMILL_LOOP, 2)
    return apply_soft_clip(wave + 0.12 * _synthesize_valves(rng, WINDMILL_LOOP, 4), 3.0)


def synthesize_starter(rng: Rng) -> Waveform:
    """Model a geared motor, which slows on each compression stroke."""
    compression = _make_stroke_envelope(STARTER_LOOP, START_LOOP_S)
    pitch_hz = 1 - 0.3 * compression
    pitch_hz *= 420 / pitch_hz.mean()  # A whole number of cycles fits the loop.
    gear_whine = make_tone(pitch_hz) + 0.6 * make_tone(2 * pitch_hz) + 0.3 * make_tone(5 * pitch_hz)
    gear_noise = make_noise(rng, START_LOOP_S, [(500, 0), (1600, 0), (5000, -16)])
    thuds = compression**2 * make_noise(rng, START_LOOP_S, [(60, 0), (220, 0), (900, -18)])
    motor = (gear_whine + 0.5 * gear_noise) * (0.5 + 0.5 * compression)
    return apply_soft_clip(normalize_rms(motor) + 1.1 * normalize_rms(thuds), 3.0)


def synthesize_igniter(rng: Rng) -> Waveform:
    """Model the sparks of a turbine's igniter, over the air that the starter drives through it."""
    times_s = np.arange(0.1, START_LOOP_S, 1 / 3)
    sparks = make_impulses(START_LOOP_S, times_s, rng.uniform(0.8, 1, len(times_s)))
    clicks = apply_convolution(sparks, make_envelope(0.05, 0.005, attack_s=0.0003))
    clicks *= make_noise(rng, START_LOOP_S, [(700, 0), (2000, 0), (5000, -14)])
    airflow = make_noise(rng, START_LOOP_S, [(150, 0), (700, 0), (4000, -18)])
    return apply_soft_clip(normalize_rms(clicks) + 0.8 * airflow, 7.0)


def synthesize_backfire(rng: Rng) -> Waveform:
    duration_s = 0.45
    envelope = make_envelope(duration_s, 0.03, attack_s=0.0005)
    envelope += 0.45 * make_envelope(duration_s, 0.025, start_s=0.085, attack_s=0.0005)
    blast = envelope * make_noise(rng, duration_s, [(80, 0), (500, 0), (2000, -12), (6000, -26)])
    return apply_soft_clip(blast + 1.2 * make_damped_sine(duration_s, 105, 0.05), 3.0)


def _make_stroke_envelope(layer: EngineLoop, duration_s: float) -> Waveform:
    """Return a raised cosine in 0..1 with two peaks for each revolution."""
    return np.sin(2 * np.pi * layer.rpm / 60 * make_time_axis(duration_s)) ** 2


def _make_pulse_times_s(layer: EngineLoop, pulses_per_revolution: float) -> Waveform:
    pulse_count = round(LOOP_S * layer.rpm / 60 * pulses_per_revolution)
    return np.arange(pulse_count, dtype=np.float64) * LOOP_S / pulse_count


def _add_jitter(rng: Rng, times_s: Waveform, jitter_s: float) -> Waveform:
    """Offset `times_s` by a slow variation in shaft speed, with an RMS of `jitter_s`."""
    return times_s + jitter_s * np.interp(
        times_s, make_time_axis(LOOP_S), make_modulation(rng, LOOP_S, 2.5)
    )


def _synthesize_exhaust(rng: Rng, layer: EngineLoop, cylinders: CylinderProfile) -> Waveform:
    times_s = _make_pulse_times_s(layer, len(cylinders.amplitudes) / 2)
    pulse_count, interval_s = len(times_s), times_s[1]
    # Combustion is less regular at low load; high load boosts the upper harmonics.
    roughness = 0.2 - 0.11 * layer.load
    amplitudes = np.resize(cylinders.amplitudes, pulse_count)
    amplitudes *= rng.lognormal(0, roughness, pulse_count)
    delays = np.resize(cylinders.delays, pulse_count) + rng.normal(0, roughness / 14, pulse_count)
    firings = make_impulses(
        LOOP_S, _add_jitter(rng, times_s, 0.9 / layer.rpm) + delays * interval_s, amplitudes
    )

    load_gain_db = 10 * layer.load
    gain_curve = [
        (45, -2),
        (110, 0),
        (300, -3),
        (800, -17 + load_gain_db),
        (2000, -33 + load_gain_db),
        (5000, -44),
    ]
    pulses = normalize_rms(apply_filter(firings, gain_curve, cylinders.resonances))
    envelope = apply_convolution(firings, make_envelope(0.1, 0.3 * interval_s, attack_s=0.0006))
    flow_noise = envelope * make_noise(
        rng, LOOP_S, [(160, 0), (600, 0), (1800, -16 + load_gain_db / 2), (6000, -30)]
    )
    return normalize_rms(
        pulses
        + 0.4 * normalize_rms(apply_filter(flow_noise, [(100, 0), (9000, 0)], cylinders.resonances))
    )


def _synthesize_propeller(rng: Rng, layer: EngineLoop, blade_count: int) -> Waveform:
    times_s = _make_pulse_times_s(layer, blade_count)
    amplitudes = np.resize(rng.uniform(0.9, 1.1, blade_count), len(times_s))
    blade_passes = make_impulses(LOOP_S, _add_jitter(rng, times_s, 0.0003), amplitudes)
    load_gain_db = 12 * layer.load  # The blade tips approach the speed of sound.
    tonal = normalize_rms(
        apply_filter(
            blade_passes, [(50, 0), (180, 0), (600, -18 + load_gain_db), (2500, -44 + load_gain_db)]
        )
    )
    broadband = apply_convolution(
        blade_passes, make_envelope(0.1, 0.5 * times_s[1], attack_s=0.2 * times_s[1])
    )
    broadband *= make_noise(rng, LOOP_S, [(200, 0), (700, 0), (2000, -10), (7000, -25)])
    return normalize_rms(
        tonal * (1 + 0.1 * make_modulation(rng, LOOP_S, 3))
        + (0.6 - 0.3 * layer.load) * normalize_rms(broadband)
    )


def _synthesize_valves(rng: Rng, layer: EngineLoop, cylinder_count: int) -> Waveform:
    times_s = _make_pulse_times_s(layer, cylinder_count)
    amplitudes = np.resize(rng.uniform(0.3, 1, 2 * cylinder_count), len(times_s))
    envelope = apply_convolution(
        make_impulses(LOOP_S, times_s + 0.4 * times_s[1], amplitudes),
        make_envelope(0.02, 0.002, 0, 0.0002),
    )
    return normalize_rms(envelope * make_noise(rng, LOOP_S, [(900, 0), (2400, 0), (6000, -10)]))
