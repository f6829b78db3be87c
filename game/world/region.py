"""A generated island: its elevation, water, land cover, strips, props and obstacles."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from threading import Lock
from typing import Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from game.common.coordinates import Vector
from game.world import grid
from game.world.grid import (
    CATMULL_ROM,
    CELL_SIZE_M,
    GRID_SIZE,
    HALF_EXTENT_M,
    Float16Array,
    Grid,
    NibbleLayer,
    UInt8Array,
)
from game.world.land_cover import COVER_THRESHOLD, LandCover, unpack_cover
from game.world.region_id import GENERATOR_VERSION, RegionId
from game.world.scatter import TILE_SIZE_M, ScatterGenerator, ScatterInstances
from game.world.seasonal_cover import WinterCover, compute_summer_snow, compute_winter_cover
from game.world.settlements.settlement import Settlement
from game.world.sites.dock import Dock
from game.world.sites.snowfield_search import find_snowfields
from game.world.sites.snowfield_shape import apply_snowfield, restore_stored_layers
from game.world.sites.water_search import find_water_sites, make_frozen_lake
from game.world.strip import Strip
from game.world.surface_materials import SURFACE_MATERIALS, SurfaceMaterial, SurfaceName
from game.world.terrain import FloatArray, Obstacle

MIN_SHORE_DISTANCE_M = -400.0
MAX_SHORE_DISTANCE_M = 60.0
# Heights and shore distances are quantized to these steps, which are the storage precision.
HEIGHT_STEP_M = 1 / 64
SHORE_STEP_M = 1 / 2
# A strip's surface material extends this distance beyond its ends and sides.
STRIP_SURFACE_MARGIN_M = 2.0

ProgressCallback = Callable[[float, str], None]  # the fraction complete, and the stage's label

PropKind = Literal["windsock", "marker", "cabin", "house", "hangar", "drums", "tent", "smoke"]
# Width, length and height. The length is measured along the building's heading.
BUILDING_SIZES_M: dict[PropKind, Vector] = {
    "cabin": (5.0, 7.0, 4.5),
    "house": (7.0, 10.0, 6.5),
    "hangar": (14.0, 14.0, 6.5),
}
_MAX_OBSTACLE_RADIUS_M = max(width + length for width, length, _ in BUILDING_SIZES_M.values()) / 4
_SURFACE_BY_LAYER: tuple[tuple[str, SurfaceName], ...] = (
    ("sand", "sand"),
    ("gravel", "gravel"),
    ("snow", "snow"),
    ("rock", "rock"),
    ("scree", "rock"),
    ("tundra", "tundra"),
)


class Prop(msgspec.Struct, frozen=True, rename={"position": "place"}):
    kind: PropKind
    position: Vector  # on the terrain, except that smoke starts at a chimney or a camp fire
    heading_deg: float
    strip: int  # the index of its strip in Region.strips


class Region:
    """Implements `Terrain`. The layers have the layout described in world/grid.py.

    The constructor adds the snowfields to `heights` and `cover_pairs` in place.
    """

    half_width_m = HALF_EXTENT_M
    tilt = (0.0, 0.0)
    forced_season = None

    def __init__(
        self,
        *,
        seed: int,
        name: str,
        heights: Grid,
        shore: Grid,
        cover_pairs: Sequence[UInt8Array],
        strips: Sequence[Strip],
        props: Sequence[Prop],
        rivers: Sequence[NDArray[np.float32]],
        generator_version: int = GENERATOR_VERSION,
    ) -> None:
        self.id = RegionId(seed, generator_version)
        self.seed = seed
        self.generator_version = generator_version
        self.name = name
        self.heights = heights  # metres, sampled bicubically; over water, the water surface
        # Metres to the water's edge, sampled bilinearly; negative over water. float16 represents
        # every multiple of SHORE_STEP_M in the range exactly.
        self.shore = shore_float16 = shore.astype(np.float16)
        self.cover_pairs = tuple(cover_pairs)
        self.cover = cover = unpack_cover(cover_pairs)
        self.strips = tuple(strips)
        self.props = tuple(props)
        self.rivers = tuple(rivers)  # polylines of (east_m, north_m), source first
        self.snowfields = tuple(find_snowfields(heights, cover.forest, self.strips))
        self._patches = [apply_snowfield(site, heights, cover_pairs) for site in self.snowfields]
        self._water_sites_and_docks: tuple[Sequence[Strip], Sequence[Dock]] | None = None
        self._water_sites_lock = Lock()
        lanes = *self.strips, *self.snowfields
        self._scatter = ScatterGenerator(
            seed, heights, shore_float16, cover, lanes, _compute_clearings(self.props)
        )
        self.settlements = tuple(
            Settlement(strip, strip_props, heights, shore_float16, self._scatter)
            for index, strip in enumerate(self.strips)
            if (strip_props := [prop for prop in self.props if prop.strip == index])
        )
        buildings = [
            _make_building_obstacle(prop) for prop in self.props if prop.kind in BUILDING_SIZES_M
        ]
        # The caches hold no reference to `self`, so reference counting frees its 42 MB at once.
        self._get_patch = lru_cache(maxsize=256)(partial(_compute_patch, heights))
        self._get_cell_surfaces = lru_cache(maxsize=256)(
            partial(_find_cell_surfaces, shore_float16, cover)
        )
        self._get_tile_obstacles = lru_cache(maxsize=64)(
            partial(_find_tile_obstacles, self._scatter, buildings, self.settlements)
        )
        self._get_tile_strips = lru_cache(maxsize=64)(self._scatter.find_nearby_strips)

    @cached_property
    def winter_cover(self) -> WinterCover:
        return compute_winter_cover(self.heights, self.shore, self.props)

    @cached_property
    def summer_snow(self) -> UInt8Array:
        snow = compute_summer_snow(self.heights, self.cover.snow)
        for patch in self._patches:
            snow[patch.window] = np.maximum(snow[patch.window], patch.snow)
        return snow

    @property
    def are_water_sites_derived(self) -> bool:
        return self._water_sites_and_docks is not None

    @property
    def water_sites(self) -> Sequence[Strip]:
        return self._derive_water_sites()[0]

    @property
    def docks(self) -> Sequence[Dock]:
        return self._derive_water_sites()[1]

    def _derive_water_sites(self) -> tuple[Sequence[Strip], Sequence[Dock]]:
        with self._water_sites_lock:  # The renderer requests them on a worker thread.
            self._water_sites_and_docks = self._water_sites_and_docks or find_water_sites(self)
            return self._water_sites_and_docks

    @cached_property
    def snow_sites(self) -> Sequence[Strip]:
        lakes = (site for site in self.water_sites if site.kind == "lake")
        return *self.snowfields, *map(make_frozen_lake, lakes)

    def copy_stored_layers(self) -> tuple[Grid, Sequence[UInt8Array]]:
        return restore_stored_layers(self._patches, self.heights, self.cover_pairs)

    def get_elevation_m(self, east_m: float, north_m: float) -> float:
        return self.get_tangent_plane(east_m, north_m)[0]

    def get_tangent_plane(self, east_m: float, north_m: float) -> tuple[float, float, float]:
        x, y = (east_m + HALF_EXTENT_M) / CELL_SIZE_M, (north_m + HALF_EXTENT_M) / CELL_SIZE_M
        if not (1.0 <= x <= GRID_SIZE - 3 and 1.0 <= y <= GRID_SIZE - 3):
            return 0.0, 0.0, 0.0
        column, row = int(x), int(y)
        u, v = x - column, y - row
        patch = self._get_patch(row, column)
        a0, a1, a2, a3, b0, b1, b2, b3, c0, c1, c2, c3, d0, d1, d2, d3 = patch
        k1 = a1 + v * (b1 + v * (c1 + v * d1))
        k2 = a2 + v * (b2 + v * (c2 + v * d2))
        k3 = a3 + v * (b3 + v * (c3 + v * d3))
        b = b0 + u * (b1 + u * (b2 + u * b3))
        c = c0 + u * (c1 + u * (c2 + u * c3))
        d = d0 + u * (d1 + u * (d2 + u * d3))
        return (
            a0 + u * (a1 + u * (a2 + u * a3)) + v * (b + v * (c + v * d)),
            (k1 + u * (2.0 * k2 + 3.0 * u * k3)) / CELL_SIZE_M,
            (b + v * (2.0 * c + 3.0 * v * d)) / CELL_SIZE_M,
        )

    def get_elevations_m(self, east_m: FloatArray, north_m: FloatArray) -> FloatArray:
        return grid.sample_bicubic(self.heights, east_m, north_m)

    def get_surface(self, east_m: float, north_m: float) -> SurfaceMaterial:
        for strip in self._get_tile_strips(east_m // TILE_SIZE_M, north_m // TILE_SIZE_M):
            if strip.contains_point(east_m, north_m, STRIP_SURFACE_MARGIN_M):
                return SURFACE_MATERIALS[strip.surface]
        x, y = (east_m + HALF_EXTENT_M) / CELL_SIZE_M, (north_m + HALF_EXTENT_M) / CELL_SIZE_M
        if not (0.0 <= x < GRID_SIZE - 1 and 0.0 <= y < GRID_SIZE - 1):
            return SURFACE_MATERIALS["water"]
        u, v = x % 1.0, y % 1.0
        for surface, (a, b, c, d) in self._get_cell_surfaces(int(y), int(x)):
            if (a + (b - a) * u) * (1.0 - v) + (c + (d - c) * u) * v > 0.0:
                return surface
        return SURFACE_MATERIALS["grass"]

    def generate_trees(self, i: int, j: int, tile_count: int = 1) -> ScatterInstances:
        return self._scatter.generate_trees(i, j, tile_count)

    def generate_boulders(self, i: int, j: int, tile_count: int = 1) -> ScatterInstances:
        return self._scatter.generate_boulders(i, j, tile_count)

    def find_obstacles(self, east_m: float, north_m: float, radius_m: float) -> Sequence[Obstacle]:
        search_radius_m = radius_m + _MAX_OBSTACLE_RADIUS_M
        nearby: list[Obstacle] = []
        for i in _compute_tile_range(east_m, search_radius_m):
            for j in _compute_tile_range(north_m, search_radius_m):
                positions, obstacles = self._get_tile_obstacles(i, j)
                if obstacles:
                    in_range = np.abs(positions - complex(east_m, north_m)) <= search_radius_m
                    nearby += [obstacles[index] for index in in_range.nonzero()[0].tolist()]
        return nearby


def _compute_patch(heights: Grid, row: int, column: int) -> list[float]:
    """Return a cell's bicubic polynomial: the coefficient of u**i * v**j is at index 4 * j + i."""
    nodes = heights[row - 1 : row + 3, column - 1 : column + 3]
    coefficients: list[float] = (CATMULL_ROM @ nodes @ CATMULL_ROM.T).ravel().tolist()
    return coefficients


