"""Interpolation of values that are computed on demand at the nodes of a lattice, and cached."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from game.world.terrain_flow import NODE_SPACING_M

TIME_STEP_S = 12.0
CACHED_CELL_COUNT = 64

type NodeFunction = Callable[[float, float, float], Sequence[float]]
type Cell = list[tuple[float, ...]]


class AirLattice:
    """`compute_node(east_m, north_m, t)` returns each channel. One node is at the origin."""

    def __init__(self, compute_node: NodeFunction) -> None:
        get_node = lru_cache(maxsize=4 * CACHED_CELL_COUNT)(compute_node)
        cache = lru_cache(maxsize=CACHED_CELL_COUNT)
        self._get_square = cache(partial(_compute_square, get_node))
        self._get_cube = cache(partial(_compute_cube, get_node))

    def sample_bilinear(self, east_m: float, north_m: float) -> list[float]:
        """Return the channels at t = 0."""
        column, u = divmod(east_m / NODE_SPACING_M, 1.0)
        row, v = divmod(north_m / NODE_SPACING_M, 1.0)
        return [a + b * u + (c + d * u) * v for a, b, c, d in self._get_square(column, row, 0.0)]

    def sample_trilinear(self, east_m: float, north_m: float, t: float) -> list[float]:
        column, u = divmod(east_m / NODE_SPACING_M, 1.0)
        row, v = divmod(north_m / NODE_SPACING_M, 1.0)
        step, w = divmod(t / TIME_STEP_S, 1.0)
        return [
            a + b * u + (c + d * u) * v + (e + f * u + (g + h * u) * v) * w
            for a, b, c, d, e, f, g, h in self._get_cube(column, row, step)
        ]


def _compute_square(get_node: NodeFunction, column: float, row: float, step: float) -> Cell:
    """Return each channel's coefficients of 1, u, v and u × v."""
    corners = (
        get_node((column + i) * NODE_SPACING_M, (row + j) * NODE_SPACING_M, step * TIME_STEP_S)
        for j in (0, 1)
        for i in (0, 1)
    )
    return [(a, b - a, c - a, d - c - b + a) for a, b, c, d in zip(*corners, strict=True)]


def _compute_cube(get_node: NodeFunction, column: float, row: float, step: float) -> Cell:
    """Return each channel's coefficients at `step`, then their changes by the next step."""
    squares = (_compute_square(get_node, column, row, step + k) for k in (0, 1))
    return [
        (*earlier, *(b - a for a, b in zip(earlier, later, strict=True)))
        for earlier, later in zip(*squares, strict=True)
    ]
