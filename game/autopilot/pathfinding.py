"""Find a low-elevation path between two points."""

import heapq
import math
from typing import Protocol

import numpy as np

from game.world.terrain import FloatArray, Terrain

CELL_M = 200.0
SEARCH_MARGIN_M = 4000.0  # margin around the bounding box of the two endpoints
MAX_CELLS_PER_SIDE = 130
OFFSHORE_M = 1000.0  # a detour may use the whole region, and this much sea beyond it
DOUBLE_COST_M = 120.0  # terrain this far above the lower endpoint doubles the cost of a step
SMOOTHING_PASSES = 8

Point = tuple[float, float]
_NEIGHBOUR_STEPS = [(i, j, math.hypot(i, j)) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]


class RouteAvoidance(Protocol):
    """What a route must avoid in addition to the terrain."""

    def compute_costs(
        self, east_m: FloatArray, north_m: FloatArray, elevations_m: FloatArray
    ) -> FloatArray:
        """Return the extra cost of each cell of a grid. A cell of low ground costs 1."""

    def compute_floors_m(self, track: FloatArray) -> FloatArray:
        """Return the minimum altitude at each (east, north) point of `track`."""


def find_valley_path(
    terrain: Terrain, start: Point, end: Point, avoidance: RouteAvoidance | None = None
) -> FloatArray:
    """Return (east, north) points from `start` to `end` that follow valley centres."""
    corner = np.minimum(start, end) - SEARCH_MARGIN_M
    size_m = np.abs(np.subtract(end, start)) + 2 * SEARCH_MARGIN_M
    if avoidance:
        half_width_m = max(terrain.half_width_m, *map(abs, start)) + OFFSHORE_M
        corner, size_m = np.full(2, -half_width_m), np.full(2, 2 * half_width_m)
    cell_m = max(CELL_M, float(size_m.max()) / MAX_CELLS_PER_SIDE)
    east_m, north_m = (corner[a] + np.arange(int(size_m[a] / cell_m) + 2) * cell_m for a in (0, 1))
    east_m, north_m = np.meshgrid(east_m, north_m, indexing="ij")
    elevations_m = terrain.get_elevations_m(east_m, north_m)

    # The 3×3 mean raises the cost of valley sides and narrow gorges.
    padded = np.pad(elevations_m, 1, mode="edge")
    local_mean_m = np.lib.stride_tricks.sliding_window_view(padded, (3, 3)).mean(axis=(2, 3))
    base_m = min(terrain.get_elevation_m(*start), terrain.get_elevation_m(*end))
    elevations_m = np.maximum(elevations_m, local_mean_m)
    cost = 1 + np.maximum(elevations_m - base_m, 0) / DOUBLE_COST_M
    if avoidance:
        cost = cost + avoidance.compute_costs(east_m, north_m, elevations_m)
    cost[[0, -1], :] = cost[:, [0, -1]] = np.inf

    start_cell, end_cell = (
        np.rint((np.array(position) - corner) / cell_m).astype(int) for position in (start, end)
    )
    cells = _find_cheapest_path(
        cost.tolist(),
        (int(start_cell[0]), int(start_cell[1])),
        (int(end_cell[0]), int(end_cell[1])),
    )
    points: FloatArray = np.vstack(
        [start, corner + np.array(cells[1:-1]).reshape(-1, 2) * cell_m, end]
    )
    for _ in range(SMOOTHING_PASSES):
        points[1:-1] = (points[:-2] + 2 * points[1:-1] + points[2:]) / 4
    return points


def _find_cheapest_path(
    cost: list[list[float]], start_cell: tuple[int, int], end_cell: tuple[int, int]
) -> list[tuple[int, int]]:
    """A* over the grid."""
    best_costs, came_from = {start_cell: 0.0}, {start_cell: start_cell}
    frontier = [(0.0, 0.0, start_cell)]
    while frontier:
        _, cell_cost, cell = heapq.heappop(frontier)
        if cell == end_cell:
            break
        if cell_cost > best_costs[cell]:
            continue
        for step_i, step_j, length in _NEIGHBOUR_STEPS:
            neighbour = i, j = cell[0] + step_i, cell[1] + step_j
            neighbour_cost = cell_cost + length * cost[i][j]
            if neighbour_cost < best_costs.get(neighbour, math.inf):
                best_costs[neighbour], came_from[neighbour] = neighbour_cost, cell
                heapq.heappush(
                    frontier,
                    (neighbour_cost + math.dist(neighbour, end_cell), neighbour_cost, neighbour),
                )
    cells = [end_cell]
    while cells[-1] != start_cell:
        cells.append(came_from[cells[-1]])
    return cells[::-1]
