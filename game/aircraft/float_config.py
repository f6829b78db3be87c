"""The [floats] table of an aircraft file, and the hull shape that follows from it."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta

from game.aircraft.component_config import (
    BodyPosition,
    EngineConfig,
    HullBox,
    Kilograms,
    Length,
    MassConfig,
)
from game.aircraft.gear_config import ContactConfig

WATER_DENSITY_KG_M3 = 1000.0
FOREBODY_FRACTION = 0.5  # of the length, from the step to the bow
FLAT_FRACTION = 0.55  # of the forebody, where the keel is straight
STEP_DEPTH_BEAMS = 0.09
# Each row is a station's distance from the step, the keel's rise and the beam, as fractions of the
# forebody's or the afterbody's length, of the depth and of the beam.
_FOREBODY_SECTIONS = ((0.125, 0.0, 1.0), (0.375, 0.0, 1.0), (0.625, 0.06, 0.95), (0.875, 0.42, 0.7))
_AFTERBODY_SECTIONS = ((1 / 6, 1.0), (1 / 2, 0.92), (5 / 6, 0.72))  # the keel is straight

# Amphibious wheels, for each metre of beam: their radii, and how far they reach below the keel.
MAIN_WHEEL_RADIUS_BEAMS, BOW_WHEEL_RADIUS_BEAMS, WHEEL_DROP_BEAMS = 0.26, 0.16, 0.24
# Their distances from the step, as fractions of the forebody's length.
MAIN_WHEEL_FOREBODIES, BOW_WHEEL_FOREBODIES = -0.1, 0.9
AMPHIBIOUS_MASS_FRACTION = 0.048  # of displacement_kg
LIFT_OFF_STERN_CLEARANCE_DEG = 1.0
DEFAULT_RESERVE_RATIO = 1.05  # one derived float's displacement / the gross mass

Area = Annotated[float, Meta(ge=0, le=10)]


class FloatsConfig(msgspec.Struct, frozen=True, kw_only=True):
    """The right float is given; the left one mirrors it."""

    step_m: BodyPosition  # the keel, at the step
    length_m: Annotated[float, Meta(ge=2, le=30)]
    beam_m: Annotated[float, Meta(ge=0.3, le=4)]
    depth_m: Length  # from the keel to the deck, at the step
    displacement_kg: Annotated[float, Meta(ge=100, le=50_000)]  # of one submerged float
    added_kg: Kilograms  # the pair and its struts, less the wheels
    drag_m2: Area  # drag area in the air, less that of the wheels
    rudder_m2: Area  # of one water rudder
    deadrise_deg: Annotated[float, Meta(ge=10, le=35)] = 22.0
    sternpost_deg: Annotated[float, Meta(ge=5, le=12)] = 7.5  # the trim at which the stern touches
    rigging_deg: Annotated[float, Meta(ge=-3, le=8)] = 2.0  # the fuselage's pitch with a level keel
    # The area of hull and struts that spray wets, over that of the afterbody. It sets the hump.
    spray_ratio: Annotated[float, Meta(ge=0, le=3)] = 1.0
    amphibious_kg: Kilograms | None = None  # added by the four wheels and their mechanism

    @property
    def wheels_kg(self) -> float:
        if self.amphibious_kg is None:
            return round(AMPHIBIOUS_MASS_FRACTION * self.displacement_kg)
        return self.amphibious_kg

    @property
    def lift_off_pitch_deg(self) -> float:
        """The fuselage's highest pitch on the step that keeps the sterns out of the water."""
        shape = compute_hull_shape(self)
        sternpost_deg = math.degrees(math.atan2(shape.stern_keel_m, shape.afterbody_m))
        return self.rigging_deg + sternpost_deg - LIFT_OFF_STERN_CLEARANCE_DEG

    def list_contacts(self, is_amphibious: bool = False) -> list[ContactConfig]:
        x, y, z = self.step_m
        return [
            FloatContactConfig(
                name=name,
                position_m=(side * x, y, z),
                radius_m=0.0,
                is_main=True,
                floats=self,
                is_amphibious=is_amphibious,
            )
            for name, side in (("left", -1), ("right", 1))
        ]


class FloatContactConfig(ContactConfig, frozen=True, kw_only=True):
    """`position_m` is the keel at the step, and `radius_m` is 0."""

    floats: FloatsConfig
    is_amphibious: bool = False


