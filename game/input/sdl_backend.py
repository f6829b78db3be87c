"""The SDL calls that read controllers. Importing this module loads the SDL library."""

import warnings
from collections.abc import Iterator
from contextlib import suppress

from game.input.pad_labels import PadStyle

warnings.filterwarnings("ignore", "Using SDL2 binaries")

import sdl2  # noqa: E402

AXIS_MAX = 32767
PAD_AXES = ("left_x", "left_y", "right_x", "right_y", "left_trigger", "right_trigger")
# By SDL_GameControllerButton. The guide button belongs to the system.
PAD_BUTTONS = {
    **dict(enumerate(("a", "b", "x", "y", "back"))),
    **dict(enumerate(("start", "left_stick", "right_stick", "left_shoulder", "right_shoulder"), 6)),
    **dict(enumerate(("dpad_up", "dpad_down", "dpad_left", "dpad_right"), 11)),
}
HAT_BITS = {
    "hat_up": sdl2.SDL_HAT_UP,
    "hat_down": sdl2.SDL_HAT_DOWN,
    "hat_left": sdl2.SDL_HAT_LEFT,
    "hat_right": sdl2.SDL_HAT_RIGHT,
}
_HINTS = {
    b"SDL_NO_SIGNAL_HANDLERS": b"1",
    b"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS": b"1",  # SDL has no window that could have the focus.
    b"SDL_JOYSTICK_THREAD": b"1",  # On Windows, SDL then runs its own message loop.
    b"SDL_GAMECONTROLLER_USE_BUTTON_LABELS": b"0",  # "a" is the bottom face button on every pad.
}
_PAD_STYLES: dict[int, PadStyle] = {
    sdl2.SDL_CONTROLLER_TYPE_PS3: "ps3",
    sdl2.SDL_CONTROLLER_TYPE_PS4: "ps4",
    sdl2.SDL_CONTROLLER_TYPE_PS5: "ps5",
    sdl2.SDL_CONTROLLER_TYPE_NINTENDO_SWITCH_PRO: "switch",
    sdl2.SDL_CONTROLLER_TYPE_NINTENDO_SWITCH_JOYCON_PAIR: "switch",
}
_EVENT_BUFFER_SIZE = 64
_MOTOR_MAX = 0xFFFF


class SdlJoystick:
    """An open SDL joystick, and its game controller if SDL's database has a mapping for it."""

    def __init__(self, device_index: int) -> None:
        self._joystick = joystick = sdl2.SDL_JoystickOpen(device_index)
        if not joystick:
            raise OSError(sdl2.SDL_GetError().decode(errors="replace"))
        self._controller = sdl2.SDL_GameControllerOpen(device_index)  # null without a mapping
        self.is_controller = bool(self._controller)
        self.instance_id: int = sdl2.SDL_JoystickInstanceID(joystick)
        self.name_bytes: bytes = sdl2.SDL_JoystickName(joystick) or b""
        self.serial: bytes = sdl2.SDL_JoystickGetSerial(joystick) or b""
        vendor_id = sdl2.SDL_JoystickGetVendor(joystick)
        self.usb_id = f"{vendor_id:04x}:{sdl2.SDL_JoystickGetProduct(joystick):04x}"
        self.axis_count: int = sdl2.SDL_JoystickNumAxes(joystick)
        self.button_count: int = sdl2.SDL_JoystickNumButtons(joystick)
        self.hat_count: int = sdl2.SDL_JoystickNumHats(joystick)
        controller_type = sdl2.SDL_GameControllerTypeForIndex(device_index)
        self.pad_style = _PAD_STYLES.get(controller_type, "xbox")
        # Events since the last poll. They include a press and release within one frame.
        self.button_events: list[tuple[int, bool]] = []
        self.pad_button_events: list[tuple[str, bool]] = []
        self.hat_events: list[tuple[str, bool]] = []

    def read_axes(self) -> list[float]:
        """Return the raw axes. The minimum is one step below -1."""
        get_axis, joystick = sdl2.SDL_JoystickGetAxis, self._joystick
        return [get_axis(joystick, index) / AXIS_MAX for index in range(self.axis_count)]

    def read_buttons(self) -> list[bool]:
        indexes = range(self.button_count)
        return [bool(sdl2.SDL_JoystickGetButton(self._joystick, index)) for index in indexes]

    def read_pad_axes(self) -> dict[str, float]:
        return {
            name: max(sdl2.SDL_GameControllerGetAxis(self._controller, index) / AXIS_MAX, -1.0)
            for index, name in enumerate(PAD_AXES)
        }

    def get_mapped_buttons(self) -> set[int]:
        """Return the indexes of the raw buttons that the controller mapping gives a name."""
        get_button_bind = sdl2.SDL_GameControllerGetBindForButton
        get_axis_bind = sdl2.SDL_GameControllerGetBindForAxis
        binds = [get_button_bind(self._controller, index) for index in PAD_BUTTONS]
        binds += [get_axis_bind(self._controller, index) for index in range(len(PAD_AXES))]
        return {b.value.button for b in binds if b.bindType == sdl2.SDL_CONTROLLER_BINDTYPE_BUTTON}

    def set_rumble(self, low: float, high: float, duration_s: float) -> None:
        if self._joystick:
            speeds = (round(min(max(value, 0), 1) * _MOTOR_MAX) for value in (low, high))
            sdl2.SDL_JoystickRumble(self._joystick, *speeds, round(duration_s * 1000))

    def close(self) -> None:
        sdl2.SDL_GameControllerClose(self._controller)
        sdl2.SDL_JoystickClose(self._joystick)
        self._controller = self._joystick = None


