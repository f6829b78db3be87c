"""The coordinate systems, and conversions between headings and vectors.

World: x east, y north, z up, in metres from the region's centre at sea level.
Body: x along the right wing, y forward, z up, from the aircraft file's origin.
Heading is clockwise from north, pitch is positive nose up, roll is positive right wing down.
"""

import math

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]  # real part first, as in Panda3D's Quat

ZERO: Vector = (0.0, 0.0, 0.0)


def wrap_angle_deg(angle_deg: float) -> float:
    """Return the equivalent angle in [-180, 180)."""
    return (angle_deg + 180.0) % 360.0 - 180.0


def compute_bearing_deg(east: float, north: float) -> float:
    return math.degrees(math.atan2(east, north)) % 360.0


def convert_heading_to_vector(heading_deg: float) -> tuple[float, float]:
    """Return the unit vector (east, north) along `heading_deg`."""
    heading_rad = math.radians(heading_deg)
    return math.sin(heading_rad), math.cos(heading_rad)
