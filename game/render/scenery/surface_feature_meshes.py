"""Outcrop, talus and driftwood meshes, in metres.

x is along the slope or the shore, y is uphill or inland, and z is the height above the terrain, on
which the shaders drape each vertex.
"""

import itertools

import numpy as np
from numpy.typing import NDArray
from panda3d.core import Geom

from game.render.meshes import make_geom, make_grid_indices

Float64Array = NDArray[np.float64]

_BLOCK_SIDE_COUNT = 5
_LOG_SIDE_COUNT = 5
_OUTCROP_BURIAL_M = 2.5


def build_outcrop(seed: int, block_count: int) -> Geom:
    """Build tiers of blocks, largest first. On a slope of 45°, their tops are level ledges."""
    rng = np.random.default_rng([1, seed])
    blocks = []
    for index in range(block_count):
        size = 1 / (1 + 0.13 * index)
        radii_m = rng.uniform(8.0, 13.0) * size, rng.uniform(3.4, 4.8) * size
        tier_m = 4.2 * rng.integers(-1, 2) if index else 0.0
        rings = _build_block_rings(rng, *radii_m)
        rings[..., 2] = 0.75 * radii_m[1] * rings[..., 2] - rings[..., 1]
        rings[0, :, 2] = np.minimum(rings[1, :, 2], 0.0) - _OUTCROP_BURIAL_M
        centre_m = rng.uniform(-8.0, 8.0) * min(index, 1), tier_m, 0.0
        blocks.append(rings + centre_m)
    return _merge_blocks(blocks)


def build_talus(seed: int, block_count: int) -> Geom:
    """Build a trail of fallen blocks, which coarsens downhill."""
    rng = np.random.default_rng([2, seed])
    blocks = []
    for index in range(block_count):
        radius_m = 1.5 / (1 + index) ** 0.4 * rng.uniform(0.7, 1.0)
        rings = _build_block_rings(rng, radius_m, radius_m * rng.uniform(0.65, 1.0))
        rings[..., 2] = radius_m * (0.75 * rings[..., 2] - rng.uniform(0.1, 0.3))
        rings[1:, :, 2] -= rng.uniform(0.0, 0.6) * rings[1:, :, 1]
        centre_m = rng.normal(0.0, 4.5), rng.uniform(-8.0, 13.0) - 4 * radius_m, 0.0
        blocks.append(rings + centre_m)
    return _merge_blocks(blocks)


def build_driftwood(seed: int) -> Geom:
    """Build a half-buried trunk with its roots and branches, and loose sticks beside it."""
    rng = np.random.default_rng([3, seed])
    trunk = _make_limb_path(rng, -3.5 + 0j, rng.uniform(7.0, 11.0), 0.0, 5)
    limbs = [(trunk, 0.19, 0.0)]
    for angle in (-2.2, -1.5, 1.6, 2.4):
        limbs.append((_make_limb_path(rng, trunk[0], rng.uniform(0.7, 1.4), angle, 4), 0.07, 0.17))
    for start, side in zip(trunk[1:4], (1, -1, 1), strict=True):
        path = _make_limb_path(rng, start, rng.uniform(1.2, 2.4), side * rng.uniform(0.4, 0.8), 3)
        limbs.append((path, 0.055, 0.14))
    for _ in range(4):
        start = complex(rng.uniform(-8.0, 5.0), rng.uniform(-1.6, 1.6))
        path = _make_limb_path(rng, start, rng.uniform(1.2, 3.6), rng.normal(0.0, 0.45), 3)
        limbs.append((path, rng.uniform(0.04, 0.09), 0.0))
    triangles, vertices, normals = zip(*itertools.starmap(_build_limb, limbs), strict=True)
    starts = np.cumsum([0, *map(len, vertices)])
    return make_geom(
        np.vstack([faces + starts[index] for index, faces in enumerate(triangles)]),
        np.vstack(vertices),
        normal=np.vstack(normals),
    )


def _build_block_rings(rng: np.random.Generator, width: float, depth: float) -> Float64Array:
    """Return a block's base, shoulder and top, [ring, corner, axis]. Its height is about 1."""
    turns = (np.arange(_BLOCK_SIDE_COUNT) + rng.uniform(-0.22, 0.22, _BLOCK_SIDE_COUNT)) / (
        _BLOCK_SIDE_COUNT
    )
    outline = np.exp(2j * np.pi * (turns + rng.random()))
    shape = (3, _BLOCK_SIDE_COUNT)
    rings = outline * np.array([[1.08], [1.0], [0.78]]) * rng.uniform(0.92, 1.08, shape)
    heights = np.array([[0.0], [0.72], [1.0]]) + rng.uniform(-0.2, 0.2, shape) * [[0], [1], [0.3]]
    heights += rng.uniform(-0.15, 0.15) * rings.real * [[0], [1], [1]]
    return np.stack([rings.real * width, rings.imag * depth, heights], axis=-1)


def _merge_blocks(blocks: list[Float64Array]) -> Geom:
    """Faces share vertices: outcrop.frag derives each face's normal from its position."""
    top = 2 * _BLOCK_SIDE_COUNT
    cap = [(top, top + k, top + k + 1) for k in range(1, _BLOCK_SIDE_COUNT - 1)]
    faces = np.vstack([_make_tube_indices(3, _BLOCK_SIDE_COUNT), cap])
    starts = np.arange(len(blocks))[:, None, None] * 3 * _BLOCK_SIDE_COUNT
    return make_geom(starts + faces, np.reshape(blocks, (-1, 3)))


def _make_tube_indices(ring_count: int, side_count: int) -> NDArray[np.intp]:
    rings, sides = np.divmod(make_grid_indices(ring_count, side_count + 1), side_count + 1)
    return np.asarray(rings * side_count + sides % side_count, np.intp)


def _make_limb_path(
    rng: np.random.Generator, start: complex, length_m: float, angle: float, point_count: int
) -> NDArray[np.complex128]:
    angles = angle + rng.normal(0.0, 0.14 + 0.3 / length_m, point_count - 1)
    steps = np.exp(1j * angles) * (length_m / (point_count - 1))
    return np.asarray(start + np.append(0, steps.cumsum()))


def _build_limb(
    path: NDArray[np.complex128], radius_m: float, rise_m: float
) -> tuple[NDArray[np.intp], Float64Array, Float64Array]:
    """Return the triangles, vertices and normals of a tapered tube, closed at both ends."""
    across = 1j * np.gradient(path)
    across /= np.abs(across)
    indices = np.arange(-1, len(path) + 1).clip(0, len(path) - 1)
    fractions = indices[:, None] / (len(path) - 1)
    radii_m = radius_m * (1 - 0.72 * fractions**1.5)
    axis_heights_m = 0.35 * radii_m + rise_m * fractions
    radii_m[[0, -1]] = 0.0
    circle = np.exp(2j * np.pi * np.arange(_LOG_SIDE_COUNT) / _LOG_SIDE_COUNT)
    outward = across[indices, None] * circle.real
    normals = np.stack(np.broadcast_arrays(outward.real, outward.imag, circle.imag), axis=-1)
    axis = np.column_stack([path.real[indices], path.imag[indices], axis_heights_m])
    vertices = axis[:, None] + normals * radii_m[..., None]
    return (
        _make_tube_indices(len(indices), _LOG_SIDE_COUNT),
        vertices.reshape(-1, 3),
        normals.reshape(-1, 3),
    )
