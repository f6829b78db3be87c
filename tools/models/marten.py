"""The Marten: an all-metal utility aircraft with a nine-cylinder radial, in red and cream."""

import numpy as np

from game.render.modelling.mesh import (
    Mesh,
    Y,
    join_meshes,
    make_ellipsoid,
    make_revolved_mesh,
    make_tube,
    parse_colour,
    revolve_profile,
    to_array,
)
from game.render.modelling.palette import POLISHED_METAL, RUBBER, SOOTY_METAL, STEEL
from tools.models.cabins.marten import CABIN
from tools.models.engine_upgrade import make_power_upgrade
from tools.models.fuselage import Fuselage, paint_metal_skin
from tools.models.gear import make_main_gear, make_tail_gear, make_wheel
from tools.models.glb import ModelSource, Part
from tools.models.livery import LiveryAtlas, Paint, Texels, wrap_offset
from tools.models.propeller import make_propeller
from tools.models.registration import Decal, draw_registration, make_fuselage_decals
from tools.models.window_cutouts import make_prism
from tools.models.wings import LoftedSurface, make_lift_strut, make_tail, make_wings, paint_metal

REGISTRATION = "CF-MTN"
RED = parse_colour("cc1814")
CREAM = parse_colour("ffeab8")
CHARCOAL = parse_colour("26222a")
GOLD = parse_colour("f5b52a")
CYLINDER = parse_colour("3c3f45", 0.3)

LEG_HINGE, AXLE, TAIL_AXLE = (0.3, 0.65, -0.85), (1.55, 0.65, -1.45), (0, -6.0, -0.42)
CRANKSHAFT = (0, 0, 0.1)
COWL_PROFILE = [
    (1.48, 0.44),
    (1.46, 0.555),
    (1.52, 0.575),
    (1.85, 0.57),
    (2.03, 0.535),
    (2.12, 0.475),
    (2.13, 0.43),
    (2.05, 0.41),
]

SECTIONS = [
    (1.6, 0.5, 0.6, -0.42, 2, 2),
    (1.45, 0.54, 0.63, -0.54, 2.3, 2.2),
    (1.3, 0.585, 0.68, -0.68, 3, 2.8),
    (1.06, 0.615, 0.9, -0.8, 4.2, 3.8),
    (0.8, 0.63, 1.05, -0.86, 5, 4.6),
    (0.45, 0.635, 1.1, -0.88, 6, 5),
    (-0.1, 0.635, 1.115, -0.88, 7, 5),
    (-0.7, 0.63, 1.07, -0.86, 7, 5),
    (-1.3, 0.6, 0.97, -0.81, 5.5, 5),
    (-2.4, 0.5, 0.82, -0.66, 3.6, 4),
    (-4.2, 0.31, 0.65, -0.36, 2.8, 3),
    (-5.9, 0.12, 0.55, -0.07, 2.4, 2.4),
    (-6.3, 0.06, 0.42, 0.02, 2, 2),
    (-6.42, 0.003, 0.2, 0.14, 2, 2),
]
WINDOWS = [
    make_prism([(1.36, 0.7), (1.12, 0.57), (0.98, 0.57), (0.72, 1.0), (1.1, 1.1)], 0.04),
    make_prism([(0.98, 0.5), (0.8, 0.38), (0.02, 0.38), (0.02, 0.9), (0.735, 0.9)], 0.07),
    make_prism([(-0.12, 0.34), (-0.92, 0.34), (-0.92, 0.84), (-0.12, 0.84)], 0.1),
    make_prism([(-1.1, 0.34), (-1.6, 0.34), (-1.6, 0.76), (-1.1, 0.76)], 0.2),
]


