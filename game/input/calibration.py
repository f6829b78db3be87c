"""The state machine that learns a device's axes from prompted movements. It needs no window."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from game.common.math_utils import map_to_unit
from game.input.axis_history import AxisHistory
from game.storage.device_profiles import CENTRED_AXES, AxisCalibration, DeviceProfile

# "sweep": move to both ends and stop between them. The others: hold that position.
type Stage = Literal["sweep", "end", "start", "rest"]

_CENTRED_STAGES: tuple[Stage, ...] = ("end", "start", "rest")
_BRAKE_STAGES: tuple[Stage, ...] = ("end", "start")
# A lever may already be at the requested end, so its direction is measured from mid-travel.
_LEVER_STAGES: tuple[Stage, ...] = ("sweep", "end", "start")
STAGES_BY_AXIS = {
    "pitch": _CENTRED_STAGES,
    "roll": _CENTRED_STAGES,
    "yaw": _CENTRED_STAGES,
    "rudder": _CENTRED_STAGES,
    "throttle": _LEVER_STAGES,
    "brake_left": _BRAKE_STAGES,
    "brake_right": _BRAKE_STAGES,
    "flaps": _LEVER_STAGES,
    "trim": (*_LEVER_STAGES, "rest"),
}

MIN_TRAVEL = 0.3  # in raw units, where the full range is 2
_END_FRACTION = 0.2  # A position within this fraction of the span from a limit is at that limit.
_MIN_OPPOSITE_FRACTION = 0.4  # of the first deflection; exceeds a worn spring's hysteresis


@dataclass
class AxisMeasurement:
    """Raw values. `end` is back, right, full power, pressed, flaps down or nose up."""

    index: int
    start: float
    end: float
    rest: float | None = None  # None for an axis with no neutral position

    def get_fraction(self, raw_value: float) -> float:
        return map_to_unit(raw_value, self.start, self.end)

    def extend_range(self, raw_value: float) -> None:
        if (raw_value - self.end) * (self.end - self.start) > 0:
            self.end = raw_value
        elif (raw_value - self.start) * (self.end - self.start) < 0:
            self.start = raw_value


class Calibration:
    """Asks for each of `axis_names` in turn. Call `read_axes` once per frame."""

    def __init__(self, axis_names: Sequence[str]) -> None:
        self.axis_names = axis_names
        self.measurements: dict[str, AxisMeasurement] = {}
        self._histories: list[AxisHistory] = []
        self.begin_step(0)

    @property
    def is_finished(self) -> bool:
        return self.step_index == len(self.axis_names)

    @property
    def axis_name(self) -> str:
        return self.axis_names[self.step_index]

    @property
    def stage(self) -> Stage:
        return STAGES_BY_AXIS[self.axis_name][self.stage_index]

    @property
    def is_idle(self) -> bool:
        """Whether no step is partly done and no axis is moving."""
        return self.raw_index is None and all(
            history.held_value is not None or history.is_erratic or not history.is_reported
            for history in self._histories
        )

    def get_position_fraction(self) -> float | None:
        """Return the current axis's position in 0..1, or None until its direction is known."""
        if self.raw_index is None or self.stage in ("sweep", "end"):
            return None
        history, measurement = self._histories[self.raw_index], self._measurement
        start = measurement.start
        if self._is_centred and self.stage == "start":  # Assume a symmetrical range until then.
            start = 2 * self._get_origin(history) - measurement.end
        return map_to_unit(history.value, start, measurement.end)

    def create_profile(self, name: str) -> DeviceProfile:
        axes = {
            axis_name: AxisCalibration(
                *(m.index, round(m.start, 3), round(m.end, 3)),
                round(m.rest, 3) if m.rest is not None and axis_name in CENTRED_AXES else None,
            )
            for axis_name, m in self.measurements.items()
        }
        return DeviceProfile(axes=axes, name=name)

    def begin_step(self, step_index: int) -> None:
        """Go to `step_index`, and discard what it and later steps have measured."""
        self.step_index, self.stage_index = step_index, 0
        self.raw_index: int | None = None  # of the axis that this step has identified
        self.conflicting_axis_name = ""  # an axis that the player moved although it is measured
        self._measurement = AxisMeasurement(0, -1.0, 1.0)
        for name in self.axis_names[step_index:]:
            self.measurements.pop(name, None)
        self._reset_ranges()

    def skip_step(self) -> None:
        self.begin_step(self.step_index + 1)

    def restart_step(self) -> None:
        """Discard the samples, as after a disconnection. Completed steps are kept."""
        self._histories = []
        self.begin_step(self.step_index)

    def read_axes(self, dt_s: float, raw_axes: Sequence[float]) -> None:
        self._histories = self._histories or [AxisHistory(value) for value in raw_axes]
        for history, value in zip(self._histories, raw_axes, strict=True):
            history.add_sample(dt_s, value)
        # The player may have paused short of a limit, and reach it only later.
        for measurement in self.measurements.values():
            if (held_value := self._histories[measurement.index].held_value) is not None:
                measurement.extend_range(held_value)
        if self.is_finished:
            return
        index = self._identify_axis() if self.raw_index is None else self.raw_index
        if index is None or (held_value := self._histories[index].held_value) is None:
            return
        if self._record_position(index, held_value):
            self.raw_index, self.conflicting_axis_name = index, ""
            self.stage_index += 1
            if self.stage_index == len(STAGES_BY_AXIS[self.axis_name]):
                self.measurements[self.axis_name] = self._measurement
                self.begin_step(self.step_index + 1)

    @property
    def _is_centred(self) -> bool:
        return self.axis_name in CENTRED_AXES

    def _reset_ranges(self) -> None:
        for history in self._histories:
            history.reset_range()

    def _identify_axis(self) -> int | None:
        """Return the index of the axis that moved furthest. Coupled axes move less."""
        travels = [self._measure_travel(history) for history in self._histories]
        if max(travels, default=0.0) < MIN_TRAVEL:
            return None
        index = travels.index(max(travels))
        owner = next((name for name, m in self.measurements.items() if m.index == index), None)
        if owner is None:
            return index
        if self._histories[index].held_value is not None:
            self.conflicting_axis_name = owner
            self._reset_ranges()
        return None

    def _measure_travel(self, history: AxisHistory) -> float:
        if history.is_erratic:
            return 0.0
        if self.stage == "sweep":
            return history.span
        # A sprung axis that returns to its initial value was released, not deflected.
        initial_value = 0.0 if self._is_centred and history.began_at_zero else history.initial_value
        return min(
            abs(history.value - initial_value),
            abs(history.value - self._get_origin(history)),
            2 * history.span,  # An axis's first report is a jump from 0, not a movement.
        )

    def _get_origin(self, history: AxisHistory) -> float:
        return 0.0 if self._is_centred and not history.is_origin_reported else history.origin

    def _record_position(self, index: int, value: float) -> bool:
        """Record `value` and return True if it is a valid position for the current stage."""
        history, measurement = self._histories[index], self._measurement
        margin = _END_FRACTION * history.span
        is_at_maximum = value > history.maximum - margin
        is_at_minimum = value < history.minimum + margin
        if self.stage == "sweep":
            return not (is_at_maximum or is_at_minimum)
        if self.stage == "end":
            start = history.minimum if is_at_maximum else history.maximum
            self._measurement = AxisMeasurement(index, start, value)
            return is_at_maximum or is_at_minimum
        measurement.extend_range(value)
        if self.stage == "rest":
            measurement.rest = value
            return abs(measurement.get_fraction(value) - 0.5) < 0.5 - _END_FRACTION
        if not (is_at_minimum if measurement.end > measurement.start else is_at_maximum):
            return False
        measurement.start = value
        return not self._is_centred or self._has_passed_centre(history, value)

    def _has_passed_centre(self, history: AxisHistory, value: float) -> bool:
        origin, end = self._get_origin(history), self._measurement.end
        # An axis with no spring may have begun at its limit, and so cannot pass its origin.
        is_full_range = abs(value - end) > 1.6
        return is_full_range or (origin - value) / (end - origin) > _MIN_OPPOSITE_FRACTION
