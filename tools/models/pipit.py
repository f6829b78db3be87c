"""The Pipit: a fabric-covered tandem two-seater, in yellow with an orange stripe."""

import numpy as np

from game.render.modelling.mesh import (
    Mesh,
    X,
    Z,
    join_meshes,
    make_ellipsoid,
    make_polygon,
    make_transform,
    make_tube,
    parse_colour,
    to_array,
)
from game.render.modelling.palette import BLACK, POLISHED_METAL, SOOTY_METAL, STEEL
from tools.models.cabins.pipit import CABIN
from tools.models.engine_upgrade import make_power_upgrade
from tools.models.fuselage import Fuselage
from tools.models.gear import make_main_gear, make_tail_gear, make_wheel
from tools.models.glb import ModelSource, Part
from tools.models.livery import LiveryAtlas, Paint, Texels, wrap_offset
from tools.models.propeller import make_propeller
from tools.models.registration import Decal, draw_registration, make_fuselage_decals
from tools.models.window_cutouts import make_prism, split_mesh
from tools.models.wings import LoftedSurface, make_lift_strut, make_tail, make_wings

REGISTRATION = "C-GPIP"
YELLOW = parse_colour("ffb60f")
ORANGE = parse_colour("ee4a0c")
CREAM = parse_colour("fff6dc")
CHARCOAL = parse_colour("1f2733")

LEG_HINGE, AXLE, TAIL_AXLE = (0.1, 0.5, -0.62), (1.1, 0.5, -1.15), (0, -4.55, -0.40)

SECTIONS = [
    (1.735, 0.002, 0.012, 0.008, 2, 2),
    (1.73, 0.22, 0.17, -0.15, 2.6, 2.2),
    (1.69, 0.32, 0.235, -0.25, 2.8, 2.2),
    (1.58, 0.375, 0.275, -0.34, 3, 2.4),
    (1.3, 0.395, 0.32, -0.47, 3, 2.8),
    (0.95, 0.39, 0.355, -0.58, 3, 3.6),
    (0.88, 0.39, 0.385, -0.595, 3.1, 4),
    (0.65, 0.39, 0.6, -0.625, 4, 5),
    (0.4, 0.39, 0.785, -0.64, 6, 6),
    (0.25, 0.39, 0.85, -0.64, 8, 6),
    (-0.1, 0.39, 0.885, -0.635, 9, 6),
    (-0.7, 0.38, 0.845, -0.6, 9, 6),
    (-1.2, 0.355, 0.755, -0.54, 6, 6),
    (-1.9, 0.29, 0.6, -0.44, 3.2, 5),
    (-3.1, 0.165, 0.385, -0.26, 2.6, 4),
    (-4.2, 0.045, 0.24, -0.1, 2.4, 3),
    (-4.3, 0.004, 0.23, -0.085, 2, 2),
]
WINDOWS = [
    make_prism([(0.97, 0.385), (0.7, 0.3), (0.56, 0.3), (0.34, 0.76), (0.9, 0.9)], 0.04),
    make_prism([(0.55, 0.25), (-0.53, 0.22), (-0.53, 0.68), (0.345, 0.68)], 0.06),
    make_prism([(-0.58, 0.22), (-1.62, 0.26), (-1.2, 0.62), (-0.58, 0.68)], 0.09),
    np.vstack(
        [
            make_prism([(-0.24, 0.22), (0.24, 0.22), (0.24, -0.8), (-0.24, -0.8)], 0.06, Z),
            (0, 0, -1, 0.5),
        ]
    ),
]


