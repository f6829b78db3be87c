"""Wings, tailplanes and fins, with their control surfaces."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from game.render.modelling.materials import MaterialName
from game.render.modelling.mesh import (
    Array,
    Colour,
    Mesh,
    X,
    Y,
    Z,
    interpolate_spline,
    join_meshes,
    loft_rings,
    make_ellipsoid,
    make_polygon,
    make_revolved_mesh,
    make_transform,
    make_tube,
    parse_colour,
    to_array,
)
from game.render.modelling.palette import (
    BLACK,
    POLISHED_METAL,
    PORT_LIGHT,
    SIDES,
    SIGNAL_RED,
    STARBOARD_LIGHT,
)
from tools.models.glb import Part
from tools.models.livery import LiveryAtlas, PaintScheme, Texels, wrap_offset
from tools.models.registration import Decal, make_wing_decal
from tools.models.window_cutouts import split_mesh

AIR_BRAKE_OFFSET_M = 0.008  # above the skin
GAP_M = 0.012
FLATNESS_TOLERANCE_M = 0.012
AIR_BRAKE_UNDERSIDE = parse_colour("d8301c", 0.5)


@dataclass(frozen=True)
class LoftedSurface:
    """A lifting surface. Each row of `outline` is (span, leading edge y, trailing edge y)."""

    outline: ArrayLike
    hinge_y_m: float
    z_m: float
    thickness: float  # as a fraction of the chord, like `camber`
    scheme: PaintScheme
    tint: Colour  # of the end caps
    camber: float = 0.0
    dihedral_deg: float = 0.0  # 90 for a fin
    has_straight_edges: bool = False
    material: MaterialName = "painted_metal"
    hinge_sweep: float = 0.0  # metres aft per metre of span; `hinge_y_m` is at zero span

    @cached_property
    def stations_m(self) -> Array:
        """The spans in `outline`, plus the midpoints where the edges are curved."""
        knots = to_array(self.outline)[:, 0]
        midpoints = (knots[:-1] + knots[1:]) / 2
        linear_edges = (to_array(self.outline)[:-1, 1:] + to_array(self.outline)[1:, 1:]) / 2
        deviations_m = np.abs(
            to_array([self.compute_edges_m(span_m) for span_m in midpoints]) - linear_edges
        ).max(axis=1)
        return np.sort(np.append(knots, midpoints[deviations_m > FLATNESS_TOLERANCE_M]))

    def compute_edges_m(self, span_m: float) -> Array:
        knots, edges = to_array(self.outline)[:, 0], to_array(self.outline)[:, 1:]
        if self.has_straight_edges:
            return to_array([np.interp(span_m, knots, edge) for edge in edges.T])
        return to_array(interpolate_spline([span_m], knots, edges)[0])

    def compute_points(self, span_m: float, y_m: ArrayLike, face: float = 0.0) -> Array:
        """Return NACA section points on the right half. `face` is 1 (top), -1 (bottom) or 0."""
        leading_y, trailing_y = self.compute_edges_m(span_m)
        chord = leading_y - trailing_y
        t = np.clip((leading_y - to_array(y_m)) / chord, 0, 1)
        half_thickness = 1.4845 * t**0.5 - 0.63 * t - 1.758 * t**2 + 1.4215 * t**3 - 0.5075 * t**4
        camber_line = 1 - ((t - 0.4) / np.where(t < 0.4, 0.4, 0.6)) ** 2
        tip_taper = min(1.0, (self.stations_m[-1] - span_m) / (chord * self.thickness))
        height_m = chord * (
            self.camber * camber_line
            + face * self.thickness * half_thickness * (tip_taper * (2 - tip_taper)) ** 0.5
        )
        cos, sin = np.cos(np.radians(self.dihedral_deg)), np.sin(np.radians(self.dihedral_deg))
        x, z = span_m * cos - height_m * sin, self.z_m + span_m * sin + height_m * cos
        return np.stack([x, leading_y - t * chord, z], axis=-1)

    def make_fixed_mesh(self, atlas: LiveryAtlas) -> Mesh:
        """Return the part ahead of the hinge line."""
        fractions = 1 - np.cos(np.linspace(0, np.pi / 2, 9))
        rings = []
        for span_m in self.stations_m:
            leading_y, trailing_y = self.compute_edges_m(span_m)
            hinge_y = self.hinge_y_m - self.hinge_sweep * span_m
            if leading_y > hinge_y:
                y = leading_y + fractions * (max(trailing_y, hinge_y) - leading_y)
                rings.append(self._compute_section(span_m, y))
        spar = np.vstack([to_array(rings)[:, 0], to_array(rings)[::-1, -1]])
        skin = self._make_capped_mesh(atlas, to_array(rings))
        return skin + make_polygon(spar, -Y, self.tint).apply_material(self.material)

    def make_trailing_mesh(self, atlas: LiveryAtlas, start_m: float, end_m: float) -> Mesh:
        """Return the part behind the hinge line, between the spans `start_m` and `end_m`."""
        inner_stations_m = [span_m for span_m in self.stations_m if start_m < span_m < end_m]
        rings = []
        for span_m in (start_m, *inner_stations_m, end_m):
            leading_y, trailing_y = self.compute_edges_m(span_m)
            front_y = min(leading_y, self.hinge_y_m - self.hinge_sweep * span_m)
            y = front_y + to_array([0, 0.06, 0.5, 0.97, 1]) * (
                min(trailing_y, front_y - 1e-3) - front_y
            )
            top, bottom = self.compute_points(span_m, y, 1), self.compute_points(span_m, y, -1)
            nose = self.compute_points(span_m, front_y + np.linalg.norm(top[0] - bottom[0]) / 2)
            rings.append(np.vstack([top[::-1], nose, bottom]))
        return self._make_capped_mesh(atlas, to_array(rings))

    def make_root_covers(self, tint: Colour) -> Mesh:
        """Return covers for both wing roots, which are visible inside the cabin."""
        root_m = self.stations_m[0]
        leading_y, trailing_y = self.compute_edges_m(root_m)
        y = leading_y + (1 - np.cos(np.linspace(0, np.pi / 2, 12))) * (trailing_y - leading_y)
        rib = self._compute_section(root_m, y) - 0.006 * (X + Z)
        return (
            loft_rings([rib, rib + 0.07 * X], tint) + make_polygon(rib, -X, tint)
        ).add_mirror_image()

    def make_hinge(self, start_m: float, end_m: float, side: int) -> Array:
        inner, outer = (
            self.compute_points(span_m, self.hinge_y_m) * [side, 1, 1]
            for span_m in (start_m, end_m)
        )
        return make_transform(inner, (outer - inner) * side)

    def _compute_section(self, span_m: float, y_m: Array) -> Array:
        """Return points forward along the top, then back along the bottom. `y_m` runs aft."""
        top = self.compute_points(span_m, y_m[::-1], 1)
        return np.vstack([top, self.compute_points(span_m, y_m[1:], -1)])

    def _make_capped_mesh(self, atlas: LiveryAtlas, rings: Array) -> Mesh:
        def paint_with_gap(texels: Texels) -> None:
            self.scheme(texels)
            span_m = np.hypot(texels.x, texels.z - self.z_m)
            hinge_offset_m = texels.y - self.hinge_y_m + self.hinge_sweep * span_m
            texels.draw_seam(hinge_offset_m, darkening=0.55)
            # Darken the control surfaces, to distinguish them from the fixed part.
            texels.apply_shading(np.where(hinge_offset_m < 0, 0.94, 1.0))

        outward = rings[-1].mean(axis=0) - rings[0].mean(axis=0)
        caps = make_polygon(rings[0], -outward, self.tint)
        caps += make_polygon(rings[-1], outward, self.tint)
        return (atlas.loft_painted(rings, paint_with_gap) + caps).apply_material(self.material)


def make_wings(
    atlas: LiveryAtlas,
    surface: LoftedSurface,
    breaks_m: tuple[float, float, float],
    struts: Mesh,
    decal: Decal,
) -> list[Part]:
    """Return both wings. `breaks_m` is the spans of (flap start, aileron start, aileron end)."""
    root_m, tip_m = surface.stations_m[[0, -1]]
    flap_m, aileron_m, end_m = breaks_m
    # Both wings share one area of the texture.
    skin = surface.make_fixed_mesh(atlas)
    right_wing = skin + struts + surface.make_trailing_mesh(atlas, root_m, flap_m)
    right_wing += surface.make_trailing_mesh(atlas, end_m, tip_m)
    filler = surface.compute_points(root_m + 0.45, surface.compute_edges_m(root_m)[0] - 0.45, 1)
    filler_profile = [(-0.01, 0.045), (0.018, 0.042), (0.022, 0)]
    right_wing += make_revolved_mesh(filler, Z, filler_profile, SIGNAL_RED, 6)
    spans_m = {"flap": (flap_m, aileron_m), "aileron": (aileron_m, end_m)}
    control_meshes = {
        kind: surface.make_trailing_mesh(atlas, inner_m + GAP_M, outer_m - GAP_M)
        for kind, (inner_m, outer_m) in spans_m.items()
    }
    parts = []
    for name, side in SIDES.items():
        mesh = right_wing.mirror_to_side(side)
        if side < 0:
            pitot = surface.compute_points(0.6 * tip_m + 0.3, surface.hinge_y_m + 0.9, -1) * [
                side,
                1,
                1,
            ]
            pitot_path = pitot + to_array([(0, 0, 0.02), (0, 0.03, -0.11), (0, 0.26, -0.12)])
            mesh += make_tube(pitot_path, [0.012, 0.01, 0.006], POLISHED_METAL, 4)
        lamp = surface.compute_points(tip_m - 0.02, surface.compute_edges_m(tip_m)[0] - 0.06)
        lamp *= [side, 1, 1]
        mesh += make_ellipsoid(
            lamp, (0.03, 0.07, 0.03), STARBOARD_LIGHT if side > 0 else PORT_LIGHT, segments=6
        )
        children = [
            Part(
                f"{kind}_{name}",
                control_mesh.mirror_to_side(side),
                surface.make_hinge(*spans_m[kind], side),
            )
            for kind, control_mesh in control_meshes.items()
        ]
        children.append(make_wing_decal(skin.mirror_to_side(side), decal, name))
        children.append(_make_air_brake(surface, skin, aileron_m, name, side))
        kit = _make_short_field_kit(surface, breaks_m).mirror_to_side(side)
        children.append(Part(f"upgrade_short_field_{name}", kit))
        parts.append(
            Part(f"wing_{name}", mesh, make_transform((root_m * side, 0, surface.z_m)), children)
        )
    return parts


def _make_short_field_kit(surface: LoftedSurface, breaks_m: tuple[float, float, float]) -> Mesh:
    """Return the right wing's leading-edge slats, and a fence at each end of its aileron."""
    flap_m, aileron_m, end_m = breaks_m
    brackets_m = np.linspace(flap_m + 0.3, 0.94 * end_m, 4)
    slat_points = [
        surface.compute_points(span_m, surface.compute_edges_m(span_m)[0])
        + to_array([0, 0.15, 0.01])
        for span_m in brackets_m
    ]
    meshes = [
        make_tube([slat_point, slat_point - 0.2 * Y], 0.014, BLACK, 4) for slat_point in slat_points
    ]
    for inner, outer in itertools.pairwise(slat_points):
        path = inner + np.outer([0.01, 0.02, 0.98, 0.99], outer - inner)
        meshes.append(make_tube(path, [0.002, 0.045, 0.045, 0.002], POLISHED_METAL, 8, 2.3))
    for span_m in (aileron_m + 0.05, brackets_m[-1]):
        top = surface.compute_points(
            span_m, np.linspace(surface.compute_edges_m(span_m)[0], surface.hinge_y_m, 6), 1
        )
        outline = np.vstack([top[[0, -1]], top[:0:-1] + 0.15 * Z])
        meshes += [make_polygon(outline, X, BLACK), make_polygon(outline, -X, BLACK)]
    return join_meshes(meshes)


