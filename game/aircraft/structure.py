"""Structural warnings, damage and failure in the Realistic model.

Stress is a load divided by its limit: the load factor, or the dynamic pressure. A part yields above
a stress of 1 and fails at ULTIMATE_STRESS. Its damage is set by the highest stress it has carried.
"""

import math

from msgspec.structs import replace

from game.aircraft.actuators import Actuators
from game.aircraft.aircraft_file import Aircraft
from game.aircraft.forces import Airflow, Force
from game.aircraft.lifting_surface import LiftingSurface
from game.aircraft.limits import get_limits
from game.aircraft.pitot import compute_indicated_ratio
from game.aircraft.structural_parts import (
    FLAP_JAM_DAMAGE,
    PART_BITS,
    Overload,
    OverloadCause,
    StructuralPart,
)
from game.common.math_utils import move_toward
from game.common.units import TICK_S

WARNING_STRESS, ULTIMATE_STRESS = 0.85, 1.5
WING_OVERSPEED_STRENGTH = 1.2  # relative to the tail's, which therefore fails first
# A card starts untrimmed, and the lift at that arbitrary angle of attack is not a manoeuvre load.
START_TRANSIENT_S = 0.3
# An overload is reported once its peak is this old, or each time it adds this much damage.
REPORT_DELAY_S, REPORT_DAMAGE_STEP = 0.25, FLAP_JAM_DAMAGE
# The fraction of lift that a part loses, and of drag that it gains, just before it fails.
LIFT_LOSS: dict[StructuralPart, float] = {"left_wing": 0.22, "right_wing": 0.22, "tail": 0.35}
DRAG_GAIN = 0.6
BLOWN_FLAP_RETRACTION_S = 0.2


def _compute_warning(stress: float) -> float:
    return (stress - WARNING_STRESS) / (1 - WARNING_STRESS) if stress > WARNING_STRESS else 0.0


def _map_surfaces_to_parts(aircraft: Aircraft) -> dict[str, StructuralPart]:
    """Key by Force.name. A fin ahead of the origin stands for the fuselage, which cannot fail."""
    parts: dict[str, StructuralPart] = {}
    for config in aircraft.realistic.surface:
        right_m, forward_m, _ = config.at_m
        for side in (-1, 1):
            name = LiftingSurface(config, side).name
            if config.kind == "wing":
                parts[name] = "right_wing" if side > 0 and right_m else "left_wing"
            elif config.kind == "tail" or forward_m < 0:
                parts[name] = "tail"
    return parts


