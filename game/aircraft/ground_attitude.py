"""The pitch angles that the gear and the hull allow on the ground."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from game.aircraft.component_config import GearConfig, HullBox
from game.common.coordinates import Vector

SKID_DEPTH_M = 0.08  # below the hull
TAIL_CLEARANCE_DEG = 3.0  # allows for compressed main legs and for pitch overshoot
MAX_LIFT_OFF_PITCH_DEG = 11.0
TAIL_CLEARANCE_DEG_PER_M = 8.0  # of wheel clearance


class RotationLimit(NamedTuple):
    """How far a tricycle aircraft can raise its nose near the ground without a tail strike."""

    lift_off_pitch_deg: float
    standing_height_m: float  # of the aircraft file's origin

    def compute_max_pitch_deg(self, agl_m: float) -> float:
        clearance_m = max(agl_m - self.standing_height_m, 0.0)
        return self.lift_off_pitch_deg + TAIL_CLEARANCE_DEG_PER_M * clearance_m


def compute_contact_pitch_deg(gear: GearConfig, point_m: Vector) -> float:
    """Return the pitch about the main axle at which `point_m`, behind it, touches the ground."""
    behind_m, above_m = gear.wheel_m[1] - point_m[1], point_m[2] - gear.wheel_m[2]
    radius_ratio = min(gear.wheel_radius_m / (math.hypot(behind_m, above_m) or 1e-6), 1.0)
    return math.degrees(math.atan2(above_m, behind_m) + math.asin(radius_ratio))


def locate_tail_skid(gear: GearConfig, hull: Sequence[HullBox]) -> Vector:
    """Return the point under the hull's rear edge that touches first as the nose rises."""
    points_m = [
        (0.0, y - length / 2, z - height / 2 - SKID_DEPTH_M)
        for box in hull
        for (_, y, z), (_, length, height) in [(box.centre_m, box.size_m)]
    ]
    return min(points_m, key=lambda point_m: compute_contact_pitch_deg(gear, point_m))


def compute_lift_off_pitch_deg(gear: GearConfig, hull: Sequence[HullBox]) -> float:
    """Return the highest usable pitch with the main wheels on the ground."""
    if not gear.is_tricycle:
        return gear.standing_pitch_deg
    strike_deg = compute_contact_pitch_deg(gear, locate_tail_skid(gear, hull))
    usable_deg = min(strike_deg - TAIL_CLEARANCE_DEG, MAX_LIFT_OFF_PITCH_DEG)
    return max(usable_deg, gear.standing_pitch_deg)


def compute_rotation_limit(gear: GearConfig, hull: Sequence[HullBox]) -> RotationLimit | None:
    """Return None for a taildragger, whose tail wheel may touch first."""
    if not gear.is_tricycle:
        return None
    height_m = gear.wheel_radius_m - gear.wheel_m[2]
    return RotationLimit(compute_lift_off_pitch_deg(gear, hull), height_m)
