"""The Xlib and RandR calls that Panda3D does not expose, on a second connection to the server."""

import ctypes
from collections.abc import Iterator, Sequence
from ctypes import POINTER, Structure, byref, c_int, c_long, c_uint, c_ulong, c_void_p

from game.platform.monitor import Monitor

_KEY_PRESS, _KEY_RELEASE, _DESTROY_NOTIFY, _CLIENT_MESSAGE = 2, 3, 17, 33
_KEY_EVENT_MASK = 0b11  # KeyPressMask | KeyReleaseMask
_STRUCTURE_NOTIFY_MASK, _SUBSTRUCTURE_NOTIFY_MASK, _SUBSTRUCTURE_REDIRECT_MASK = (
    1 << bit for bit in (17, 19, 20)
)
_CARDINAL_ATOM, _ITEM_BITS, _REPLACE_MODE = 6, 32, 0
_APPLICATION_SOURCE = 1


class _Event(Structure):
    """XEvent, with the fields of XClientMessageEvent."""

    _fields_ = (
        ("type", c_int),
        ("serial", c_ulong),
        ("send_event", c_int),
        ("display", c_void_p),
        ("window", c_ulong),
        ("message_type", c_ulong),
        ("format", c_int),
        ("data", c_long * 5),
        ("padding", c_long * 12),
    )


class _KeyEvent(Structure):
    """Xlib's XKeyEvent, padded to at least the size of the XEvent union."""

    _fields_ = (
        ("type", c_int),
        ("serial", c_ulong),
        ("send_event", c_int),
        ("display", c_void_p),
        ("windows_and_time", c_ulong * 4),
        ("coordinates", c_int * 4),
        ("state", c_uint),
        ("keycode", c_uint),
        ("padding", c_long * 24),
    )


class _MonitorInfo(Structure):
    _fields_ = (
        ("name", c_ulong),
        *((name, c_int) for name in ("primary", "automatic", "output_count")),
        *((name, c_int) for name in ("x", "y", "width", "height", "width_mm", "height_mm")),
        ("outputs", c_void_p),
    )


class _ModeInfo(Structure):
    _fields_ = (
        ("id", c_ulong),
        ("size", c_uint * 2),
        ("dot_clock_hz", c_ulong),
        *((name, c_uint) for name in ("h_sync_start", "h_sync_end", "h_total", "h_skew")),
        *((name, c_uint) for name in ("v_sync_start", "v_sync_end", "v_total")),
        ("name", c_void_p),
        ("name_length", c_uint),
        ("flags", c_ulong),
    )


class _ScreenResources(Structure):
    _fields_ = (
        ("timestamps", c_ulong * 2),
        ("crtc_count", c_int),
        ("crtcs", POINTER(c_ulong)),
        ("output_count", c_int),
        ("outputs", c_void_p),
        ("mode_count", c_int),
        ("modes", POINTER(_ModeInfo)),
    )


class _CrtcInfo(Structure):
    """The leading fields of XRRCrtcInfo."""

    _fields_ = (("timestamp", c_ulong), ("rectangle", c_int * 4), ("mode", c_ulong))