def initialise_sdl() -> None:
    """Call on the main thread, which macOS requires. Raises OSError on failure."""
    if sdl2.SDL_WasInit(sdl2.SDL_INIT_GAMECONTROLLER):
        return
    for name, value in _HINTS.items():
        sdl2.SDL_SetHint(name, value)
    if sdl2.SDL_Init(sdl2.SDL_INIT_GAMECONTROLLER) < 0:
        raise OSError(sdl2.SDL_GetError().decode(errors="replace"))
    sdl2.SDL_EventState(sdl2.SDL_CONTROLLERAXISMOTION, sdl2.SDL_IGNORE)


class SdlBackend:
    def __init__(self, virtual_only: bool) -> None:
        initialise_sdl()
        self.joysticks: dict[int, SdlJoystick] = {}  # by instance ID
        self._virtual_only = virtual_only
        self._events = (sdl2.SDL_Event * _EVENT_BUFFER_SIZE)()

    def pump_events(self) -> bool:
        """Queue each event on its joystick. Return whether a device was added or removed."""
        sdl2.SDL_JoystickUpdate()
        # Axes are polled. SDL needs their events enabled, for a D-pad that is mapped from axes.
        sdl2.SDL_FlushEvent(sdl2.SDL_JOYAXISMOTION)
        has_changed = False
        for event in self._drain_events():
            if event.type in (sdl2.SDL_JOYDEVICEADDED, sdl2.SDL_JOYDEVICEREMOVED):
                has_changed = True
            elif not (joystick := self.joysticks.get(event.jbutton.which)):
                continue
            elif event.type in (sdl2.SDL_JOYBUTTONDOWN, sdl2.SDL_JOYBUTTONUP):
                joystick.button_events.append((event.jbutton.button, bool(event.jbutton.state)))
            elif event.type in (sdl2.SDL_CONTROLLERBUTTONDOWN, sdl2.SDL_CONTROLLERBUTTONUP):
                if name := PAD_BUTTONS.get(event.cbutton.button):
                    joystick.pad_button_events.append((name, bool(event.cbutton.state)))
            elif event.type == sdl2.SDL_JOYHATMOTION and event.jhat.hat == 0:
                joystick.hat_events += [
                    (name, bool(event.jhat.value & bit)) for name, bit in HAT_BITS.items()
                ]
        return has_changed

    def scan_joysticks(self) -> tuple[list[SdlJoystick], list[SdlJoystick]]:
        """Open new joysticks and close removed ones. Return (added, removed)."""
        index_by_id = {
            sdl2.SDL_JoystickGetDeviceInstanceID(index): index
            for index in range(sdl2.SDL_NumJoysticks())
            if not self._virtual_only or sdl2.SDL_JoystickIsVirtual(index)
        }
        removed = [self.joysticks.pop(key) for key in self.joysticks.keys() - index_by_id.keys()]
        for joystick in removed:
            joystick.close()
        added = []
        for instance_id, index in index_by_id.items():
            if instance_id not in self.joysticks:
                with suppress(OSError):  # It was unplugged again, or access is denied.
                    self.joysticks[instance_id] = SdlJoystick(index)
                    added.append(self.joysticks[instance_id])
        return added, removed

    def _drain_events(self) -> Iterator[sdl2.SDL_Event]:
        event_range = sdl2.SDL_FIRSTEVENT, sdl2.SDL_LASTEVENT
        event_count = _EVENT_BUFFER_SIZE
        while event_count == _EVENT_BUFFER_SIZE:
            event_count = sdl2.SDL_PeepEvents(
                self._events, _EVENT_BUFFER_SIZE, sdl2.SDL_GETEVENT, *event_range
            )
            yield from self._events[: max(event_count, 0)]
