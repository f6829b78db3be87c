"""The landing light's switch, which is automatic unless the pilot overrides it."""

from typing import NamedTuple, Self

from game.world.environment import Environment
from game.world.sun import compute_darkness

LANDING_LIGHT_INTERVAL_TICKS = 60
MIN_DARKNESS = 0.2  # about sunset
# The gap between these heights stops the light from switching over every ridge.
SWITCH_ON_HEIGHT_M, SWITCH_OFF_HEIGHT_M = 200.0, 350.0


class LandingLight(NamedTuple):
    is_on: bool = False
    is_on_automatically: bool = False  # An override lasts until this value changes.

    def toggle_switch(self) -> Self:
        return self._replace(is_on=not self.is_on)

    def apply_automatic_switch(self, environment: Environment, t: float, agl_m: float) -> Self:
        max_height_m = SWITCH_OFF_HEIGHT_M if self.is_on_automatically else SWITCH_ON_HEIGHT_M
        is_on = (
            agl_m < max_height_m
            and compute_darkness(environment.get_hour(t), environment.season) > MIN_DARKNESS
        )
        return self if is_on == self.is_on_automatically else type(self)(is_on, is_on)
