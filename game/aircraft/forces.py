"""The flight model interface: an Airflow in, a list of Force out. Vectors are in body axes."""

from typing import Protocol

import msgspec

from game.aircraft.actuators import Actuators
from game.aircraft.engine import Engine
from game.common.controls import Controls
from game.common.coordinates import ZERO, Vector
from game.world.atmosphere import SEA_LEVEL_DENSITY_KG_M3

AIR_BRAKE_AXIAL_FRACTION, AIR_BRAKE_LATERAL_FRACTION = 0.7, 0.3


class Airflow(msgspec.Struct, frozen=True, gc=False):
    s: float = 0.0  # air-relative velocity in m/s along the right axis
    u: float = 0.0  # along the forward axis
    w: float = 0.0  # along the up axis
    angular_velocity: Vector = ZERO  # rad/s about x, y and z
    up: Vector = (0.0, 0.0, 1.0)
    ground_normal: Vector = (0.0, 0.0, 1.0)
    ground_velocity_mps: Vector = ZERO
    density_kg_m3: float = SEA_LEVEL_DENSITY_KG_M3
    agl_m: float = 1000.0
    weight_on_wheels: float = 0.0  # wheel load / weight
    grounded: float = 0.0  # 1 while any wheel touches, fading to 0 soon after


class Force(msgspec.Struct, frozen=True, gc=False):
    name: str
    force_n: Vector = ZERO
    position_m: Vector = ZERO
    torque_nm: Vector = ZERO
    stalled: bool = False


class FlightModel(Protocol):
    stall: float  # Snapshot.stall, as of the latest compute_forces call
    brake_fraction: float  # fraction of GearConfig.brake_n that full brake input applies

    def compute_forces(
        self, air: Airflow, controls: Controls, actuators: Actuators, engine: Engine
    ) -> list[Force]: ...

    def compute_steering(self, controls: Controls) -> float:
        """The command for steered gear contacts, -1..1."""

    def set_mass(self, mass_kg: float) -> None:
        """Call when the fuel or the load changes."""

    def set_ice(self, ice: float) -> None:
        """`ice` is Snapshot.ice."""


def compute_air_brake_force(air: Airflow, damping_n_per_mps: float) -> Force:
    axial = -damping_n_per_mps * AIR_BRAKE_AXIAL_FRACTION
    lateral = -damping_n_per_mps * AIR_BRAKE_LATERAL_FRACTION
    return Force("air brake", (lateral * air.s, axial * air.u, lateral * air.w))


def sum_forces(forces: list[Force]) -> tuple[Vector, Vector]:
    """Return the net force, and the net torque about the aircraft file's origin."""
    x = y = z = pitch = roll = yaw = 0.0
    for force in forces:
        if force.force_n is not ZERO:
            fx, fy, fz = force.force_n
            x, y, z = x + fx, y + fy, z + fz
            if force.position_m is not ZERO:
                ax, ay, az = force.position_m
                pitch += ay * fz - az * fy
                roll += az * fx - ax * fz
                yaw += ax * fy - ay * fx
        if force.torque_nm is not ZERO:
            tx, ty, tz = force.torque_nm
            pitch, roll, yaw = pitch + tx, roll + ty, yaw + tz
    return (x, y, z), (pitch, roll, yaw)
