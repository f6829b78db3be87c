"""The terrain interface, which physics, the renderer, the chart and the autopilot all use."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from game.world.region_id import RegionId
from game.world.season import Season
from game.world.strip import Strip
from game.world.surface_materials import SurfaceMaterial

if TYPE_CHECKING:  # These modules import this one.
    from game.world.grid import Float16Array, Grid, NibbleLayer, UInt8Array
    from game.world.land_cover import LandCover
    from game.world.region import Prop
    from game.world.scatter import ScatterInstances
    from game.world.seasonal_cover import WinterCover
    from game.world.settlements.settlement import Settlement
    from game.world.sites.dock import Dock

FloatArray = NDArray[np.floating]

MAX_OBSTACLE_HEIGHT_M = 26.0


type ObstacleKind = Literal[
    "tree", "boulder", "building", "parked_aircraft", "radio_mast", "fuel_tank"
]


class Obstacle(NamedTuple):
    """A collidable object, as a vertical cylinder. A tree's crown tapers to a point at its top."""

    kind: ObstacleKind
    east_m: float
    north_m: float
    base_m: float
    height_m: float
    radius_m: float


class Terrain(Protocol):
    """Defined at every position. Over water, the elevation is that of the water surface.

    The rasters `heights`, `shore` and `cover` have one size, and the layout of world/grid.py.
    """

    @property
    def id(self) -> RegionId | None:
        """None for a terrain that `tilt` alone describes, which has no chart and no stored data."""

    @property
    def name(self) -> str: ...

    @property
    def half_width_m(self) -> float:
        """The distance from the origin to each edge of the land. It may be infinite."""

    @property
    def tilt(self) -> tuple[float, float]:
        """The east and north gradients of a plane through the origin, added to `heights`."""

    @property
    def heights(self) -> Grid:
        """The elevation above the `tilt` plane, in metres."""

    @property
    def shore(self) -> Float16Array:
        """The distance to the water's edge in metres, negative over water."""

    @property
    def cover(self) -> LandCover[NibbleLayer]: ...

    @property
    def cover_pairs(self) -> Sequence[UInt8Array]:
        """The arrays that back `cover`, with two layers in each byte."""

    @property
    def winter_cover(self) -> WinterCover: ...

    @property
    def summer_snow(self) -> UInt8Array:
        """The part of `cover.snow` that lasts the summer."""

    @property
    def forced_season(self) -> Season | None:
        """The season of the ground in every Environment, or None to follow the Environment."""

    @property
    def rivers(self) -> Sequence[NDArray[np.float32]]:
        """Polylines of (east_m, north_m), source first."""

    @property
    def props(self) -> Sequence[Prop]: ...

    @property
    def settlements(self) -> Sequence[Settlement]: ...

    @property
    def strips(self) -> Sequence[Strip]:
        """The home strip is first."""

    @property
    def water_sites(self) -> Sequence[Strip]:
        """Lanes for floats. They take about 0.5 s to derive on first use."""

    @property
    def are_water_sites_derived(self) -> bool:
        """Whether `water_sites`, `docks` and `snow_sites` can be read without that delay."""

    @property
    def docks(self) -> Sequence[Dock]:
        """One for each of `water_sites`, in the same order."""

    @property
    def snowfields(self) -> Sequence[Strip]:
        """The lanes that are snow in every season."""

    @property
    def snow_sites(self) -> Sequence[Strip]:
        """Lanes for skis: `snowfields`, then the frozen lakes of winter."""

    def __hash__(self) -> int:
        """Hash by identity, so that derived data can be cached per terrain."""

    def copy_stored_layers(self) -> tuple[Grid, Sequence[UInt8Array]]:
        """Return `heights` and `cover_pairs` as a region file has them, without the snowfields."""

    def get_elevation_m(self, east_m: float, north_m: float) -> float: ...

    def get_tangent_plane(self, east_m: float, north_m: float) -> tuple[float, float, float]:
        """Return the elevation in metres, the east gradient and the north gradient."""

    def get_elevations_m(self, east_m: FloatArray, north_m: FloatArray) -> FloatArray:
        """The array form of `get_elevation_m`."""

    def get_surface(self, east_m: float, north_m: float) -> SurfaceMaterial:
        """Return the dry surface of autumn. `Ground` applies the season and the weather."""

    def generate_trees(self, i: int, j: int, tile_count: int = 1) -> ScatterInstances:
        """Return the trees of a square `tile_count` wide, whose south-west tile is (i, j)."""

    def generate_boulders(self, i: int, j: int, tile_count: int = 1) -> ScatterInstances: ...

    def find_obstacles(self, east_m: float, north_m: float, radius_m: float) -> Sequence[Obstacle]:
        """Return every obstacle that extends within `radius_m`, and possibly others."""
