"""Rivers and lakes: add valleys, elevation profiles and meanders to the largest streams."""

from typing import NamedTuple

import numpy as np

from game.world import grid, portable_math
from game.world.grid import GRID_SIZE, Grid
from game.world.portable_math import compute_modulus, make_phasor
from game.world.sources.procedural import float32_math, rasters
from game.world.sources.procedural.erosion import NodeIndices
from game.world.sources.procedural.island import OUTLINE_GRID_SIZE, IslandOutline, IslandParameters
from game.world.sources.procedural.noise import NoiseGenerator
from game.world.sources.procedural.rasters import PositionArray, map_linear, map_smoothstep
from game.world.terrain import FloatArray

SOURCE_AREA_M2 = 5.5e6
MIN_RIVER_NODE_COUNT = 8
SAMPLE_SPACING_M = 12.0
# A narrower channel would have gaps between the nodes of the shore layer.
MIN_HALF_WIDTH_M = 15.0
LAKE_DEPTH_M = 45.0


class Lake(NamedTuple):
    centre: complex
    radius_m: float
    level_m: float


class River(NamedTuple):
    """Parallel arrays, source first, with samples about SAMPLE_SPACING_M apart."""

    axis: PositionArray  # the centreline of the valley
    course: PositionArray  # the centreline of the main channel
    area_m2: FloatArray
    valley_half_width_m: FloatArray
    level_m: FloatArray

    @property
    def half_width_m(self) -> FloatArray:
        return np.asarray(MIN_HALF_WIDTH_M + 2.0 * np.sqrt((self.area_m2 - SOURCE_AREA_M2) / 1e6))


def make_rivers(
    outline: IslandOutline, parameters: IslandParameters, noise: NoiseGenerator
) -> tuple[list[River], list[Lake]]:
    """Return the rivers and the lakes. Each tributary is listed after the river that it joins."""
    is_river = outline.drainage.area_m2 > SOURCE_AREA_M2
    nodes, receivers = outline.drainage.nodes[is_river], outline.drainage.receivers[is_river]
    areas = outline.drainage.area_m2[is_river]
    downstream = dict(zip(nodes.tolist(), receivers.tolist(), strict=True))
    area_m2 = dict(zip(nodes.tolist(), areas.tolist(), strict=True))
    positions = rasters.make_node_positions(OUTLINE_GRID_SIZE).ravel().astype(np.complex128)
    flood_m = outline.flood_m.ravel()

    lake_sites = _place_lakes(nodes, receivers, areas, outline, parameters.lake_count, noise.rng)
    is_still_water = flood_m > -2
    for node in sorted(downstream, key=area_m2.__getitem__):
        # Downstream of an inlet of the sea, the gradient is zero.
        is_still_water[downstream[node]] |= is_still_water[node]
    for node, radius_m in lake_sites:
        is_still_water |= compute_modulus(positions - positions[node]) < radius_m + 200
    gradients = 0.075 * portable_math.power(areas.astype(np.float64) / SOURCE_AREA_M2, -0.9)
    natural_gradients = dict(zip(nodes.tolist(), gradients.tolist(), strict=True))
    level_m: dict[int, float] = {}
    gradient: dict[int, float] = {}
    for node in sorted(downstream, key=area_m2.__getitem__, reverse=True):
        # Limit a tributary's gradient by its parent's, so that their valley floors meet smoothly.
        natural_gradient = natural_gradients[node]
        gradient[node] = (
            0.0
            if is_still_water[node]
            else min(natural_gradient, gradient.get(downstream[node], 0) * 1.2 + 0.002)
        )
        run_m = float(compute_modulus(positions[node] - positions[downstream[node]]))
        level_m[node] = level_m.get(downstream[node], 0.0) + gradient[node] * run_m

    rivers: list[River] = []
    river_by_node: dict[int, River] = {}
    for path in _split_network(downstream, area_m2):
        mouth = downstream[path[-1]]
        if len(path) < MIN_RIVER_NODE_COUNT or (mouth in downstream and mouth not in river_by_node):
            continue
        full_path = (
            [*path, mouth]
            if mouth in downstream
            else [*path, *_extend_to_sea(mouth, outline.inland_m)]
        )
        profiles = (
            np.array([min(area_m2.get(node, np.inf), area_m2[path[-1]]) for node in full_path]),
            np.array([level_m.get(node, 0.0) for node in full_path]),
        )
        river = _build_river(
            positions[full_path], *profiles, river_by_node.get(mouth), parameters, noise
        )
        river_by_node.update(dict.fromkeys(path, river))
        rivers.append(river)
    lakes = [
        Lake(positions[node], radius, level_m[node])
        for node, radius in lake_sites
        if node in river_by_node
    ]
    return rivers, lakes