def _find_cell_surfaces(
    shore: Float16Array, cover: LandCover[NibbleLayer], row: int, column: int
) -> list[tuple[SurfaceMaterial, list[float]]]:
    """Return the surfaces present in a cell, topmost first, each with four corner values.

    A surface covers the points where its bilinearly interpolated corner values are positive.
    """
    cell = slice(row, row + 2), slice(column, column + 2)
    layers = [(SURFACE_MATERIALS["water"], -shore[cell])]
    layers += [
        (SURFACE_MATERIALS[surface_name], getattr(cover, name)[cell] - COVER_THRESHOLD)
        for name, surface_name in _SURFACE_BY_LAYER
    ]
    corner_lists = [(surface, corners.ravel().tolist()) for surface, corners in layers]
    return [(surface, corners) for surface, corners in corner_lists if max(corners) > 0]


def _find_tile_obstacles(
    scatter: ScatterGenerator,
    buildings: Sequence[Obstacle],
    settlements: Sequence[Settlement],
    i: int,
    j: int,
) -> tuple[NDArray[np.complex128], list[Obstacle]]:
    """Return the positions (east + 1j * north) and the obstacles of tile (i, j)."""
    for settlement in settlements:
        if settlement.overlaps_tile(i, j):
            buildings = [*buildings, *settlement.obstacles]
    obstacles = [
        *scatter.generate_trees(i, j, 1).to_obstacles("tree"),
        *scatter.generate_boulders(i, j, 1).to_obstacles("boulder"),
        *(b for b in buildings if (b.east_m // TILE_SIZE_M, b.north_m // TILE_SIZE_M) == (i, j)),
    ]
    return np.array([complex(o.east_m, o.north_m) for o in obstacles]), obstacles


def _make_building_obstacle(building: Prop) -> Obstacle:
    width_m, length_m, height_m = BUILDING_SIZES_M[building.kind]
    return Obstacle("building", *building.position, height_m, (width_m + length_m) / 4)


def _compute_clearings(props: Sequence[Prop]) -> FloatArray:
    """Return rows of (east_m, north_m, radius_m): the discs around props that have no trees."""
    clearings = [
        (*prop.position[:2], 7.0 + max(BUILDING_SIZES_M.get(prop.kind, (0.0,))))
        for prop in props
        if prop.kind != "marker"
    ]
    return np.array(clearings).reshape(-1, 3)


def _compute_tile_range(centre_m: float, search_radius_m: float) -> range:
    low_m = max(centre_m - search_radius_m, -HALF_EXTENT_M)
    high_m = min(centre_m + search_radius_m, HALF_EXTENT_M)
    return range(math.floor(low_m / TILE_SIZE_M), math.floor(high_m / TILE_SIZE_M) + 1)
