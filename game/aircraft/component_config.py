"""The tables of an aircraft file that both flight models share. Positions are in body axes."""

import math
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from game.aircraft.gear_config import (
    ContactConfig,
    GearDamagePart,
    LegWheelConfig,
    NoseWheelConfig,
    SteeredWheelConfig,
)

STEERED_UNSPRUNG_FRACTION = 0.3  # of part_kg; scales the tail or nose tyre's stiffness
MID_TRAVEL_DEG = 5.0  # of a main leg, from full extension
NOSE_LIMIT_LOAD_FRACTION = 0.8  # of the weight that compresses the main legs to mid-travel

Metres = Annotated[float, Meta(ge=-50, le=50)]
Length = Annotated[float, Meta(ge=0.01, le=100)]
BodyPosition = tuple[Metres, Metres, Metres]
Kilograms = Annotated[float, Meta(ge=0, le=50_000)]
NonNegative = Annotated[float, Meta(ge=0, le=1e6)]
Positive = Annotated[float, Meta(ge=0.01, le=1e6)]
Angle = Annotated[float, Meta(ge=0, le=80)]
UnitFraction = Annotated[float, Meta(ge=0, le=1)]
GyrationRadius = Annotated[float, Meta(ge=0.5, le=20)]


class MassConfig(msgspec.Struct, frozen=True):
    empty_kg: Annotated[float, Meta(ge=100, le=50_000)]
    pilot_kg: Kilograms
    gross_kg: Kilograms
    fuel_capacity_kg: Kilograms
    gyration_m: tuple[GyrationRadius, GyrationRadius, GyrationRadius]  # pitch, roll and yaw

    def __post_init__(self) -> None:
        if self.gross_kg < self.with_pilot_kg:
            raise ValueError(
                f"gross_kg must be at least empty_kg + pilot_kg ({self.with_pilot_kg:g}), "
                f"found {self.gross_kg:g}"
            )

    @property
    def with_pilot_kg(self) -> float:
        return self.empty_kg + self.pilot_kg

    def compute_total_kg(self, fuel_kg: float, load_kg: float) -> float:
        return self.with_pilot_kg + fuel_kg + load_kg


class EngineConfig(msgspec.Struct, frozen=True):
    kind: Literal["piston", "radial", "turboprop"]
    idle_rpm: Positive
    max_rpm: Positive
    propeller_m: BodyPosition
    propeller_radius_m: Length
    burn_kg_per_h: Annotated[float, Meta(ge=0, le=5000)]  # at full power
    reverse_n: NonNegative = 0.0
    cylinders: Annotated[int, Meta(ge=1, le=28)] = 4  # selects a "piston" engine's sound


