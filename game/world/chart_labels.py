"""Lays out a chart's labels so that every one is shown and none overlaps another.

Coordinates are in the chart's own units, from its top left corner.
"""

import math
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.common.math_utils import clamp_value
from game.world.terrain import FloatArray

type Point = tuple[float, float]

CELLS_PER_LABEL_HEIGHT = 5
# Costs are in label heights of distance between a label and its anchor.
ROUTE_COST, LEADER_COST, CROSSING_COST = 0.08, 0.25, 2.5  # per cell covered; per box crossed
CENTRING_COST = 0.3  # per label height of vertical offset, which favours a label beside its anchor
SEARCH_FRACTION = 0.2  # of the chart; a label is at most this far from its anchor on each axis
CANDIDATE_COUNT = 150  # the cheapest positions, whose leader lines are then tested
LEADER_SAMPLE_COUNT = 24
# A label with a longer leader is allocated first in the next attempt.
MAX_LEADER_HEIGHTS, MAX_ATTEMPT_COUNT = 2.0, 5
MIN_SCALE, SCALE_STEP = 0.1, 0.92
MAX_AREA_FRACTION = 0.24  # of the chart that the labels may cover


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def find_nearest_point(self, point: Point) -> Point:
        return (
            clamp_value(point[0], self.left, self.left + self.width),
            clamp_value(point[1], self.top, self.top + self.height),
        )


def make_square(centre: Point, half_size: float) -> Box:
    return Box(centre[0] - half_size, centre[1] - half_size, 2 * half_size, 2 * half_size)


class LabelRequest(NamedTuple):
    anchor: Point
    width: float


class LabelLayout(NamedTuple):
    scale: float  # of the requested label sizes; below 1 only if the chart is too small for them
    boxes: tuple[Box, ...]  # in the order of the requests


def compute_label_layout(
    chart_size: float,
    requests: Sequence[LabelRequest],
    label_height: float,
    obstacles: Sequence[Box],
    route: Sequence[Point] = (),
) -> LabelLayout:
    """Labels never cover `obstacles`, and avoid the polyline `route` where that is cheap.

    A label may be some way from its anchor, so the caller must draw a leader line between them.
    """
    area = sum(request.width for request in requests) * label_height
    scale = min(1.0, chart_size * math.sqrt(MAX_AREA_FRACTION / max(area, 1.0)))
    order = _sort_by_crowding(requests, label_height)
    while scale > MIN_SCALE:
        attempts = []
        for _ in range(MAX_ATTEMPT_COUNT):
            grid = _OccupancyGrid(chart_size, label_height * scale, obstacles, route)
            boxes, leader_lengths = {}, [math.inf] * len(requests)
            for index in order:
                anchor, width = requests[index]
                if box := grid.allocate_box(anchor, width * scale):
                    boxes[index] = box
                    leader_lengths[index] = math.dist(anchor, box.find_nearest_point(anchor))
            attempts.append((sum(length**2 for length in leader_lengths), boxes))
            is_far = [length > MAX_LEADER_HEIGHTS * label_height for length in leader_lengths]
            if not any(is_far):
                break
            order = [index for index in order if is_far[index]] + [
                index for index in order if not is_far[index]
            ]
        cost, boxes = min(attempts, key=itemgetter(0))
        if math.isfinite(cost):
            return LabelLayout(scale, tuple(box for _, box in sorted(boxes.items())))
        scale *= SCALE_STEP
    raise ValueError(f"{len(requests)} labels do not fit a chart_size of {chart_size}")


def _sort_by_crowding(requests: Sequence[LabelRequest], label_height: float) -> list[int]:
    """Return the indices of `requests`, starting with the one that has the least free space."""
    crowding = [
        sum(1 / (label_height + math.dist(a.anchor, b.anchor)) ** 2 for b in requests)
        for a in requests
    ]
    return sorted(range(len(requests)), key=lambda index: -crowding[index])