def _paint_fuselage(texels: Texels) -> None:
    texels.fill_colour(YELLOW)
    # The stripe follows the fuselage's taper.
    stripe_offset = texels.z - np.interp(texels.y, [-4.3, 0.2, 1.7], [0.08, -0.06, -0.02])
    half_width = np.interp(texels.y, [-4.3, -1.0, 1.2, 1.7], [0.055, 0.17, 0.13, 0.09])
    texels.fill_colour(CREAM, abs(stripe_offset) < half_width + 0.03)
    texels.fill_colour(ORANGE, abs(stripe_offset) < half_width)
    texels.fill_colour(CHARCOAL, abs(stripe_offset + half_width + 0.045) < 0.015)
    # A tapered stripe on top, because the chase camera cannot see the sides.
    spear_width = np.where(
        texels.z > 0.15, np.interp(texels.y, [-3.6, -1.3, -0.95], [0, 0.13, 0]), -1
    )
    texels.fill_colour(CREAM, texels.abs_x < spear_width * 1.35)
    texels.fill_colour(ORANGE, texels.abs_x < spear_width)
    texels.fill_colour(ORANGE, texels.y > 1.52 + 0.5 * texels.z)
    texels.draw_side_text("Pipit", 0.95, stripe_offset + 0.01, 0.13, CREAM)
    texels.fill_colour(
        BLACK, (texels.y > 1.68) & (np.hypot((texels.abs_x - 0.215) / 1.2, texels.z - 0.06) < 0.06)
    )
    texels.fill_colour(
        BLACK, (texels.y > 1.6) & (texels.abs_x < 0.09) & (abs(texels.z + 0.2) < 0.04)
    )
    cowl = texels.y > 0.98
    texels.draw_seam(texels.y - 0.98)
    texels.draw_seam(texels.abs_x - 0.2, cowl & texels.faces_up & (texels.y < 1.6))
    texels.draw_seam(texels.z + 0.3, cowl)
    texels.draw_rivets(texels.y - 1.005, texels.z - texels.abs_x)
    texels.draw_rivets(texels.z + 0.275, texels.y / 3, cowl)
    texels.draw_hatch(texels.y + 0.02, texels.z + 0.1, (0.52, 0.29), texels.x > 0)
    texels.draw_hatch(texels.y + 3.75, texels.z - 0.06, (0.09, 0.06))
    texels.draw_soot(1.0, -0.6, 1.8)
    stringers = np.sin(np.arctan2(texels.abs_x, texels.z - 0.05) * 7) ** 2
    texels.apply_shading(1 - 0.08 * stringers**0.4 * np.interp(texels.y, [-1.7, -1.2], [1, 0]))
    texels.apply_shading(np.interp(texels.z, [-0.65, -0.2], [0.82, 1]))


def _paint_wing(texels: Texels) -> None:
    texels.fill_colour(YELLOW)
    sweep_offset = texels.abs_x - 0.3 * texels.y
    texels.fill_colour(CREAM, sweep_offset > 4.22)
    texels.fill_colour(CHARCOAL, abs(sweep_offset - 4.16) < 0.035)
    texels.fill_colour(ORANGE, sweep_offset > 4.42)
    texels.fill_colour(ORANGE, texels.y > np.interp(texels.abs_x, [0.4, 4.4], [0.33, 0.2]))
    texels.fill_colour(POLISHED_METAL, (abs(texels.abs_x - 3.3) < 0.13) & (texels.y > 0.35))
    texels.draw_stitched_ribs(texels.abs_x, texels.y, 0.36)
    texels.draw_hatch(
        wrap_offset(texels.abs_x - 0.18, 1.08), texels.y - 0.05, (0.05, 0.05), ~texels.faces_up
    )


def _paint_tailplane(texels: Texels) -> None:
    texels.fill_colour(YELLOW)
    sweep_offset = texels.abs_x - 0.3 * (texels.y + 4.2)
    texels.fill_colour(CREAM, sweep_offset > 1.02)
    texels.fill_colour(ORANGE, sweep_offset > 1.14)
    texels.draw_stitched_ribs(texels.abs_x, texels.y, 0.26)


def _paint_fin(texels: Texels) -> None:
    texels.fill_colour(YELLOW)
    sweep_offset = texels.z + 0.22 * (texels.y + 4.3)
    texels.fill_colour(CHARCOAL, abs(sweep_offset - 0.6) < 0.02)
    texels.fill_colour(CREAM, sweep_offset > 0.64)
    texels.fill_colour(ORANGE, sweep_offset > 0.76)
    texels.draw_stitched_ribs(texels.z, texels.y, 0.24)


WING = LoftedSurface(
    [
        (0.35, 0.4, -1.2),
        (2.5, 0.4, -1.2),
        (4.55, 0.4, -1.2),
        (4.85, 0.37, -1.13),
        (5.08, 0.28, -0.97),
        (5.24, 0.14, -0.76),
        (5.33, -0.02, -0.54),
        (5.365, -0.22, -0.3),
    ],
    hinge_y_m=-0.8,
    z_m=0.75,
    thickness=0.115,
    camber=0.032,
    dihedral_deg=1.6,
    scheme=_paint_wing,
    tint=YELLOW,
    material="fabric",
)
TAILPLANE = LoftedSurface(
    [
        (0.02, -3.45, -4.3),
        (0.32, -3.5, -4.64),
        (0.7, -3.6, -4.72),
        (1.1, -3.74, -4.69),
        (1.38, -3.88, -4.58),
        (1.53, -4.02, -4.43),
        (1.58, -4.17, -4.27),
    ],
    hinge_y_m=-4.2,
    z_m=0.22,
    thickness=0.05,
    scheme=_paint_tailplane,
    tint=YELLOW,
    material="fabric",
)
FIN = LoftedSurface(
    [
        (0.0, -4.2, -4.5),
        (0.1, -3.9, -4.76),
        (0.3, -3.3, -4.9),
        (0.45, -3.2, -4.93),
        (0.6, -3.5, -4.93),
        (0.9, -3.78, -4.88),
        (1.15, -3.96, -4.77),
        (1.3, -4.12, -4.62),
        (1.36, -4.28, -4.42),
    ],
    hinge_y_m=-4.3,
    z_m=-0.08,
    thickness=0.05,
    dihedral_deg=90,
    scheme=_paint_fin,
    tint=YELLOW,
    material="fabric",
)
FUSELAGE_DECAL = Decal((-2.15, 0.013), 0.24, CREAM, -0.031)
WING_DECAL = Decal((3.16, -0.33), 0.44, CHARCOAL)


