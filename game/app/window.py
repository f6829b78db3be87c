"""The Panda3D window or offscreen buffer."""

import os
import sys
import time
from functools import cache, cached_property
from pathlib import Path
from typing import Literal

from direct.showbase.ShowBase import ShowBase
from panda3d.core import (
    GraphicsOutput,
    GraphicsPipe,
    GraphicsPipeSelection,
    GraphicsWindow,
    PNMImage,
    PythonTask,
    StringStream,
    WindowProperties,
    load_prc_file_data,
)

from game.common.enums import Quality
from game.common.errors import NoDisplayError
from game.common.image_markers import add_image_marker, has_image_marker
from game.common.outputs import OutputKind, write_output
from game.common.paths import get_asset_directory
from game.platform import (
    collect_render_states,
    get_pipe_module_name,
    open_desktop,
    suppress_native_stderr,
)
from game.render.default_quality import choose_default_quality, is_software_renderer
from game.render.viewport import PRC_SETTINGS

Size = tuple[int, int]

TITLE = "Gravelbar"
SCREENSHOT_OUTPUT = OutputKind("screenshot", lambda file: has_image_marker(file, "screenshot"))
IDLE_FRAME_S, MINIMISED_FRAME_S = 1 / 30, 0.2

_BASE_PRC_SETTINGS = """
notify-level fatal
default-directnotify-level error
print-pipe-types false
model-cache-dir
want-tk false
x-wm-class Gravelbar
x-wm-class-name gravelbar
"""
_UNUSED_TASKS = (
    *("igLoop", "resetPrevTransform", "ivalLoop", "collisionLoop", "audioLoop"),
    "garbageCollectStates",
)
_STATE_COLLECTION_INTERVAL_S = 0.2
_CLOSE_EVENT = "close-requested"
_DEFAULT_SIZE = (1280, 720)
_DISPLAY_FRACTION = 0.75
_DEFAULT_REFRESH_RATE_HZ = 60.0
_MIN_OPENGL_VERSION = (3, 3)
_NO_DISPLAY_MESSAGE = "cannot open a window: there is no display with OpenGL"
_OLD_DRIVER_MESSAGE = (
    "the graphics driver is too old: the game needs OpenGL 3.3. Try updating the driver."
)


def compute_window_size(width_px: int, height_px: int) -> Size:
    """Return the initial window size: 75% of a large display, so that it suits high densities."""
    max_scale = (
        min(width_px / _DEFAULT_SIZE[0], height_px / _DEFAULT_SIZE[1]) or 1 / _DISPLAY_FRACTION
    )
    scale = max(max_scale * _DISPLAY_FRACTION, min(max_scale * 0.95, 1.0))
    return round(_DEFAULT_SIZE[0] * scale), round(_DEFAULT_SIZE[1] * scale)


@cache
def _get_pipe(module_name: str) -> GraphicsPipe:
    """The pipe is cached and never freed, because freeing it closes EGL for the whole process."""
    # Xlib complains of a missing DGA extension, which the game does not use.
    with suppress_native_stderr():
        return GraphicsPipeSelection.get_global_ptr().make_module_pipe(module_name)


def _collect_states(task: PythonTask) -> int:
    """ShowBase collects states on every frame, which takes a tenth of the Python time."""
    collect_render_states()
    return task.DS_again


class _MinimalShowBase(ShowBase):
    """ShowBase without its audio managers, and with an exit request that only sets `closed`."""

    closed = False

    def createBaseAudioManagers(self) -> None:
        """The mixer opens the sound device."""

    def userExit(self) -> None:
        self.closed = True