class XConnection:
    def __init__(self) -> None:
        self._xlib, self._randr = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXrandr.so.2")
        self._xlib.XOpenDisplay.restype = c_void_p
        self._randr.XRRGetMonitors.restype = POINTER(_MonitorInfo)
        self._randr.XRRGetScreenResourcesCurrent.restype = POINTER(_ScreenResources)
        self._randr.XRRGetCrtcInfo.restype = POINTER(_CrtcInfo)
        self._display = c_void_p(self._xlib.XOpenDisplay(None))
        if not self._display:
            raise ConnectionError("cannot connect to the X server")
        self._root = c_ulong(self._xlib.XDefaultRootWindow(self._display))
        self._event = _Event()

    def close(self) -> None:
        if self._display:
            self._xlib.XCloseDisplay(self._display)
            self._display = c_void_p()

    def list_monitors(self) -> list[Monitor]:
        """Return the active monitors, the primary one first. Empty without RandR 1.5."""
        count = c_int()
        infos = self._randr.XRRGetMonitors(self._display, self._root, True, byref(count))
        if not infos:
            return []
        ordered = sorted(infos[: count.value], key=lambda info: not info.primary)
        monitors = [Monitor(info.x, info.y, info.width, info.height) for info in ordered]
        self._randr.XRRFreeMonitors(infos)
        return monitors

    def get_refresh_rate_hz(self, x_px: int, y_px: int) -> float:
        """Return the rate of the video mode that shows the given point, or 0 if it is unknown."""
        pointer = self._randr.XRRGetScreenResourcesCurrent(self._display, self._root)
        if not pointer:
            return 0.0
        resources, rate_hz = pointer.contents, 0.0
        rates_hz = {
            mode.id: mode.dot_clock_hz / (mode.h_total * mode.v_total)
            for mode in resources.modes[: resources.mode_count]
            if mode.h_total and mode.v_total
        }
        for crtc_id in resources.crtcs[: resources.crtc_count]:
            if crtc := self._randr.XRRGetCrtcInfo(self._display, pointer, c_ulong(crtc_id)):
                if Monitor(*crtc.contents.rectangle).contains_point(x_px, y_px):
                    rate_hz = rates_hz.get(crtc.contents.mode, 0.0)
                self._randr.XRRFreeCrtcInfo(crtc)
        self._randr.XRRFreeScreenResources(pointer)
        return rate_hz

    def to_desktop_point(self, window_id: int, x_px: int, y_px: int) -> tuple[int, int]:
        x, y, child = c_int(), c_int(), c_ulong()
        self._xlib.XTranslateCoordinates(
            self._display, c_ulong(window_id), self._root, x_px, y_px, *map(byref, (x, y, child))
        )
        return x.value, y.value

    def has_window_manager(self) -> bool:
        selection = f"WM_S{self._xlib.XDefaultScreen(self._display)}"
        return bool(self._xlib.XGetSelectionOwner(self._display, self._get_atom(selection)))

    def request_fullscreen(self, window_id: int, fullscreen: bool) -> None:
        """Ask the window manager to add or remove the EWMH full-screen state."""
        state = self._get_atom("_NET_WM_STATE_FULLSCREEN")
        event = _Event(
            type=_CLIENT_MESSAGE,
            window=window_id,
            message_type=self._get_atom("_NET_WM_STATE"),
            format=_ITEM_BITS,
            data=(fullscreen, state.value, 0, _APPLICATION_SOURCE, 0),
        )
        mask = c_long(_SUBSTRUCTURE_NOTIFY_MASK | _SUBSTRUCTURE_REDIRECT_MASK)
        self._xlib.XSendEvent(self._display, self._root, False, mask, byref(event))
        self._xlib.XFlush(self._display)

    def set_cardinal_property(self, window_id: int, name: str, values: Sequence[int]) -> None:
        ids = c_ulong(window_id), self._get_atom(name), c_ulong(_CARDINAL_ATOM)
        items = (c_ulong * len(values))(*values)
        self._xlib.XChangeProperty(
            self._display, *ids, _ITEM_BITS, _REPLACE_MODE, items, len(items)
        )
        self._xlib.XFlush(self._display)

    def watch_window(self, window_id: int) -> None:
        """Subscribe to the events that `poll_destruction` reads."""
        self._select_events(window_id, _STRUCTURE_NOTIFY_MASK)

    def poll_destruction(self, window_id: int) -> bool:
        """Drain the event queue. Return whether it reports that `window_id` was destroyed."""
        events = [(event.type, event.window) for event in self._drain_events(self._event)]
        return (_DESTROY_NOTIFY, window_id) in events

    def watch_keys(self, window_id: int) -> None:
        """Subscribe to the events that `read_key_events` reads, in place of `watch_window`'s."""
        self._xlib.XkbSetDetectableAutoRepeat(self._display, True, None)  # A repeat has no release.
        self._select_events(window_id, _KEY_EVENT_MASK)

    def read_key_events(self, synchronize: bool) -> list[tuple[int, bool]]:
        """Return (keycode, is_press) pairs. `synchronize` waits for those still in transit."""
        if synchronize:
            self._xlib.XSync(self._display, False)
        return [
            (event.keycode, event.type == _KEY_PRESS)
            for event in self._drain_events(_KeyEvent())
            if event.type in (_KEY_PRESS, _KEY_RELEASE)
        ]

    def _select_events(self, window_id: int, mask: int) -> None:
        self._xlib.XSelectInput(self._display, c_ulong(window_id), c_long(mask))
        self._xlib.XSync(self._display, False)

    def _drain_events(self, buffer: Structure) -> Iterator[Structure]:
        """Yield `buffer`, overwritten with each queued event in turn."""
        while self._xlib.XPending(self._display):
            self._xlib.XNextEvent(self._display, byref(buffer))
            yield buffer

    def _get_atom(self, name: str) -> c_ulong:
        return c_ulong(self._xlib.XInternAtom(self._display, name.encode(), False))
