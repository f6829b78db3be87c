"""SDL virtual joysticks with the USB ids and axis order of real hardware."""

from game.input.sdl_backend import HAT_BITS, PAD_AXES, PAD_BUTTONS, sdl2
from game.input.sdl_virtual import VirtualJoystick

_attached_devices = []


class VirtualDevice:
    """`axes` maps names to initial values, in SDL's order and signs: forward and left are -1.

    A lever at idle is usually +1. A pad's triggers are set in 0..1.
    """

    def __init__(self, name, usb_id, axes, button_count=0, hat_count=0, is_controller=False):
        self.name, self.usb_id, self.is_controller = name, usb_id, is_controller
        self.axes = dict(axes)
        self.rumble_calls = []
        self._button_count, self._hat_count = button_count, hat_count
        self._button_indexes = {f"button_{index + 1}": index for index in range(button_count)}
        if is_controller:
            self._button_indexes |= {name: index for index, name in PAD_BUTTONS.items()}
        self.button_names = [*self._button_indexes, *(HAT_BITS if hat_count else ())]
        self._held = set()
        self._joystick = None

    @property
    def is_plugged_in(self):
        return self._joystick is not None

    def plug_in(self, registry=None):
        """Attach the device to SDL. If `registry` is given, it opens the device at once."""
        if registry:
            registry.start_backend()
        if not self.is_plugged_in:
            self._attach()
        if registry:
            registry.poll_devices()
        return self

    def unplug(self):
        if self.is_plugged_in:
            self._joystick.detach()
            self._joystick = None
            _attached_devices.remove(self)

    def set_axis(self, axis, value):
        """`axis` is a name or an index."""
        self.axes[list(self.axes)[axis] if isinstance(axis, int) else axis] = value
        self._send_state()

    def set_button(self, name, down=True):
        assert name in self.button_names, name
        (self._held.add if down else self._held.discard)(name)
        self._send_state()

    def tap_button(self, name):
        self.set_button(name)
        self.set_button(name, False)

    def _attach(self):
        name = self.name if isinstance(self.name, bytes) else self.name.encode()
        counts = len(self.axes), self._button_count, self._hat_count
        self._joystick = VirtualJoystick(name, self.usb_id, *counts, self.is_controller)
        self._joystick.rumble_calls = self.rumble_calls
        _attached_devices.append(self)
        self._send_state()

    def _send_state(self):
        if not self.is_plugged_in:
            return
        for index, (name, value) in enumerate(self.axes.items()):
            is_trigger = name.endswith("_trigger")
            self._joystick.set_axis(index, 2 * max(value, 0) - 1 if is_trigger else value)
        held_indexes = {self._button_indexes.get(name) for name in self._held}
        for index in range(self._button_count):
            self._joystick.set_button(index, index in held_indexes)
        if self._hat_count:
            self._joystick.set_hat(sum(HAT_BITS.get(name, 0) for name in self._held))
        sdl2.SDL_JoystickUpdate()


def unplug_all_devices():
    for device in list(_attached_devices):
        device.unplug()


def make_gamepad(name="Trail Pad", usb_id="045e:0b12"):
    """The default USB ids are an Xbox Series pad's."""
    return VirtualDevice(name, usb_id, dict.fromkeys(PAD_AXES, 0.0), 15, is_controller=True)


def make_dualsense():
    return make_gamepad("DualSense Wireless Controller", "054c:0ce6")


def make_switch_pro():
    return make_gamepad("Nintendo Switch Pro Controller", "057e:2009")


_STICK_AXES = {"roll": 0.0, "pitch": 0.0, "yaw": 0.0, "throttle": 1.0}


def make_stick():
    return VirtualDevice("Logitech Extreme 3D", "046d:c215", _STICK_AXES, 12, 1)


def make_t16000m():
    return VirtualDevice("T.16000M", "044f:b10a", _STICK_AXES, 16, 1)


def make_twcs_throttle():
    axes = {"x": 0.0, "y": 0.0, "throttle": 1.0, "brake_right": 1.0, "brake_left": 1.0}
    axes |= {"rocker": 0.0, "rudder": 0.0, "dial": -1.0}
    return VirtualDevice("TWCS Throttle", "044f:b687", axes, 14, 1)


def make_tfrp_pedals():
    axes = {"brake_right": 1.0, "brake_left": 1.0, "rudder": 0.0}
    return VirtualDevice("T-Rudder", "044f:b679", axes)


def make_throttle_quadrant():
    """Return a device without a profile, with both levers at one end."""
    return VirtualDevice("Quadrant", "1234:0003", {"first": -1.0, "second": -1.0})


def make_pedals():
    """Return pedals without a profile, whose toe brakes rest at opposite ends."""
    axes = {"brake_left": -1.0, "brake_right": 1.0, "rudder": 0.0}
    return VirtualDevice("Rudder Pedals", "1234:0004", axes)
