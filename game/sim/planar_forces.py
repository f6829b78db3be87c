"""The horizontal forces of mooring lines, fenders and a paddle on an aircraft."""

from game.common.coordinates import ZERO, Vector
from game.common.math_utils import clamp_value
from game.physics.airframe import Airframe


def apply_horizontal_force(
    airframe: Airframe, east_n: float, north_n: float, point_m: Vector
) -> None:
    """`point_m` is in body axes."""
    (fx, fy, fz), (x, y, z) = airframe.pose.to_body((east_n, north_n, 0.0)), point_m
    airframe.apply_force((fx, fy, fz), (y * fz - z * fy, z * fx - x * fz, x * fy - y * fx))


def drive_turn_rate(
    airframe: Airframe, mass_kg: float, rate_rad_s: float, gain_per_s: float, max_rad_s2: float
) -> None:
    """Apply a limited torque toward `rate_rad_s`, which is positive to the right."""
    error_rad_s = -rate_rad_s - airframe.pose.angular_velocity[2]
    inertia_kg_m2 = mass_kg * airframe.aircraft.mass.gyration_m[2] ** 2
    torque_nm = inertia_kg_m2 * clamp_value(gain_per_s * error_rad_s, -max_rad_s2, max_rad_s2)
    airframe.apply_force(ZERO, airframe.pose.to_body((0.0, 0.0, torque_nm)))
