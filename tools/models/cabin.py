"""Assembles a cabin twice: in detail for the cockpit view, and plainly for the exterior views."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PIL import Image

from game.render.modelling.materials import ImageName
from game.render.modelling.mesh import (
    Array,
    Colour,
    Mesh,
    X,
    Y,
    Z,
    join_meshes,
    make_box,
    make_ellipsoid,
    make_polygon,
    make_transform,
    make_tube,
    parse_colour,
    scale_colour,
    to_array,
)
from game.render.modelling.palette import BLACK
from tools.models import flight_controls, props
from tools.models.fuselage import Fuselage
from tools.models.glb import Part
from tools.models.interior import CabinStyle, Interior
from tools.models.occlusion import bake_occlusion
from tools.models.panel import InstrumentPanel
from tools.models.placards import draw_placards, make_placard
from tools.models.seats import EYE_HEIGHT_M, make_plain_seat, make_seat
from tools.models.wings import LoftedSurface

SKIN = parse_colour("e0a580", 0.1)


@dataclass(frozen=True)
class Cabin:
    eye: tuple[float, float, float]
    fore_m: float
    aft_m: float
    sill_m: float
    doors_m: tuple[tuple[float, float], ...]  # (fore, aft); the pilot's is first
    seat_rows_m: tuple[float, ...]  # behind the pilot's eye
    has_headrests: bool
    style: CabinStyle
    jacket_tint: Colour
    cap_tint: Colour
    panel: InstrumentPanel
    throttle_pivot_m: tuple[float, float, float]
    control_kind: flight_controls.ControlKind
    notices: tuple[str, str, str]  # for the left door, the right door and the rear bulkhead
    make_fittings: Callable[[Interior], Mesh]  # what is particular to this aircraft

    def build_parts(
        self, fuselage: Fuselage, wing: LoftedSurface
    ) -> tuple[list[Part], dict[ImageName, Image.Image]]:
        """Return the parts and their textures."""
        eye = to_array(self.eye)
        firewall = fuselage.compute_ring(self.fore_m)
        deck = to_array([firewall[:, 0].max() * 0.5, self.fore_m, firewall[:, 2].max()])
        glare_shield = self.panel.make_glare_shield(deck) + self.panel.make_backing()
        detail = bake_occlusion(self._make_detail(fuselage, wing), glare_shield)
        # Separate nodes hold what is behind and below the forward view, so that it culls them.
        _, ahead_m, up_m = (detail.points - eye)[detail.triangles].max(axis=1).T
        is_behind = ahead_m < -0.1
        is_below = ~is_behind & (ahead_m < 0.5) & (up_m < -0.55)
        instruments, panel_image = self.panel.build_instruments(eye[0])
        cockpit_parts = [
            Part("cockpit_rear", detail.select_triangles(is_behind), material="trim"),
            Part("cockpit_floor", detail.select_triangles(is_below), material="trim"),
            instruments,
            flight_controls.make_pitch_control(eye, self.control_kind),
            flight_controls.make_throttle(to_array(self.throttle_pivot_m)),
            *flight_controls.make_pedals(eye, self.panel.y_m + 0.05),
        ]
        front = detail.select_triangles(~is_behind & ~is_below) + self.panel.make_padding()
        outside = Part("cabin_outside", self._make_plain_cabin(fuselage, wing), material="trim")
        return [
            Part("cabin", glare_shield, children=[outside], material="trim"),
            Part("pilot", self._make_pilot(eye), material="trim"),
            Part("cockpit", front, children=cockpit_parts, material="trim"),
            Part("eye", hinge=make_transform(eye)),
            Part("glass", fuselage.glass, material="glass"),
        ], {"panel": panel_image, "placard": draw_placards(self.notices)}

    def _list_seat_positions(self) -> list[Array]:
        """Return the eye position of each seat. The pilot's is first."""
        sides = (1, -1) if self.eye[0] else (1,)
        return [
            to_array(self.eye) * [side, 1, 1] - row_m * Y
            for row_m in self.seat_rows_m
            for side in sides
        ]

    def _make_detail(self, fuselage: Fuselage, wing: LoftedSurface) -> Mesh:
        style, eye = self.style, to_array(self.eye)
        floor_m = eye[2] - EYE_HEIGHT_M
        interior = Interior(fuselage, style, self.fore_m, self.aft_m, floor_m, self.sill_m)
        meshes = [
            interior.make_shell(),
            style.wall.apply_to(wing.make_root_covers(BLACK)),
            self.make_fittings(interior),
            make_ellipsoid(self.throttle_pivot_m, (0.018, 0.075, 0.045), BLACK, 3),
            *(interior.make_door(*door_m).add_mirror_image() for door_m in self.doors_m),
            self._make_placards(interior),
        ]
        if self.control_kind != "yoke":
            meshes.append(flight_controls.make_control_boot(eye, self.control_kind))
        for index, position in enumerate(self._list_seat_positions()):
            has_headrest = self.has_headrests and index > 0  # The pilot's would fill the view aft.
            seat = make_seat(style.seat, style.accent_tint, style.belt_tint, has_headrest)
            meshes.append(seat.move_to(position))
        return join_meshes(meshes)

    def _make_placards(self, interior: Interior) -> Mesh:
        """Return a notice and a chart on each front door, and a notice on the rear bulkhead."""
        (fore_m, aft_m), to_wall = self.doors_m[0], interior.compute_wall_point
        bulkhead = interior.compute_roof_point(0, self.aft_m, 0.13) + 0.01 * Y
        meshes = [make_placard(2, bulkhead, -0.13 * X, Z)]
        for index, side in enumerate((-1, 1)):
            mirror, right = to_array([side, 1, 1]), -side * Y
            notice = to_wall(aft_m + 0.87 * (fore_m - aft_m), self.sill_m - 0.125, 0.022)
            chart = to_wall(aft_m + 0.55 * (fore_m - aft_m), self.sill_m - 0.38, 0.028)
            meshes += [
                make_placard(index, notice * mirror, 0.08 * right, Z),
                make_placard(3, chart * mirror, 0.13 * right + 0.015 * Z, Z),
            ]
        return join_meshes(meshes)

    def _make_plain_cabin(self, fuselage: Fuselage, wing: LoftedSurface) -> Mesh:
        tint, eye = scale_colour(self.style.headliner.tint, 0.9), to_array(self.eye)
        mesh = fuselage.make_lining(self.fore_m, self.aft_m, tint) + wing.make_root_covers(tint)
        mesh += make_polygon(fuselage.compute_ring(self.aft_m), Y, tint)
        for position in self._list_seat_positions():
            mesh += make_plain_seat(self.style.seat.tint).move_to(position)
        cargo_centre = (0, self.aft_m + 0.3, self.sill_m - 0.15)
        mesh += make_box(cargo_centre, (0.22, 0.22, 0.25), props.PINE.tint)
        # Light enters through the windows, so brightness decreases toward the floor.
        brightness = np.interp(mesh.points[:, 2] - eye[2], [-1.0, -0.2], [0.35, 0.8])
        return mesh.apply_tint(mesh.colours * brightness[:, None])

    def _make_pilot(self, eye: Array) -> Mesh:
        arm = make_tube(
            [(0.18, -0.08, -0.25), (0.24, 0.05, -0.48), (0.08, 0.35, -0.5)], 0.05, self.jacket_tint
        )
        body = [
            make_ellipsoid((0, -0.06, -0.015), (0.082, 0.095, 0.11), SKIN, segments=10),
            make_ellipsoid((0, -0.062, 0.05), (0.09, 0.102, 0.06), self.cap_tint),
            make_ellipsoid((0, 0.05, 0.035), (0.07, 0.075, 0.01), self.cap_tint, segments=6),
            make_ellipsoid((0, 0.018, 0), (0.072, 0.022, 0.02), BLACK, 4, 6),
            make_ellipsoid(
                (0.09, -0.06, -0.01), (0.028, 0.042, 0.05), parse_colour("7fb59a"), segments=6
            ).add_mirror_image(),
            make_ellipsoid((0, -0.07, -0.46), (0.21, 0.12, 0.34), self.jacket_tint, 2.8),
            arm.add_mirror_image(),
        ]
        return join_meshes(body).apply_transform(make_transform(eye))
