"""The Realistic flight model. All forces come from lifting surfaces, a propeller and drag."""

import math
from collections.abc import Sequence
from typing import Annotated

import msgspec
from msgspec import Meta

from game.aircraft.actuators import Actuators
from game.aircraft.bluff_body_drag import BluffBodyDrag, DragBox
from game.aircraft.component_config import EngineConfig, HullBox, UnitFraction
from game.aircraft.engine import Engine
from game.aircraft.forces import Airflow, Force, compute_air_brake_force
from game.aircraft.lifting_surface import (
    MIN_VORTEX_TANGENT,
    LiftingSurface,
    LiftingSurfaceConfig,
    compute_slip_lift,
)
from game.aircraft.limits_config import LimitsConfig
from game.aircraft.powerplant import PropellerConfig
from game.aircraft.propeller import PropellerModel, compute_reverse_thrust
from game.common.controls import Controls
from game.common.math_utils import clamp_value, map_to_unit

HORN_LIFT_MARGIN = 0.35  # as a lift coefficient; about 10% above the stall speed
HORN_FADE_IN_MPS = (5.0, 9.0)
# Torenbeek's fit for the fraction of induced flow at height h: 1 - exp(-a × (2h / span) ^ b).
GROUND_EFFECT_COEFFICIENTS = (2.48, 0.768)
MAX_GROUND_EFFECT_SPANS = 2.0
MIN_WING_HEIGHT_SPANS = 0.02
# The downwash angle in the wake is 2·CL / (π·AR). A tail is slightly outside the wake.
DOWNWASH_FACTOR = 1.7

DragScale = Annotated[float, Meta(ge=0, le=5)]


class RealisticConfig(msgspec.Struct, frozen=True, rename={"brake_fraction": "brake_share"}):
    """The [realistic] table. config/aircraft/pipit.toml documents each key."""

    fuselage_drag_scale: tuple[DragScale, DragScale, DragScale]
    air_brake_m2: Annotated[float, Meta(ge=0, le=50)]
    propeller: PropellerConfig
    surface: Annotated[tuple[LiftingSurfaceConfig, ...], Meta(min_length=1, max_length=16)]
    brake_fraction: UnitFraction = 1.0
    assist_roll_dps: Annotated[float, Meta(ge=5, le=400)] = 45.0
    limits: LimitsConfig = LimitsConfig()

    def __post_init__(self) -> None:
        if not any(surface.kind == "wing" for surface in self.surface):
            raise ValueError('at least one surface must have kind = "wing"')


def list_fuselage_boxes(hull: Sequence[HullBox]) -> list[DragBox]:
    return [DragBox(box.centre_m, box.size_m) for box in hull if box.part != "wing"]


