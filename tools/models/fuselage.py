"""A fuselage, lofted through a table of cross-sections, with its windows cut out."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from game.render.modelling.mesh import (
    Array,
    Colour,
    Mesh,
    interpolate_spline,
    join_meshes,
    make_tube,
    sample_circle,
    to_array,
)
from game.render.modelling.palette import GLASS, POLISHED_METAL, RUBBER
from tools.models.livery import LiveryAtlas, Mask, PaintScheme, Texels, wrap_offset
from tools.models.window_cutouts import split_mesh

RING_SEGMENTS = 28
RING_SPACING_M = 0.4
SEAL_WIDTH_M = 0.016
DENSITY_SCALE = 1.2  # of the texture: cameras come closer to the fuselage than to the wings


def paint_metal_skin(texels: Texels, frames: Mask, stringer_heights_m: Sequence[float]) -> None:
    """Draw riveted frames within `frames`, and a lap joint along each stringer."""
    girth_m = texels.z - texels.abs_x * np.sign(texels.z - 0.1)
    texels.draw_lap_joint(wrap_offset(texels.y, 0.8), girth_m, frames)
    texels.draw_rivets(wrap_offset(texels.y - 0.4, 0.8), girth_m, frames)
    for z_m in stringer_heights_m:
        texels.draw_lap_joint(texels.z - z_m, texels.y)


class Fuselage:
    """A fuselage's skin and glass.

    `sections` runs from nose to tail. Each row is a superellipse: y, half width, top, bottom, top
    exponent and bottom exponent. An exponent of 2 is an ellipse, and 8 is nearly a rectangle.
    """

    def __init__(
        self, atlas: LiveryAtlas, sections: ArrayLike, windows: Sequence[Array], scheme: PaintScheme
    ) -> None:
        self._sections = to_array(sections)[::-1]
        knots = self._sections[:, 0]
        stations = [knots[0]]
        for aft, fore in pairwise(knots):
            stations += list(np.linspace(aft, fore, 2 + int((fore - aft) / RING_SPACING_M))[1:])

        def paint_with_seals(texels: Texels) -> None:
            scheme(texels)
            for planes in windows:
                in_seal = np.ones_like(texels.faces_up)
                for a, b, c, offset in planes:
                    x, y, z = texels.x[in_seal], texels.y[in_seal], texels.z[in_seal]
                    in_seal[in_seal] = a * x + b * y + c * z + offset < SEAL_WIDTH_M
                texels.fill_colour(RUBBER, in_seal)

        self.skin = atlas.loft_painted(
            to_array([self.compute_ring(y) for y in stations]), paint_with_seals, DENSITY_SCALE
        )
        self.windows = windows
        panes = []
        for planes in windows:
            self.skin, pane, _ = split_mesh(self.skin, planes)
            panes.append(pane)
        self.glass = join_meshes(panes).apply_tint(GLASS)

    def compute_ring(self, y_m: float, inset_m: float = 0.0) -> Array:
        """Return the closed outline of the cross-section at `y_m`, starting at the bottom."""
        knots, rows = self._sections[:, 0], self._sections[:, 1:]
        section = interpolate_spline([y_m], knots, rows)[0]
        half_width, top, bottom, top_exponent, bottom_exponent = section - inset_m * to_array(
            [1, 1, -1, 0, 0]
        )
        down, right = sample_circle(RING_SEGMENTS)
        exponent = np.where(down < 0, top_exponent, bottom_exponent)
        # Between uniform angles and the superellipse's parameterization, so corners get more
        # points.
        right, down = (
            np.sign(v) * np.abs(v.round(9)) ** (2 / exponent) ** 0.5 for v in (right, down)
        )
        radius = (np.abs(right) ** exponent + np.abs(down) ** exponent) ** (-1 / exponent)
        z = (top + bottom) / 2 - down * radius * (top - bottom) / 2
        return np.column_stack([right * radius * half_width, np.full_like(z, y_m), z])

    def compute_side_point(self, y_m: float, z_m: float, inset_m: float = 0.0) -> Array:
        """Return the point of the right side at (`y_m`, `z_m`)."""
        right_half = self.compute_ring(y_m, inset_m)[: RING_SEGMENTS // 2 + 1]
        return to_array([np.interp(z_m, right_half[:, 2], right_half[:, 0]), y_m, z_m])

    def make_door_handle(self, y_m: float, z_m: float) -> Mesh:
        """Return a handle on the right side."""
        offsets = to_array([(-0.01, 0.05, 0), (0.028, 0.04, 0), (0.026, -0.08, 0)])
        path = self.compute_side_point(y_m, z_m) + offsets
        return make_tube(path, [0.014, 0.011, 0.006], POLISHED_METAL, 4)

    def compute_top_line(self, fore_m: float, aft_m: float) -> Array:
        """Return points along the top centre line, for a windscreen's centre post."""
        return to_array(
            [self.compute_ring(y)[RING_SEGMENTS // 2] for y in np.linspace(fore_m, aft_m, 6)]
        )

    def make_lining(self, fore_m: float, aft_m: float, tint: Colour) -> Mesh:
        """Return the inward-facing skin between `fore_m` and `aft_m`."""
        end_planes = to_array([(0, 1, 0, -fore_m), (0, -1, 0, aft_m)])
        return split_mesh(self.skin, end_planes)[1].flip_faces().apply_tint(tint)
