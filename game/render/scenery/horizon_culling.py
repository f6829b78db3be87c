"""Finds the terrain patches that nearer terrain hides. The test is conservative."""

import math

import numpy as np

from game.common.coordinates import Vector
from game.render.scenery.instancing import InstanceArray
from game.world.grid import Mask

_SECTOR_COUNT = 256
_SECTOR_RAD = math.tau / _SECTOR_COUNT
_SECTOR_OFFSETS = np.arange(-9, 10)[:, None]
_RING_RADII_M = 300.0 * 1.5 ** np.arange(12)


def find_hidden_boxes(boxes: InstanceArray, camera: Vector, margin_m: float) -> Mask:
    """Return which `boxes` are hidden from every position within `margin_m` of `camera`.

    `boxes` is 6 × n: the centres, then the half sizes. Each is square in plan, and the terrain in
    it is solid below the box.
    """
    east_m, north_m, up_m = boxes[:3] - np.array(camera, np.float32)[:, None]
    half_size_m, half_height_m = boxes[3], boxes[5] + margin_m
    distances_m = np.hypot(east_m, north_m) + 1e-3
    outer_radius_m = half_size_m * math.sqrt(2) + margin_m
    near_m, far_m = np.maximum(distances_m - outer_radius_m, 1.0), distances_m + outer_radius_m
    bearings = np.arctan2(east_m, north_m) / _SECTOR_RAD
    sectors = np.rint(bearings).astype(np.intp) + _SECTOR_OFFSETS
    offsets_rad = np.abs(sectors - bearings) * _SECTOR_RAD
    sectors %= _SECTOR_COUNT

    # horizons[ring, sector] is a slope below which the terrain within that ring blocks every ray.
    bottom_m = up_m - half_height_m
    floors = np.minimum(bottom_m / near_m, bottom_m / far_m)
    is_covered = offsets_rad + _SECTOR_RAD / 2 < (half_size_m - margin_m) / distances_m
    horizons = np.full((len(_RING_RADII_M) + 2, _SECTOR_COUNT), -np.inf, np.float32)
    indices = (_RING_RADII_M.searchsorted(far_m) + 1) * _SECTOR_COUNT + sectors
    values = np.broadcast_to(floors, indices.shape)[is_covered]
    np.maximum.at(horizons.ravel(), indices[is_covered], values)
    horizons = np.maximum.accumulate(horizons)

    top_m = up_m + half_height_m
    ceilings = np.maximum(top_m / near_m, top_m / far_m)
    half_widths_rad = np.arcsin(np.minimum(outer_radius_m / distances_m, 1.0))
    is_spanned = offsets_rad - _SECTOR_RAD / 2 < half_widths_rad
    is_exposed = is_spanned & (horizons[_RING_RADII_M.searchsorted(near_m), sectors] < ceilings)
    is_too_wide = half_widths_rad > _SECTOR_OFFSETS.max() * _SECTOR_RAD
    return np.asarray(~(is_exposed.any(axis=0) | is_too_wide))
