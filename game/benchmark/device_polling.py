"""The CPU time of polling a pad, a stick, a throttle and pedals, as SDL virtual devices."""

import math
import statistics
import time
from collections.abc import Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

from game.input.device_registry import DeviceRegistry

if TYPE_CHECKING:
    from game.input.sdl_virtual import VirtualJoystick

_POLL_COUNT = 2000
# USB id, axis count, button count, hat count, is_controller
_LAYOUTS = (
    ("045e:0b12", 6, 15, 0, True),
    ("044f:b10a", 4, 16, 1, False),
    ("044f:b687", 8, 14, 1, False),
    ("044f:b679", 3, 0, 0, False),
)


def time_device_polling() -> dict[str, float]:
    """Return the mean CPU microseconds per frame, or nothing if SDL is unavailable."""
    registry = DeviceRegistry(virtual_only=True)
    registry.start_backend()
    if registry.backend_error:
        return {}
    from game.input.sdl_virtual import VirtualJoystick

    with ExitStack() as stack:
        joysticks = [VirtualJoystick(b"Benchmark", *layout) for layout in _LAYOUTS]
        for joystick in joysticks:
            stack.callback(joystick.detach)
        registry.poll_devices()
        return {"moving": _time_polls(registry, joysticks), "resting": _time_polls(registry, ())}


def _time_polls(registry: DeviceRegistry, moving_joysticks: Sequence[VirtualJoystick]) -> float:
    durations_s = []
    for poll_index in range(_POLL_COUNT):
        for joystick in moving_joysticks:
            for axis_index in range(joystick.axis_count):
                joystick.set_axis(axis_index, math.sin(poll_index / 30 + axis_index))
        start_s = time.thread_time()
        registry.poll_devices()
        durations_s.append(time.thread_time() - start_s)
    return statistics.fmean(durations_s) * 1e6