class GearConfig(msgspec.Struct, frozen=True, kw_only=True):
    """The right leg and wheel are given; the left ones mirror them."""

    hinge_m: BodyPosition
    wheel_m: BodyPosition
    wheel_radius_m: Annotated[float, Meta(ge=0.1, le=1)]
    wheel_width_m: Length
    tail_wheel_m: BodyPosition | None = None
    tail_wheel_radius_m: Length | None = None
    nose_wheel_m: BodyPosition | None = None  # with the strut at mid-travel
    nose_wheel_radius_m: Length | None = None
    nose_strength: Annotated[float, Meta(ge=0.5, le=5)] = 1.0  # scales the nose leg's limit load
    part_kg: Positive  # mass of each leg and of each wheel
    spring_nm_per_deg: Positive
    damper_nms_per_deg: Positive
    brake_n: NonNegative  # maximum braking force per main wheel, at the tread
    steer_deg: Angle

    def __post_init__(self) -> None:
        if not self.wheel_m[0] - 0.2 >= self.hinge_m[0] >= 0:
            raise ValueError(
                "wheel_m[0] must be at least hinge_m[0] + 0.2, and hinge_m[0] at least 0; "
                f"found {self.wheel_m[0]:g} and {self.hinge_m[0]:g}"
            )
        keys = ("tail_wheel_m", "tail_wheel_radius_m", "nose_wheel_m", "nose_wheel_radius_m")
        given = tuple(key for key in keys if getattr(self, key) is not None)
        if given not in (keys[:2], keys[2:]):
            raise ValueError(
                "give tail_wheel_m and tail_wheel_radius_m, or nose_wheel_m and "
                f"nose_wheel_radius_m; found {', '.join(given) or 'none of them'}"
            )
        front, rear = ("nose_wheel_m", "wheel_m") if self.is_tricycle else ("wheel_m", keys[0])
        front_m, rear_m = getattr(self, front)[1], getattr(self, rear)[1]
        if not rear_m < 0 < front_m:
            raise ValueError(
                f"{front} must be ahead of the centre of mass and {rear} behind it, "
                f"found {front_m:g} and {rear_m:g} m"
            )

    @property
    def is_tricycle(self) -> bool:
        return self.nose_wheel_m is not None

    @property
    def steered_wheel(self) -> SteeredWheelConfig:
        """The tail wheel or the nose wheel."""
        position_m = self.nose_wheel_m or self.tail_wheel_m
        radius_m = self.nose_wheel_radius_m or self.tail_wheel_radius_m
        assert position_m and radius_m
        wheel = SteeredWheelConfig(
            name="nose" if self.is_tricycle else "tail",
            position_m=position_m,
            radius_m=radius_m,
            is_main=False,
            damage_part="nose_leg" if self.is_tricycle else None,
            unsprung_kg=self.part_kg * STEERED_UNSPRUNG_FRACTION,
            max_steer_deg=self.steer_deg,
            wheelbase_m=self.wheel_m[1] - position_m[1],
        )
        if not self.is_tricycle:
            return wheel
        # The strut is sized for the same weight as the main legs, so all three sink together.
        weight_n = 2 * self.spring_nm_per_deg * MID_TRAVEL_DEG / (self.wheel_m[0] - self.hinge_m[0])
        return NoseWheelConfig(
            **msgspec.structs.asdict(wheel),
            static_load_n=weight_n * self.wheel_m[1] / wheel.wheelbase_m,
            limit_load_n=weight_n * NOSE_LIMIT_LOAD_FRACTION * self.nose_strength,
        )

    @property
    def standing_pitch_deg(self) -> float:
        """The pitch angle on level ground with all three wheels touching, at mid-travel."""
        wheel = self.steered_wheel
        drop_m = wheel.position_m[2] - self.wheel_m[2]
        distance_m = math.copysign(math.hypot(wheel.wheelbase_m, drop_m), wheel.wheelbase_m)
        radius_delta_m = self.wheel_radius_m - wheel.radius_m
        return math.degrees(math.atan(drop_m / wheel.wheelbase_m) + radius_delta_m / distance_m)

    def list_contacts(self) -> list[ContactConfig]:
        return [
            self._make_main_wheel_config("left", "left_leg", side=-1),
            self._make_main_wheel_config("right", "right_leg", side=1),
            self.steered_wheel,
        ]

    def _make_main_wheel_config(self, name: str, part: GearDamagePart, side: int) -> LegWheelConfig:
        return LegWheelConfig(
            name=name,
            position_m=(side * self.wheel_m[0], *self.wheel_m[1:]),
            radius_m=self.wheel_radius_m,
            is_main=True,
            damage_part=part,
            hinge_m=(side * self.hinge_m[0], *self.hinge_m[1:]),
            width_m=self.wheel_width_m,
            body_mass_kg=self.part_kg,
            spring_nm_per_deg=self.spring_nm_per_deg,
            damper_nms_per_deg=self.damper_nms_per_deg,
            brake_n=self.brake_n,
        )


class HullBox(msgspec.Struct, frozen=True):
    """A collision box. Any contact with one is a crash."""

    part: Literal["nose", "cabin", "tail", "wing"]
    centre_m: BodyPosition
    size_m: tuple[Length, Length, Length]


class ControlTravel(msgspec.Struct, frozen=True):
    """The [travel] table: deflection limits and rates of the control surfaces."""

    aileron_deg: Angle
    elevator_deg: Angle
    rudder_deg: Angle
    flaps_deg: Angle
    rate_dps: Positive
    flaps_s: Positive
