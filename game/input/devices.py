"""The state of one gamepad, stick, throttle or set of pedals, under the keys files' input names."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from game.storage.bindings.binding import Binding
from game.storage.bindings.input_names import STICK_HALF_AXES, TRIGGERS
from game.storage.device_profiles import CENTRED_AXES, LEVER_AXES, AxisCalibration, DeviceProfile

if TYPE_CHECKING:
    from game.input.sdl_backend import SdlJoystick

# Hysteresis for an axis that is used as a button, to prevent chatter.
PRESS_THRESHOLD, RELEASE_THRESHOLD = 0.6, 0.4
CENTRE_TOLERANCE = 0.25
END_STOP_THRESHOLD = 0.9
SETTLING_POLL_COUNT = 30
JITTER_THRESHOLD = 0.03  # exceeds the noise of a resting axis

_UNSIGNED_AXES = frozenset([*LEVER_AXES, *TRIGGERS])
_SHOULDERS = frozenset(["left_shoulder", "right_shoulder"])
_LETTER_AXES = ("axis_x", "axis_y", "axis_z")
# The raw index that a name has by HID convention, on a device with fewer than six axes and on one
# with more. It applies only where a binding names both the device and an axis that it lacks.
_CONVENTIONAL_INDEXES = {
    **dict.fromkeys(("roll", "left_x", "wheel"), (0, 0)),
    **dict.fromkeys(("pitch", "left_y"), (1, 1)),
    **dict.fromkeys(("accelerator", "left_trigger"), (2, 2)),
    **dict.fromkeys(("brake", "right_trigger"), (-1, 5)),
    "yaw": (2, 5),
    "throttle": (-1, 2),
    "rudder": (-1, -1),
    "right_x": (2, 3),
    "right_y": (3, 4),
}


class Device:
    def __init__(self, source: SdlJoystick, name: str, identity: str) -> None:
        self.source = source
        self.name = name
        self.usb_id = source.usb_id
        self.pad_style = source.pad_style
        self.hat_count = source.hat_count
        self.hardware_identity = identity
        self.identity = identity  # as the player's bindings spell it
        self.profile: DeviceProfile | None = None
        self.is_gamepad = False
        self.raw_axes = [0.0] * source.axis_count
        self.raw_buttons = source.read_buttons()
        self.axes: dict[str, float] = {}  # A logical lever is absent until it is first reported.
        self.moved_axes: set[str] = set()  # axes that have left their initial value
        self.unreported_axes: set[str] = set()  # raw axes that have only ever read exactly 0
        self.analog_values: dict[str, float] = {}  # 0..1, for triggers and stick half-axes
        self.held: set[str] = set()  # buttons, and analog values past the press threshold
        self.pressed: list[str] = []  # in the latest poll
        self._initial_values: dict[int, float] = {}  # by raw index, once reported
        self._moved_indexes: set[int] = set()
        self._polled_values: list[float] = []
        self._mapped_buttons: set[int] = set()
        self._bound_names: Collection[str] = ()
        self._has_inverted_throttle = False
        self._superseded_axes: Collection[str] = ()
        self._raw_names: list[list[str]] = []  # by raw index
        self._alias_names: set[str] = set()
        self._logical_axes: dict[str, AxisCalibration] = {}
        self._settling_counts: dict[str, int] = {}

    @property
    def is_stick(self) -> bool:
        return not self.is_gamepad

    @property
    def is_auxiliary(self) -> bool:
        """Whether the profile describes a throttle or pedals, which accompany a stick."""
        return self.profile is not None and "pitch" not in self.profile.axes

    def set_profile(self, profile: DeviceProfile | None) -> None:
        """Apply `profile`, which takes precedence over SDL's controller mapping."""
        self.profile = profile
        self.is_gamepad = self.source.is_controller and profile is None
        self._mapped_buttons = self.source.get_mapped_buttons() if self.is_gamepad else set()
        self.held, self.analog_values, self._settling_counts = set(), {}, {}
        self._rebuild_axes()
        self.poll_state()
        self.pressed = []  # A switch that is already on is not a press.
        for axis in STICK_HALF_AXES if self.is_gamepad else ():
            if abs(self.axes[axis]) > END_STOP_THRESHOLD:
                self._settling_counts[axis] = 0
                self._update_analog_values()

    def set_bindings(self, bindings: Collection[Binding]) -> None:
        """Set the player's bindings that name this device in particular."""
        self._bound_names = {binding.input for binding in bindings}
        self._has_inverted_throttle = any(b.input == "throttle" and b.invert for b in bindings)
        self._rebuild_axes()

    def set_superseded_axes(self, names: Collection[str]) -> None:
        """Hide the logical axes in `names`, unless a binding names them on this device."""
        if names != self._superseded_axes:
            self._superseded_axes = names
            self._rebuild_axes()

    def has_logical_axis(self, name: str) -> bool:
        """Return whether the profile has `name` and, if it is optional, whether it has moved."""
        axis = self.profile.axes.get(name) if self.profile else None
        if axis is None or axis.index >= len(self.raw_axes):
            return False
        return not axis.optional or axis.index in self._moved_indexes

    def get_axis_names(self, index: int) -> list[str]:
        """Return every name that currently reads the raw axis `index`, "axis_N" first."""
        logical_names = [name for name, axis in self._logical_axes.items() if axis.index == index]
        return [*self._raw_names[index], *logical_names]

    def poll_state(self) -> None:
        self.pressed = []
        source = self.source
        has_events = source.button_events or source.pad_button_events or source.hat_events
        if has_events:
            self._apply_button_events()
        values = source.read_axes()
        if has_events or values != self._polled_values:
            self._update_axes(values)
        if self._settling_counts:
            self._update_settling_counts()

    def rumble(self, low: float, high: float, duration_s: float) -> None:
        """Run the low- and high-frequency motors at 0..1, if the device has them."""
        self.source.set_rumble(low, high, duration_s)

    def get_centred_value(self, axis: str) -> float:
        """Return the position of `axis` in -1..1."""
        value = self.axes.get(axis, 0.0)
        return value if self.get_range_size(axis) == 2 else 2 * value - 1

    def get_stick_deflection(self) -> float:
        """Return the largest deflection of a named, self-centring axis."""
        return max(abs(self.axes.get(name, 0.0)) for name in (*CENTRED_AXES, *STICK_HALF_AXES))

    def get_travel_fraction(self, axis: str) -> float:
        """Return the position of `axis` between its end stops, in 0..1."""
        return 1 - (1 - self.axes[axis]) / self.get_range_size(axis)

    def get_range_size(self, axis: str) -> float:
        """Return 2 for an axis in -1..1 and 1 for one in 0..1."""
        return 1.0 if axis in _UNSIGNED_AXES and axis not in self._alias_names else 2.0

    def is_settled(self, axis: str) -> bool:
        """Return False if `axis` began at an end stop and has not yet rested at the centre.

        This detects a toe brake that a controller mapping reports as a stick's axis.
        """
        return axis not in self._settling_counts

    def _apply_button_events(self) -> None:
        source = self.source
        events = list(source.pad_button_events if self.is_gamepad else source.hat_events)
        for index, is_down in source.button_events:
            self.raw_buttons[index] = is_down
            if index not in self._mapped_buttons:
                events.append((f"button_{index + 1}", is_down))
        source.button_events, source.pad_button_events, source.hat_events = [], [], []
        for name, is_down in events:
            self._set_held(name, is_down)
            self._set_held("both_shoulders", self.held >= _SHOULDERS)

    def _set_held(self, name: str, is_down: bool) -> None:
        if not is_down:
            self.held.discard(name)
        elif name not in self.held:
            self.held.add(name)
            self.pressed.append(name)

    def _rebuild_axes(self) -> None:
        axis_count = len(self.raw_axes)
        self._raw_names = [[f"axis_{i + 1}", *_LETTER_AXES[i : i + 1]] for i in range(axis_count)]
        profile_axes = self.profile.axes if self.profile else {}
        self._logical_axes = {
            name: axis
            for name, axis in profile_axes.items()
            if axis.index < axis_count
            and (name not in self._superseded_axes or name in self._bound_names)
        }
        if self._has_inverted_throttle and (throttle := self._logical_axes.get("throttle")):
            # Such a binding inverts the raw direction, so the profile must not invert it again.
            start, end = sorted((throttle.start, throttle.end))
            self._logical_axes["throttle"] = AxisCalibration(throttle.index, start, end)
        self._alias_names = set()
        for name in () if self.is_gamepad else self._bound_names:
            if name in _CONVENTIONAL_INDEXES and name not in profile_axes:
                index = _CONVENTIONAL_INDEXES[name][axis_count >= 6]
                if -axis_count <= index < axis_count:
                    self._raw_names[index].append(name)
                    self._alias_names.add(name)
        # Named axes come first, so that a capture prefers them to the raw ones.
        self.axes = self.source.read_pad_axes() if self.is_gamepad else {}
        self.moved_axes = set()
        self.unreported_axes = {name for names in self._raw_names for name in names}
        self._polled_values = []
        self._update_axes(self.source.read_axes())

    def _update_axes(self, values: list[float]) -> None:
        previous_values, self._polled_values = self._polled_values, values
        if not self._initial_values and self._is_placeholder_report(values):
            values = [0.0] * len(values)
        axes, raw_axes = self.axes, self.raw_axes
        for index, value in enumerate(values):
            if value != raw_axes[index] or not previous_values:
                raw_axes[index] = value = value if value > -1.0 else -1.0
                for name in (names := self._raw_names[index]):
                    axes[name] = value
                if names[0] not in self.moved_axes:
                    self._detect_movement(index, value)
        if self.is_gamepad:
            self._update_pad_axes()
            self._set_held(
                "both_triggers",
                min(self.axes[name] for name in TRIGGERS)
                > (JITTER_THRESHOLD if "both_triggers" in self.held else END_STOP_THRESHOLD),
            )
        else:
            self._update_logical_axes()

    def _is_placeholder_report(self, values: list[float]) -> bool:
        """On Linux, every axis reads its minimum until the device sends its first report."""
        has_centred_axis = any(name in self._logical_axes for name in CENTRED_AXES)
        return has_centred_axis and max(values) < -1

    def _detect_movement(self, index: int, value: float) -> None:
        if not (value or index in self._initial_values):
            return
        names = self._raw_names[index]
        self.unreported_axes.difference_update(names)
        if abs(value - self._initial_values.setdefault(index, value)) > JITTER_THRESHOLD:
            self._moved_indexes.add(index)
        if index in self._moved_indexes:
            self.moved_axes.update(names)

    def _update_logical_axes(self) -> None:
        axis_count = len(self.axes)
        for name, axis in self._logical_axes.items():
            raw_value, is_reported = self.raw_axes[axis.index], axis.index in self._initial_values
            if axis.index in self._moved_indexes:
                self.moved_axes.add(name)
            elif axis.optional:
                continue
            if name in CENTRED_AXES:
                self.axes[name] = axis.compute_centred_value(raw_value) if is_reported else 0.0
            elif is_reported:
                self.axes[name] = axis.compute_travel_fraction(raw_value)
        if len(self.axes) != axis_count:  # Keep the named axes first.
            self.axes = {n: self.axes[n] for n in self._logical_axes if n in self.axes} | self.axes

    def _update_pad_axes(self) -> None:
        values = self.source.read_pad_axes()
        self.axes.update(values)
        for name in values.keys() - self.moved_axes:
            if abs(values[name]) > JITTER_THRESHOLD:
                self.moved_axes.add(name)
        self._update_analog_values()

    def _update_analog_values(self) -> None:
        values = {name: self.axes[name] for name in TRIGGERS}
        for axis, (negative, positive) in STICK_HALF_AXES.items():
            value = 0.0 if axis in self._settling_counts else self.axes[axis]
            values[negative], values[positive] = max(-value, 0.0), max(value, 0.0)
        self.analog_values = values
        for name, value in values.items():
            if value > PRESS_THRESHOLD:
                self._set_held(name, True)
            elif value <= RELEASE_THRESHOLD:
                self.held.discard(name)

    def _update_settling_counts(self) -> None:
        counts = {
            axis: count + 1 if abs(self.axes[axis]) < CENTRE_TOLERANCE else 0
            for axis, count in self._settling_counts.items()
        }
        self._settling_counts = {axis: n for axis, n in counts.items() if n <= SETTLING_POLL_COUNT}
