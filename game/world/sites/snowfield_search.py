"""Choose the ridge crests that become snowfields. No stored slope is even enough to land on."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from game.world.grid import CELL_SIZE_M, GRID_SIZE, HALF_EXTENT_M, Grid, NibbleLayer
from game.world.portable_math import (
    compute_direction,
    compute_gradient,
    compute_modulus,
    make_phasor,
    multiply_complex,
)
from game.world.sites.lanes import Lanes, compute_nearest_distance_m, make_site
from game.world.sites.names import choose_site_name
from game.world.sites.snowfield_shape import (
    CORE_RADIUS_M,
    REACH_M,
    TOP_LENGTH_M,
    compute_profile_m,
)
from game.world.sources.procedural import rasters
from game.world.sources.procedural.corridors import CorridorFinder
from game.world.sources.procedural.rasters import PositionArray
from game.world.strip import Strip
from game.world.terrain import FloatArray


class _Spec(NamedTuple):
    length_m: float
    slope_deg: float
    cost_per_home_m: float  # the cost of distance from the home strip, in metres of cut


_SPECS = (_Spec(480, 4.0, 0.004), _Spec(420, 6.0, 0.001), _Spec(360, 8.0, 0), _Spec(280, 10.0, 0))
_LANE_WIDTH_M = 44.0
_CREST_RANGE_M = 1100.0, 1800.0  # Thinner air would leave a laden aircraft no climb.
_MIN_CONVEXITY_M = 18.0
_RIM_M = CORE_RADIUS_M + 14.0  # from the axis; the fill is deepest here
_MAX_FILL_M = 15.0
_COST_PER_ELEVATION_M = -0.03
_MIN_STRIP_SPACING_M, _MIN_SITE_SPACING_M = 1800.0, 4000.0
_NODE_STRIDE, _HEADING_COUNT = 3, 24
_MAX_CREST_COUNT, _BATCH_SIZE = 2500, 64


def find_snowfields(heights: Grid, forest: NibbleLayer, strips: Sequence[Strip]) -> list[Strip]:
    """Return a site for each of _SPECS that the mountains allow, the gentlest first."""
    centres, directions = _find_crest_lines(heights, strips)
    sites: list[Strip] = []
    if not (strips and len(centres)):
        return sites
    finder = CorridorFinder(heights)
    for spec in _SPECS:
        is_apart = compute_nearest_distance_m(centres, sites) > _MIN_SITE_SPACING_M
        centres, directions = centres[is_apart], directions[is_apart]
        lanes = _rank_lanes(heights, centres, directions, spec, strips[0])
        if site := _find_clear_site(lanes, finder, forest):
            name = choose_site_name(site, [other.name for other in sites])
            sites.append(msgspec.structs.replace(site, name=name))
    return sites


def _sample_nearest_m(heights: Grid, positions: PositionArray) -> FloatArray:
    return heights[rasters.find_nearest_nodes(positions, GRID_SIZE)]


def _find_crest_lines(
    heights: Grid, strips: Sequence[Strip]
) -> tuple[PositionArray, PositionArray]:
    """Return points on high crests, and the directions in which each crest rises gently."""
    coarse = heights[::_NODE_STRIDE, ::_NODE_STRIDE]
    inner = coarse[1:-1, 1:-1]
    rows, columns = ((inner > _CREST_RANGE_M[0]) & (inner < _CREST_RANGE_M[1])).nonzero()
    rows, columns = rows + 1, columns + 1
    mean_m = sum(coarse[rows + i, columns + j] for i, j in ((-1, 0), (1, 0), (0, -1), (0, 1))) / 4
    nodes = (columns + 1j * rows) * (_NODE_STRIDE * CELL_SIZE_M) - HALF_EXTENT_M * (1 + 1j)
    nodes = nodes[coarse[rows, columns] - mean_m > _MIN_CONVEXITY_M]
    nodes = nodes[:: len(nodes) // _MAX_CREST_COUNT + 1]
    nodes = nodes[compute_nearest_distance_m(nodes, strips) > _MIN_STRIP_SPACING_M]
    headings = make_phasor((np.arange(_HEADING_COUNT) + 0.5) * (2 * np.pi / _HEADING_COUNT))
    centres, directions = nodes.repeat(_HEADING_COUNT), np.tile(headings, len(nodes))
    crests_m = _sample_nearest_m(heights, nodes).repeat(_HEADING_COUNT)
    for along_m, low_m, high_m in ((170, -35, 60), (-130, -70, 5), (-400, -np.inf, -50)):
        rise_m = _sample_nearest_m(heights, centres + directions * along_m) - crests_m
        is_valid = (rise_m > low_m) & (rise_m < high_m)
        centres, directions, crests_m = centres[is_valid], directions[is_valid], crests_m[is_valid]
    return centres, directions


def _rank_lanes(
    heights: Grid, centres: PositionArray, directions: PositionArray, spec: _Spec, home: Strip
) -> Lanes:
    """Set each lane as high as _MAX_FILL_M allows, and return those with the least cut first."""
    gradient, half_length_m = compute_gradient(spec.slope_deg), spec.length_m / 2
    along_m = np.linspace(-half_length_m, half_length_m + TOP_LENGTH_M, 7)
    offsets = (along_m[:, None] + 1j * _RIM_M * np.array([-1, 0, 1])).ravel()
    offsets = np.append(offsets, along_m[[0, -1]] + (-_RIM_M, _RIM_M))
    positions = centres[:, None] + multiply_complex(directions[:, None], offsets)
    relief_m = _sample_nearest_m(heights, positions) - compute_profile_m(
        offsets.real + half_length_m, spec.length_m, gradient
    )
    thresholds_m = relief_m.min(axis=1) + _MAX_FILL_M
    cost_m = relief_m.max(axis=1) - thresholds_m + _COST_PER_ELEVATION_M * thresholds_m
    cost_m += spec.cost_per_home_m * compute_modulus(centres - complex(home.east_m, home.north_m))
    ones = np.ones(len(centres))
    elevations_m = thresholds_m + gradient * half_length_m
    lanes = Lanes(centres, directions, elevations_m, gradient * ones, spec.length_m * ones)
    return lanes.select_lanes(np.argsort(cost_m, kind="stable"))


def _find_clear_site(lanes: Lanes, finder: CorridorFinder, forest: NibbleLayer) -> Strip | None:
    for start in range(0, len(lanes.centres), _BATCH_SIZE):
        batch = lanes.select_lanes(slice(start, start + _BATCH_SIZE))
        for index in batch.check_terrain_clearance(finder, -1).nonzero()[0].tolist():
            site = make_site(batch, index, "snowfield", "snow", _LANE_WIDTH_M)
            if not _has_trees(site, forest) and (corridor := finder.find_end_corridor(site, -1)):
                return msgspec.structs.replace(site, corridors=(corridor,))
    return None


def _has_trees(site: Strip, forest: NibbleLayer) -> bool:
    """Return whether a tree may stand on the ground that `site` would change."""
    axis = complex(*compute_direction(site.heading_deg)) * (site.length_m / 2)
    centres = complex(site.east_m, site.north_m) + axis * np.array([-1, 0, 1])
    windows = (rasters.get_window(centre, REACH_M, GRID_SIZE)[0] for centre in centres.tolist())
    return any(forest[window].any() for window in windows)
