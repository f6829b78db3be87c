"""The Ibex: a long-nosed, angular turboprop, in blue and white with orange tips."""

import numpy as np

from game.render.modelling.mesh import (
    Mesh,
    join_meshes,
    make_ellipsoid,
    make_polygon,
    make_tube,
    parse_colour,
    to_array,
)
from game.render.modelling.palette import BLACK, POLISHED_METAL, SOOTY_METAL, STEEL
from tools.models.cabins.ibex import CABIN
from tools.models.engine_upgrade import make_power_upgrade
from tools.models.fuselage import Fuselage, paint_metal_skin
from tools.models.gear import make_main_gear, make_tail_gear, make_wheel
from tools.models.glb import ModelSource, Part
from tools.models.livery import LiveryAtlas, Paint, Texels, wrap_offset
from tools.models.propeller import make_propeller
from tools.models.registration import Decal, draw_registration, make_fuselage_decals
from tools.models.window_cutouts import make_prism
from tools.models.wings import LoftedSurface, make_lift_strut, make_tail, make_wings, paint_metal

REGISTRATION = "HB-IBX"
BLUE = parse_colour("0d5fd6")
WHITE = parse_colour("f6f7f4")
ORANGE = parse_colour("fa520a")
NAVY = parse_colour("14244a")

LEG_HINGE, AXLE, TAIL_AXLE = (0.2, 0.75, -0.8), (1.5, 0.75, -1.5), (0, -6.9, -0.36)

SECTIONS = [
    (3.2, 0.002, 0.202, 0.198, 2, 2),
    (3.195, 0.2, 0.4, -0.02, 2, 2),
    (3.08, 0.25, 0.435, -0.15, 2.3, 2.3),
    (2.7, 0.32, 0.485, -0.29, 2.8, 2.8),
    (2.0, 0.44, 0.56, -0.5, 3.6, 4),
    (1.42, 0.57, 0.63, -0.7, 5, 6),
    (1.34, 0.585, 0.675, -0.72, 5.5, 6.5),
    (1.1, 0.615, 0.89, -0.78, 7, 8),
    (0.85, 0.625, 1.07, -0.81, 8, 9),
    (0.5, 0.625, 1.14, -0.82, 10, 10),
    (-0.1, 0.625, 1.19, -0.82, 12, 10),
    (-0.8, 0.625, 1.135, -0.82, 12, 10),
    (-1.45, 0.615, 1.01, -0.8, 10, 10),
    (-2.1, 0.56, 0.94, -0.72, 9, 9),
    (-6.6, 0.11, 0.48, 0.0, 6, 6),
    (-6.85, 0.07, 0.45, 0.04, 4, 4),
    (-6.87, 0.003, 0.3, 0.2, 2, 2),
]
WINDOWS = [
    make_prism([(1.42, 0.665), (1.2, 0.57), (1.08, 0.57), (0.78, 1.03), (1.1, 1.15)], 0.03),
    make_prism([(1.08, 0.5), (0.95, 0.3), (0.1, 0.3), (0.1, 0.92), (0.805, 0.92)], 0.05),
    make_prism([(-0.08, 0.32), (-0.78, 0.32), (-0.78, 0.86), (-0.08, 0.86)], 0.07),
    make_prism([(-0.92, 0.32), (-1.62, 0.32), (-1.62, 0.82), (-0.92, 0.86)], 0.07),
]


def _paint_fuselage(texels: Texels) -> None:
    texels.fill_colour(WHITE)
    # The upper edge of the blue is low along the cabin, and rises toward the tail.
    stripe_offset = texels.z - np.interp(texels.y, [-4.6, -2.3, 1.3, 3.2], [1.25, 0.08, 0.08, 0.2])
    texels.fill_colour(ORANGE, stripe_offset < 0.15)
    texels.fill_colour(WHITE, stripe_offset < 0.04)
    texels.fill_colour(BLUE, stripe_offset < 0)
    texels.fill_colour(
        NAVY, (texels.y > 1.3) & (texels.z > 0.33) & (texels.abs_x < 0.42 - 0.16 * (texels.y - 1.3))
    )
    texels.draw_side_text("IBEX", 1.85, texels.z + 0.12, 0.18, WHITE)
    texels.draw_hatch(texels.y + 0.85, texels.z - 0.33, (0.84, 0.6))
    texels.draw_hatch(texels.y - 0.6, texels.z - 0.33, (0.55, 0.6), texels.z < 0.3)
    paint_metal_skin(texels, (texels.y < -1.8) | (texels.y > 1.4) | (texels.z < -0.3), (-0.4,))
    texels.draw_lap_joint(texels.z - 0.42, texels.y, texels.y < -1.8)
    texels.draw_soot(2.6, 0.02, 1.7)
    texels.apply_shading(np.interp(texels.z, [-0.85, -0.3], [0.82, 1]))


def _paint_wing(texels: Texels) -> None:
    texels.fill_colour(BLUE)
    sweep_offset = texels.abs_x - 0.55 * texels.y
    texels.fill_colour(
        WHITE, (sweep_offset > 5.7) | (sweep_offset < 1.25) | (abs(sweep_offset - 5.42) < 0.08)
    )
    texels.fill_colour(ORANGE, sweep_offset > 6.35)
    paint_metal(texels, texels.abs_x, 0.0)


def _paint_tailplane(texels: Texels) -> None:
    texels.fill_colour(BLUE)
    sweep_offset = texels.abs_x - 0.55 * (texels.y + 6.6)
    texels.fill_colour(WHITE, sweep_offset > 1.45)
    texels.fill_colour(ORANGE, sweep_offset > 1.8)
    texels.draw_ribs(texels.abs_x, 0.16, 0.06)
    texels.draw_rivets(wrap_offset(texels.abs_x, 0.48), texels.y)


