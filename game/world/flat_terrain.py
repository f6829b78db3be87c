"""The test field: an infinite plane of one surface through the origin, which may slope north."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from game.world.grid import Grid, UInt8Array
from game.world.land_cover import LandCover, create_cover_pairs, unpack_cover
from game.world.region import MAX_SHORE_DISTANCE_M, MIN_SHORE_DISTANCE_M
from game.world.scatter import ScatterInstances
from game.world.season import Season
from game.world.seasonal_cover import WinterCover
from game.world.strip import Strip
from game.world.surface_materials import SURFACE_MATERIALS, SurfaceMaterial
from game.world.terrain import FloatArray, Obstacle

FieldSurface = Literal[
    "grass", "gravel", "sand", "snow", "tundra", "rock", "ice", "powder", "water"
]

MOWN_GRASS = SURFACE_MATERIALS["grass"]._replace(bump_height_m=0.0)

# The rasters are uniform, so they need only be large enough for the renderer's quadtree.
_RASTER_SIZE = 129
_NO_INSTANCES = ScatterInstances._make(
    np.empty(0, np.uint8 if name == "species" else np.float64) for name in ScatterInstances._fields
)


class FlatTerrain:
    id = None
    name = "Test field"
    half_width_m = math.inf
    heights = np.zeros((_RASTER_SIZE, _RASTER_SIZE), np.float32)
    rivers = ()
    props = ()
    settlements = ()
    are_water_sites_derived = True
    water_sites = docks = snowfields = snow_sites = ()

    def __init__(
        self, slope_deg: float = 0.0, strips: Sequence[Strip] = (), surface: FieldSurface = "grass"
    ) -> None:
        self.slope_deg, self.strips, self.surface = slope_deg, strips, surface
        self._material = MOWN_GRASS if surface == "grass" else SURFACE_MATERIALS[surface]
        self.cover_pairs = tuple(create_cover_pairs(_RASTER_SIZE))
        self.cover = unpack_cover(self.cover_pairs)
        full_layer, is_lake = (
            np.full(self.heights.shape, 255, np.uint8),
            surface in ("ice", "water"),
        )
        if surface in LandCover._fields:
            getattr(self.cover, surface)[:] = full_layer
        shore_m = MIN_SHORE_DISTANCE_M if is_lake else MAX_SHORE_DISTANCE_M
        self.shore = np.full(self.heights.shape, shore_m, np.float16)
        self.forced_season: Season | None = "winter" if surface in ("ice", "powder") else None
        # The whole field is a strip, so its snow is packed unless `surface` is "powder".
        self.winter_cover = WinterCover(
            ice=full_layer * (surface == "ice"), packed_snow=full_layer * (surface != "powder")
        )
        self.summer_snow = self.cover.snow[:]
        self._north_gradient = math.tan(math.radians(slope_deg))
        self.tilt = (0.0, self._north_gradient)

    def copy_stored_layers(self) -> tuple[Grid, Sequence[UInt8Array]]:
        return self.heights.copy(), [pair.copy() for pair in self.cover_pairs]

    def get_elevation_m(self, east_m: float, north_m: float) -> float:
        return north_m * self._north_gradient

    def get_tangent_plane(self, east_m: float, north_m: float) -> tuple[float, float, float]:
        return north_m * self._north_gradient, 0.0, self._north_gradient

    def get_elevations_m(self, east_m: FloatArray, north_m: FloatArray) -> FloatArray:
        return north_m * self._north_gradient + 0.0 * east_m

    def get_surface(self, east_m: float, north_m: float) -> SurfaceMaterial:
        return self._material

    def generate_trees(self, i: int, j: int, tile_count: int = 1) -> ScatterInstances:
        return _NO_INSTANCES

    def generate_boulders(self, i: int, j: int, tile_count: int = 1) -> ScatterInstances:
        return _NO_INSTANCES

    def find_obstacles(self, east_m: float, north_m: float, radius_m: float) -> Sequence[Obstacle]:
        return ()
