"""Rate-limited actuators for the control surfaces and the flaps."""

from game.aircraft.component_config import ControlTravel
from game.common.controls import Controls
from game.common.math_utils import clamp_value, move_toward
from game.common.units import TICK_S

TRIM_AUTHORITY = 0.6  # fraction of the elevator's travel


class Actuators:
    def __init__(
        self, travel: ControlTravel, controls: Controls, trim_enabled: bool, has_flaps: bool
    ) -> None:
        """Start with each surface already at the position that `controls` commands."""
        self._travel = travel
        self.trim_enabled = trim_enabled
        self._has_flaps = has_flaps
        self.flaps = controls.flaps if has_flaps else 0.0
        self.aileron_deg = controls.roll * travel.aileron_deg
        self.elevator_deg = self._compute_elevator_target_deg(controls)
        self.rudder_deg = controls.yaw * travel.rudder_deg

    @property
    def flaps_deg(self) -> float:
        return self.flaps * self._travel.flaps_deg

    def step_tick(self, controls: Controls) -> None:
        travel = self._travel
        step_deg = travel.rate_dps * TICK_S
        aileron_target_deg = controls.roll * travel.aileron_deg
        elevator_target_deg = self._compute_elevator_target_deg(controls)
        rudder_target_deg = controls.yaw * travel.rudder_deg
        self.aileron_deg = move_toward(self.aileron_deg, aileron_target_deg, step_deg)
        self.elevator_deg = move_toward(self.elevator_deg, elevator_target_deg, step_deg)
        self.rudder_deg = move_toward(self.rudder_deg, rudder_target_deg, step_deg)
        if self.flaps != controls.flaps and self._has_flaps:
            self.flaps = move_toward(self.flaps, controls.flaps, TICK_S / travel.flaps_s)

    def _compute_elevator_target_deg(self, controls: Controls) -> float:
        trim = controls.trim * TRIM_AUTHORITY if self.trim_enabled else 0.0
        return clamp_value(controls.pitch + trim) * self._travel.elevator_deg
