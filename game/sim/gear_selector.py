"""The retractable wheels of amphibious floats and of wheel-skis."""

from typing import NamedTuple

from game.common.controls import Controls
from game.common.enums import GearKind
from game.common.math_utils import move_toward
from game.common.units import TICK_S
from game.world.surface_materials import SurfaceName

TRAVEL_S = 3.0
# The surfaces on which each kind of gear starts with its wheels raised.
WHEELS_UP_SURFACES: dict[GearKind, tuple[SurfaceName, ...]] = {
    "amphibious": ("water",),
    "wheel_skis": ("snow", "ice", "packed_snow", "powder"),
}


class GearSelector(NamedTuple):
    is_down: bool
    extension: float  # of the wheels: 0 is raised, and 1 is lowered

    def apply_controls(self, controls: Controls, previous: Controls) -> GearSelector:
        """Return the state one tick later."""
        is_down = self.is_down if controls.gear_down is None else controls.gear_down
        if controls.gear_toggle and not previous.gear_toggle:
            is_down = not is_down
        return GearSelector(is_down, move_toward(self.extension, is_down, TICK_S / TRAVEL_S) + 0.0)


def create_gear_selector(
    kind: GearKind, controls: Controls, surface: SurfaceName
) -> GearSelector | None:
    """The wheels start as `surface` needs them. Return None if `kind` does not retract."""
    if kind not in WHEELS_UP_SURFACES:
        return None
    is_down = controls.gear_down
    if is_down is None:
        is_down = surface not in WHEELS_UP_SURFACES[kind]
    return GearSelector(is_down, float(is_down))
