"""The app's single entry point for keyboard, mouse and controller input."""

from collections.abc import Callable
from itertools import chain

import msgspec
from direct.showbase.ShowBase import ShowBase

from game.aircraft.aircraft_file import Aircraft
from game.autopilot.assists import Assists
from game.common.controls import Controls
from game.common.coordinates import ZERO
from game.common.enums import FlightModelName
from game.common.extra_suffixes import find_misnamed_player_files
from game.input.action_map import ActionMap, ActionState
from game.input.buttons import ButtonPress, ButtonState
from game.input.capture import BindingCapture
from game.input.control_mapper import ControlMapper
from game.input.device_registry import DeviceRegistry
from game.input.devices import Device
from game.input.key_labels import InputLabeller, KeyLabels
from game.input.menu_keys import MenuInput
from game.input.mouse_flight import CameraPositionGetter, MouseFlight, ScreenToRay
from game.input.photo_input import PhotoControls, read_photo_controls
from game.input.window_events import WindowEventListener
from game.sim.snapshot import Snapshot
from game.storage.actions import Section
from game.storage.bindings.store import BindingStore
from game.storage.settings import SettingsStore

RELOAD_INTERVAL_S = 0.5  # between checks of the config files and the keyboard layout
LOOK_RATE_DPS = 120.0
LOOK_DEG_PER_HALF_WINDOW = 120.0, 60.0
ZOOM_STEPS_PER_S = 5.0
DROP_HOLD_S = 0.5  # Holding a drop input for this long also selects the drop camera.

_TEXT_KEYS = ("space", "backspace")
_INVERTED_PITCH_ACTIONS = {"pitch_up": "pitch_down", "pitch_down": "pitch_up"}
# A gamepad has no spare buttons, and floats and skis have little use for these two.
_PADDLE_FALLBACKS = {"paddle_forward": "air_brake", "paddle_back": "brake"}


class InputFrame(msgspec.Struct):
    actions: list[str] = []  # pressed in this frame
    # up down left right accept back next_tab previous_tab click scroll_up scroll_down
    menu_actions: list[str] = []
    typed_text: str = ""  # with "\b" for Backspace
    look_delta_deg: tuple[float, float] = 0.0, 0.0  # right, up
    zoom_steps: float = 0.0
    pause_reason: str | None = None
    notices: list[str] = []


