"""Find lanes on lakes, fjords and rivers, each with a dock."""

from collections.abc import Callable

import msgspec
import numpy as np

from game.world.grid import CELL_SIZE_M, HALF_EXTENT_M, Mask, sample_bilinear
from game.world.land_cover import COVER_THRESHOLD
from game.world.portable_math import compute_modulus, make_phasor, multiply_complex
from game.world.sites.approaches import ApproachChecker
from game.world.sites.dock import Dock, find_dock
from game.world.sites.lanes import Lanes, compute_nearest_distance_m
from game.world.sites.names import SMALL_LAKE_LENGTH_M, choose_site_name
from game.world.sources.procedural.rasters import PositionArray, sample_layer
from game.world.strip import SiteKind, Strip
from game.world.terrain import FloatArray, Terrain

SITE_COUNT = 8
_LANE_LENGTH_M, _LANE_WIDTH_M = 800.0, 50.0
_RIVER_LANE_LENGTH_M, _RIVER_LANE_WIDTH_M = 550.0, 20.0
_SHALLOWS_M, _RIVER_SHALLOWS_M = 25.0, 9.0  # from a lane's edge to the shore
_OVERRUN_M = 40.0
_HEADING_COUNT = 24
_MIN_STRIP_SPACING_M, _MIN_SITE_SPACING_M = 900.0, 3000.0
_MAX_NODE_COUNT = 400
_ENCLOSURE_OFFSETS = make_phasor(np.arange(12) * (np.pi / 6)) * np.array([[900.0], [1800.0]])

type CostFunction = Callable[[PositionArray], FloatArray]


