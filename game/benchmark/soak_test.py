"""The long benchmarks for stutter and leaks, and the CPU use while paused."""

import time
from collections.abc import Sequence

import numpy as np

from game.benchmark.harness import STEADY_FRAME_S, TimedApp
from game.benchmark.memory import read_memory_mb
from game.benchmark.scenes import BenchScene, Measurements, start_scene, summarize_frames

MEDIAN_WINDOW_S = 2.0  # on each side of a frame
RESTART_COUNT = 200
_LOW_FLIGHT = BenchScene("bench-forest")
_CHART_S, _AFTER_CRASH_S = 2.0, 4.0
_SOAK_DRAW_INTERVAL_S = 5.0
_PAUSED_S = 3.0


def compute_frame_ratios(frames_s: Sequence[float]) -> list[float]:
    """Return each frame time divided by the median within `MEDIAN_WINDOW_S` of it."""
    frames, ends_s = np.array(frames_s), np.cumsum(frames_s)
    start_indices, end_indices = ends_s.searchsorted(
        [ends_s - frames - MEDIAN_WINDOW_S, ends_s + MEDIAN_WINDOW_S]
    )
    medians = [np.median(frames[a:b]) for a, b in zip(start_indices, end_indices, strict=True)]
    ratios: list[float] = (frames / medians).tolist()
    return ratios


def time_stutter(app: TimedApp, seed: int, seconds: float) -> Measurements:
    """Time a take-off and a low flight, with the chart opened halfway and a crash at the end."""
    mode = start_scene(app, _LOW_FLIGHT, seed)
    frames_s = app.time_frames(seconds / 2)
    mode.screen.get_shortcuts()["chart"]()
    frames_s += app.time_frames(_CHART_S)
    app.stack.pop_to_screen(mode.screen)
    frames_s += app.time_frames(seconds / 2)
    mode.start_dive()
    simulation = mode.flight.session.simulation
    while not simulation.crash:
        frames_s += app.time_frames(0.1)
    flown_s = simulation.crash.t
    frames_s += app.time_frames(_AFTER_CRASH_S)
    ratios = compute_frame_ratios(frames_s)
    return summarize_frames(frames_s) | {
        "p99_ratio": float(np.percentile(ratios, 99)),
        "worst_ratio": max(ratios),
        "worst_ratio_at_s": sum(frames_s[: np.argmax(ratios)]),
        "flown_s": flown_s,
    }


def run_soak_test(app: TimedApp, seed: int, seconds: float) -> Measurements:
    """Return the memory at `seconds` / 6 and `seconds`, and after the first and last restart."""
    mode = start_scene(app, _LOW_FLIGHT, seed)
    results = {}
    for name, until_s in (("early_mb", seconds / 6), ("late_mb", seconds)):
        while mode.flight.session.snapshot.t < until_s:
            # Every frame is stepped, to expose a per-frame leak.
            app.skip_time(_SOAK_DRAW_INTERVAL_S, STEADY_FRAME_S)
            if mode.flight.session.snapshot.crashed:
                mode.screen.get_shortcuts()["rewind"]()
        results[name] = read_memory_mb().current
    for restart in range(RESTART_COUNT + 1):
        mode.screen.restart_flight()
        app.skip_time(0.5)
        if not restart:
            results["first_restart_mb"] = read_memory_mb().current
    return results | {"last_restart_mb": read_memory_mb().current}


def measure_paused_cpu_percent(app: TimedApp, seed: int) -> float:
    start_scene(app, _LOW_FLIGHT._replace(action="pause"), seed)
    start_s = time.process_time()
    app.run_for(_PAUSED_S)
    return (time.process_time() - start_s) / _PAUSED_S * 100