class _OccupancyGrid:
    def __init__(
        self, chart_size: float, height: float, obstacles: Sequence[Box], route: Sequence[Point]
    ) -> None:
        self._height, self._cell_size = height, height / CELLS_PER_LABEL_HEIGHT
        cell_count = int(chart_size / self._cell_size)
        self._is_blocked = np.zeros((cell_count, cell_count), bool)
        self._costs = np.zeros((cell_count, cell_count))
        for box in obstacles:
            self._block_box(box)
        if len(route) > 1:
            points = np.array(route)
            distances = np.r_[0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()]
            samples = np.arange(0, distances[-1], self._cell_size)
            x, y = (np.interp(samples, distances, values) for values in points.T)
            self._costs[self._to_cells(y), self._to_cells(x)] = ROUTE_COST

    def allocate_box(self, anchor: Point, width: float) -> Box | None:
        """Reserve the cheapest free box of `width`, or return None if there is none."""
        cell_size, height = self._cell_size, self._height
        shape = CELLS_PER_LABEL_HEIGHT, math.ceil(width / cell_size)
        reach = SEARCH_FRACTION * len(self._costs)
        first_row = max(int(anchor[1] / cell_size - reach), 0)
        first_column = max(int(anchor[0] / cell_size - reach) - shape[1], 0)
        window = np.s_[
            first_row : int(anchor[1] / cell_size + reach),
            first_column : int(anchor[0] / cell_size + reach) + shape[1],
        ]
        blocked_counts = _sum_windows(self._is_blocked[window].astype(float), *shape)
        rows, columns = np.nonzero(blocked_counts == 0)
        if not len(rows):
            return None
        left, top = (first_column + columns) * cell_size, (first_row + rows) * cell_size
        dx = np.clip(anchor[0], left, left + width) - anchor[0]
        dy = np.clip(anchor[1], top, top + height) - anchor[1]
        costs = (np.hypot(dx, dy) + CENTRING_COST * abs(top + height / 2 - anchor[1])) / height
        costs += _sum_windows(self._costs[window], *shape)[rows, columns]
        best = np.argsort(costs)[:CANDIDATE_COUNT]
        fractions = np.linspace(0, 1, LEADER_SAMPLE_COUNT)
        leader_rows = self._to_cells(anchor[1] + np.outer(dy[best], fractions))
        leader_columns = self._to_cells(anchor[0] + np.outer(dx[best], fractions))
        # A leader starts inside its own symbol, so only a later entry into a box is a crossing.
        is_inside = self._is_blocked[leader_rows, leader_columns]
        crossing_counts = (is_inside[:, 1:] & ~is_inside[:, :-1]).sum(axis=1)
        rank = np.argmin(costs[best] + CROSSING_COST * crossing_counts)
        self._costs[leader_rows[rank], leader_columns[rank]] = LEADER_COST
        box = Box(float(left[best[rank]]), float(top[best[rank]]), width, height)
        margin = cell_size / 2
        self._block_box(
            Box(box.left - margin, box.top - margin, width + cell_size, height + cell_size)
        )
        return box

    def _block_box(self, box: Box) -> None:
        rows, columns = (
            slice(
                max(math.floor(start / self._cell_size), 0),
                max(math.ceil((start + size) / self._cell_size), 0),
            )
            for start, size in ((box.top, box.height), (box.left, box.width))
        )
        self._is_blocked[rows, columns] = True

    def _to_cells(self, coordinates: FloatArray) -> NDArray[np.intp]:
        return (coordinates / self._cell_size).astype(np.intp).clip(0, len(self._costs) - 1)


def _sum_windows(values: FloatArray, row_count: int, column_count: int) -> FloatArray:
    """Return the sum of each window of `values`, indexed by the window's top left cell."""
    table = np.pad(values, (1, 0)).cumsum(axis=0).cumsum(axis=1)
    strips = table[row_count:] - table[:-row_count]
    return strips[:, column_count:] - strips[:, :-column_count]
