"""Distinguish the number pad from the main keys, which Panda3D reports under the same names."""

import ctypes
import sys
from collections.abc import Callable
from typing import Protocol

from panda3d.core import GraphicsWindow

from game.platform.xlib import XConnection
from game.storage.bindings.input_names import MAIN_KEY_BY_NUMPAD_KEY

KeyEvent = tuple[str, bool]  # key name, is_down

_NUMPAD_KEY_BY_MAIN_KEY = {main: numpad for numpad, main in MAIN_KEY_BY_NUMPAD_KEY.items()}
# The codes below are listed in this order. "+" and "*" are only ever reported for the number pad.
_SHARED_KEYS = (*"0123456789-/.", "enter")
_ALL_KEYS = (*_SHARED_KEYS, *(_NUMPAD_KEY_BY_MAIN_KEY[key] for key in _SHARED_KEYS))
_X11_KEYCODES = (
    *(19, 10, 11, 12, 13, 14, 15, 16, 17, 18, 20, 61, 60, 36),
    *(90, 87, 88, 89, 83, 84, 85, 79, 80, 81, 82, 106, 91, 104),
)
_KEY_BY_X11_KEYCODE = dict(zip(_X11_KEYCODES, _ALL_KEYS, strict=True))


class NumpadReader(Protocol):
    def resolve_event(self, name: str, is_down: bool) -> list[KeyEvent]:
        """Return the events of the physical keys for one raw key event from Panda3D."""

    def reset_state(self) -> None:
        """Call when the window loses the focus, because key releases then go elsewhere."""

    def close(self) -> None: ...


class X11NumpadReader:
    """Takes the shared keys' events from the X server, so no tap is missed in a slow frame."""

    def __init__(self, window_id: int) -> None:
        self._connection = XConnection()
        self._connection.watch_keys(window_id)
        self._pending_events: list[KeyEvent] = []

    def resolve_event(self, name: str, is_down: bool) -> list[KeyEvent]:
        key_events = self._connection.read_key_events(synchronize=name in _SHARED_KEYS)
        self._pending_events += [
            (_KEY_BY_X11_KEYCODE[keycode], is_press)
            for keycode, is_press in key_events
            if keycode in _KEY_BY_X11_KEYCODE
        ]
        if name not in _SHARED_KEYS:
            return [(_NUMPAD_KEY_BY_MAIN_KEY.get(name, name), is_down)]
        # Later events stay pending, to keep their order among the frame's other keys.
        matches = ((name, is_down), (_NUMPAD_KEY_BY_MAIN_KEY[name], is_down))
        pending = self._pending_events
        count = next((index + 1 for index, event in enumerate(pending) if event in matches), 0)
        self._pending_events = pending[count:]
        return pending[:count]

    def reset_state(self) -> None:
        self._connection.read_key_events(synchronize=True)
        self._pending_events.clear()

    def close(self) -> None:
        self._connection.close()


class PollingNumpadReader:
    """Asks the system which key is down. A tap that is already over counts as the main key."""

    def __init__(self, is_key_down: Callable[[str], bool]) -> None:
        self._is_key_down = is_key_down
        self._held_keys: set[str] = set()

    def resolve_event(self, name: str, is_down: bool) -> list[KeyEvent]:
        if name not in _SHARED_KEYS:
            return [(_NUMPAD_KEY_BY_MAIN_KEY.get(name, name), is_down)]
        pair = {name, _NUMPAD_KEY_BY_MAIN_KEY[name]}
        down_keys, held_keys = set(filter(self._is_key_down, pair)), pair & self._held_keys
        if is_down:
            keys = down_keys or held_keys or {name}
            self._held_keys |= keys
        else:
            keys = held_keys - down_keys or held_keys
            self._held_keys -= keys
        return [(key, is_down) for key in sorted(keys)]

    def reset_state(self) -> None:
        self._held_keys.clear()

    def close(self) -> None:
        pass


if sys.platform == "win32":
    _SCAN_CODES = dict(zip(_SHARED_KEYS, (11, *range(2, 11), 12, 53, 52, 28), strict=True))
    # Virtual-key codes with Num Lock on and off. Both Enter keys have one code, so it has none.
    _NUMPAD_VIRTUAL_KEYS = {
        **{
            str(digit): (0x60 + digit, navigation_key)
            for digit, navigation_key in enumerate((45, 35, 40, 34, 37, 12, 39, 36, 38, 33))
        },
        "-": (0x6D,),
        "/": (0x6F,),
        ".": (0x6E, 46),
        "enter": (),
    }
    _SCAN_CODE_TO_VIRTUAL_KEY, _KEY_DOWN_BIT = 1, 0x8000

    def _is_key_down(key: str) -> bool:
        user32 = ctypes.windll.user32
        if main_key := MAIN_KEY_BY_NUMPAD_KEY.get(key):
            # With Num Lock off the codes are also the arrow keys', so the main key has priority.
            codes = () if _is_key_down(main_key) else _NUMPAD_VIRTUAL_KEYS[main_key]
        else:
            codes = (user32.MapVirtualKeyW(_SCAN_CODES[key], _SCAN_CODE_TO_VIRTUAL_KEY),)
        return any(user32.GetKeyState(code) & _KEY_DOWN_BIT for code in codes)

    def create_numpad_reader(window: GraphicsWindow) -> NumpadReader:
        return PollingNumpadReader(_is_key_down)

elif sys.platform == "darwin":
    _KEYCODES = (
        *(29, 18, 19, 20, 21, 23, 22, 26, 28, 25, 27, 44, 47, 36),
        *(82, 83, 84, 85, 86, 87, 88, 89, 91, 92, 78, 75, 65, 76),
    )
    _COMBINED_SESSION_STATE = 0

    def create_numpad_reader(window: GraphicsWindow) -> NumpadReader:
        library = ctypes.CDLL("/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics")
        get_state = library.CGEventSourceKeyState
        get_state.argtypes, get_state.restype = (ctypes.c_int32, ctypes.c_uint16), ctypes.c_bool
        keycodes = dict(zip(_ALL_KEYS, _KEYCODES, strict=True))
        return PollingNumpadReader(lambda key: get_state(_COMBINED_SESSION_STATE, keycodes[key]))

else:

    def create_numpad_reader(window: GraphicsWindow) -> NumpadReader:
        return X11NumpadReader(window.get_window_handle().get_int_handle())
