"""Changing a binding: capture the new input, confirm any conflict, and save."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from game.common.errors import InputError
from game.input.capture import BindingCapture
from game.input.player import PlayerInput
from game.input.response_curve import apply_response_curve, read_axis_value
from game.storage.actions import ACTIONS, Section
from game.storage.bindings.binding import Binding
from game.storage.bindings.input_names import AXES
from game.storage.bindings.parser import MAX_BINDINGS
from game.ui import theme
from game.ui.labels import Text
from game.ui.layout import Column
from game.ui.pages import Dialog, Page
from game.ui.screen_stack import Screen, ScreenStack
from game.ui.widget import Widget

_AXIS_PROMPTS = {
    "pitch": "Pull the stick toward you.",
    "roll": "Move the stick to the right.",
    "yaw": "Press the right pedal, or twist or move a stick to the right.",
    "throttle": "Move the lever toward full power.",
    "flaps": "Move the lever toward full flaps.",
    "trim": "Move the wheel or lever toward nose up.",
    "look_x": "Move a stick to the right.",
    "look_y": "Pull a stick toward you.",
}
_SECTION_PROMPTS = {
    "keyboard": "Press a key or a mouse button. For a combination, hold Shift, Ctrl or Alt first.",
    "gamepad": "Press a button or a trigger, or push a stick.",
    "joystick": "Press a button or a pedal.",
}


class Rebinder:
    """Edits the bindings of one section. The keyboard section includes the mouse."""

    def __init__(self, player_input: PlayerInput, stack: ScreenStack, section: Section) -> None:
        self.player_input = player_input
        self._stack = stack
        self._section = section
        self._sections: list[Section] = [section, "mouse"] if section == "keyboard" else [section]

    def get_bindings(self, action: str) -> list[tuple[Section, Binding]]:
        bindings = self.player_input.bindings_store.bindings
        return [(s, binding) for s in self._sections for binding in bindings[s][action]]

    def get_axis_bindings(self, action: str) -> list[Binding]:
        return [binding for _, binding in self.get_bindings(action) if binding.input in AXES]

    def read_axis(self, action: str, binding: Binding) -> float | None:
        """Return the position of the axis of `binding`, or None if no connected device has it."""
        action_map = self.player_input.action_map
        values = (
            read_axis_value(device, action, binding)
            for device, *mapping in action_map.device_bindings
            if mapping == [action, binding] and action_map.sections[device] == self._section
        )
        return max((value for value in values if value is not None), key=abs, default=None)

    def read_response(self, action: str) -> float:
        responses = (
            apply_response_curve(axis_value, action, binding)
            for _, binding in self.get_bindings(action)
            if (axis_value := self.read_axis(action, binding)) is not None
        )
        return max(responses, key=abs, default=0.0)

    def start_capture(self, action: str, append: bool = False) -> None:
        capture = BindingCapture(self._section, action)
        self._stack.push_screen(
            _CaptureScreen(
                self.player_input, capture, partial(self._confirm_binding, action, append)
            )
        )

    def replace_binding(self, action: str, old: Binding, new: Binding) -> None:
        tuned = [new if binding == old else binding for _, binding in self.get_bindings(action)]
        self._set_bindings(self._section, action, tuned)

    def clear_bindings(self, action: str) -> None:
        with self._report_save_error():
            for section in self._sections:
                self.player_input.bindings_store.bind_action(section, action, [])

    def reset_bindings(self, action: str | None = None) -> None:
        with self._report_save_error():
            for section in self._sections:
                self.player_input.bindings_store.reset_bindings(section, action)

    def _confirm_binding(
        self, action: str, append: bool, section: Section, binding: Binding
    ) -> None:
        keys = self.player_input.bindings_store
        existing = keys.bindings[section][action][: MAX_BINDINGS - 1] if append else ()
        others = [b for b in existing if (b.input, b.device) != (binding.input, binding.device)]
        bind = partial(self._set_bindings, section, action, [*others, binding])
        if conflicts := keys.find_conflicts(section, action, binding):
            key_label = self.player_input.labeller.get_binding_label(section, binding)
            owners = " and ".join(f"“{ACTIONS[conflict].label}”" for conflict in conflicts)
            text = f"{key_label} belongs to {owners}. Move it to “{ACTIONS[action].label}”?"
            self._stack.push_screen(
                Dialog("Already in use", text, [("Move it", bind), ("Cancel", None)])
            )
        else:
            bind()

    def _set_bindings(self, section: Section, action: str, bindings: list[Binding]) -> None:
        with self._report_save_error():
            self.player_input.bindings_store.bind_action(section, action, bindings)

    @contextmanager
    def _report_save_error(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._stack.push_screen(Dialog("Not saved", str(error), [("Close", None)]))


class _CaptureScreen(Screen):
    def __init__(
        self,
        player_input: PlayerInput,
        capture: BindingCapture,
        on_captured: Callable[[Section, Binding], None],
    ) -> None:
        self._input = player_input
        self._capture = capture
        self._on_captured = on_captured
        self._seconds = math.ceil(capture.remaining_s)

    def on_open(self) -> None:
        self._input.capture = self._capture

    def on_close(self) -> None:
        self._input.capture = None

    def on_frame(self, dt_s: float) -> None:
        if self._capture.is_finished:
            self.stack.pop_screen()
            if self._capture.result:
                self._on_captured(*self._capture.result)
        elif self._seconds != math.ceil(self._capture.remaining_s):
            self._seconds = math.ceil(self._capture.remaining_s)
            self.request_rebuild()

    def build_widget(self) -> Widget:
        action = self._capture.action
        prompt = _AXIS_PROMPTS.get(action) or _SECTION_PROMPTS[self._capture.section]
        cancel_hint = f"To keep it as it is, press Esc or wait {self._seconds} s."
        body = Column([Text(prompt, theme.LEAD), Text(cancel_hint, theme.SMALL)])
        return Page(ACTIONS[action].label, body, width=580)
