"""Find corridors to water lanes. Unlike at a strip, no tree is removed to make room for one."""

from collections.abc import Iterator

import msgspec
import numpy as np

from game.world.grid import Mask, sample_bilinear
from game.world.obstacle_clearance import (
    APPROACH_GRADIENT,
    STRAIGHT_SEGMENT_M,
    compute_corridor_half_width_m,
    compute_obstacle_ceiling_m,
    compute_vertical_margin_m,
)
from game.world.portable_math import (
    compute_modulus,
    multiply_complex,
)
from game.world.scatter import TILE_SIZE_M
from game.world.sites.lanes import Lanes, make_site
from game.world.sources.procedural.corridors import CorridorFinder
from game.world.sources.procedural.rasters import sample_layer
from game.world.strip import SiteKind, Strip
from game.world.terrain import MAX_OBSTACLE_HEIGHT_M, Terrain

_BATCH_SIZE = 256
_MAX_CORRIDOR_SEARCHES = 24
_MIN_FOREST_DENSITY = 60  # sparser trees are left to the exact check


class ApproachChecker:
    def __init__(self, terrain: Terrain) -> None:
        self._terrain = terrain
        self._finder = CorridorFinder(terrain.heights)

    def iter_clear_sites(
        self, lanes: Lanes, kind: SiteKind, width_m: float, end_count: int
    ) -> Iterator[Strip]:
        """Yield the first of `lanes` that have at least `end_count` corridors, as unnamed sites."""
        search_count = 0
        for start in range(0, len(lanes.centres), _BATCH_SIZE):
            batch = lanes.select_lanes(slice(start, start + _BATCH_SIZE))
            for end in (-1, 1)[:end_count]:
                batch = batch.select_lanes(self._check_straight_segments(batch, end))
            while len(batch.centres):
                site = self._add_corridors(make_site(batch, 0, kind, "water", width_m))
                if len(site.corridors) >= end_count:
                    yield site
                search_count += 1
                if search_count == _MAX_CORRIDOR_SEARCHES:
                    return
                # A lane with nearly the same threshold would fail in the same way.
                thresholds = batch.compute_thresholds(-1)[0]
                separation_m = compute_modulus(thresholds - thresholds[0])
                batch = batch.select_lanes(separation_m > width_m)

    def _check_straight_segments(self, lanes: Lanes, end: int) -> Mask:
        """Return which lanes clear the terrain and dense forest off their `end`, -1 or 1."""
        thresholds, elevations_m, outward = lanes.compute_thresholds(end)
        is_clear = lanes.check_terrain_clearance(self._finder, end)
        # A river's surface is not quite a plane, and a corridor must start above it.
        edges = thresholds[:, None] + outward[:, None] * np.array([-15j, 0, 15j])
        levels_m = self._terrain.get_elevations_m(edges.real, edges.imag)
        is_clear &= levels_m.max(axis=1) < elevations_m + 0.03
        distances_m = np.arange(30.0, STRAIGHT_SEGMENT_M, 45.0)[:, None]
        half_widths_m = compute_corridor_half_width_m(distances_m)
        offsets = (distances_m + 1j * half_widths_m * np.array([-1, 0, 1])).ravel()
        positions = thresholds[is_clear, None] + multiply_complex(outward[is_clear, None], offsets)
        forest = sample_bilinear(self._terrain.cover.forest, positions.real, positions.imag)
        tops_m = sample_layer(self._terrain.heights, positions) - elevations_m[is_clear, None]
        tops_m += (forest > _MIN_FOREST_DENSITY) * (0.7 * MAX_OBSTACLE_HEIGHT_M)
        ceiling_m = offsets.real * APPROACH_GRADIENT - compute_vertical_margin_m(offsets.real)
        is_clear[is_clear] = (tops_m < ceiling_m).all(axis=1)
        return is_clear

    def _add_corridors(self, site: Strip) -> Strip:
        """Return `site` with its clear corridors. It has none if its first end is obstructed."""
        for end in (-1, 1):
            corridor = self._finder.find_end_corridor(site, end)
            if corridor is None:
                break
            extended = msgspec.structs.replace(site, corridors=(*site.corridors, corridor))
            if self._has_intruding_obstacle(extended, end):
                break
            site = extended
        return site

    def _has_intruding_obstacle(self, site: Strip, end: int) -> bool:
        """Check each tree and boulder on the lane and under the straight segment off `end`."""
        terrain, half_length_m = self._terrain, site.length_m / 2
        ends = [
            site.get_position(along_m)[:2]
            for along_m in (-end * (half_length_m + 50), end * (half_length_m + STRAIGHT_SEGMENT_M))
        ]
        low, high = (np.min(ends, axis=0) - 60) // TILE_SIZE_M, np.max(ends, axis=0) + 60
        i, j = low.astype(int).tolist()
        tile_count = int((high // TILE_SIZE_M - low).max()) + 1
        for generate in (terrain.generate_boulders, terrain.generate_trees):
            items = generate(i, j, tile_count)
            ceiling_m = compute_obstacle_ceiling_m(
                site, items.east_m, items.north_m, items.radius_m
            )
            if (items.base_m + items.height_m >= ceiling_m).any():
                return True
        return False