def _paint_fuselage(texels: Texels) -> None:
    texels.fill_colour(RED)
    stripe_offset = texels.z - np.interp(texels.y, [-6.4, -1.0, 1.5], [0.24, 0.0, 0.02])
    half_width = np.interp(texels.y, [-6.4, -1.5, 1.5], [0.07, 0.22, 0.2])
    texels.fill_colour(CHARCOAL, abs(stripe_offset) < half_width + 0.035)
    texels.fill_colour(CREAM, abs(stripe_offset) < half_width)
    texels.fill_colour(GOLD, abs(stripe_offset + half_width + 0.085) < 0.018)
    texels.fill_colour(CREAM, (texels.z > 0.95) & (texels.y > -1.2) & (texels.y < 0.6))
    texels.draw_side_text("Marten", 0.85, stripe_offset, 0.15, RED)
    for y_m, half_m in ((0.5, 0.53), (-0.54, 0.45)):
        texels.draw_hatch(texels.y - y_m, texels.z - 0.33, (half_m, 0.62), texels.z < 0.5)
    paint_metal_skin(texels, (texels.y < -1.7) | (texels.z < -0.32), (-0.42,))
    texels.draw_lap_joint(texels.z - 0.48, texels.y, texels.y < -1.7)
    texels.draw_lap_joint(texels.y - 1.2, texels.z, texels.z < 0.5)
    texels.draw_hatch(texels.y + 2.0, texels.z + 0.02, (0.24, 0.2), texels.x < 0)
    texels.draw_soot(1.0, -0.68, 2.4)
    texels.apply_shading(np.interp(texels.z, [-0.9, -0.3], [0.82, 1]))


def _paint_cowl(texels: Texels) -> None:
    texels.fill_colour(RED)
    texels.fill_colour(CHARCOAL, texels.y > 1.94)
    texels.fill_colour(CREAM, texels.y > 1.97)
    texels.draw_lap_joint(texels.y - 1.62, 0.57 * np.arctan2(texels.x, texels.z - CRANKSHAFT[2]))
    texels.draw_seam(
        np.arctan2(texels.x, texels.z - CRANKSHAFT[2]) % 0.35 * 0.57, texels.y < 1.62, 0.45
    )


def _paint_wing(texels: Texels) -> None:
    texels.fill_colour(CREAM)
    # The red area widens from the leading edge to cover the whole tip.
    boundary_offset = texels.y - 0.16 + 1.5 * np.clip((texels.abs_x - 4.3) / 1.7, 0, None) ** 2.4
    texels.fill_colour(CHARCOAL, boundary_offset > -0.05)
    texels.fill_colour(RED, boundary_offset > 0)
    texels.fill_colour(RED, (texels.y < WING.hinge_y_m) & (texels.abs_x > 0.62))
    paint_metal(texels, texels.abs_x, 0.0)


def _paint_tailplane(texels: Texels) -> None:
    texels.fill_colour(CREAM)
    texels.fill_colour(CHARCOAL, texels.abs_x > 1.62)
    texels.fill_colour(RED, (texels.abs_x > 1.68) | (texels.y < TAILPLANE.hinge_y_m))
    texels.draw_ribs(texels.abs_x, 0.2, 0.05)
    texels.draw_rivets(wrap_offset(texels.abs_x, 0.4), texels.y)


def _paint_fin(texels: Texels) -> None:
    texels.fill_colour(RED)
    texels.fill_colour(CHARCOAL, abs(texels.z - 1.35) < 0.235)
    texels.fill_colour(CREAM, abs(texels.z - 1.35) < 0.2)
    texels.fill_colour(GOLD, abs(texels.z - 1.35) < 0.045)
    texels.draw_ribs(texels.z, 0.2, 0.05)
    texels.draw_rivets(wrap_offset(texels.z, 0.4), texels.y)


WING = LoftedSurface(
    [
        (0.56, 0.4, -1.19),
        (3.4, 0.4, -1.19),
        (6.75, 0.4, -1.19),
        (7.0, 0.37, -1.15),
        (7.18, 0.27, -1.02),
        (7.27, 0.1, -0.8),
        (7.3, -0.2, -0.45),
    ],
    hinge_y_m=-0.8,
    z_m=0.95,
    thickness=0.14,
    camber=0.03,
    dihedral_deg=2.0,
    scheme=_paint_wing,
    tint=CREAM,
)
TAILPLANE = LoftedSurface(
    [
        (0.03, -5.0, -6.05),
        (0.4, -5.04, -6.36),
        (2.0, -5.27, -6.24),
        (2.25, -5.37, -6.16),
        (2.37, -5.53, -6.02),
        (2.41, -5.74, -5.85),
    ],
    hinge_y_m=-5.8,
    z_m=0.5,
    thickness=0.08,
    scheme=_paint_tailplane,
    tint=CREAM,
)
FIN = LoftedSurface(
    [
        (0.0, -5.9, -6.5),
        (0.25, -3.7, -6.7),
        (0.4, -3.75, -6.75),
        (0.55, -4.75, -6.75),
        (0.8, -5.2, -6.73),
        (1.4, -5.5, -6.62),
        (1.72, -5.68, -6.5),
        (1.86, -5.86, -6.35),
        (1.9, -6.05, -6.17),
    ],
    hinge_y_m=-6.1,
    z_m=0.26,
    thickness=0.06,
    dihedral_deg=90,
    scheme=_paint_fin,
    tint=RED,
)
FUSELAGE_DECAL = Decal((-3.0, 0.089), 0.31, CHARCOAL, -0.044)
WING_DECAL = Decal((4.4, -0.4), 0.5, CHARCOAL)


