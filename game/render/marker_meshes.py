"""Builds marker meshes from camera-facing ribbons, in the vertex format of marker.vert."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray
from panda3d.core import Geom

from game.common.coordinates import ZERO, Vector, convert_heading_to_vector
from game.gameplay.mission_types import Marker
from game.render.meshes import make_geom, make_grid_indices
from game.world.terrain import Terrain

RING_HALF_WIDTH_FRACTION = 0.05  # of the ring's radius
SPOT_HALF_WIDTH_M = 0.22
BEACON_HALF_WIDTH_M = 1.5
BEACON_HEIGHT_M = 130.0
GUIDE_HALF_WIDTH_M = 0.16
BRACKET_OUTLINE_M = ((10.0, 3.0), (10.0, 0.0), (6.5, 0.0))  # the right bracket: (lateral, up)

Ribbon = dict[str, NDArray[np.float64]]  # the vertex columns of marker.vert


@cache
def build_ring_mesh(radius_m: float) -> Geom:
    """Build a vertical circle with an inward tick at each quarter."""
    half_width_m = RING_HALF_WIDTH_FRACTION * radius_m
    angles = np.linspace(0, math.tau, 73)
    circle = radius_m * np.column_stack([np.cos(angles), 0 * angles, np.sin(angles)])
    ticks = [
        _build_ribbon([point * 0.96, point * 0.8], np.array([1.2, 0.0]) * half_width_m)
        for point in circle[:-1:18]
    ]
    return _merge_ribbons([*ticks, _build_ribbon(circle, half_width_m, pulse_count=6, closed=True)])


def build_spot_mesh(marker: Marker, terrain: Terrain) -> Geom:
    """Build a circle on the terrain, chevrons in the landing direction, and a vertical beacon.

    A marker of kind "line" is one ribbon perpendicular to its heading.
    """
    east, north = convert_heading_to_vector(marker.heading_deg)

    def project_to_terrain(right_m: ArrayLike, forward_m: ArrayLike) -> NDArray[np.float64]:
        x, y = np.broadcast_arrays(np.asarray(right_m, float), np.asarray(forward_m, float))
        elevations_m = terrain.get_elevations_m(
            marker.position[0] + x * north + y * east, marker.position[1] - x * east + y * north
        )
        return np.column_stack([x, y, elevations_m - marker.position[2]])

    radius_m = marker.radius_m
    if marker.kind == "line":
        line = project_to_terrain(np.linspace(-radius_m, radius_m, 17), 0)
        return _merge_ribbons([_build_ribbon(line, SPOT_HALF_WIDTH_M)])
    angles = np.linspace(0, math.tau, 49)
    circle = project_to_terrain(radius_m * np.cos(angles), radius_m * np.sin(angles))
    lateral_m = np.linspace(-0.45, 0.45, 9) * radius_m
    chevrons = [
        project_to_terrain(lateral_m, offset * radius_m - abs(lateral_m)) for offset in (-0.05, 0.5)
    ]
    beacon = np.linspace(ZERO, (0, 0, BEACON_HEIGHT_M), 8)
    return _merge_ribbons(
        [
            _build_ribbon(circle, SPOT_HALF_WIDTH_M, pulse_count=4, closed=True),
            *(_build_ribbon(chevron, SPOT_HALF_WIDTH_M) for chevron in chevrons),
            _build_ribbon(beacon, BEACON_HALF_WIDTH_M, pulse_count=3, beacon=True),
        ]
    )


def build_guide_mesh(glide_path: Sequence[Vector]) -> Geom:
    """Build pairs of brackets along `glide_path`. The gap between them keeps the strip visible."""
    ribbons = []
    for point, next_point in pairwise(np.array(glide_path) - glide_path[-1]):
        right = np.cross(next_point - point, (0, 0, 1))
        right /= np.linalg.norm(right)
        for side in (-1, 1):
            corners = [
                point + side * lateral_m * right + (0, 0, up_m)
                for lateral_m, up_m in BRACKET_OUTLINE_M
            ]
            ribbons += [_build_ribbon(edge, GUIDE_HALF_WIDTH_M) for edge in pairwise(corners)]
    return _merge_ribbons(ribbons)


def build_warmup_mesh() -> Geom:
    return _merge_ribbons([_build_ribbon([ZERO, (0, 0, 1)], 0.0)])


def _build_ribbon(
    points: ArrayLike,
    half_width_m: ArrayLike,
    pulse_count: int = 0,
    *,
    closed: bool = False,
    beacon: bool = False,
) -> Ribbon:
    line = np.asarray(points, float)
    tangents = np.gradient(line, axis=0)
    if closed:
        tangents[0] = tangents[-1] = tangents[0] + tangents[-1]
    progress = np.linspace(0, 1, len(line))
    per_point = np.broadcast_arrays(
        1.0, half_width_m, progress * pulse_count, progress if beacon else -1.0
    )
    columns = {"vertex": line, "tangent": tangents, "ribbon": np.column_stack(per_point)}
    both_sides = {name: values.repeat(2, axis=0) for name, values in columns.items()}
    both_sides["ribbon"][::2, 0] = -1.0
    return both_sides


def _merge_ribbons(ribbons: Sequence[Ribbon]) -> Geom:
    triangles, first_vertex = [], 0
    for ribbon in ribbons:
        vertex_count = len(ribbon["vertex"])
        triangles.append(make_grid_indices(vertex_count // 2, 2) + first_vertex)
        first_vertex += vertex_count
    columns = {name: np.vstack([ribbon[name] for ribbon in ribbons]) for name in ribbons[0]}
    return make_geom(np.vstack(triangles), **columns)
