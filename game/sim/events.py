"""The events that a tick can return. Class names are stored in replays as tags."""

from typing import Literal

import msgspec

from game.aircraft.gear_config import GearDamagePart
from game.aircraft.structural_parts import Overload
from game.common.coordinates import Vector
from game.world.surface_materials import SurfaceName

CrashCause = Literal[
    "water",
    "hard_landing",
    "wing_strike",
    "nose_over",
    "nose_gear",
    "tail_strike",
    "ground",
    "tree",
    "boulder",
    "building",
    "parked_aircraft",
    "radio_mast",
    "fuel_tank",
    "float_dig_in",
    "capsize",
    "wheels_down_on_water",
    "ran_aground",
    "dock",
    "tyre_dig_in",
]
FLIP_CAUSES: tuple[CrashCause, ...] = ("tyre_dig_in", "float_dig_in", "wheels_down_on_water")
WATER_CAUSES: tuple[CrashCause, ...] = ("water", "capsize", *FLIP_CAUSES)


class Touchdown(msgspec.Struct, frozen=True, tag=True, rename={"position": "place"}):
    """The first wheel contact after being airborne."""

    t: float
    position: Vector  # on the ground, between the main wheels
    sink_mps: float  # along the ground's normal
    speed_mps: float  # ground speed
    sideways_mps: float
    surface: SurfaceName
    is_nose_first: bool = False  # a nose wheel touched before the main wheels


class Liftoff(msgspec.Struct, frozen=True, tag=True, rename={"position": "place"}):
    """No wheel has touched the ground for MIN_AIRBORNE_S."""

    t: float
    position: Vector  # where the main wheels last touched


class Damage(msgspec.Struct, frozen=True, tag=True):
    """A part was damaged without ending the flight."""

    t: float
    part: Literal[GearDamagePart, "propeller"]


class Crash(msgspec.Struct, frozen=True, tag=True, rename={"position": "place"}):
    t: float
    position: Vector
    velocity_mps: Vector
    cause: CrashCause


Event = Touchdown | Liftoff | Damage | Overload | Crash
