"""Describes a cabin's windows to cabin_sunlight.glsl, for the presets without shadow maps.

The cabin is approximated by two side planes, a roof plane and the windscreen's plane. A point is
sunlit if its ray to the sun leaves through glass, and then misses the wing.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.render.aircraft.shadow_proxy import OVERSAMPLE, SIZE_PX, rasterize_triangles
from game.world.terrain import FloatArray

MARGIN_FACTOR = 1.2  # keeps the mask's border opaque, which clamping extends
SIDE_NORMAL_MIN_X = 0.6

type Vec4 = tuple[float, float, float, float]


class CabinWindows(NamedTuple):
    mask: NDArray[np.uint8]  # indexed [y, z or x]: side glass in channel 0, and the rest in 1
    uniforms: tuple[Vec4, Vec4, Vec4, Vec4]  # as named in aircraft_uniforms.glsl


# The mask is transparent everywhere, so a model with no glass has an open cockpit.
OPEN_COCKPIT = CabinWindows(
    np.full((1, 1, 2), 255, np.uint8), ((1, 100, 0, 0), (0, 1, 0, 100), (0, 0, 0, 1), (0, 0, 0, 0))
)


def build_cabin_windows(glass: FloatArray, exterior: FloatArray) -> CabinWindows:
    """Both arguments are positions in body axes, indexed [triangle, vertex, axis]."""
    normals = np.cross(glass[:, 1] - glass[:, 0], glass[:, 2] - glass[:, 0])
    areas, centroids = np.linalg.norm(normals, axis=1), glass.mean(axis=1)
    is_side = abs(normals[:, 0]) > SIDE_NORMAL_MIN_X * areas
    is_front = ~is_side & (normals[:, 1] > 0.3 * areas)
    if not (is_side.any() and is_front.any()):
        return OPEN_COCKPIT
    min_m, max_m = glass.min(axis=(0, 1)), glass.max(axis=(0, 1))
    centre_m, size_m = (min_m + max_m) / 2, float((max_m - min_m).max()) * MARGIN_FACTOR
    pixels = ((glass - centre_m) / size_m + 0.5) * SIZE_PX * OVERSAMPLE
    projections = pixels[is_side][..., [2, 1]], pixels[~is_side][..., :2]
    mask = np.dstack([rasterize_triangles(projection) for projection in projections])

    half_width_m = np.average(abs(centroids[is_side, 0]), weights=areas[is_side])
    normal = normals[is_front].sum(axis=0)
    normal /= np.linalg.norm(normal)
    offset_m = np.average(centroids[is_front] @ normal, weights=areas[is_front])
    return CabinWindows(
        (mask * 255).astype(np.uint8),
        (
            (half_width_m, max_m[2], 0.0, 0.0),
            (normal[0], normal[1], normal[2], offset_m),
            (centre_m[0], centre_m[1], centre_m[2], 1 / size_m),
            _measure_wing(exterior.reshape(-1, 3), min_m[2]),
        ),
    )


def _measure_wing(points: FloatArray, sill_z_m: float) -> Vec4:
    """Return the height, aft edge, front edge and half span of a wing above `sill_z_m`."""
    lateral_m = abs(points[:, 0])
    half_span_m = float(lateral_m.max())
    wing = points[(lateral_m > 0.5 * half_span_m) & (points[:, 2] > sill_z_m)]
    if not len(wing):
        return 0.0, 0.0, 0.0, 0.0
    aft_m, front_m = wing[:, 1].min(), wing[:, 1].max()
    return float(wing[:, 2].mean()), float(aft_m), float(front_m), half_span_m
