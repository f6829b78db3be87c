"""Forward the window's key, mouse and focus events to the input state."""

import time
from collections.abc import Callable
from typing import cast

from direct.showbase.DirectObject import DirectObject
from direct.showbase.ShowBase import ShowBase
from panda3d.core import (
    ButtonRegistry,
    ButtonThrower,
    GraphicsWindow,
    GraphicsWindowInputDevice,
    NodePath,
)

from game.input.buttons import ButtonState
from game.input.key_labels import KeyLabels
from game.input.numpad import create_numpad_reader
from game.input.scroll_limiter import ScrollLimiter
from game.storage.actions import Section

_MOUSE_BUTTONS = {
    "mouse1": "left",
    "mouse2": "middle",
    "mouse3": "right",
    "mouse4": "back",
    "mouse5": "forward",
    "wheel_up": "wheel_up",
    "wheel_down": "wheel_down",
}
# Losing and regaining focus within one slow frame raises no window event. Panda3D does release
# every non-raw button then, so this synthetic button is held down to detect the loss.
_FOCUS_SENTINEL = "focus_sentinel"


class WindowEventListener:
    def __init__(
        self,
        app: ShowBase,
        buttons: ButtonState,
        set_focus: Callable[[bool], None],
    ) -> None:
        assert isinstance(app.win, GraphicsWindow) and app.buttonThrowers
        self._window = app.win
        self._mouse_watcher = app.mouseWatcherNode
        self._buttons = buttons
        self._set_focus = set_focus
        self._foreground = False
        self._numpad_reader = create_numpad_reader(self._window)
        self._scroll_limiters = {"wheel_up": ScrollLimiter(), "wheel_down": ScrollLimiter()}

        # Raw events name a key's position, so the layout, Shift and Caps Lock do not alter them.
        thrower = cast("NodePath[ButtonThrower]", app.buttonThrowers[0]).node()
        thrower.set_raw_button_down_event("key-down")
        thrower.set_raw_button_up_event("key-up")
        thrower.set_button_down_event("button-down")
        thrower.set_button_up_event("button-up")
        thrower.set_keystroke_event("typed")
        self._events = DirectObject()
        accept = self._events.accept
        accept("key-down", self._on_key, [True])
        accept("key-up", self._on_key, [False])
        accept("button-down", self._on_button, [True])
        accept("button-up", self._on_button, [False])
        accept("typed", buttons.type_character)
        accept("window-event", self._on_window_event)
        self._on_window_event(self._window)
        self._press_focus_sentinel()

    def get_pointer(self) -> tuple[float, float] | None:
        if not self._mouse_watcher.has_mouse():
            return None
        return self._mouse_watcher.get_mouse_x(), self._mouse_watcher.get_mouse_y()

    def get_key_labels(self) -> KeyLabels:
        keyboard_map = self._window.get_keyboard_map()
        labels = {}
        for i in range(keyboard_map.get_num_buttons()):
            raw_key = keyboard_map.get_raw_button(i).name
            label = (
                keyboard_map.get_mapped_button_label(i) or keyboard_map.get_mapped_button(i).name
            )
            if len(raw_key) == len(label) == 1:
                labels[raw_key] = label.lower()
        return labels

    def remove_listeners(self) -> None:
        self._events.ignore_all()
        self._numpad_reader.close()

    def _set_button(self, section: Section, name: str, down: bool) -> None:
        handler = self._buttons.press_button if down else self._buttons.release_button
        handler(section, name)

    def _on_key(self, down: bool, name: str) -> None:
        for key, is_down in self._numpad_reader.resolve_event(name, down):
            self._set_button("keyboard", key, is_down)

    def _on_button(self, down: bool, name: str) -> None:
        if name in _MOUSE_BUTTONS:
            limiter = self._scroll_limiters.get(name)
            if not (down and limiter) or limiter.accept_step(time.monotonic()):
                self._set_button("mouse", _MOUSE_BUTTONS[name], down)
        elif name == _FOCUS_SENTINEL and not down:
            self._numpad_reader.reset_state()
            self._buttons.release_all()
            self._press_focus_sentinel()

    def _press_focus_sentinel(self) -> None:
        keyboard = cast(GraphicsWindowInputDevice, self._window.get_input_device(0))
        keyboard.button_down(ButtonRegistry.ptr().get_button(_FOCUS_SENTINEL))

    def _on_window_event(self, window: GraphicsWindow) -> None:
        properties = self._window.get_properties()
        foreground = bool(properties.foreground and not properties.minimized)
        if window == self._window and foreground != self._foreground:
            self._foreground = foreground
            self._set_focus(foreground)
