"""The landing gear as a list of contact descriptions. Positions are in body axes."""

from typing import Literal, NamedTuple

import msgspec

from game.common.coordinates import Vector

GearDamagePart = Literal["left_leg", "right_leg", "nose_leg", "tail_skid"]

STRUT_TRAVEL_M_PER_DEG = 0.02  # converts a nose wheel's ContactSnapshot.compression_deg
SKI_FORWARD_FRACTION = 0.55  # of a ski's length, ahead of its pivot
# How far a wheel-ski's sole is below the tyre's tread, with the wheel raised and lowered.
WHEELS_UP_DROP_M, WHEELS_DOWN_DROP_M = 0.03, -0.09


class SkiShape(NamedTuple):
    """A ski that pivots on a wheel's hub."""

    length_m: float
    width_m: float
    is_retractable: bool  # True for a wheel-ski

    @property
    def area_m2(self) -> float:
        return self.length_m * self.width_m

    def compute_drop_m(self, gear_extension: float) -> float:
        """Return the distance from the hub down to the sole, less the wheel's radius."""
        if not self.is_retractable:
            return 0.0
        return WHEELS_UP_DROP_M + (WHEELS_DOWN_DROP_M - WHEELS_UP_DROP_M) * gear_extension


class ContactConfig(msgspec.Struct, frozen=True, kw_only=True):
    """A part that may touch the ground. Each subclass is one kind of suspension."""

    name: str
    position_m: Vector  # of the hub, with the suspension at mid-travel
    radius_m: float
    is_main: bool  # Lift-off and touchdown positions are measured between the main contacts.
    damage_part: GearDamagePart | None = None  # what a hard landing damages, if anything
    ski: SkiShape | None = None


class LegWheelConfig(ContactConfig, frozen=True, kw_only=True):
    """A braked wheel on a leg that swings sideways about a sprung hinge."""

    hinge_m: Vector
    width_m: float
    body_mass_kg: float  # of the leg, and again of the wheel
    spring_nm_per_deg: float
    damper_nms_per_deg: float
    brake_n: float

    @property
    def side(self) -> int:
        """1 on the right, -1 on the left."""
        return 1 if self.position_m[0] > 0 else -1


class SteeredWheelConfig(ContactConfig, frozen=True, kw_only=True):
    """A steered, unbraked wheel whose tyre is its only spring."""

    unsprung_kg: float  # scales the tyre's stiffness
    max_steer_deg: float
    wheelbase_m: float  # distance behind the main axle; negative for a nose wheel


class NoseWheelConfig(SteeredWheelConfig, frozen=True, kw_only=True):
    """A steered wheel on a vertical oleo strut."""

    static_load_n: float  # compresses the strut to mid-travel
    limit_load_n: float  # a greater load damages the leg
