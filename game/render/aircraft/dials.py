"""Dial scales in degrees clockwise from the top, shared by the face textures and the needles."""

from game.common.math_utils import clamp_value

MAX_AIRSPEED_KNOTS = 220
EXPANDED_SCALE_KNOTS = 100  # approach speeds get most of the dial
MAX_CLIMB_FPM = 2000
MAX_RPM = 3000
MAX_SLIP_DEG = 15.0


def map_airspeed_to_deg(knots: float) -> float:
    """The fixed scale, for a model that has no `airspeed_face` node."""
    expanded_knots = clamp_value(knots, 0, EXPANDED_SCALE_KNOTS)
    return 2.0 * expanded_knots + 1.1 * (clamp_value(knots, 0, MAX_AIRSPEED_KNOTS) - expanded_knots)


def map_altitude_to_deg(feet: float) -> float:
    """Return the hundreds needle's angle. The thousands needle turns a tenth as far."""
    return feet * 360 / 1000


def map_climb_to_deg(feet_per_minute: float) -> float:
    return 270 + 165 * clamp_value(feet_per_minute / MAX_CLIMB_FPM)


def map_rpm_to_deg(rpm: float) -> float:
    return -130 + 260 * clamp_value(rpm / MAX_RPM, 0, 1)


def map_flaps_to_deg(fraction: float) -> float:
    return 90 + 75 * fraction


def map_fuel_to_deg(fraction: float) -> float:
    return -60 + 120 * clamp_value(fraction, 0, 1)


def map_slip_to_deg(slip_deg: float) -> float:
    """The ball is below its pivot, so an anticlockwise rotation moves it to the right."""
    return -14 * clamp_value(slip_deg / MAX_SLIP_DEG)