class _WaterSiteSearch:
    """`sites` and `docks` are parallel, and start with the site nearest to the home strip."""

    def __init__(self, terrain: Terrain) -> None:
        self._terrain, self._checker = terrain, ApproachChecker(terrain)
        self.sites: list[Strip] = []
        self.docks: list[Dock] = []
        shore_m = terrain.shore[::2, ::2].astype(np.float32)
        rows, columns = ((shore_m < -17) & (shore_m > -125)).nonzero()
        shore_m, levels_m = shore_m[rows, columns], terrain.heights[::2, ::2][rows, columns]
        nodes = (columns + 1j * rows) * (2 * CELL_SIZE_M) - HALF_EXTENT_M * (1 + 1j)
        is_lake = terrain.winter_cover.ice[::2, ::2][rows, columns] > COVER_THRESHOLD
        is_offshore = shore_m < -60
        self._lake_nodes = nodes[is_lake & is_offshore]
        self._lake_levels_m = levels_m[is_lake & is_offshore]
        self._sea_nodes = nodes[is_offshore & (levels_m == 0)][::3]
        self._river_nodes = nodes[~is_lake & (levels_m > 0.5) & (shore_m < -21)]
        self._home = complex(terrain.strips[0].east_m, terrain.strips[0].north_m)

    def add_sites(self) -> None:
        levels_m, node_counts = np.unique(self._lake_levels_m, return_counts=True)
        lakes = [
            self._lake_nodes[self._lake_levels_m == levels_m[index]]
            for index in np.argsort(node_counts, kind="stable").tolist()
        ]
        for index, nodes in enumerate(lakes):  # smallest first
            if self._add_site("lake", nodes, self._compute_water_fraction, SMALL_LAKE_LENGTH_M):
                del lakes[index]
                break
        lakes.sort(key=lambda nodes: self._compute_home_distance_m(nodes).min())
        for nodes in lakes[:3]:
            self._add_site("lake", nodes, self._compute_home_distance_m, _LANE_LENGTH_M)
        self._add_site(
            "river_reach", self._river_nodes, self._compute_home_distance_m, _RIVER_LANE_LENGTH_M
        )
        self._add_site("fjord", self._sea_nodes, self._compute_home_distance_m, _LANE_LENGTH_M)
        fjord_nodes = self._sea_nodes[self._compute_water_fraction(self._sea_nodes) < 0.5]
        for _ in range(SITE_COUNT - len(self.sites)):
            self._add_site("fjord", fjord_nodes, self._compute_fjord_cost, _LANE_LENGTH_M)
        centres = np.array([complex(site.east_m, site.north_m) for site in self.sites])
        # A lesson and a default start need room, so the first site is a full-size lane.
        is_tight = np.array([site.length_m < _LANE_LENGTH_M for site in self.sites])
        order = np.argsort(self._compute_home_distance_m(centres), kind="stable")
        order = order[np.argsort(is_tight[order], kind="stable")]
        self.sites = [self.sites[index] for index in order.tolist()]
        self.docks = [self.docks[index] for index in order.tolist()]

    def _compute_home_distance_m(self, positions: PositionArray) -> FloatArray:
        return compute_modulus(positions - self._home)

    def _compute_water_fraction(self, positions: PositionArray) -> FloatArray:
        """Return the fraction of the surroundings that is water."""
        around = positions[:, None] + _ENCLOSURE_OFFSETS.ravel()
        return np.asarray((self._sample_shore_m(around) < 0).mean(axis=1))

    def _compute_fjord_cost(self, positions: PositionArray) -> FloatArray:
        """Prefer enclosed water that is far from the other sites."""
        spacing_m = compute_nearest_distance_m(positions, self.sites).clip(0, 9000)
        return np.asarray(self._compute_water_fraction(positions) - spacing_m / 30_000)

    def _sample_shore_m(self, positions: PositionArray) -> FloatArray:
        return sample_bilinear(self._terrain.shore, positions.real, positions.imag)

    def _add_site(
        self, kind: SiteKind, nodes: PositionArray, compute_cost: CostFunction, length_m: float
    ) -> bool:
        """Add the usable lane that starts at the cheapest of `nodes`. Return whether one exists."""
        nodes = nodes[
            compute_nearest_distance_m(nodes, self._terrain.strips) > _MIN_STRIP_SPACING_M
        ]
        spacing_m = _MIN_STRIP_SPACING_M if kind == "lake" else _MIN_SITE_SPACING_M
        nodes = nodes[compute_nearest_distance_m(nodes, self.sites) > spacing_m]
        nodes = nodes[np.argsort(compute_cost(nodes), kind="stable")]
        is_river = kind == "river_reach"
        width_m = _RIVER_LANE_WIDTH_M if is_river else _LANE_WIDTH_M
        clearance_m = width_m / 2 + (_RIVER_SHALLOWS_M if is_river else _SHALLOWS_M)
        nodes = nodes if is_river else nodes[:_MAX_NODE_COUNT]
        lanes = self._fit_lanes(kind, nodes, length_m, clearance_m)
        for end_count in (2, 1):
            for site in self._checker.iter_clear_sites(lanes, kind, width_m, end_count):
                name = choose_site_name(site, [other.name for other in self.sites])
                site = msgspec.structs.replace(site, name=name)
                if dock := find_dock(self._terrain, site):
                    self.sites.append(site)
                    self.docks.append(dock)
                    return True
        return False

    def _fit_lanes(
        self, kind: SiteKind, nodes: PositionArray, length_m: float, clearance_m: float
    ) -> Lanes:
        """Return the lanes from `nodes`, in order, that stay `clearance_m` from every shore."""
        heading_count = _HEADING_COUNT * (6 if kind == "river_reach" else 1)
        headings = make_phasor((np.arange(heading_count) + 0.5) * (2 * np.pi / heading_count))
        starts, directions = nodes.repeat(heading_count), np.tile(headings, len(nodes))
        distances_m = np.arange(-_OVERRUN_M, length_m + _OVERRUN_M + 1, min(clearance_m, 30.0))
        # Three samples eliminate most lanes.
        for subset_m in (*distances_m[[-1, len(distances_m) // 2, 0], None], distances_m):
            positions = starts[:, None] + multiply_complex(directions[:, None], subset_m)
            is_open: Mask = self._sample_shore_m(positions).max(axis=1) < -clearance_m
            starts, directions, positions = starts[is_open], directions[is_open], positions[is_open]
        levels_m = sample_layer(self._terrain.heights, positions)
        gradients = (levels_m[:, -1] - levels_m[:, 0]) / (distances_m[-1] - distances_m[0])
        plane_m = levels_m[:, :1] + gradients[:, None] * (distances_m - distances_m[0])
        is_even = np.abs(levels_m - plane_m).max(axis=1) < 0.25
        is_even &= np.abs(gradients) < (0.01 if kind == "river_reach" else 1e-5)
        if kind == "lake":
            ice = sample_bilinear(self._terrain.winter_cover.ice, positions.real, positions.imag)
            is_even &= ice.min(axis=1) > 250
        lanes = Lanes(
            starts + directions * (length_m / 2),
            directions,
            levels_m[:, 0] + gradients * (length_m / 2 + _OVERRUN_M),
            gradients,
            np.full(len(starts), length_m),
        )
        return lanes.select_lanes(is_even)


def find_water_sites(terrain: Terrain) -> tuple[tuple[Strip, ...], tuple[Dock, ...]]:
    search = _WaterSiteSearch(terrain)
    search.add_sites()
    return tuple(search.sites), tuple(search.docks)


def make_frozen_lake(lake: Strip) -> Strip:
    return msgspec.structs.replace(lake, name=f"{lake.name} Ice", kind="frozen_lake", surface="ice")
