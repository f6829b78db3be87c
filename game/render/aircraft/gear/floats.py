"""Assembles a pair of floats, and the struts that join them to the fuselage."""

import math

import numpy as np

from game.render.aircraft.gear.float_fittings import (
    FITTING_COLOUR,
    build_deck_fittings,
    build_retractable_wheels,
    build_water_rudder,
)
from game.render.aircraft.gear.float_hull import FloatHullSurface
from game.render.aircraft.gear.fuselage_skin import FuselageSkin
from game.render.aircraft.gear.parts import GearPart
from game.render.modelling.mesh import (
    Array,
    Mesh,
    X,
    Y,
    Z,
    join_meshes,
    make_box,
    make_transform,
    make_tube,
    normalize_vectors,
    to_array,
)
from game.render.modelling.palette import BLACK, SIDES, STEEL

STRUT_FOREBODIES = (0.5, -0.22)  # the front and rear struts' feet, from the step
STRUT_TOP_FOREBODIES = (0.42, -0.14)
STRUT_RADIUS_BEAMS, STREAMLINE_RATIO = 0.026, 2.4
WIRE_RADIUS_M = 0.005
STEP_SPACING_M = 0.3


def build_floats(hull: FloatHullSurface, skin: FuselageSkin, is_amphibious: bool) -> GearPart:
    config = hull.config
    rigging_rad = math.radians(config.rigging_deg)
    to_body = make_transform(config.step_m, X, (0.0, math.sin(rigging_rad), math.cos(rigging_rad)))
    mesh, children = hull.build_mesh() + build_deck_fittings(hull), [build_water_rudder(hull)]
    if is_amphibious:
        well, legs = build_retractable_wheels(hull)
        mesh, children = mesh + well, children + legs
    floats = [
        GearPart(f"float_{name}", mesh, children=children).apply_transform(
            np.diag([side, 1.0, 1.0, 1.0]) @ to_body
        )
        for name, side in SIDES.items()
    ]
    return GearPart("float_struts", _build_struts(hull, skin, to_body), children=floats)


def _build_struts(hull: FloatHullSurface, skin: FuselageSkin, to_body: Array) -> Mesh:
    """Return an N of struts on each side, two spreader bars, and a cross of wires above each."""
    forebody_m, radius_m = hull.shape.forebody_m, STRUT_RADIUS_BEAMS * hull.config.beam_m
    feet = [
        to_body[:3, :3] @ hull.locate_deck(fraction * forebody_m, -0.8) + to_body[:3, 3]
        for fraction in STRUT_FOREBODIES
    ]
    tops = [
        skin.locate_lower_corner(hull.config.step_m[1] + fraction * forebody_m)
        for fraction in STRUT_TOP_FOREBODIES
    ]
    meshes = [_build_strut(feet[1], tops[0], 0.8 * radius_m)]
    for foot, top in zip(feet, tops, strict=True):
        bar_end = foot - 2.6 * radius_m * Z
        pad_size_m = to_array([2.2, 4.5, 0.7]) * radius_m
        meshes += [
            _build_strut(foot, top, radius_m),
            make_tube([bar_end * [0, 1, 1], bar_end], 1.25 * radius_m, FITTING_COLOUR, 8, 2.6),
            make_tube([foot * [-1, 1, 1], top], WIRE_RADIUS_M, STEEL, 3).apply_material("metal"),
            make_box(foot, pad_size_m, STEEL),
        ]
    meshes += _build_boarding_steps(feet, tops, radius_m)
    return join_meshes(meshes).add_mirror_image()


def _build_strut(foot: Array, top: Array, radius_m: float) -> Mesh:
    """Return a streamlined tube that narrows to a fitting at each end, and enters both skins."""
    direction = normalize_vectors(top - foot) * radius_m
    path = [foot - direction, foot + 4 * direction, top - 5 * direction, top + 2 * direction]
    radii_m = to_array([0.55, 1.0, 1.0, 0.5]) * radius_m
    return make_tube(path, radii_m, FITTING_COLOUR, 6, STREAMLINE_RATIO)


def _build_boarding_steps(feet: list[Array], tops: list[Array], radius_m: float) -> list[Mesh]:
    """Return rungs from the diagonal strut to the front one, each with a non-slip tread."""
    step_count = max(round((tops[0][2] - feet[0][2]) / STEP_SPACING_M) - 1, 1)
    meshes = []
    for fraction in np.arange(1, step_count + 1) / (step_count + 1):
        front, rear = (foot + fraction * (tops[0] - foot) for foot in feet)
        centre = (front + rear) / 2 + 0.02 * X + 0.6 * radius_m * Z
        half_size_m = (0.05, min(0.17, 0.35 * (front - rear) @ Y), 0.008)
        tread = make_box((0, 0, 0), half_size_m, BLACK).apply_material("rubber")
        meshes += [
            make_tube([front, rear], 0.7 * radius_m, FITTING_COLOUR, 5),
            tread.apply_transform(make_transform(centre, np.cross(front - rear, Z))),
        ]
    return meshes
