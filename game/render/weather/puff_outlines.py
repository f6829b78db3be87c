"""Fits two polygons to each cell of the puff atlas: one around the puff, and one inside its core.

A software renderer shades a transparent pixel like any other, and the core's depth rejects pixels.
"""

import numpy as np
from numpy.typing import NDArray

from game.render.shader_constants import PUFF_CORNER_COUNT, PUFF_OPACITY_GAIN
from game.world.grid import Mask, UInt8Array
from game.world.terrain import FloatArray

CELL_SIZE, COLUMN_COUNT, ROW_COUNT = 256, 4, 2
UNIT_RADIUS = 0.4 * CELL_SIZE  # in texels, as in cloud_billboard.glsl
MIN_OPACITY = 0.02  # A fainter texel may lie outside the outline.
_CORE_MARGIN = 0.03  # for the filtering of the atlas's second level
_SECTOR_RAD = 2 * np.pi / PUFF_CORNER_COUNT
_RAYS_PER_SECTOR = 32


def compute_opacities(atlas: UInt8Array) -> FloatArray:
    """Return the opacity of cloud_puff.frag at the largest level, indexed [cell, row, column]."""
    thickness = atlas[ROW_COUNT * CELL_SIZE :, :, 3].reshape(ROW_COUNT, CELL_SIZE, -1, CELL_SIZE)
    cells = thickness.transpose(0, 2, 1, 3).reshape(-1, CELL_SIZE, CELL_SIZE)
    return np.minimum((1 - (1 - np.arange(256) / 255) ** 4) * PUFF_OPACITY_GAIN, 1.0)[cells]


def fit_outlines(atlas: UInt8Array) -> FloatArray:
    """Return x and y of the outline, then of the core, indexed [cell, corner], anticlockwise."""
    radii = np.arange(0.5, CELL_SIZE / 2 - 1) / UNIT_RADIUS
    angles = np.arange(PUFF_CORNER_COUNT * _RAYS_PER_SECTOR) * (_SECTOR_RAD / _RAYS_PER_SECTOR)
    texels = np.outer(np.exp(1j * angles), radii) * UNIT_RADIUS + CELL_SIZE / 2 * (1 + 1j)
    opacities = compute_opacities(atlas)
    is_opaque = opacities[:, texels.imag.astype(int), texels.real.astype(int)] == 1
    cores = _inscribe_polygons(radii[is_opaque.argmin(axis=2)] - _CORE_MARGIN)
    outlines = np.array([_circumscribe_polygon(cell > MIN_OPACITY) for cell in opacities])
    return np.dstack([outlines.real, outlines.imag, cores.real, cores.imag])


def _circumscribe_polygon(is_inside: Mask) -> NDArray[np.complex128]:
    """Return the corners at which the tangents to the texels of `is_inside` meet."""
    y, x = (np.array(is_inside.nonzero()) + 0.5 - CELL_SIZE / 2) / UNIT_RADIUS
    normals = np.exp(1j * _SECTOR_RAD * np.arange(PUFF_CORNER_COUNT))
    distances = np.array([(x * normal.real + y * normal.imag).max() for normal in normals])
    offsets = (np.roll(distances, -1) - distances * np.cos(_SECTOR_RAD)) / np.sin(_SECTOR_RAD)
    return np.asarray(normals * (distances + 1j * offsets))


def _inscribe_polygons(limits: FloatArray) -> NDArray[np.complex128]:
    """Return complex corners whose edges stay within `limits`, which has a radius for each ray."""
    limits = limits.reshape(-1, PUFF_CORNER_COUNT, _RAYS_PER_SECTOR)
    angles = np.arange(_RAYS_PER_SECTOR) * (_SECTOR_RAD / _RAYS_PER_SECTOR)
    radii = limits[..., :1]
    edge_radii = np.sin(_SECTOR_RAD) / (
        np.sin(_SECTOR_RAD - angles) / radii + np.sin(angles) / np.roll(radii, -1, axis=1)
    )
    scales = (limits / edge_radii).min(axis=2)
    scales = np.minimum(scales, np.roll(scales, 1, axis=1))
    directions = np.exp(1j * _SECTOR_RAD * np.arange(PUFF_CORNER_COUNT))
    return np.asarray(radii[..., 0] * scales * directions)
