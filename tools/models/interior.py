"""The cabin's lining, doors and fixed fittings, which are visible only from the cockpit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from game.render.modelling.mesh import (
    Array,
    Colour,
    Mesh,
    X,
    Y,
    Z,
    join_meshes,
    loft_rings,
    make_box,
    make_ellipsoid,
    make_polygon,
    make_revolved_mesh,
    make_tube,
    parse_colour,
    scale_colour,
    to_array,
)
from game.render.modelling.palette import BLACK, POLISHED_METAL, SIGNAL_RED, STEEL
from tools.models.fuselage import Fuselage
from tools.models.tiles import Finish
from tools.models.window_cutouts import chain_edges, split_mesh

LINING_INSET_M = 0.02
LINING_SPACING_M = 0.2
LAMP_LENS = parse_colour("fff4d2", 0.6)


class CabinStyle(NamedTuple):
    headliner: Finish  # everything above the window sills
    wall: Finish
    door: Finish
    floor: Finish
    seat: Finish
    accent_tint: Colour  # seat bolsters, armrests and piping
    frame_tint: Colour  # window frames and ribs
    belt_tint: Colour


@dataclass(frozen=True)
class Interior:
    """Builds fittings on the right wall. Positions on it are (y, z)."""

    fuselage: Fuselage
    style: CabinStyle
    fore_m: float
    aft_m: float
    floor_m: float
    sill_m: float

    def compute_wall_point(self, y_m: float, z_m: float, offset_m: float = 0.0) -> Array:
        """Return the point that is `offset_m` inboard of the lining."""
        return self.fuselage.compute_side_point(y_m, z_m, LINING_INSET_M) - offset_m * X

    def compute_roof_point(self, x_m: float, y_m: float, offset_m: float = 0.0) -> Array:
        ring = self._compute_ring(y_m)
        top = ring[len(ring) // 4 : 3 * len(ring) // 4 + 1][::-1]
        return to_array([x_m, y_m, np.interp(x_m, top[:, 0], top[:, 2]) - offset_m])

    def make_shell(self) -> Mesh:
        """Return the lining with its window frames, the floor and both bulkheads."""
        style = self.style
        ring_count = round((self.fore_m - self.aft_m) / LINING_SPACING_M) + 1
        stations_m = np.linspace(self.aft_m, self.fore_m, ring_count)
        rings = [self._compute_ring(y_m) for y_m in stations_m]
        lining = split_mesh(loft_rings(rings).flip_faces(), _make_half_space(self.floor_m - 0.03))[
            0
        ]
        meshes = []
        for planes in self.fuselage.windows:
            lining, _, edges = split_mesh(lining, planes)
            for path in chain_edges(edges):
                meshes.append(make_tube(path, 0.0085, style.frame_tint, 5))
        upper, lower, _ = split_mesh(lining, _make_half_space(self.sill_m - 0.04))
        floor_edge = to_array([self.compute_wall_point(y, self.floor_m, -0.01) for y in stations_m])
        floor = loft_rings(
            [floor_edge * [fraction, 1, 1] for fraction in np.linspace(-1, 1, 7)]
        ).orient_toward(Z)
        meshes += [
            style.headliner.apply_to(upper),
            style.wall.apply_to(lower),
            style.floor.apply_to(floor, (Y, X)),
            style.wall.apply_to(make_polygon(rings[0], Y, BLACK), (X, Z)),
            make_polygon(rings[-1], -Y, BLACK),
            self.make_wall_tube(
                [(y_m, self.sill_m - 0.04) for y_m in stations_m[::2]], 0.01, style.accent_tint
            ).add_mirror_image(),
        ]
        return join_meshes(meshes)

    def make_wall_tube(
        self, path: Sequence[tuple[float, float]], radius_m: float, tint: Colour
    ) -> Mesh:
        points = [self.compute_wall_point(y_m, z_m, 0.6 * radius_m) for y_m, z_m in path]
        return make_tube(points, radius_m, tint, 5)

    def make_rib(self, y_m: float, min_z_m: float, tint: Colour, radius_m: float = 0.012) -> Mesh:
        """Return a frame around the part of the cross-section that is above `min_z_m`."""
        ring = self._compute_ring(y_m)
        ends = self.compute_wall_point(y_m, min_z_m) * [[1, 1, 1], [-1, 1, 1]]
        path = np.vstack([ends[0], ring[ring[:, 2] > min_z_m + 0.01], ends[1]])
        return make_tube(path, radius_m, tint, 4, 1.6)

    def make_door(self, fore_m: float, aft_m: float) -> Mesh:
        """Return a padded door panel with its armrest, latch, window catch and map pocket."""
        style, to_wall = self.style, self.compute_wall_point
        top_m, bottom_m = self.sill_m - 0.075, self.floor_m + 0.07
        y_values, z_values = np.linspace(aft_m, fore_m, 4), np.linspace(bottom_m, top_m, 4)
        panel = loft_rings([[to_wall(y, z, 0.012) for y in y_values] for z in z_values])
        meshes = [style.door.apply_to(panel.orient_toward(-X))]
        paths = [[(float(y), z) for y in y_values] for z in (top_m, bottom_m)]
        paths += [[(y, float(z)) for z in z_values] for y in (aft_m, fore_m)]
        for path in paths:
            meshes.append(self.make_wall_tube(path, 0.011, style.accent_tint))

        def get_y_m(fraction: float) -> float:
            return aft_m + fraction * (fore_m - aft_m)

        length_m = fore_m - aft_m
        armrest = to_wall(get_y_m(0.3), top_m - 0.15, 0.035)
        pocket = to_wall(get_y_m(0.55), top_m - 0.4, 0.025)
        latch = to_wall(get_y_m(0.68), top_m - 0.075, 0.014)
        catch = to_wall(get_y_m(0.45), self.sill_m + 0.005, 0.018)
        handle_path = latch + to_array([(0, 0.03, 0), (-0.028, 0.02, 0), (-0.03, -0.07, 0.008)])
        meshes += [
            make_box(armrest, (0.036, 0.21 * length_m, 0.022), style.accent_tint, 0.016),
            make_box(pocket, (0.018, 0.24 * length_m, 0.08), scale_colour(style.door.tint, 0.7)),
            make_box(latch, (0.004, 0.062, 0.028), BLACK),
            make_tube(handle_path, [0.011, 0.008, 0.006], POLISHED_METAL, 5),
            make_ellipsoid(handle_path[-1], [0.011] * 3, SIGNAL_RED, segments=6),
            make_box(catch, (0.006, 0.022, 0.016), STEEL),
            make_tube(
                [catch - 0.008 * X, catch + to_array([-0.02, -0.05, 0.02])],
                0.005,
                POLISHED_METAL,
                4,
            ),
        ]
        for fraction in (0.12, 0.8):
            hinge = to_wall(fore_m + 0.025, top_m + fraction * (bottom_m - top_m), 0.004)
            meshes.append(make_box(hinge, (0.007, 0.018, 0.03), STEEL))
        return join_meshes(meshes)

    def make_vent(self, y_m: float, z_m: float) -> Mesh:
        centre = self.compute_wall_point(y_m, z_m, -0.006)
        housing = [(0, 0.03), (0.022, 0.027), (0.03, 0.017)]
        return make_revolved_mesh(centre, -X, housing, POLISHED_METAL, 8) + make_ellipsoid(
            centre - 0.026 * X, [0.017] * 3, BLACK, segments=6
        )

    def make_dome_light(self, y_m: float) -> Mesh:
        centre = self.compute_roof_point(0, y_m, 0.008)
        base = make_box(centre, (0.05, 0.075, 0.012), self.style.frame_tint, 0.01)
        return base + make_ellipsoid(centre - 0.012 * Z, (0.036, 0.056, 0.018), LAMP_LENS, 3)

    def make_visor(self, x_m: float, y_m: float) -> Mesh:
        """Return a sun visor that is folded against the roof, hinged at `y_m`."""
        hinge = self.compute_roof_point(x_m, y_m, 0.03)
        visor = make_box(hinge - 0.06 * Y, (0.14, 0.06, 0.008), self.style.accent_tint, 0.007)
        rod = hinge + to_array([(-0.15, 0, 0), (0.15, 0, 0), (0.16, 0, 0.04)])
        return visor + make_tube(rod, 0.004, POLISHED_METAL, 4)

    def make_grab_handle(self, y_m: float, z_m: float, tint: Colour) -> Mesh:
        offsets = [(-0.07, 0, 0), (-0.05, -0.025, 0.035), (0.05, -0.025, 0.035), (0.07, 0, 0)]
        path = [self.compute_wall_point(y_m + y, z_m + z, inset_m) for y, z, inset_m in offsets]
        return make_tube(path, 0.008, tint, 5)

    def make_floor_rails(self, x_values_m: Sequence[float], fore_m: float, aft_m: float) -> Mesh:
        half_size = (0.012, (fore_m - aft_m) / 2, 0.008)
        return join_meshes(
            [
                make_box((x_m, (fore_m + aft_m) / 2, self.floor_m), half_size, STEEL)
                for x_m in x_values_m
            ]
        )

    def _compute_ring(self, y_m: float) -> Array:
        return self.fuselage.compute_ring(y_m, LINING_INSET_M)


def _make_half_space(z_m: float) -> Array:
    """Return the half-space below `z_m`, as planes for `split_mesh`."""
    return to_array([(0, 0, 1, -z_m)])