def _make_struts() -> Mesh:
    attachment = (0.36, 0.05, -0.54)
    struts = []
    for y_m in (0.14, -0.62):
        strut = make_lift_strut(WING, attachment, 3.15, y_m, YELLOW)
        midpoint = strut.points.mean(axis=0)
        struts += [strut, make_tube([midpoint, WING.compute_points(1.75, y_m)], 0.009, YELLOW, 4)]
    return join_meshes(struts)


def _make_leg() -> Mesh:
    stub = (0.9, 0.5, -1.15)
    fore, aft = (0.33, 0.62, -0.56), (0.33, -0.05, -0.56)
    fairing = make_polygon([fore, aft, stub], X, YELLOW) + make_polygon(
        [fore, aft, stub], -X, YELLOW
    )
    vee = make_tube([fore, stub], 0.028, YELLOW) + make_tube([aft, stub], 0.024, YELLOW)
    shock = make_tube([(0.0, 0.5, -0.72), stub], 0.016, STEEL)
    bungee = make_ellipsoid((0, 0, 0), (0.17, 0.06, 0.05), BLACK, 3)
    bungee = bungee.apply_transform(make_transform((0.28, 0.5, -0.854), (0.9, 0, -0.43)))
    return fairing + vee + shock + bungee + make_tube([stub, AXLE], 0.035, STEEL)


def _make_details() -> Mesh:
    anchor = TAILPLANE.compute_points(1.0, -4.15)
    wires = make_tube([to_array([0, -4.25, 0.95]), anchor], 0.008, STEEL, 3)
    wires += make_tube([anchor, to_array([0.03, -4.15, -0.08])], 0.008, STEEL, 3)
    cabane = make_tube([(0.3, 0.5, -0.58), (0, 0.5, -0.72)], 0.016, STEEL, 4)
    exhaust = make_tube(
        [(0.16, 1.25, -0.38), (0.2, 1.17, -0.56), (0.22, 0.98, -0.66)], 0.036, SOOTY_METAL
    )
    aerial = make_tube([(0, -1.5, 0.66), (0, -1.68, 1.15)], [0.011, 0.005], CREAM, 4)
    return (wires + cabane).add_mirror_image() + exhaust + aerial


def build_model() -> ModelSource:
    atlas = LiveryAtlas(px_per_m=175, paint=Paint(YELLOW, ORANGE))
    fuselage = Fuselage(atlas, SECTIONS, WINDOWS, _paint_fuselage)
    parts = make_wings(atlas, WING, (0.46, 2.25, 4.85), _make_struts(), WING_DECAL)
    fixed_tail, tail_surfaces = make_tail(atlas, TAILPLANE, FIN)
    parts += make_main_gear(
        LEG_HINGE, AXLE, _make_leg(), make_wheel(atlas, AXLE, 0.42, 0.32, YELLOW, 24)
    )
    spring, fork = make_tail_gear(atlas, TAIL_AXLE, 0.14, (0, -4.0, -0.12), YELLOW)
    parts += make_propeller((0, 1.8, 0.05), 1.0, 2, (0.15, 0.125, CREAM), YELLOW)
    parts.append(make_power_upgrade((0, 1.32, 0.31), (0.36, 1.42, -0.2), 1.0))
    cabin_parts, images = CABIN.build_parts(fuselage, WING)
    images["registration"] = draw_registration(REGISTRATION)
    handles = fuselage.make_door_handle(-0.4, 0.13)
    cowl, covering, _ = split_mesh(fuselage.skin, to_array([(0, 1, 0, -0.98)]))
    body = Part(
        "body",
        cowl + covering.apply_material("fabric") + fixed_tail + spring + _make_details() + handles,
        children=[make_fuselage_decals(fuselage.skin, FUSELAGE_DECAL)],
    )
    return ModelSource(
        [body, *parts, *tail_surfaces, fork, *cabin_parts], atlas, images, REGISTRATION
    )
