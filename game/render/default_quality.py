"""Chooses the first start's quality level by timing a fixed workload on the graphics card."""

import math
import time
from collections.abc import Generator, Iterable
from contextlib import closing

from panda3d.core import Camera, ColorBlendAttrib, GraphicsOutput, NodePath, Texture

from game.common.enums import Quality
from game.render.pipeline.passes import attach_fullscreen_triangle
from game.render.quality import LOW
from game.render.shader_loader import load_shader

# The longest time for the probe shader to cover the monitor once. At 1920 x 1080 these need about
# 1.7 and 0.5 TFLOPS.
_MAX_FRAME_S: dict[Quality, float] = {"high": 0.0025, "medium": 0.008}
_SOFTWARE_DRIVERS = ("llvmpipe", "softpipe", "swrast", "software", "swiftshader", "basic render")
# Many layers on a small buffer keep the read-back short compared with the shading.
_BUFFER_SIZE_PX, _LAYER_COUNT = 256, 64
PROBE_PIXEL_COUNT = _BUFFER_SIZE_PX**2 * _LAYER_COUNT
_PROBE_TIMEOUT_S = 0.15
_MAX_PROBE_FRAME_COUNT = 40


def is_software_renderer(renderer_name: str) -> bool:
    return any(name in renderer_name.lower() for name in _SOFTWARE_DRIVERS)


def choose_default_quality(window: GraphicsOutput, monitor_size: tuple[int, int]) -> Quality:
    """A software renderer gets "low" without a measurement, which would be slow there."""
    if is_software_renderer(window.get_gsg().driver_renderer):
        return "low"
    with closing(iter_probe_times_s(window)) as probe_times_s:
        return select_quality(probe_times_s, math.prod(monitor_size))


def select_quality(probe_times_s: Iterable[float], pixel_count: int) -> Quality:
    """Return the level for the fastest probe frame, scaled to a monitor of `pixel_count`.

    Early frames are slower, because an idle card takes time to raise its clock rate.
    """
    frame_s, elapsed_s = math.inf, 0.0
    for probe_s in probe_times_s:
        frame_s = min(frame_s, probe_s * pixel_count / PROBE_PIXEL_COUNT)
        elapsed_s += probe_s
        if frame_s <= _MAX_FRAME_S["high"] or elapsed_s >= _PROBE_TIMEOUT_S:
            break
    if not elapsed_s:
        return "medium"
    return next((level for level, max_s in _MAX_FRAME_S.items() if frame_s <= max_s), "low")


def iter_probe_times_s(window: GraphicsOutput) -> Generator[float]:
    """Yield the duration of each probe frame, up to the completion of its read-back.

    Only an offscreen buffer is drawn, so no buffer swap waits for vsync.
    """
    engine, root, texture = window.engine, NodePath("speed probe"), Texture("speed probe")
    attach_fullscreen_triangle(root, load_shader("speed_probe", LOW))
    # Blending stops a tile-based GPU from discarding all but the last layer.
    root.set_attrib(ColorBlendAttrib.make(ColorBlendAttrib.M_add))
    active_outputs = [output for output in engine.windows if output.is_active()]
    buffer = window.make_texture_buffer("probe", _BUFFER_SIZE_PX, _BUFFER_SIZE_PX, texture, True)
    buffer.make_display_region().camera = root.attach_new_node(Camera("speed probe"))
    for output in active_outputs:
        output.set_active(False)
    try:
        engine.render_frame()  # This compiles the shader.
        root.set_instance_count(_LAYER_COUNT)
        for _ in range(_MAX_PROBE_FRAME_COUNT):
            texture.clear_ram_image()
            start_s = time.perf_counter()
            engine.render_frame()
            if texture.has_ram_image():  # Panda3D skips frames while its window is reconfigured.
                yield time.perf_counter() - start_s
    finally:
        engine.remove_window(buffer)
        for output in active_outputs:
            output.set_active(True)