def _make_engine() -> Mesh:
    """Return the cylinders, push rods and crankcase, which are visible through the cowl opening."""
    meshes = [
        make_revolved_mesh(
            CRANKSHAFT, Y, [(1.93, 0), (1.94, 0.45), (2.06, 0.43)], RUBBER
        ).flip_faces(),
        make_revolved_mesh(
            CRANKSHAFT, Y, [(1.9, 0.17), (2.08, 0.15), (2.18, 0.09), (2.2, 0)], STEEL
        ),
    ]
    for angle in np.arange(9) * 2 * np.pi / 9:
        radial_axis = to_array([np.sin(angle), 0, np.cos(angle)])
        barrel = to_array(CRANKSHAFT) + np.outer([0.16, 0.28, 0.44], radial_axis) + 1.97 * Y
        meshes += [
            make_tube(barrel, [0.05, 0.075, 0.085], CYLINDER, 6),
            make_tube(barrel[[0, 2]] + 0.09 * Y, 0.006, POLISHED_METAL, 3),
        ]
    exhaust = make_tube(
        [(0.36, 1.6, -0.33), (0.46, 1.35, -0.52), (0.56, 0.95, -0.7)], 0.06, SOOTY_METAL
    )
    return join_meshes(
        [*meshes, exhaust, make_ellipsoid((0, 1.62, -0.52), (0.14, 0.34, 0.1), RED, 3)]
    )


def _make_leg() -> Mesh:
    stub = (1.33, 0.65, -1.43)
    fairing = make_tube(
        [(0.42, 0.62, -0.66), (1.25, 0.65, -1.37), stub], [0.065, 0.04, 0.02], RED, 8, 3.6
    )
    step = make_tube([(0.85, 0.6, -1.02), (0.85, 0.25, -1.02)], 0.018, STEEL, 4)
    return fairing + step + make_tube([stub, AXLE], 0.04, STEEL)


def _make_details() -> Mesh:
    aerial = make_tube([(0, -1.7, 0.88), (0, -1.92, 1.45)], [0.016, 0.008], CREAM, 4)
    return aerial + make_ellipsoid((0, -2.7, 0.8), (0.04, 0.04, 0.08), RED)


def build_model() -> ModelSource:
    atlas = LiveryAtlas(px_per_m=131, paint=Paint(RED, CREAM))
    fuselage = Fuselage(atlas, SECTIONS, WINDOWS, _paint_fuselage)
    parts = make_wings(
        atlas,
        WING,
        (0.7, 3.3, 6.75),
        make_lift_strut(WING, (0.58, 0.2, -0.62), 3.3, 0, RED),
        WING_DECAL,
    )
    fixed_tail, tail_surfaces = make_tail(atlas, TAILPLANE, FIN)
    cowl = atlas.loft_painted(revolve_profile(CRANKSHAFT, Y, COWL_PROFILE, 24), _paint_cowl)
    parts += make_main_gear(
        LEG_HINGE, AXLE, _make_leg(), make_wheel(atlas, AXLE, 0.45, 0.34, CREAM, 20)
    )
    spring, fork = make_tail_gear(atlas, TAIL_AXLE, 0.2, (0, -5.55, -0.02), CREAM)
    parts += make_propeller((0, 2.25, 0.1), 1.3, 2, (0.2, 0.1, POLISHED_METAL), GOLD)
    parts.append(make_power_upgrade((0, 1.75, 0.68), (0.55, 1.65, -0.1), 1.45))
    cabin_parts, images = CABIN.build_parts(fuselage, WING)
    images["registration"] = draw_registration(REGISTRATION)
    handles = (
        fuselage.make_door_handle(0.1, 0.3) + fuselage.make_door_handle(-0.85, 0.27)
    ).add_mirror_image()
    body = Part(
        "body",
        fuselage.skin + cowl + _make_engine() + fixed_tail + spring + _make_details() + handles,
        children=[make_fuselage_decals(fuselage.skin, FUSELAGE_DECAL)],
    )
    return ModelSource(
        [body, *parts, *tail_surfaces, fork, *cabin_parts], atlas, images, REGISTRATION
    )
