"""Convert digital key states to rate-limited `Controls`, so that a tap is a small input."""

import math
from collections.abc import Container

from game.common.controls import Controls, combine_brakes, split_brakes
from game.common.math_utils import clamp_value, move_toward
from game.common.units import TICK_S

RISE_TIME_S = 0.2
FALL_TIME_S = 0.1
THROTTLE_RATE_PER_S = 1.0
TRIM_RATE_PER_S = 0.25
FLAP_NOTCH_COUNT = 2


def _limit_rate(value: float, target: float) -> float:
    is_centring = target * value < 0 or not target
    return move_toward(value, target, TICK_S / (FALL_TIME_S if is_centring else RISE_TIME_S))


def _select_flap_notch(flaps: float, direction: float) -> float:
    """Return the next notch from `flaps`, which a lever may have left between two notches."""
    round_back = math.floor if direction > 0 else math.ceil
    return clamp_value((round_back(flaps * FLAP_NOTCH_COUNT) + direction) / FLAP_NOTCH_COUNT, 0.0)


class KeyAxisFilter:
    def __init__(self, controls: Controls | None = None) -> None:
        self.controls = controls or Controls()
        self._previous_flap_input = 0.0

    def update_controls(self, held_actions: Container[str]) -> Controls:
        """Advance one tick with `held_actions` pressed, and return the new controls."""

        def read_axis(positive_action: str, negative_action: str) -> float:
            return float((positive_action in held_actions) - (negative_action in held_actions))

        previous = self.controls
        flap_input = read_axis("flaps_down", "flaps_up")
        notch_change = flap_input if flap_input != self._previous_flap_input else 0
        self._previous_flap_input = flap_input
        throttle_change = read_axis("throttle_up", "throttle_down") * THROTTLE_RATE_PER_S * TICK_S
        trim_change = read_axis("trim_up", "trim_down") * TRIM_RATE_PER_S * TICK_S
        left, right = split_brakes(previous.brake, previous.brake_balance)
        is_braking = "brake" in held_actions
        brake, brake_balance = combine_brakes(
            _limit_rate(left, float(is_braking or "brake_left" in held_actions)),
            _limit_rate(right, float(is_braking or "brake_right" in held_actions)),
        )
        self.controls = Controls(
            throttle=clamp_value(previous.throttle + throttle_change, 0.0),
            pitch=_limit_rate(previous.pitch, read_axis("pitch_up", "pitch_down")),
            roll=_limit_rate(previous.roll, read_axis("roll_right", "roll_left")),
            yaw=_limit_rate(previous.yaw, read_axis("yaw_right", "yaw_left")),
            brake=brake,
            brake_balance=brake_balance,
            air_brake=_limit_rate(previous.air_brake, float("air_brake" in held_actions)),
            flaps=_select_flap_notch(previous.flaps, notch_change)
            if notch_change
            else previous.flaps,
            reverse=_limit_rate(previous.reverse, float("reverse" in held_actions)),
            trim=clamp_value(previous.trim + trim_change),
            park="parking_brake" in held_actions,
            starter="starter" in held_actions,
            landing_light="landing_light" in held_actions,
            gear_toggle="gear_toggle" in held_actions,
            paddle=read_axis("paddle_forward", "paddle_back"),
        )
        return self.controls
