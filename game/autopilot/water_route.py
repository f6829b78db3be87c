"""A route over open water, for taxiing round shores and docks."""

import heapq
import itertools
import math
from collections.abc import Callable, Iterator, Sequence

type Point = Sequence[float]  # east and north; any further element is ignored
type MarginFunction = Callable[[float, float], float]  # the distance to spare at (east, north)

LINE_STEP_M, CELL_M = 5.0, 10.0
PREFERRED_MARGIN_M = 5.0
NEAR_COST_FACTOR, OBSTRUCTED_COST_FACTOR = 3.0, 60.0
HEURISTIC_WEIGHT = 1.3  # above 1, the search expands few cells in open water
MAX_CELL_COUNT = 6000

_STEPS = [step for step in itertools.product((-1, 0, 1), repeat=2) if any(step)]


def iter_line_points(start: Point, end: Point) -> Iterator[tuple[float, float]]:
    """Yield a point every LINE_STEP_M or less, excluding `start`."""
    count = math.ceil(math.dist(start[:2], end[:2]) / LINE_STEP_M)
    east_m, north_m = end[0] - start[0], end[1] - start[1]
    for index in range(1, count + 1):
        yield start[0] + east_m * index / count, start[1] + north_m * index / count


def plan_water_route(compute_margin_m: MarginFunction, start: Point, goal: Point) -> list[Point]:
    """Return the waypoints after `start`. The last is `goal`, even if no open water leads there."""

    def is_clear(first: Point, second: Point) -> bool:
        min_m = min(compute_margin_m(*first[:2]), compute_margin_m(*second[:2]), PREFERRED_MARGIN_M)
        return all(compute_margin_m(*p) >= min_m - 1.0 for p in iter_line_points(first, second))

    if is_clear(start, goal):
        return [goal]
    points, waypoints = _search_grid(compute_margin_m, start, goal), [start]
    for point, following in itertools.pairwise(points):
        if not is_clear(waypoints[-1], following):
            waypoints.append(point)
    return [*waypoints[1:], goal]


def _search_grid(compute_margin_m: MarginFunction, start: Point, goal: Point) -> list[Point]:
    """Return an A* path of cells that ends at `goal`, or only `goal` if the search is too long."""

    def get_point(cell: tuple[int, int]) -> Point:
        return goal[0] + CELL_M * cell[0], goal[1] + CELL_M * cell[1]

    first = round((start[0] - goal[0]) / CELL_M), round((start[1] - goal[1]) / CELL_M)
    parents: dict[tuple[int, int], tuple[int, int]] = {}
    queue = [(0.0, 0.0, first, first)]
    while (0, 0) not in parents:
        if len(parents) > MAX_CELL_COUNT:
            return [goal]
        _, cost, cell, parent = heapq.heappop(queue)
        if cell in parents:
            continue
        parents[cell] = parent
        for east, north in _STEPS:
            if (neighbour := (cell[0] + east, cell[1] + north)) in parents:
                continue
            margin_m = compute_margin_m(*get_point(neighbour))
            factor = 1.0 if margin_m > PREFERRED_MARGIN_M else NEAR_COST_FACTOR
            factor = factor if margin_m > 0 else OBSTRUCTED_COST_FACTOR
            total = cost + factor * math.hypot(east, north)
            estimate = total + HEURISTIC_WEIGHT * math.hypot(*neighbour)
            heapq.heappush(queue, (estimate, total, neighbour, cell))
    cells = [(0, 0)]
    while cells[-1] != first:
        cells.append(parents[cells[-1]])
    return [get_point(cell) for cell in reversed(cells)]