def make_braids(river: River, noise: NoiseGenerator) -> tuple[PositionArray, FloatArray]:
    """Return the points of a river's side channels, and the half-width of their gravel belt."""
    along_m = np.arange(len(river.course)) * SAMPLE_SPACING_M
    braided = map_smoothstep(noise.generate_1d(along_m / 2200), -0.55, 0.05) * map_smoothstep(
        river.area_m2, 12e6, 30e6
    )
    belt_half_width_m = braided * river.valley_half_width_m * 0.45
    normals = _compute_normals(river.axis)[: len(belt_half_width_m)]
    centre = (river.course + river.axis[: len(belt_half_width_m)]) / 2
    braids = []
    for side in (-1, 0, 1):
        lateral_offset = noise.generate_1d(along_m / 240) * 0.65 + 0.5 * side
        braid = (
            river.course
            + (centre - river.course) * braided
            + normals * belt_half_width_m * lateral_offset
        )
        braids.append(braid[braided > 0.02])
    return np.concatenate(braids), belt_half_width_m


def flatten_uphill_segments(heights: Grid, courses: list[PositionArray], fixed: grid.Mask) -> None:
    """Adjust `heights` in place so that no course runs uphill. `fixed` nodes do not change."""
    flat = heights.ravel()
    for _ in range(16):
        positions, changes = [], []
        for course in courses:
            level_m = grid.sample_bicubic(heights, course.real, course.imag)
            upstream_min = np.minimum.accumulate(level_m)
            downstream_max = np.maximum.accumulate(level_m[::-1])[::-1]
            is_uphill = downstream_max - upstream_min > 0.004
            is_fixed = fixed[rasters.find_nearest_nodes(course, GRID_SIZE)]
            min_m = np.maximum.accumulate(np.where(is_fixed, level_m, 0)[::-1])[::-1]
            max_m = np.minimum.accumulate(np.where(is_fixed, level_m, np.inf))
            positions.append(course[is_uphill])
            target_m = np.clip((upstream_min + downstream_max) / 2, min_m, max_m)
            changes.append((target_m - level_m)[is_uphill])
        change_m = np.concatenate(changes)[:, None]
        if not change_m.size:
            return
        stencil_rows = rasters.iter_stencil_rows(np.concatenate(positions), 72.0, GRID_SIZE)
        index, distances_m = map(np.hstack, zip(*stencil_rows, strict=True))
        weight = float32_math.exp(-((distances_m / 28.0) ** 2))
        affected_nodes, inverse_indices = np.unique(index.ravel(), return_inverse=True)
        total = np.bincount(inverse_indices, (weight * change_m).ravel())
        correction_m = total / (np.bincount(inverse_indices, weight.ravel()) + 0.03)
        correction_m[fixed.ravel()[affected_nodes]] = 0
        flat[affected_nodes] += correction_m.astype(np.float32)


def _place_lakes(
    nodes: NodeIndices,
    receivers: NodeIndices,
    area_m2: FloatArray,
    outline: IslandOutline,
    count: int,
    rng: np.random.Generator,
) -> list[tuple[int, float]]:
    """Return the (node, radius_m) of each lake. Its disc has one outflow, and so one level."""
    positions = rasters.make_node_positions(OUTLINE_GRID_SIZE).ravel()
    coast = positions[outline.flood_m.ravel() > -2][::3]
    lakes: list[tuple[int, float]] = []
    candidates = rng.permutation(nodes[(area_m2 > 9e6) & (area_m2 < 120e6)])[:150].tolist()
    radii_m = np.linspace(2400, 800, len(candidates)).tolist()
    for node, radius_m in zip(candidates, radii_m, strict=True):
        centre = positions[node]
        inside, drains_inside = (
            compute_modulus(positions[ends] - centre) < radius_m + 200
            for ends in (nodes, receivers)
        )
        if (
            len(lakes) < count
            and np.count_nonzero(inside & ~drains_inside) == 1
            and compute_modulus(coast - centre).min() > radius_m + 1800
            and all(
                compute_modulus(positions[other] - centre) > radius_m + other_radius_m + 2500
                for other, other_radius_m in lakes
            )
        ):
            lakes.append((node, radius_m))
    return lakes


