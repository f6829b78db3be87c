"""Monitors, full screen and the window's icon and lifetime, which differ on each system."""

import ctypes
import sys
from pathlib import Path

import numpy as np
from panda3d.core import Filename, GraphicsPipe, GraphicsWindow, Texture, WindowProperties

from game.platform.monitor import Monitor
from game.platform.xlib import XConnection

_CORE_GRAPHICS_PATH = "/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics"
_GDI_VERTICAL_REFRESH = 116


class Desktop:
    """What Panda3D provides by itself. An offscreen buffer uses this class directly."""

    _icon_suffix = ".png"

    def __init__(self, pipe: GraphicsPipe) -> None:
        self._display = Monitor(0, 0, pipe.get_display_width(), pipe.get_display_height())

    def close(self) -> None:
        """Release the system's resources."""

    def find_monitor(self, window: GraphicsWindow | None = None) -> Monitor:
        """Return the monitor that shows `window`, or else the primary one."""
        return self._display

    def get_refresh_rate_hz(self, window: GraphicsWindow) -> float:
        """Return the refresh rate of the monitor that shows `window`, or 0 if it is unknown."""
        return 0.0

    def attach_window(self, window: GraphicsWindow, icon_path: Path) -> None:
        """Set up a new window. The suffix of `icon_path` is replaced with the system's own."""
        filename = Filename.from_os_specific(str(icon_path.with_suffix(self._icon_suffix)))
        window.request_properties(WindowProperties(icon_filename=filename))

    def poll_destruction(self, window: GraphicsWindow) -> bool:
        """Return whether another program has destroyed `window` since the last call."""
        return False

    def set_fullscreen(
        self, window: GraphicsWindow, fullscreen: bool, windowed_size: tuple[int, int]
    ) -> None:
        """Cover the window's monitor in its current video mode, or return to `windowed_size`."""
        monitor = self.find_monitor(window)
        size = monitor.size if fullscreen else windowed_size
        properties = WindowProperties(size=size, origin=monitor.compute_centred_origin(size))
        properties.add_properties(self._build_fullscreen_style(fullscreen))
        window.request_properties(properties)

    def _build_fullscreen_style(self, fullscreen: bool) -> WindowProperties:
        return WindowProperties()


class WindowsDesktop(Desktop):
    _icon_suffix = ".ico"

    def get_refresh_rate_hz(self, window: GraphicsWindow) -> float:
        user32, gdi32 = ctypes.CDLL("user32"), ctypes.CDLL("gdi32")
        user32.GetDC.restype = ctypes.c_void_p
        context = ctypes.c_void_p(user32.GetDC(None))
        rate_hz = float(gdi32.GetDeviceCaps(context, _GDI_VERTICAL_REFRESH))
        user32.ReleaseDC(None, context)
        return rate_hz if rate_hz > 1 else 0.0  # 0 and 1 mean the hardware's default.

    def _build_fullscreen_style(self, fullscreen: bool) -> WindowProperties:
        """Borderless, because Panda3D's `fullscreen` sets a video mode here."""
        return WindowProperties(undecorated=fullscreen)


class MacDesktop(Desktop):
    def get_refresh_rate_hz(self, window: GraphicsWindow) -> float:
        graphics = ctypes.CDLL(_CORE_GRAPHICS_PATH)
        graphics.CGDisplayCopyDisplayMode.restype = ctypes.c_void_p
        graphics.CGDisplayModeGetRefreshRate.restype = ctypes.c_double
        mode = ctypes.c_void_p(graphics.CGDisplayCopyDisplayMode(graphics.CGMainDisplayID()))
        rate_hz = float(graphics.CGDisplayModeGetRefreshRate(mode))
        graphics.CGDisplayModeRelease(mode)
        return rate_hz

    def _build_fullscreen_style(self, fullscreen: bool) -> WindowProperties:
        """An undecorated window stays below the menu bar.

        At the display's own size, Panda3D selects a mode with the current resolution, scaling and
        refresh rate.
        """
        return WindowProperties(fullscreen=fullscreen)


class X11Desktop(Desktop):
    """Panda3D treats all monitors as one display, and ignores `icon_filename` and DestroyNotify."""

    def __init__(self, pipe: GraphicsPipe) -> None:
        super().__init__(pipe)
        self._connection = XConnection()

    def close(self) -> None:
        self._connection.close()

    def find_monitor(self, window: GraphicsWindow | None = None) -> Monitor:
        monitors = self._connection.list_monitors() or [self._display]
        if not window:
            return monitors[0]
        centre = self._get_window_centre(window)
        return next((each for each in monitors if each.contains_point(*centre)), monitors[0])

    def get_refresh_rate_hz(self, window: GraphicsWindow) -> float:
        return self._connection.get_refresh_rate_hz(*self._get_window_centre(window))

    def attach_window(self, window: GraphicsWindow, icon_path: Path) -> None:
        self._connection.watch_window(_get_window_id(window))
        icon = Texture()
        icon.read(Filename.from_os_specific(str(icon_path)))
        size = icon.get_x_size(), icon.get_y_size()
        argb = np.frombuffer(bytes(icon.get_ram_image()), "<u4").reshape(size[::-1])[::-1]
        values = [*size, *argb.ravel().tolist()]
        self._connection.set_cardinal_property(_get_window_id(window), "_NET_WM_ICON", values)

    def poll_destruction(self, window: GraphicsWindow) -> bool:
        return self._connection.poll_destruction(_get_window_id(window))

    def set_fullscreen(
        self, window: GraphicsWindow, fullscreen: bool, windowed_size: tuple[int, int]
    ) -> None:
        """Panda3D's `undecorated` is a hint that its next request erases.

        Its `fullscreen` can move the window to another monitor and change the video mode.
        """
        if self._connection.has_window_manager():
            self._connection.request_fullscreen(_get_window_id(window), fullscreen)
        else:
            super().set_fullscreen(window, fullscreen, windowed_size)

    def _get_window_centre(self, window: GraphicsWindow) -> tuple[int, int]:
        return self._connection.to_desktop_point(
            _get_window_id(window), window.get_x_size() // 2, window.get_y_size() // 2
        )


def get_pipe_module_name(offscreen: bool) -> str:
    """Only Linux has the EGL module. Elsewhere the normal one makes buffers without a window."""
    return "p3headlessgl" if offscreen and sys.platform == "linux" else "pandagl"


def open_desktop(pipe: GraphicsPipe, offscreen: bool) -> Desktop:
    if offscreen:
        return Desktop(pipe)
    return {"win32": WindowsDesktop, "darwin": MacDesktop}.get(sys.platform, X11Desktop)(pipe)


def _get_window_id(window: GraphicsWindow) -> int:
    return window.get_window_handle().get_int_handle()
