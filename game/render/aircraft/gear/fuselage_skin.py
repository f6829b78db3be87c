"""Finds the points on any model's fuselage where struts and cables attach."""

import numpy as np

from game.render.modelling.mesh import Array, X, Z, to_array

PROBE_HEIGHT_M = 0.35  # above the leg's hinge, which is inside the fuselage
CORNER_HEIGHT_M = 0.09  # above the belly, where the lower longeron is


class FuselageSkin:
    """Rays start inside the fuselage, so that they miss pods, steps and wing struts."""

    def __init__(self, triangles: Array, hinge_m: tuple[float, float, float]) -> None:
        self._triangles, self._hinge_m = triangles, hinge_m

    def locate_lower_corner(self, forward_m: float) -> Array:
        """Return the right one. Where the model has no skin, it is in line with the leg's hinge."""
        right_m, _, up_m = self._hinge_m
        belly = self._cast_ray(to_array([0.0, forward_m, up_m + PROBE_HEIGHT_M]), -Z)
        if belly is None:  # The belly has tapered to above the probe.
            belly = self._cast_ray(to_array([0.0, forward_m, up_m]), Z)
        if belly is None:
            return to_array([right_m, forward_m, up_m])
        corner = self._cast_ray(belly + CORNER_HEIGHT_M * Z, X)
        return belly if corner is None else corner

    def _cast_ray(self, origin: Array, direction: Array) -> Array | None:
        """Return the nearest hit. `direction` is perpendicular to y."""
        forward_m = self._triangles[..., 1] - origin[1]
        corners = self._triangles[(forward_m.min(axis=1) <= 0) & (forward_m.max(axis=1) >= 0)]
        bases = np.stack([corners[:, 1], corners[:, 2], corners[:, 0] - direction], axis=2)
        bases -= corners[:, 0, :, None]
        is_regular = abs(np.linalg.det(bases)) > 1e-9
        offsets = (origin - corners[is_regular, 0])[..., None]
        u, v, distances_m = np.linalg.solve(bases[is_regular], offsets)[..., 0].T
        is_hit = (u > -1e-4) & (v > -1e-4) & (u + v < 1 + 1e-4) & (distances_m > 0)
        return origin + distances_m[is_hit].min() * direction if is_hit.any() else None
