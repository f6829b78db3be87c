"""SDL virtual joysticks, for the benchmark and the tests."""

import ctypes

from game.input.sdl_backend import AXIS_MAX, initialise_sdl

# isort: split
import sdl2  # after sdl_backend, which filters the import's warning


class VirtualJoystick:
    """SDL applies a change of state at its next update, as it does for a real device."""

    def __init__(
        self,
        name: bytes,
        usb_id: str,
        axis_count: int,
        button_count: int,
        hat_count: int = 0,
        is_controller: bool = False,
    ) -> None:
        initialise_sdl()
        self.axis_count = axis_count
        self.rumble_calls: list[tuple[int, int]] = []  # low and high motor speeds
        vendor_id, product_id = (int(number, 16) for number in usb_id.split(":"))
        # SDL keeps a pointer to the description's callback.
        self._description = sdl2.SDL_VirtualJoystickDesc(
            version=sdl2.SDL_VIRTUAL_JOYSTICK_DESC_VERSION,
            type=sdl2.SDL_JOYSTICK_TYPE_GAMECONTROLLER if is_controller else 0,
            naxes=axis_count,
            nbuttons=button_count,
            nhats=hat_count,
            vendor_id=vendor_id,
            product_id=product_id,
            name=name,
            Rumble=sdl2.joystick.CFUNC_Rumble(self._record_rumble),
        )
        index = sdl2.SDL_JoystickAttachVirtualEx(ctypes.byref(self._description))
        if index < 0:
            raise OSError(sdl2.SDL_GetError().decode(errors="replace"))
        self._joystick = sdl2.SDL_JoystickOpen(index)

    def set_axis(self, index: int, value: float) -> None:
        raw_value = round(value * (AXIS_MAX + (value < 0)))
        sdl2.SDL_JoystickSetVirtualAxis(self._joystick, index, raw_value)

    def set_button(self, index: int, is_down: bool) -> None:
        sdl2.SDL_JoystickSetVirtualButton(self._joystick, index, is_down)

    def set_hat(self, bits: int) -> None:
        sdl2.SDL_JoystickSetVirtualHat(self._joystick, 0, bits)

    def detach(self) -> None:
        indexes = range(sdl2.SDL_NumJoysticks())
        instance_ids = [sdl2.SDL_JoystickGetDeviceInstanceID(index) for index in indexes]
        index = instance_ids.index(sdl2.SDL_JoystickInstanceID(self._joystick))
        sdl2.SDL_JoystickClose(self._joystick)
        sdl2.SDL_JoystickDetachVirtual(index)

    def _record_rumble(self, _user_data: object, low: int, high: int) -> int:
        self.rumble_calls.append((low, high))
        return 0