class Structure:
    """Containers are replaced and never mutated, so that copy.copy saves the state."""

    def __init__(self, aircraft: Aircraft, is_armed: bool = True) -> None:
        """If not `is_armed`, no damage is done until the aircraft has been within its limits."""
        self._aircraft, self._is_armed, self.limits = aircraft, is_armed, get_limits(aircraft)
        self.load_warning = self.speed_warning = self.flap_warning = 0.0  # as in Snapshot
        self.damage = 0.0
        self.damaged_parts = self.failed_parts = 0
        self._part_damage: dict[StructuralPart, float] = dict.fromkeys(PART_BITS, 0.0)
        self._reported_damage = self._part_damage
        self._unreported: dict[StructuralPart, Overload] = {}
        self._surface_parts: dict[str, StructuralPart] = {}
        self._flaps = 0.0  # the position on the previous tick

    def step_tick(
        self, t: float, air: Airflow, load_g: float, actuators: Actuators
    ) -> list[Overload]:
        limits, flaps = self.limits, actuators.flaps
        self._flaps = flaps
        speed_mps = math.hypot(air.s, air.u, air.w) * compute_indicated_ratio(air.density_kg_m3)
        limit_g = limits.max_load_g if load_g > 0 else limits.min_load_g
        flap_limit_mps = limits.compute_flap_limit_mps(flaps)
        load_stress = load_g / limit_g if t > START_TRANSIENT_S else 0.0
        speed_stress = (speed_mps / limits.never_exceed_mps) ** 2
        flap_stress = (speed_mps / flap_limit_mps) ** 2
        max_stress = max(load_stress, speed_stress, flap_stress)
        if max_stress <= WARNING_STRESS:
            self.load_warning = self.speed_warning = self.flap_warning = 0.0
        else:
            self.load_warning = _compute_warning(load_stress)
            self.speed_warning = _compute_warning(speed_stress)
            self.flap_warning = _compute_warning(flap_stress)
        if max_stress <= 1:
            self._is_armed = True
        elif self._is_armed:
            wing = self._select_critical_wing(actuators.aileron_deg)
            overspeed = (speed_mps, limits.never_exceed_mps)
            self._apply_stress(t, wing, load_stress, "load", load_g, limit_g)
            self._apply_stress(t, "tail", speed_stress, "overspeed", *overspeed)
            wing_stress = speed_stress / WING_OVERSPEED_STRENGTH
            self._apply_stress(t, wing, wing_stress, "overspeed", *overspeed)
            self._apply_stress(t, "flaps", flap_stress, "flap_overspeed", speed_mps, flap_limit_mps)
        return self._report_overloads(t) if self._unreported else []

    def restrict_flaps(self, actuators: Actuators) -> None:
        """Call after Actuators.step_tick. Damaged flaps slow down and jam; failed ones trail."""
        damage = self._part_damage["flaps"]
        if damage >= 1:
            actuators.flaps = move_toward(self._flaps, 0.0, TICK_S / BLOWN_FLAP_RETRACTION_S)
        elif damage:
            rate_per_s = max(1 - damage / FLAP_JAM_DAMAGE, 0.0) / self._aircraft.travel.flaps_s
            actuators.flaps = move_toward(self._flaps, actuators.flaps, rate_per_s * TICK_S)

    def degrade_forces(self, forces: list[Force]) -> list[Force]:
        """Return `forces` with those of damaged parts reduced and those of failed parts removed."""
        degraded = []
        for force in forces:
            part = self._surface_parts.get(force.name)
            if not part or not (damage := self._part_damage[part]):
                degraded.append(force)
            elif damage < 1:
                right_n, forward_n, up_n = force.force_n
                lift_scale = 1 - LIFT_LOSS[part] * damage
                forward_n -= DRAG_GAIN * damage * max(-forward_n, 0.0)
                force_n = (right_n * lift_scale, forward_n, up_n * lift_scale)
                degraded.append(replace(force, force_n=force_n))
        return degraded

    def _select_critical_wing(self, aileron_deg: float) -> StructuralPart:
        """Return the wing that has already yielded, or else the one whose aileron is down."""
        wings: list[StructuralPart] = ["left_wing", "right_wing"]
        if aileron_deg < 0:
            wings.reverse()
        return max(wings, key=lambda wing: (self._part_damage[wing] < 1, self._part_damage[wing]))

    def _apply_stress(
        self,
        t: float,
        part: StructuralPart,
        stress: float,
        cause: OverloadCause,
        peak: float,
        limit: float,
    ) -> None:
        damage = min((stress - 1) / (ULTIMATE_STRESS - 1), 1.0)
        if damage <= self._part_damage[part]:
            return
        self._surface_parts = self._surface_parts or _map_surfaces_to_parts(self._aircraft)
        self._part_damage = self._part_damage | {part: damage}
        self._unreported = self._unreported | {part: Overload(t, part, cause, peak, limit, damage)}
        self.damage = max(self.damage, damage)
        self.damaged_parts |= PART_BITS[part]
        if damage == 1:
            self.failed_parts |= PART_BITS[part]

    def _report_overloads(self, t: float) -> list[Overload]:
        due = {
            part: overload
            for part, overload in self._unreported.items()
            if overload.damage == 1
            or overload.damage - self._reported_damage[part] >= REPORT_DAMAGE_STEP
            or t - overload.t >= REPORT_DELAY_S
        }
        self._unreported = {
            part: overload for part, overload in self._unreported.items() if part not in due
        }
        self._reported_damage = self._reported_damage | {
            part: overload.damage for part, overload in due.items()
        }
        return [replace(overload, t=t) for overload in due.values()]