def _split_network(downstream: dict[int, int], area_m2: dict[int, float]) -> list[list[int]]:
    """Split the network into source-first paths, each following the larger branch at a fork."""
    main_upstream = {downstream[node]: node for node in sorted(downstream, key=area_m2.__getitem__)}
    paths = []
    for mouth in sorted(downstream, key=area_m2.__getitem__, reverse=True):
        if downstream[mouth] not in downstream or main_upstream[downstream[mouth]] != mouth:
            path = [mouth]
            while path[-1] in main_upstream:
                path.append(main_upstream[path[-1]])
            paths.append(path[::-1])
    return paths


def _extend_to_sea(mouth: int, inland_m: Grid) -> list[int]:
    """Return a few nodes leading offshore from `mouth`, so that a beach cannot close the river."""
    neighbour_offsets = np.add.outer([-OUTLINE_GRID_SIZE, 0, OUTLINE_GRID_SIZE], [-1, 0, 1]).ravel()
    path = [mouth]
    for _ in range(3):
        step = int(neighbour_offsets[inland_m.ravel()[path[-1] + neighbour_offsets].argmin()])
        path += [path[-1] + step] if step else []
    return path


def _build_river(
    path: PositionArray,
    area_m2: FloatArray,
    level_m: FloatArray,
    parent: River | None,
    parameters: IslandParameters,
    noise: NoiseGenerator,
) -> River:
    if parent:
        path[-1] = parent.axis[compute_modulus(parent.axis - path[-1]).argmin()]
    for _ in range(5):
        path[1:-1] = (path[:-2] + 2 * path[1:-1] + path[2:]) / 4
        area_m2[1:-1] = (area_m2[:-2] + 2 * area_m2[1:-1] + area_m2[2:]) / 4
    knots_m = np.append(0, compute_modulus(np.diff(path)).cumsum())
    along_m = np.linspace(0, knots_m[-1], int(knots_m[-1] / SAMPLE_SPACING_M) + 2)
    axis = _smooth_polyline(portable_math.interpolate_linear(along_m, knots_m, path))
    area_m2, level_m = (
        portable_math.interpolate_linear(along_m, knots_m, values) for values in (area_m2, level_m)
    )

    half_width_m = np.minimum(215 * portable_math.power(area_m2 / SOURCE_AREA_M2, 0.42), 680)
    half_width_m *= parameters.valley_width_scale
    half_width_m *= (1 + 0.25 * noise.generate_1d(along_m / 1700)) * (
        0.45 + 0.55 * map_linear(along_m, 0, 1200)
    )
    phase = np.cumsum(
        SAMPLE_SPACING_M / (260 + 1.5 * half_width_m) * (1 + 0.5 * noise.generate_1d(along_m / 500))
    )
    lateral_offset = make_phasor(2 * np.pi * phase).imag * (
        0.24 + 0.16 * noise.generate_1d(phase * 1.3)
    )
    lateral_offset += 0.2 * noise.generate_1d(phase / 1.5)
    course = axis + _compute_normals(axis) * half_width_m * lateral_offset
    if parent:
        junction = parent.course[compute_modulus(parent.course - axis[-1]).argmin()]
        course += (junction - course[-1]) * map_smoothstep(along_m, along_m[-1] - 700, along_m[-1])
    return River(axis, course, area_m2, half_width_m, level_m)


def _smooth_polyline(polyline: PositionArray) -> PositionArray:
    radius = 20
    padded = np.pad(polyline, radius, mode="reflect", reflect_type="odd")
    hann_window = 1 + make_phasor(np.pi * np.arange(-radius, radius + 1) / radius).real
    weights = hann_window / hann_window.sum()
    return np.asarray(
        sum(weight * padded[start : start + len(polyline)] for start, weight in enumerate(weights))
    )


def _compute_normals(polyline: PositionArray) -> PositionArray:
    tangent = np.gradient(polyline)
    return np.asarray(1j * tangent / compute_modulus(tangent))