class RealisticModel:
    def __init__(
        self,
        config: RealisticConfig,
        engine_config: EngineConfig,
        hull: Sequence[HullBox],
        span_m: float,
        propeller_torque: bool = False,
    ) -> None:
        self.stall, self.brake_fraction = 0.0, config.brake_fraction
        self._config, self._engine_config, self._span_m = config, engine_config, span_m
        self._propeller = PropellerModel(config.propeller, engine_config, propeller_torque)
        self._fuselage = BluffBodyDrag(
            "fuselage", list_fuselage_boxes(hull), config.fuselage_drag_scale
        )
        side_m2 = sum(size_m[1] * size_m[2] for _, size_m in list_fuselage_boxes(hull))
        self._side_m2 = side_m2 * config.fuselage_drag_scale[0]
        surfaces = [
            LiftingSurface(surface, side)
            for surface in config.surface
            for side in ((-1, 1) if surface.at_m[0] else (1,))
        ]
        # The wings come first, since the tail needs their downwash.
        self._surfaces = sorted(surfaces, key=lambda surface: surface.kind != "wing")
        wings = [surface for surface in surfaces if surface.kind == "wing"]
        self._wing_m2 = sum(wing.area_m2 for wing in wings)
        self._wing_height_m = sum(wing.position_m[2] for wing in wings) / len(wings)

    def set_mass(self, mass_kg: float) -> None:
        """No force depends on the mass."""

    def set_ice(self, ice: float) -> None:
        self._propeller.set_ice(ice)
        for surface in self._surfaces:
            surface.set_ice(ice)

    def compute_steering(self, controls: Controls) -> float:
        """The steered wheel follows a toe brake's turn, as its centring springs would allow."""
        return clamp_value(controls.yaw + controls.differential_brake)

    def compute_forces(
        self, air: Airflow, controls: Controls, actuators: Actuators, engine: Engine
    ) -> list[Force]:
        s, u, w, (omega_x, omega_y, omega_z) = air.s, air.u, air.w, air.angular_velocity
        density = air.density_kg_m3
        half_density, induced_factor = density / 2, self._compute_induced_factor(air.agl_m)
        forces = [
            self._propeller.compute_force(air, engine, density),
            self._fuselage.compute_force(s, u, w, air.angular_velocity, half_density),
        ]
        slipstream_mps, swirl_mps = self._propeller.slipstream_mps, self._propeller.swirl_mps
        deflections_deg = {
            "aileron": actuators.aileron_deg,
            "elevator": actuators.elevator_deg,
            "rudder": actuators.rudder_deg,
            "flaps": actuators.flaps_deg,
        }
        downwash_per_m2 = (
            DOWNWASH_FACTOR * induced_factor * max(u, 0.0) / (math.pi * self._span_m**2)
        )
        lift_m2, lift_past_peak = 0.0, -HORN_LIFT_MARGIN
        for surface in self._surfaces:
            (x, y, z), kind = surface.position_m, surface.kind
            forces.append(
                surface.compute_force(
                    s + omega_y * z - omega_z * y - swirl_mps * surface.swirl_fraction,
                    u + omega_z * x - omega_x * z + slipstream_mps * surface.wash,
                    w
                    + omega_x * y
                    - omega_y * x
                    + (downwash_per_m2 * lift_m2 if kind == "tail" else 0.0),
                    half_density,
                    deflections_deg[surface.control],
                    induced_factor if kind == "wing" else 1.0,
                )
            )
            if kind == "wing":
                lift_m2 += surface.lift_coefficient * surface.area_m2
                if surface.lift_past_peak > lift_past_peak:
                    lift_past_peak = surface.lift_past_peak

        speed_mps = math.hypot(s, u, w)
        self.stall = map_to_unit(lift_past_peak, -HORN_LIFT_MARGIN, 0.0)
        if self.stall:
            self.stall *= map_to_unit(speed_mps, *HORN_FADE_IN_MPS) * (1 - air.grounded)
        if abs(s) > MIN_VORTEX_TANGENT * u > 0:
            lift_coefficient = lift_m2 / self._wing_m2
            forces.append(compute_slip_lift(s, u, half_density, self._side_m2, lift_coefficient))
        if controls.air_brake:
            panel_m2 = self._config.air_brake_m2 * controls.air_brake
            forces.append(compute_air_brake_force(air, half_density * speed_mps * panel_m2))
        if engine.reverse:
            power_lapse = self._propeller.compute_power_lapse(density)
            forces.append(compute_reverse_thrust(self._engine_config, air, engine, power_lapse))
        return forces

    def _compute_induced_factor(self, agl_m: float) -> float:
        """Return the fraction of the wing's induced flow that remains in ground effect."""
        height_spans = (agl_m + self._wing_height_m) / self._span_m
        if height_spans > MAX_GROUND_EFFECT_SPANS:
            return 1.0
        height_semispans = 2 * max(height_spans, MIN_WING_HEIGHT_SPANS)
        scale, exponent = GROUND_EFFECT_COEFFICIENTS
        return -math.expm1(-scale * math.pow(height_semispans, exponent))
