"""The benchmark scenes, and their frame times."""

import statistics
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from game.benchmark.harness import STEADY_FRAME_S, CardMode, TimedApp
from game.render.cameras.rig import CameraMode
from game.sim.card import WeatherTable

Measurements = dict[str, float]

_FOREST_ARRIVAL_S = 40.0
_MAX_PYTHON_FRAMES = 60


class BenchScene(NamedTuple):
    card: str
    skipped_s: float = 0.0
    camera: CameraMode = "chase"
    action: str = ""  # the input action triggered once the scene has started
    weather: WeatherTable = WeatherTable()


SCENES = {
    "village": BenchScene("bench-village"),
    "forest": BenchScene("bench-forest", _FOREST_ARRIVAL_S),
    "high": BenchScene("bench-high"),
    "cockpit": BenchScene("bench-forest", _FOREST_ARRIVAL_S, "cockpit"),
    "crash": BenchScene("bench-crash", 0.75),
    "chart": BenchScene("bench-forest", _FOREST_ARRIVAL_S, action="chart"),
    "replay": BenchScene("bench-forest", _FOREST_ARRIVAL_S + 12.0, action="replay"),
}


def start_scene(app: TimedApp, scene: BenchScene, seed: int) -> CardMode:
    mode = CardMode(app, scene.card, seed, scene.weather)
    app.replace_screen_stack(mode.screen)
    app.presenter.scene.cameras.mode = scene.camera
    app.render_frame(0.0)
    app.skip_time(scene.skipped_s)
    if scene.action:
        mode.screen.get_shortcuts()[scene.action]()
    for _ in range(2):  # The first timed interval covers the last of these frames.
        app.render_frame(0.0)
    return mode


def summarize_frames(frames_s: Sequence[float]) -> Measurements:
    median_ms, p99_ms, worst_ms = (np.percentile(frames_s, (50, 99, 100)) * 1000).tolist()
    return {"median_ms": median_ms, "p99_ms": p99_ms, "worst_ms": worst_ms}


def time_scene(app: TimedApp, scene: BenchScene, seed: int, seconds: float) -> Measurements:
    start_scene(app, scene, seed)
    results = summarize_frames(app.time_frames(seconds))
    start_scene(app, scene, seed)
    frame_count = min(round(seconds / STEADY_FRAME_S) + 1, _MAX_PYTHON_FRAMES)
    return results | {"python_ms": statistics.median(app.time_python(frame_count)) * 1000}
