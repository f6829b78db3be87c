"""Bakes ambient occlusion into vertex colours, by marching rays through a voxel grid."""

from dataclasses import replace

import numpy as np

from game.render.modelling.mesh import GAMMA, Array, Mesh, to_array

VOXEL_M = 0.03
RAY_COUNT = 96
RAY_LENGTH_M = 1.2
RAY_START_OFFSET_M = 0.055  # along the normal, to leave the surface's own voxels
OCCLUSION_RANGE_M = 0.45
# Linear brightness: a constant, a term for the distance to other surfaces, and one for the windows.
BASE_LIGHT, OPEN_LIGHT, WINDOW_LIGHT = 0.14, 0.8, 0.35


def bake_occlusion(mesh: Mesh, occluders: Mesh) -> Mesh:
    """Darken each vertex of `mesh` by how closely `mesh` and `occluders` enclose it."""
    samples = _sample_surface(mesh + occluders)
    origin = samples.min(axis=0) - RAY_LENGTH_M - 0.2
    shape = ((samples.max(axis=0) + RAY_LENGTH_M + 0.2 - origin) / VOXEL_M).astype(int)
    is_solid = np.zeros(shape, bool)
    is_solid[tuple(((samples - origin) / VOXEL_M).astype(int).T)] = True

    directions = _sample_sphere(RAY_COUNT)
    cosines = mesh.normals @ directions.T
    vertex_indices, ray_indices = np.nonzero(cosines > 0.15)
    starts = (mesh.points + RAY_START_OFFSET_M * mesh.normals - origin) / VOXEL_M
    positions, steps = starts[vertex_indices], directions[ray_indices]
    light = np.full(len(steps), OPEN_LIGHT + WINDOW_LIGHT)
    active_indices = np.arange(len(steps))
    for distance_m in np.arange(VOXEL_M, RAY_LENGTH_M, VOXEL_M):
        positions += steps
        hits = is_solid[tuple(positions.astype(int).T)]
        light[active_indices[hits]] = OPEN_LIGHT * min(distance_m / OCCLUSION_RANGE_M, 1)
        positions, steps, active_indices = positions[~hits], steps[~hits], active_indices[~hits]

    weights = cosines[vertex_indices, ray_indices]
    mean_light = np.bincount(vertex_indices, weights * light) / np.bincount(vertex_indices, weights)
    factor = (BASE_LIGHT + mean_light).clip(max=1)[:, None] ** (1 / GAMMA)
    return replace(mesh, colours=mesh.colours * factor)


def _sample_surface(mesh: Mesh) -> Array:
    """Return about twelve random points per voxel face of area."""
    corners = mesh.points[mesh.triangles]
    edges = corners[:, 1:] - corners[:, :1]
    areas_m2 = np.linalg.norm(np.cross(edges[:, 0], edges[:, 1]), axis=1) / 2
    corners = np.repeat(corners, np.ceil(12 * areas_m2 / VOXEL_M**2).astype(int), axis=0)
    weights = np.random.default_rng(1).dirichlet((1, 1, 1), len(corners))
    return to_array((corners * weights[..., None]).sum(axis=1))


def _sample_sphere(count: int) -> Array:
    """Return evenly distributed unit vectors, on a Fibonacci spiral."""
    z = (2 * np.arange(count) + 1) / count - 1
    angles, radii = np.arange(count) * np.pi * (3 - 5**0.5), (1 - z**2) ** 0.5
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles), z])