def derive_floats(mass: MassConfig, engine: EngineConfig, hull: Sequence[HullBox]) -> FloatsConfig:
    """Scale a Cub's floats to `mass`, and mount them clear of the propeller and the fuselage."""
    displacement_kg = max(DEFAULT_RESERVE_RATIO * mass.gross_kg, 100.0)
    scale = math.cbrt(displacement_kg / 960.0)
    belly_m = min(box.centre_m[2] - box.size_m[2] / 2 for box in hull)
    propeller_tip_m = engine.propeller_m[2] - engine.propeller_radius_m
    keel_m = min(belly_m - 0.45 * scale, propeller_tip_m - 0.18 * scale) - 0.58 * scale
    return FloatsConfig(
        step_m=(max(1.15 * scale, -0.65 * keel_m), 0.175 * keel_m, keel_m),
        length_m=5.2 * scale,
        beam_m=0.74 * scale,
        depth_m=0.58 * scale,
        displacement_kg=displacement_kg,
        added_kg=round(0.085 * displacement_kg),
        drag_m2=0.17 * scale**2,
        rudder_m2=0.06 * scale**2,
    )


class HullStation(NamedTuple):
    forward_m: float  # from the step
    keel_m: float  # above the keel at the step
    height_m: float  # from the keel to the deck
    chine_m: float  # from the keel to the chine
    length_m: float
    waterplane_m2: float  # with the chines submerged


class HullShape(NamedTuple):
    forebody_m: float
    afterbody_m: float
    stern_keel_m: float
    stations: tuple[HullStation, ...]


@lru_cache(maxsize=16)
def compute_hull_shape(config: FloatsConfig) -> HullShape:
    """The stations' widths are scaled so that the hull displaces `config.displacement_kg`."""
    forebody_m = FOREBODY_FRACTION * config.length_m
    afterbody_m, depth_m = config.length_m - forebody_m, config.depth_m
    step_m = STEP_DEPTH_BEAMS * config.beam_m
    stern_m = min(afterbody_m * math.tan(math.radians(config.sternpost_deg)), 0.7 * depth_m)
    rows = [
        (fraction * forebody_m, rise * depth_m, beam, forebody_m / len(_FOREBODY_SECTIONS))
        for fraction, rise, beam in _FOREBODY_SECTIONS
    ] + [
        (
            -fraction * afterbody_m,
            step_m + fraction * (stern_m - step_m),
            beam,
            afterbody_m / len(_AFTERBODY_SECTIONS),
        )
        for fraction, beam in _AFTERBODY_SECTIONS
    ]
    stations = []
    for forward_m, keel_m, beam, length_m in rows:
        width_m, height_m = beam * config.beam_m, depth_m - keel_m
        chine_m = min(width_m / 2 * math.tan(math.radians(config.deadrise_deg)), height_m)
        stations.append(
            HullStation(forward_m, keel_m, height_m, chine_m, length_m, width_m * length_m)
        )
    volume_m3 = sum(row.waterplane_m2 * (row.height_m - row.chine_m / 2) for row in stations)
    scale = config.displacement_kg / WATER_DENSITY_KG_M3 / volume_m3
    scaled = tuple(row._replace(waterplane_m2=row.waterplane_m2 * scale) for row in stations)
    return HullShape(forebody_m, afterbody_m, stern_m, scaled)


class SupportPoint(NamedTuple):
    """A point of a float that can rest on solid ground, measured from the keel at the step."""

    kind: Literal["keel", "main_wheel", "bow_wheel"]
    forward_m: float
    up_m: float  # for a wheel, the bottom of its tyre when lowered
    radius_m: float = 0.0
    travel_m: float = 0.0  # how far a wheel rises when it retracts


def list_support_points(config: FloatsConfig, is_amphibious: bool) -> list[SupportPoint]:
    shape, beam_m = compute_hull_shape(config), config.beam_m
    points = [
        SupportPoint("keel", 0.95 * shape.forebody_m, 0.6 * config.depth_m),
        SupportPoint("keel", FLAT_FRACTION * shape.forebody_m, 0.0),
        SupportPoint("keel", 0.0, 0.0),
        SupportPoint("keel", -shape.afterbody_m, shape.stern_keel_m),
    ]
    if is_amphibious:
        drop_m = WHEEL_DROP_BEAMS * beam_m
        main_m, bow_m = (
            f * shape.forebody_m for f in (MAIN_WHEEL_FOREBODIES, BOW_WHEEL_FOREBODIES)
        )
        main_travel_m, bow_travel_m = drop_m + 0.2 * beam_m, drop_m + 0.8 * config.depth_m
        points += [
            SupportPoint(
                "main_wheel", main_m, -drop_m, MAIN_WHEEL_RADIUS_BEAMS * beam_m, main_travel_m
            ),
            SupportPoint(
                "bow_wheel", bow_m, -drop_m, BOW_WHEEL_RADIUS_BEAMS * beam_m, bow_travel_m
            ),
        ]
    return points