def _make_air_brake(
    surface: LoftedSurface, skin: Mesh, outer_m: float, name: str, side: int
) -> Part:
    """Return a hinged panel ahead of the flap, cut from `skin` so that its paint matches."""
    inner_m = outer_m * 0.42
    fore_m, aft_m = surface.hinge_y_m + 0.42, surface.hinge_y_m + 0.14
    planes = to_array(
        [(-1, 0, 0, inner_m), (1, 0, 0, -outer_m), (0, 1, 0, -fore_m), (0, -1, 0, aft_m)]
    )
    upper_skin = skin.select_triangles((skin.normals[skin.triangles, 2] > 0.5).all(axis=1))
    top = split_mesh(upper_skin, planes)[1].move_to(AIR_BRAKE_OFFSET_M * Z)
    top = replace(top, colours=top.colours * [0.95, 0.95, 0.95, 1])
    mesh = top + top.flip_faces().apply_tint(AIR_BRAKE_UNDERSIDE)
    inner, outer = (
        surface.compute_points(span_m, fore_m, 1) * [side, 1, 1] for span_m in (inner_m, outer_m)
    )
    return Part(
        f"air_brake_{name}",
        mesh.mirror_to_side(side),
        make_transform(inner, (outer - inner) * side),
    )


def make_tail(
    atlas: LiveryAtlas, tailplane: LoftedSurface, fin: LoftedSurface
) -> tuple[Mesh, list[Part]]:
    """Return the fixed tail's mesh, and the elevator and rudder parts."""
    elevator = tailplane.make_trailing_mesh(
        atlas, *tailplane.stations_m[[0, -1]]
    ).add_mirror_image()
    rudder = fin.make_trailing_mesh(atlas, *fin.stations_m[[0, -1]])
    return tailplane.make_fixed_mesh(atlas).add_mirror_image() + fin.make_fixed_mesh(atlas), [
        Part("elevator", elevator, make_transform((0, tailplane.hinge_y_m, tailplane.z_m), X)),
        Part(
            "rudder",
            rudder,
            make_transform((0, fin.hinge_y_m, fin.z_m), X, Z - fin.hinge_sweep * Y),
        ),
    ]


def paint_metal(texels: Texels, position_m: Array, spar_y_m: float) -> None:
    """Draw the panel seams, rivets and inspection covers of a stressed metal wing."""
    texels.draw_ribs(position_m, 0.42, 0.035)
    texels.draw_rivets(wrap_offset(position_m, 0.42), texels.y)
    texels.draw_seam(wrap_offset(position_m - 0.022, 1.26), darkening=0.22)
    texels.draw_lap_joint(texels.y - spar_y_m, position_m)
    cover_offset_m = wrap_offset(position_m - 0.63, 1.26)
    texels.draw_hatch(cover_offset_m, texels.y - spar_y_m + 0.3, (0.07, 0.07), ~texels.faces_up)


def make_lift_strut(
    surface: LoftedSurface, attachment: Sequence[float], span_m: float, y_m: float, tint: Colour
) -> Mesh:
    """Return the right wing's streamlined strut. Its thickness increases with the wingspan."""
    return make_tube(
        [to_array(attachment), surface.compute_points(span_m, y_m)],
        surface.stations_m[-1] ** 1.5 / 600,
        tint,
        6,
        2.3,
    )
