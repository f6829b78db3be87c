"""A simulated player who follows the set-up's prompts on a device with a random layout."""

import random
from dataclasses import dataclass

from game.common.math_utils import clamp_value, move_toward

ALL_AXES = ("pitch", "roll", "rudder", "throttle", "brake_left", "brake_right", "flaps", "trim")
CENTRED_AXES = ("pitch", "roll", "yaw", "rudder")
COUPLED_AXES = {"pitch": "roll", "roll": "rudder", "rudder": "brake_right"}
READING_TIME_S = 1.3  # for the first prompt of an axis
REACTION_TIME_S = 0.6  # for its later prompts
FULL_TRAVEL_TIME_S = 0.6


@dataclass
class PhysicalAxis:
    index: int
    start: float
    end: float
    rest_fraction: float
    position: float  # 0 at `start`, 1 at `end`
    is_reported: bool

    def get_raw_value(self, fraction):
        return self.start + (self.end - self.start) * fraction


class RandomLayout:
    """Shuffled, reversed, partial, noisy and coupled axes, and one floating input."""

    def __init__(self, seed, names=ALL_AXES):
        self._random = generator = random.Random(seed)
        self.axis_count = len(names) + 2
        *indices, self._floating_index, _ = generator.sample(
            range(self.axis_count), self.axis_count
        )
        self._noise = generator.choice([0.0, 0.01, 0.03])
        self._has_floating_input = generator.random() < 0.3
        self.axes = {}
        for name, index in zip(names, indices, strict=True):
            limits = [-1.0, 1.0]
            if generator.random() < 0.5:
                limits = [generator.uniform(-0.9, -0.55), generator.uniform(0.55, 0.9)]
            generator.shuffle(limits)
            rest = generator.uniform(0.46, 0.54) if name in CENTRED_AXES else 0.0
            if name in ("throttle", "flaps", "trim"):
                rest = generator.choice([0.0, 1.0, generator.random()])
            self.axes[name] = PhysicalAxis(index, *limits, rest, rest, generator.random() < 0.5)

    def read_raw_axes(self, is_coupled=True):
        values = [0.0] * self.axis_count
        positions = {name: axis.position for name, axis in self.axes.items()}
        for source, target in COUPLED_AXES.items():
            if is_coupled and source in self.axes and target in self.axes:
                deflection = self.axes[source].position - self.axes[source].rest_fraction
                positions[target] += 0.3 * deflection
        for name, axis in self.axes.items():
            axis.is_reported |= abs(positions[name] - axis.rest_fraction) > 0.01
            noise = self._random.uniform(-self._noise, self._noise)
            if axis.is_reported:
                raw_value = axis.get_raw_value(clamp_value(positions[name], 0, 1))
                values[axis.index] = clamp_value(raw_value + noise)
        if self._has_floating_input:
            values[self._floating_index] = self._random.uniform(-1, 1)
        return values


class SetupPlayer:
    def __init__(self, layout):
        self._layout = layout
        self._prompt = None, None
        self._delay_s = 0.0
        self._targets = []

    def follow_prompt(self, dt_s, axis_name, stage):
        """Move `axis_name` as `stage` asks, once there has been time to read the prompt."""
        axis = self._layout.axes[axis_name]
        if (axis_name, stage) != self._prompt:
            self._delay_s = REACTION_TIME_S if axis_name == self._prompt[0] else READING_TIME_S
            self._prompt = axis_name, stage
            nearest_end = round(axis.position)
            self._targets = {
                "sweep": [nearest_end, 1 - nearest_end, 0.5],
                "end": [1.0],
                "start": [0.0],
                "rest": [axis.rest_fraction if axis_name in CENTRED_AXES else 0.5],
            }[stage]
        self._delay_s -= dt_s
        if self._delay_s <= 0 and self._targets:
            axis.position = move_toward(axis.position, self._targets[0], dt_s / FULL_TRAVEL_TIME_S)
            if axis.position == self._targets[0]:
                self._targets.pop(0)
