"""A region's mountain passes. They are derived from the elevation, and are not stored."""

from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from game.common.coordinates import Vector
from game.world.grid import CELL_SIZE_M, HALF_EXTENT_M, Grid, IndexArray, sample_bicubic
from game.world.terrain import Terrain

MAX_PASS_COUNT = 12
MIN_SEPARATION_M = 2500.0
MIN_DEPTH_M = 110.0  # of the saddle, below the lower of the two summits that it joins
MIN_DROP_M, DROP_DISTANCE_M = 50.0, 1500.0  # the terrain falls this much on both sides
MAX_SCORED_DROP_M = 200.0

_NODE_STRIDE = 4
_HEADINGS_DEG = np.arange(0.0, 180.0, 5.0)
_CROSSING_OFFSETS_M = np.arange(-500.0, 501.0, 50.0)
_FIRST_WORDS = (
    "Anvil, Blizzard, Chinook, Dall, Echo, Freighter's, Gunsight, Hoarfrost, Keyhole, Mailrun, "
    "Misty, Packhorse, Rainy, Sourdough, Whistler, Wolverine"
)

_passes_by_terrain = WeakKeyDictionary[Terrain, "tuple[MountainPass, ...]"]()


class MountainPass(NamedTuple):
    name: str
    east_m: float
    north_m: float
    elevation_m: float
    heading_deg: float  # of the crossing, 0 to 180; the reciprocal crosses it the other way
    depth_m: float  # below the lower of the two summits beside it

    @property
    def position(self) -> Vector:
        return self.east_m, self.north_m, self.elevation_m


def find_passes(terrain: Terrain) -> tuple[MountainPass, ...]:
    """Return up to `MAX_PASS_COUNT` passes, most distinct first. The result is cached."""
    if terrain.id is None:
        return ()
    if terrain not in _passes_by_terrain:
        words = np.random.default_rng(terrain.id.seed).permutation(_FIRST_WORDS.split(", "))
        _passes_by_terrain[terrain] = tuple(
            mountain_pass._replace(name=f"{word} Pass")
            for mountain_pass, word in zip(_select_passes(terrain), words, strict=False)
        )
    return _passes_by_terrain[terrain]


def _select_passes(terrain: Terrain) -> list[MountainPass]:
    # The snowfields must not move a pass, because stored records refer to its course.
    stored_heights = terrain.copy_stored_layers()[0]
    heights = stored_heights[::_NODE_STRIDE, ::_NODE_STRIDE]
    scored: list[tuple[float, MountainPass]] = []
    for node, depth_m in _iter_saddles(heights):
        north_m, east_m = (
            index * _NODE_STRIDE * CELL_SIZE_M - HALF_EXTENT_M
            for index in divmod(node, len(heights))
        )
        mountain_pass, drop_m = _measure_saddle(stored_heights, east_m, north_m, depth_m)
        if drop_m >= MIN_DROP_M:
            score = depth_m * min(drop_m, MAX_SCORED_DROP_M)
            scored.append((score, mountain_pass))
    selected: list[MountainPass] = []
    for _, candidate in sorted(scored, reverse=True):
        if all(
            np.hypot(candidate.east_m - other.east_m, candidate.north_m - other.north_m)
            >= MIN_SEPARATION_M
            for other in selected
        ):
            selected.append(candidate)
    return selected[:MAX_PASS_COUNT]


def _label_summits(heights: Grid) -> IndexArray:
    """Return, for each node, the flat index of the summit that a steepest ascent reaches."""
    size = len(heights)
    padded = np.pad(heights, 1, constant_values=-np.inf)
    nodes = np.arange(size * size).reshape(size, size)
    labels, highest = nodes.copy(), heights.copy()
    for row, column in np.ndindex(3, 3):
        neighbours = padded[row : row + size, column : column + size]
        is_higher = neighbours > highest
        highest[is_higher] = neighbours[is_higher]
        labels[is_higher] = nodes[is_higher] + (row - 1) * size + column - 1
    summits = labels.ravel()
    while not np.array_equal(jumped := summits[summits], summits):
        summits = jumped
    return summits


def _iter_saddles(heights: Grid) -> Iterator[tuple[int, float]]:
    """Yield the flat index and the depth of each summit's key col, if at least `MIN_DEPTH_M`."""
    flat, summits = heights.ravel(), _label_summits(heights)
    land = np.flatnonzero(flat[: -len(heights)] > MIN_DROP_M)
    first, second = np.tile(land, 2), np.concatenate([land + 1, land + len(heights)])
    is_boundary = summits[first] != summits[second]
    first, second = first[is_boundary], second[is_boundary]
    lower = np.where(flat[first] < flat[second], first, second)
    edges = np.column_stack([lower, summits[first], summits[second]])
    edges = edges[np.argsort(-flat[lower], kind="stable")]
    _, highest_indices = np.unique(edges[:, 1] * flat.size + edges[:, 2], return_index=True)

    # Union-find, highest edge first. The root of a set is its highest summit.
    parents: dict[int, int] = {}

    def find_root(summit: int) -> int:
        while summit in parents:
            summit = parents[summit]
        return summit

    for node, *pair in edges[np.sort(highest_indices)].tolist():
        minor, major = sorted(map(find_root, pair), key=flat.item)
        if minor != major:
            parents[minor] = major
            if (depth_m := flat.item(minor) - flat.item(node)) >= MIN_DEPTH_M:
                yield node, depth_m


def _measure_saddle(
    heights: Grid, east_m: float, north_m: float, depth_m: float
) -> tuple[MountainPass, float]:
    """Return the unnamed pass near a grid node, and the lesser of the drops on its two sides."""
    # Points are complex, north + 1j * east, so that the argument of a direction is its heading.
    directions = np.exp(1j * np.radians(_HEADINGS_DEG))
    shifts_m = np.arange(-_NODE_STRIDE, _NODE_STRIDE + 1) * CELL_SIZE_M
    lines = complex(north_m, east_m) + directions[:, None, None] * (
        _CROSSING_OFFSETS_M + 1j * shifts_m[:, None]
    )
    profiles_m = sample_bicubic(heights, lines.imag, lines.real)
    # The crossing is the line whose highest point, and then whose mean, is lowest.
    costs_m = 3 * profiles_m.max(axis=2) + profiles_m.mean(axis=2)
    heading_index, shift_index = np.unravel_index(costs_m.argmin(), costs_m.shape)
    profile_m = profiles_m[heading_index, shift_index]
    crest = complex(lines[heading_index, shift_index, profile_m.argmax()])
    fan = directions[heading_index] * np.exp(1j * np.radians(np.arange(-45, 46, 15)))
    sides = crest + DROP_DISTANCE_M * np.outer((1, -1), fan)
    floor_m = sample_bicubic(heights, sides.imag, sides.real).min(axis=1).max()
    elevation_m, heading_deg = float(profile_m.max()), float(_HEADINGS_DEG[heading_index])
    mountain_pass = MountainPass("", crest.imag, crest.real, elevation_m, heading_deg, depth_m)
    return mountain_pass, elevation_m - float(floor_m)
