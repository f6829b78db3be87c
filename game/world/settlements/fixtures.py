"""The records of a settlement's layout. A position or a direction is east + 1j * north."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.complex128]

FixtureKind = Literal[
    "house", "cabin", "store", "chapel", "hangar", "tent", "drums", "windsock", "marker",
    "fire_ring", "shed", "outhouse", "cache", "woodpile", "garden", "fish_rack", "washing_line",
    "sled", "radio_mast", "aircraft", "skiff", "canoe", "jetty", "tarp", "fence", "crates",
    "kennel", "table", "fuel_tank", "dock", "gangway", "lamp_post", "buoy", "flag", "snow_tent",
]  # fmt: skip


class FixtureSize(NamedTuple):
    radius_m: float  # of the disc that no other fixture may enter
    obstacle_height_m: float = 0.0  # 0 for a fixture without collision
    obstacle_radius_m: float = 0.0
    door_m: float = 0.0  # the distance from the centre to the start of its path


FENCE_LENGTH_M = 4.0
JETTY_LENGTH_M = 10.0
FIXTURE_SIZES: dict[FixtureKind, FixtureSize] = {
    "house": FixtureSize(6.6, 6.5, 4.25, 7.6),
    "store": FixtureSize(6.6, 6.5, 4.25, 7.6),
    "chapel": FixtureSize(6.2, 9.0, 3.6, 6.6),
    "cabin": FixtureSize(5.0, 4.5, 3.0, 5.8),
    "hangar": FixtureSize(9.9, 6.5, 7.0, 10.0),
    "shed": FixtureSize(2.7, 2.9, 1.8, 2.2),
    "outhouse": FixtureSize(1.2, 2.4, 0.7, 1.0),
    "cache": FixtureSize(1.9, 4.8, 1.2),
    "radio_mast": FixtureSize(3.0, 15.0, 0.5),
    "aircraft": FixtureSize(5.8, 2.3, 4.0),
    "fuel_tank": FixtureSize(1.7, 2.4, 1.1),
    "tent": FixtureSize(2.9, door_m=2.4),
    "garden": FixtureSize(4.3, door_m=3.4),
    "drums": FixtureSize(1.9),
    "windsock": FixtureSize(1.0),
    "marker": FixtureSize(0.9),
    "fire_ring": FixtureSize(2.0),
    "woodpile": FixtureSize(1.9),
    "fish_rack": FixtureSize(2.4),
    "washing_line": FixtureSize(2.9),
    "sled": FixtureSize(1.4),
    "skiff": FixtureSize(2.6),
    "canoe": FixtureSize(2.4),
    "jetty": FixtureSize(1.2),
    "tarp": FixtureSize(2.6),
    "fence": FixtureSize(1.2),
    "crates": FixtureSize(1.2),
    "kennel": FixtureSize(0.9),
    "table": FixtureSize(1.4),
    "dock": FixtureSize(7.5),
    "gangway": FixtureSize(23.0),  # Its position is one end.
    "lamp_post": FixtureSize(0.9),
    "buoy": FixtureSize(0.8),
    "flag": FixtureSize(2.0),
    "snow_tent": FixtureSize(2.9),
}


class Fixture(NamedTuple):
    kind: FixtureKind
    position: complex
    facing: complex  # a unit vector, toward which the door faces
    variant: int  # counts the fixtures of its kind, from an offset that depends on the strip

    @property
    def size(self) -> FixtureSize:
        return FIXTURE_SIZES[self.kind]

    def to_world(self, right_m: float, forward_m: float) -> complex:
        return self.position + self.facing * complex(forward_m, -right_m)


class Path(NamedTuple):
    points: Points
    is_lane: bool = False  # a lane has two wheel ruts


class Layout(NamedTuple):
    fixtures: tuple[Fixture, ...]
    paths: tuple[Path, ...]