def _paint_fin(texels: Texels) -> None:
    texels.fill_colour(ORANGE)
    peaks = np.interp(texels.y, [-7.4, -6.95, -6.7, -6.35, -5.4], [1.15, 1.62, 1.4, 1.9, 0.7])
    texels.fill_colour(WHITE, texels.z < peaks)
    texels.fill_colour(BLUE, texels.z < 0.45 * peaks + 0.55)
    texels.draw_ribs(texels.z, 0.16, 0.05)
    texels.draw_rivets(wrap_offset(texels.z, 0.48), texels.y)


WING = LoftedSurface(
    [
        (0.58, 0.475, -1.425),
        (4.0, 0.475, -1.425),
        (7.72, 0.475, -1.425),
        (7.87, 0.44, -1.42),
        (7.935, 0.3, -1.4),
    ],
    hinge_y_m=-0.92,
    z_m=1.0,
    thickness=0.14,
    camber=0.03,
    dihedral_deg=1.2,
    scheme=_paint_wing,
    tint=BLUE,
    has_straight_edges=True,
)
TAILPLANE = LoftedSurface(
    [(0.03, -5.85, -6.75), (0.36, -5.85, -7.08), (2.46, -5.85, -7.08), (2.56, -5.92, -7.06)],
    hinge_y_m=-6.6,
    z_m=0.42,
    thickness=0.08,
    scheme=_paint_tailplane,
    tint=BLUE,
    has_straight_edges=True,
)
FIN = LoftedSurface(
    [
        (0.0, -4.0, -7.3),
        (0.2, -4.0, -7.29),
        (0.46, -5.5, -7.27),
        (1.86, -6.08, -7.12),
        (1.92, -6.16, -7.1),
    ],
    hinge_y_m=-6.68,
    z_m=0.52,
    thickness=0.055,
    dihedral_deg=90,
    scheme=_paint_fin,
    tint=BLUE,
    has_straight_edges=True,
)
FUSELAGE_DECAL = Decal((-4.4, 0.17), 0.4, WHITE, -0.03)
WING_DECAL = Decal((4.2, -0.4), 0.48, WHITE)


def _make_leg() -> Mesh:
    """Return a V brace from the belly, and a long shock strut from the cabin's side."""
    stub, top = to_array([1.28, 0.75, -1.48]), to_array([0.65, 0.75, -0.12])
    cylinder_end = top + 0.62 * (stub - top)
    vee = join_meshes(
        [
            make_tube([attachment, stub], 0.028, WHITE)
            for attachment in to_array([LEG_HINGE, (0.2, -0.1, -0.8)])
        ]
    )
    oleo = make_tube([top, cylinder_end], 0.055, WHITE, 8) + make_tube(
        [cylinder_end, stub], 0.03, POLISHED_METAL
    )
    return (
        vee
        + oleo
        + make_ellipsoid(top, (0.05, 0.09, 0.08), WHITE)
        + make_ellipsoid(cylinder_end, [0.062] * 3, BLACK)
        + make_tube([stub, to_array(AXLE)], 0.04, STEEL)
    )


def _make_details() -> Mesh:
    stack = make_tube(
        [(0.2, 2.82, 0.12), (0.4, 2.76, 0.08), (0.49, 2.56, 0.03)], 0.075, SOOTY_METAL, 8
    )
    stack += make_polygon(stack.points[-9:-1], (0, -1, 0), BLACK)
    intake = make_ellipsoid((0, 2.6, -0.32), (0.19, 0.5, 0.13), BLUE, 3)
    intake += make_ellipsoid((0, 3.05, -0.32), (0.12, 0.06, 0.07), BLACK, 3)
    aerial = make_tube([(0, -2.3, 0.9), (0, -2.5, 1.32)], [0.014, 0.008], WHITE, 4, 3)
    return stack.add_mirror_image() + intake + aerial


def build_model() -> ModelSource:
    atlas = LiveryAtlas(px_per_m=118, paint=Paint(BLUE, ORANGE))
    fuselage = Fuselage(atlas, SECTIONS, WINDOWS, _paint_fuselage)
    strut = make_lift_strut(WING, (0.58, 0.15, -0.68), 3.5, 0, WHITE)
    parts = make_wings(atlas, WING, (0.7, 3.2, 7.7), strut, WING_DECAL)
    fixed_tail, tail_surfaces = make_tail(atlas, TAILPLANE, FIN)
    parts += make_main_gear(
        LEG_HINGE, AXLE, _make_leg(), make_wheel(atlas, AXLE, 0.45, 0.34, ORANGE, 20)
    )
    spring, fork = make_tail_gear(atlas, TAIL_AXLE, 0.22, (0, -6.2, 0.02), ORANGE)
    parts += make_propeller((0, 3.3, 0.2), 1.28, 3, (0.3, 0.2, ORANGE), WHITE)
    parts.append(make_power_upgrade((0, 2.45, 0.52), (0.37, 2.3, -0.08), 1.4))
    cabin_parts, images = CABIN.build_parts(fuselage, WING)
    images["registration"] = draw_registration(REGISTRATION)
    handles = (
        fuselage.make_door_handle(0.2, 0.03) + fuselage.make_door_handle(-0.75, 0.03)
    ).add_mirror_image()
    body = Part(
        "body",
        fuselage.skin + fixed_tail + spring + _make_details() + handles,
        children=[make_fuselage_decals(fuselage.skin, FUSELAGE_DECAL)],
    )
    return ModelSource(
        [body, *parts, *tail_surfaces, fork, *cabin_parts], atlas, images, REGISTRATION
    )