class PlayerInput:
    def __init__(
        self, settings: SettingsStore, can_draw: Callable[[str], bool] = str.isprintable
    ) -> None:
        """A key whose label fails `can_draw` is labelled with its US position instead."""
        self.settings, self._can_draw = settings, can_draw
        self.bindings_store = BindingStore()
        self.buttons = ButtonState()
        self.devices = DeviceRegistry()
        self.menu_input = MenuInput()
        self.capture: BindingCapture | None = None  # While set, it consumes every press.
        self.pointer: tuple[float, float] | None = None
        self.active_section: Section = "keyboard"  # of the most recently used device
        self.problems: tuple[str, ...] = ()
        self._file_notices = find_misnamed_player_files()
        self.revision = 0  # incremented when labels, devices or `problems` may have changed
        self.is_aiming = self.is_drop_camera_held = False
        self._actions = ActionState()
        self._drop_held_s = 0.0
        self._window_events: WindowEventListener | None = None
        self._labels: KeyLabels = {}
        self._control_mapper = ControlMapper(Controls())
        self._mouse_flight: MouseFlight | None = None
        self._last_device: Device | None = None
        self._has_polled = False
        self._focused = True
        self._pause_reason: str | None = None
        self._reload_timer_s = RELOAD_INTERVAL_S
        self._last_pointer: tuple[float, float] | None = None
        self._revision_key: object = None
        self._rebuild_action_map()
        self._update_revision()

    def attach_window(self, app: ShowBase) -> None:
        """Listen to the window of `app`. Call again if the window is replaced."""
        self.detach_window()
        self.buttons.release_all()
        self._window_events = WindowEventListener(app, self.buttons, self.set_focus)
        self.set_key_labels(self._window_events.get_key_labels())
        self._rebuild_action_map()

    def detach_window(self) -> None:
        if self._window_events:
            self._window_events.remove_listeners()

    def set_focus(self, focused: bool) -> None:
        self._focused = focused
        if not focused:  # The release events will go to another window.
            self.buttons.release_all()
            self._pause_reason = "The window lost focus"

    def set_key_labels(self, labels: KeyLabels) -> None:
        if labels != self._labels:
            self._labels = labels
            self.bindings_store.set_layout(
                {label: raw_key for raw_key, label in reversed([*labels.items()])}
            )

    def begin_flight(
        self,
        aircraft: Aircraft,
        model: FlightModelName,
        compute_ray: ScreenToRay,
        controls: Controls,
        get_camera_position: CameraPositionGetter,
    ) -> None:
        self._control_mapper = ControlMapper(controls)
        self._mouse_flight = MouseFlight(aircraft, model, compute_ray, get_camera_position)

    def compute_controls(self, snapshot: Snapshot) -> Controls:
        """Call once per tick."""
        steering = self._mouse_flight.compute_steering(snapshot) if self._mouse_flight else ZERO
        controls = self._control_mapper.compute_controls(self.settings.current, steering)
        if (snapshot.on_water or not snapshot.gear_down) and self._uses_paddle_fallbacks:
            controls.paddle = controls.paddle or controls.air_brake - controls.brake
        return controls

    def get_photo_controls(self) -> PhotoControls:
        devices = self.action_map.sections if self._focused else {}
        return read_photo_controls(self.buttons.held, self._actions, devices)

    def get_action_labels(self, action: str) -> tuple[str, ...]:
        """Return the input labels for `action`, or for "accept" or "back", on the active device."""
        if self.settings.current.invert_pitch:
            action = _INVERTED_PITCH_ACTIONS.get(action, action)
        if action in _PADDLE_FALLBACKS and self._uses_paddle_fallbacks:
            action = _PADDLE_FALLBACKS[action]
        return self.labeller.get_action_labels(self.active_section, action)

    @property
    def _uses_paddle_fallbacks(self) -> bool:
        bindings = self.bindings_store.bindings[self.active_section]
        return not any(bindings[action] for action in _PADDLE_FALLBACKS)

    @property
    def assists(self) -> Assists:
        """The configured assists, without trim while the mouse steers: both would control pitch."""
        configured = self.settings.current.assists
        steering = self._mouse_flight and self._mouse_flight.is_steering
        return msgspec.structs.replace(configured, trim=False) if steering else configured

    @property
    def active_device(self) -> Device | None:
        """The device that last gave input, or None after a key press or without the focus."""
        return self._last_device if self._focused and self.active_section != "keyboard" else None

    @property
    def is_pointer_down(self) -> bool:
        return ("mouse", "left") in self.buttons.held

    def poll_input(
        self, dt_s: float, flying: bool, typing: bool = False, free_look: bool = False
    ) -> InputFrame:
        """Call once per frame, before the ticks. Unless `flying`, the controls are released."""
        input_frame = InputFrame(typed_text=self.buttons.drain_typed_text())
        self._reload_periodically(dt_s, input_frame)
        self._poll_devices(input_frame)
        if (
            self.bindings_store.bindings is not self._mapped_bindings
            or self.devices.revision != self._mapped_device_revision
        ):
            self._rebuild_action_map()
        if self._window_events:
            self.pointer = self._window_events.get_pointer()
        pressed = self.buttons.drain_presses()
        if typing:
            pressed = [key for key in pressed if len(key[1]) > 1 and key[1] not in _TEXT_KEYS]
        actions = self._actions = self._read_actions(dt_s, pressed, input_frame)
        is_drop_held = not actions.held.isdisjoint(("drop", "parking_brake"))
        self._drop_held_s = self._drop_held_s + dt_s if is_drop_held else 0.0
        self.is_drop_camera_held = "drop_camera" in actions.held or self._drop_held_s > DROP_HOLD_S
        input_frame.pause_reason, self._pause_reason = self._pause_reason, None
        self._control_mapper.set_levers(actions)  # Track the levers while a menu is open, too.
        flying = flying and not input_frame.pause_reason
        if flying:
            self._control_mapper.set_actions(actions)
        else:
            self._control_mapper.release_controls()
        if (flying or free_look) and (actions.held or actions.axis_values or actions.pressed):
            self._update_look(dt_s, actions, input_frame)
        self._update_mouse_flight(flying, actions, input_frame)
        self._last_pointer = self.pointer
        self._update_revision()
        return input_frame

    def _read_actions(
        self, dt_s: float, pressed: list[ButtonPress], input_frame: InputFrame
    ) -> ActionState:
        actions = ActionState()
        self.action_map.read_buttons(actions, self.buttons.held, pressed)
        # Controllers report input even while another window has the focus.
        active_devices = self.action_map.sections if self._focused else {}
        if active_devices:
            self.action_map.read_devices(actions)
        if used_device := next((device for device in active_devices if device.pressed), None):
            self._activate_device(used_device)
        elif pressed:
            self.active_section = "keyboard"
        elif actions.steering_section:
            candidates = [d for d, s in active_devices.items() if s == actions.steering_section]
            self._activate_device(max(candidates, key=Device.get_stick_deflection))
        if self.capture:
            self.capture.read_input(dt_s, pressed, active_devices)
            self.capture = None if self.capture.is_finished else self.capture
            self.menu_input.stop_repeating()
            return ActionState()
        input_frame.menu_actions = self.menu_input.read_actions(
            dt_s, self.buttons.held, pressed, list(active_devices)
        )
        input_frame.actions = list(actions.pressed)
        if ("keyboard", "escape") in pressed and "pause" not in input_frame.actions:
            input_frame.actions.append("pause")
        return actions

    def _activate_device(self, device: Device) -> None:
        self._last_device, self.active_section = device, self.action_map.sections[device]
        if device.is_gamepad:
            self.labeller.pad_style = device.pad_style

    def _update_look(self, dt_s: float, actions: ActionState, input_frame: InputFrame) -> None:
        sensitivity = self.settings.current.sensitivity
        right = actions.get_signed_value("look_right", "look_left") + actions.get_axis_value(
            "look_x"
        )
        up = actions.get_signed_value("look_up", "look_down") - actions.get_axis_value("look_y")
        right_deg, up_deg = right * LOOK_RATE_DPS * dt_s, up * LOOK_RATE_DPS * dt_s
        dragging = "look" in actions.held and "look" not in actions.pressed
        if dragging and self.pointer and self._last_pointer:
            right_deg += (self.pointer[0] - self._last_pointer[0]) * LOOK_DEG_PER_HALF_WINDOW[0]
            up_deg += (self.pointer[1] - self._last_pointer[1]) * LOOK_DEG_PER_HALF_WINDOW[1]
        input_frame.look_delta_deg = right_deg * sensitivity, up_deg * sensitivity
        held_steps = actions.get_signed_value("zoom_in", "zoom_out") * ZOOM_STEPS_PER_S * dt_s
        pressed_steps = actions.pressed.count("zoom_in") - actions.pressed.count("zoom_out")
        input_frame.zoom_steps = held_steps + pressed_steps

    def _update_mouse_flight(
        self, flying: bool, actions: ActionState, input_frame: InputFrame
    ) -> None:
        if flying and "mouse_flight" in actions.pressed:
            self.settings.update_settings(mouse_flight=not self.settings.current.mouse_flight)
            state = "on" if self.settings.current.mouse_flight else "off"
            input_frame.notices.append(f"Mouse flight {state}")
        enabled = flying and self.settings.current.mouse_flight
        # During free look, the aircraft holds the previous target direction.
        free_look = "look" in actions.held or any(input_frame.look_delta_deg)
        free_look |= self.is_drop_camera_held
        self.is_aiming = False
        if self._mouse_flight and not enabled:
            self._mouse_flight.clear_target()
        elif self._mouse_flight and self.pointer and not free_look:
            self.is_aiming = self._mouse_flight.set_target(self.pointer)

    def _reload_periodically(self, dt_s: float, input_frame: InputFrame) -> None:
        self._reload_timer_s -= dt_s
        if self._reload_timer_s > 0:
            return
        self._reload_timer_s = RELOAD_INTERVAL_S
        if self.bindings_store.reload_if_edited() and not self.bindings_store.errors:
            input_frame.notices.append("Keys reloaded")
        self.settings.reload_if_edited()
        self._file_notices = find_misnamed_player_files()
        if self._window_events:
            self.set_key_labels(self._window_events.get_key_labels())

    def _poll_devices(self, input_frame: InputFrame) -> None:
        if self._window_events and self._has_polled:  # SDL must not delay the first frame.
            self.devices.start_backend_in_background()
        self._has_polled = True
        self.devices.poll_devices()
        for device, connected in self.devices.drain_changes():
            if connected:
                input_frame.notices.append(f"{device.name} connected")
            else:
                self._pause_reason = f"{device.name} was unplugged"
                self.buttons.release_all()
                self._last_device, self.active_section = None, "keyboard"

    def _rebuild_action_map(self) -> None:
        self._mapped_bindings = self.bindings_store.bindings
        self._mapped_device_revision = self.devices.revision
        self.devices.match_bindings(chain.from_iterable(self._mapped_bindings["joystick"].values()))
        self.action_map = ActionMap(
            self._mapped_bindings, self.bindings_store.layout, self.devices.connected
        )
        labels = {
            raw_key: label for raw_key, label in self._labels.items() if self._can_draw(label)
        }
        self.labeller = InputLabeller(self._mapped_bindings, self.bindings_store.layout, labels)
        if pads := [d for d in (self._last_device, *self.devices.connected) if d and d.is_gamepad]:
            self.labeller.pad_style = pads[0].pad_style

    def _update_revision(self) -> None:
        self.problems = (
            *self.bindings_store.errors,
            *self.settings.errors,
            *self.devices.profiles.errors,
            *self._file_notices,
        )
        self.labeller.superseded_axes = self.devices.superseded_axes
        revision_key = (
            self.action_map,
            self.active_section,
            self.labeller.pad_style,
            self.labeller.superseded_axes,
            self.problems,
            self.settings.current.invert_pitch,
        )
        if revision_key != self._revision_key:
            self._revision_key = revision_key
            self.revision += 1