class Window:
    def __init__(
        self, size: Size | None, fullscreen: bool, vsync: bool, offscreen: bool = False
    ) -> None:
        # With no DISPLAY, Panda3D would try :0, which may be someone else's screen.
        if not offscreen and sys.platform == "linux" and not os.environ.get("DISPLAY"):
            raise NoDisplayError(_NO_DISPLAY_MESSAGE)
        load_prc_file_data("gravelbar", PRC_SETTINGS + _BASE_PRC_SETTINGS)
        self.base = _MinimalShowBase(windowType="none")
        for task in _UNUSED_TASKS:
            self.base.task_mgr.remove(task)
        self.base.task_mgr.do_method_later(_STATE_COLLECTION_INTERVAL_S, _collect_states, "tidy")
        self._pipe = _get_pipe(get_pipe_module_name(offscreen))
        if not (self._pipe and self._pipe.is_valid()):
            raise self._make_open_error(_NO_DISPLAY_MESSAGE)
        self.offscreen = offscreen
        self.is_destroyed = False  # by another program, so nothing more can be shown
        self._desktop = open_desktop(self._pipe, offscreen)
        self._monitor = self._desktop.find_monitor()
        self._windowed_size = size or compute_window_size(*self._monitor.size)
        self._fullscreen = fullscreen
        self._pointer_hidden = False
        self._open_window(vsync)

    @property
    def output(self) -> GraphicsOutput:
        assert self.base.win
        return self.base.win

    @property
    def size(self) -> Size:
        return max(self.output.get_x_size(), 1), max(self.output.get_y_size(), 1)

    @property
    def closed(self) -> bool:
        return self.base.closed or self.is_destroyed

    @property
    def minimised(self) -> bool:
        return bool(self.base.mainWinMinimized)

    @property
    def driver(self) -> str:
        gsg = self.output.get_gsg()
        return f"{gsg.driver_renderer}, OpenGL {gsg.driver_version}"

    @property
    def has_software_renderer(self) -> bool:
        return is_software_renderer(self.output.get_gsg().driver_renderer)

    @cached_property
    def default_quality(self) -> Quality:
        """Measured on first use."""
        size = self.size if self.offscreen else self._monitor.size
        return choose_default_quality(self.output, size)

    def get_refresh_rate_hz(self) -> float:
        if isinstance(self.output, GraphicsWindow):
            return self._desktop.get_refresh_rate_hz(self.output) or _DEFAULT_REFRESH_RATE_HZ
        return _DEFAULT_REFRESH_RATE_HZ

    def poll_events(self) -> None:
        self.base.task_mgr.mgr.poll()  # `step` would also swap the signal handlers twice.
        if isinstance(self.output, GraphicsWindow):
            self.is_destroyed |= self._desktop.poll_destruction(self.output)

    def draw_frame(self) -> None:
        self.base.graphics_engine.render_frame()

    def flip_buffers(self) -> None:
        """Show the last drawn frame now. Panda3D otherwise flips at the start of the next draw."""
        self.base.graphics_engine.flip_frame()

    def skip_frame(self) -> None:
        """Process window events and sleep for one idle frame, without drawing."""
        self.flip_buffers()
        active = [output for output in self.base.graphics_engine.windows if output.is_active()]
        for output in active:
            output.set_active(False)
        self.draw_frame()
        for output in active:
            output.set_active(True)
        time.sleep(MINIMISED_FRAME_S if self.minimised else IDLE_FRAME_S)

    def set_pointer_hidden(self, hidden: bool) -> None:
        if hidden != self._pointer_hidden and isinstance(self.output, GraphicsWindow):
            self._pointer_hidden = hidden
            self.output.request_properties(WindowProperties(cursor_hidden=hidden))

    def set_fullscreen(self, fullscreen: bool) -> None:
        self._save_windowed_size()
        self._fullscreen = fullscreen
        if isinstance(self.output, GraphicsWindow):
            self._desktop.set_fullscreen(self.output, fullscreen, self._windowed_size)

    def reopen_window(self, vsync: bool) -> None:
        """Replace the window, because drivers read the vsync setting only when one opens."""
        self._save_windowed_size()
        if isinstance(self.output, GraphicsWindow):
            self._monitor = self._desktop.find_monitor(self.output)
        self.base.close_window(self.output)
        self._open_window(vsync)

    def save_screenshot(self, path: Path) -> None:
        if self.is_destroyed:
            raise NoDisplayError(f"cannot save {path}: another program destroyed the window")
        self.draw_frame()
        screenshot, encoded = PNMImage(), StringStream()
        self.output.get_screenshot(screenshot)
        screenshot.remove_alpha()
        if not screenshot.write(encoded, path.name):
            screenshot.write(encoded, "picture.png")
        image = add_image_marker(encoded.get_data(), SCREENSHOT_OUTPUT.name)
        write_output(path, SCREENSHOT_OUTPUT, image)

    def destroy_window(self) -> None:
        self._desktop.close()
        self.base.destroy()

    def _open_window(self, vsync: bool) -> None:
        # Offscreen there is no buffer swap to wait for, so a frame would end before it is drawn.
        load_prc_file_data("gravelbar", f"sync-video {vsync}\ngl-finish {self.offscreen}")
        kind: Literal["offscreen", "onscreen"] = "offscreen" if self.offscreen else "onscreen"
        opened = self.base.open_main_window(
            type=kind, pipe=self._pipe, props=self._build_properties(), requireWindow=False
        )
        if not opened or self._get_opengl_version() < _MIN_OPENGL_VERSION:
            raise self._make_open_error(_OLD_DRIVER_MESSAGE)
        # A close request leaves it open, for a last screenshot.
        if isinstance(self.output, GraphicsWindow):
            self.output.set_close_request_event(_CLOSE_EVENT)
            self.base.accept(_CLOSE_EVENT, self.base.userExit)
            icon_path = get_asset_directory("app/icons") / "gravelbar.png"
            self._desktop.attach_window(self.output, icon_path)
            if self._fullscreen:
                self._desktop.set_fullscreen(self.output, True, self._windowed_size)
        self.base.disable_mouse()
        # An inactive camera is not enough: its display region would still clear the depth buffer.
        for camera in (self.base.cam2d, self.base.cam2dp):
            for display_region in camera.node().display_regions:
                display_region.set_active(False)

    def _get_opengl_version(self) -> tuple[int, int]:
        gsg = self.output.get_gsg()
        return gsg.driver_version_major, gsg.driver_version_minor

    def _make_open_error(self, reason: str) -> NoDisplayError:
        self.base.destroy()
        return NoDisplayError(reason)

    def _save_windowed_size(self) -> None:
        if not self._fullscreen:
            self._windowed_size = self.size

    def _build_properties(self) -> WindowProperties:
        return WindowProperties(
            title=TITLE,
            size=self._windowed_size,
            origin=self._monitor.compute_centred_origin(self._windowed_size),
            cursor_hidden=self._pointer_hidden,
            foreground=True,
        )
