"""The boulder mesh, of unit height and radius."""

import numpy as np
from panda3d.core import Geom

from game.render.meshes import make_grid_indices
from game.render.scenery.vegetation_meshes import normalize_vectors, repeat_mesh, to_points

_FRACTURE_COUNT = 26


def build_boulders(copy_count: int, side_count: int) -> Geom:
    """Build a half-buried ellipsoid that fracture planes have cut down to a block."""
    rng = np.random.default_rng(3)
    normals = normalize_vectors(rng.normal(size=(_FRACTURE_COUNT, 3)))
    depths = rng.uniform(0.8, 1.0, _FRACTURE_COUNT)
    ring_count = side_count // 2 + 1
    turns, rises, roughness = rng.uniform(-1, 1, (3, ring_count, side_count))
    azimuths = 2 * np.pi * (np.arange(side_count) + 0.35 * turns) / side_count
    elevations = np.linspace(-1.0, np.pi / 2, ring_count)[:, None] + rises / ring_count * 0.7
    elevations[-1], roughness[-1] = np.pi / 2, 0.0
    directions = to_points(np.cos(elevations) * np.exp(1j * azimuths), np.sin(elevations))
    radii = (1 + 0.02 * roughness) / (directions @ normals.T / depths).max(axis=-1).clip(0.85)
    points = directions * radii[..., None] * (1.05, 1.0, 0.85) + (0.0, 0.0, 0.24)
    rings, sides = np.divmod(make_grid_indices(ring_count, side_count + 1), side_count + 1)
    triangles = (rings * side_count + sides % side_count).astype(np.intp)
    return repeat_mesh(copy_count, triangles, points.reshape(-1, 3))
