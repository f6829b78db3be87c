"""Erosion by the stream-power law, solved for its steady state on successively finer grids.

Where uplift and erosion balance, a stream's gradient is a power of its drainage area. Given each
node's receiver, heights are sums of gradients from the outlets; given heights, the receivers
follow. Alternating the two steps moves the drainage divides, which forms ridges and spurs. Every
node stays above its receiver, so no pit forms.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.world import portable_math
from game.world.grid import Grid, IndexArray, Mask, split_rows
from game.world.sources.procedural import float32_math
from game.world.sources.procedural.rasters import get_cell_size_m, upsample_rows_linear
from game.world.terrain import FloatArray

HILLSLOPE_AREA_M2 = 40_000.0  # a smaller drainage area has nearly the maximum gradient
CONCAVITY = 0.29
MAX_GRADIENT = 1.05
_FLOW_WEIGHT_STRIDE = 37
_NEIGHBOUR_OFFSETS = [(row, column) for row in (-1, 0, 1) for column in (-1, 0, 1) if row or column]

NodeIndices = NDArray[np.int32]  # half the size of IndexArray; erosion sets the peak memory use


class Drainage(NamedTuple):
    nodes: NodeIndices  # flat indices of the nodes that have a receiver
    receivers: NodeIndices  # flat index of the neighbour that each node drains to
    area_m2: FloatArray


def erode_heights(
    heights: Grid,
    outlets: Mask,
    ruggedness: Grid,
    iteration_count: int,
    relaxation: float,
    flow_weights: Grid,
) -> Drainage:
    """Move `heights`, in place, toward the steady state by `relaxation` per iteration."""
    size = len(heights)
    flat = heights.ravel()
    cell_area_m2 = get_cell_size_m(size) * get_cell_size_m(size)
    for _ in range(iteration_count):
        flows = (_route_flow(heights, outlets, flow_weights, rows) for rows in split_rows(size))
        nodes, receivers, run_m = map(np.concatenate, zip(*flows, strict=True))
        upstream_counts = _count_upstream_nodes(_index_receivers(receivers, nodes, size))
        gradient = ruggedness.ravel()[nodes] * _compute_slope_factors(upstream_counts, cell_area_m2)
        step_m = np.minimum(gradient, MAX_GRADIENT) * run_m
        del gradient, run_m
        downstream = _index_receivers(receivers, nodes, size)
        step_m += np.where(downstream[:-1] == len(nodes), flat[receivers], 0)
        step_m = _sum_to_outlet(downstream, step_m)
        del downstream
        flat[nodes] += relaxation * (step_m - flat[nodes])
    return Drainage(nodes, receivers, upstream_counts.astype(np.float32) * cell_area_m2)


def _compute_slope_factors(upstream_counts: NodeIndices, cell_area_m2: float) -> Grid:
    """The stream-power law, from a lookup table: there are far fewer counts than nodes."""
    area_m2 = np.arange(upstream_counts.max(initial=0) + 1).astype(np.float32) * cell_area_m2
    return float32_math.power(1 + area_m2 / HILLSLOPE_AREA_M2, -CONCAVITY)[upstream_counts]


def upsample_heights(heights: Grid, drainage: Drainage) -> Grid:
    """Double the resolution, lowering the new nodes along each stream so that none blocks it."""
    size = len(heights)
    fine = upsample_rows_linear(heights, slice(0, 2 * size))
    endpoints = drainage.nodes, drainage.receivers
    midpoints = sum(endpoint // size * len(fine) + endpoint % size for endpoint in endpoints)
    bed_heights = (heights.ravel()[endpoints[0]] + heights.ravel()[endpoints[1]]) / 2
    np.minimum.at(fine.ravel(), midpoints, bed_heights)
    return fine


def _route_flow(
    heights: Grid, outlets: Mask, flow_weights: Grid, band: slice
) -> tuple[NodeIndices, NodeIndices, Grid]:
    """Return the nodes in `band` that drain, their receivers and the distances between them.

    The receiver has the steepest drop after scaling by `flow_weights`. Without these random
    weights, the streams would align with the grid.
    """
    size, flat = len(heights), heights.ravel()
    nodes = np.flatnonzero(~outlets[band]) + band.start * size
    node_heights = flat[nodes]
    max_drop = np.zeros(len(nodes), np.float32)
    direction = np.zeros(len(nodes), np.uint8)
    for index, (row, column) in enumerate(_NEIGHBOUR_OFFSETS):
        drop = node_heights - flat[nodes + (row * size + column)]
        drop *= flow_weights.ravel()[index * _FLOW_WEIGHT_STRIDE :][nodes]
        drop /= np.float32(portable_math.hypot(row, column))
        np.maximum(direction, (drop > max_drop).view(np.uint8) * np.uint8(index), out=direction)
        np.maximum(max_drop, drop, out=max_drop)
    nodes, direction = nodes[max_drop > 0], direction[max_drop > 0]
    rows, columns = np.array(_NEIGHBOUR_OFFSETS).T
    run_m = (portable_math.hypot(rows, columns) * get_cell_size_m(size)).astype(np.float32)
    receivers = nodes + (rows * size + columns)[direction]
    return nodes.astype(np.int32), receivers.astype(np.int32), run_m[direction]


def draw_flow_weights(size: int, rng: np.random.Generator) -> Grid:
    """Return weights for `erode_heights`. Each direction reads the array at a different offset."""
    return 0.3 + rng.random(size * size + len(_NEIGHBOUR_OFFSETS) * _FLOW_WEIGHT_STRIDE, np.float32)


def _index_receivers(receivers: NodeIndices, nodes: NodeIndices, size: int) -> IndexArray:
    """Return the index in `nodes` of each receiver. A final sentinel entry represents all outlets.

    `_count_upstream_nodes` and `_sum_to_outlet` overwrite the result, to save memory.
    """
    index_by_node = np.full(size * size, len(nodes), np.int32)
    index_by_node[nodes] = np.arange(len(nodes), dtype=np.int32)
    downstream = np.full(len(nodes) + 1, len(nodes), np.intp)
    downstream[:-1] = index_by_node[receivers]
    return downstream


def _count_upstream_nodes(downstream: IndexArray) -> NodeIndices:
    """Count each node's upstream nodes by pointer jumping: each pass doubles the jump length."""
    count = np.ones(len(downstream), np.int32)
    while downstream.min() < len(downstream) - 1:
        count[-1] = 0
        np.add.at(count, downstream, count.copy())
        downstream[:] = downstream[downstream]
    return count[:-1]


def _sum_to_outlet(downstream: IndexArray, steps: FloatArray) -> FloatArray:
    """For each node, sum `steps` along its path to the outlet, by pointer jumping."""
    total = np.append(steps, np.float32(0))
    while downstream.min() < len(downstream) - 1:
        total += total[downstream]
        downstream[:] = downstream[downstream]
    return total[:-1]
