"""The Jaeger: a six-seat tricycle hauler with a swept fin, in turquoise, white and gold."""

import numpy as np

from game.render.modelling.mesh import (
    Mesh,
    join_meshes,
    loft_rings,
    make_ellipsoid,
    make_tube,
    parse_colour,
    sample_circle,
    to_array,
)
from game.render.modelling.palette import BLACK, POLISHED_METAL, PORT_LIGHT, SOOTY_METAL, STEEL
from tools.models.cabins.jaeger import CABIN
from tools.models.engine_upgrade import make_power_upgrade
from tools.models.fuselage import Fuselage, paint_metal_skin
from tools.models.gear import make_main_gear, make_nose_gear, make_wheel
from tools.models.glb import ModelSource, Part
from tools.models.livery import LiveryAtlas, Paint, Texels
from tools.models.propeller import make_propeller
from tools.models.registration import Decal, draw_registration, make_fuselage_decals
from tools.models.window_cutouts import make_prism
from tools.models.wings import LoftedSurface, make_lift_strut, make_tail, make_wings, paint_metal

REGISTRATION = "N206JG"
TURQUOISE = parse_colour("00b5ad")
WHITE = parse_colour("fbfaf3")
GOLD = parse_colour("ffb000")
DARK_TEAL = parse_colour("0b3440")

LEG_HINGE, AXLE = (0.45, -0.42, -0.62), (1.3, -0.42, -1.0)
NOSE_MOUNT, NOSE_AXLE = (0, 1.65, -0.5), (0, 1.73, -1.12)

SECTIONS = [
    (2.285, 0.002, 0.022, 0.018, 2, 2),
    (2.28, 0.33, 0.18, -0.14, 3, 2.4),
    (2.22, 0.43, 0.225, -0.27, 3.2, 2.4),
    (2.05, 0.485, 0.255, -0.4, 3.4, 2.7),
    (1.65, 0.53, 0.285, -0.54, 3.6, 3.4),
    (1.27, 0.56, 0.31, -0.63, 3.8, 4.4),
    (1.19, 0.565, 0.35, -0.64, 3.8, 4.6),
    (0.9, 0.575, 0.58, -0.67, 4, 5),
    (0.6, 0.575, 0.77, -0.68, 5.5, 6),
    (0.35, 0.575, 0.87, -0.68, 7.5, 6),
    (-0.1, 0.575, 0.915, -0.68, 9, 6),
    (-0.7, 0.57, 0.865, -0.67, 9, 6),
    (-1.15, 0.555, 0.8, -0.64, 7, 6),
    (-1.7, 0.52, 0.68, -0.57, 4.6, 5),
    (-2.2, 0.46, 0.55, -0.49, 3.6, 4.4),
    (-3.6, 0.29, 0.46, -0.27, 2.8, 3.2),
    (-5.1, 0.11, 0.38, -0.04, 2.4, 2.4),
    (-5.6, 0.055, 0.2, 0.03, 2, 2),
    (-5.72, 0.003, 0.12, 0.09, 2, 2),
]
WINDOWS = [
    make_prism([(1.3, 0.325), (0.98, 0.21), (0.85, 0.21), (0.5, 0.72), (0.85, 0.85)], 0.04),
    make_prism([(0.8, 0.17), (0.72, 0.08), (-0.2, 0.08), (-0.2, 0.64), (0.47, 0.64)], 0.06),
    make_prism([(-0.34, 0.1), (-1.02, 0.1), (-1.02, 0.61), (-0.34, 0.64)], 0.08),
    make_prism([(-1.14, 0.1), (-1.98, 0.14), (-1.72, 0.48), (-1.14, 0.59)], 0.09),
]


def _paint_fuselage(texels: Texels) -> None:
    texels.fill_colour(WHITE)
    # The stripes run level under the windows, then sweep up parallel to the fin.
    boundary_m = np.interp(
        texels.y, [-4.6, -4.1, -3.7, -3.2, -2.4, 1.0, 2.3], [0.6, 0.3, 0.14, 0.04, -0.05, -0.1, 0]
    )
    stripe_offset = texels.z - boundary_m
    texels.fill_colour(GOLD, stripe_offset < 0.1)
    texels.fill_colour(DARK_TEAL, stripe_offset < 0.025)
    texels.fill_colour(TURQUOISE, stripe_offset < -0.015)
    texels.fill_colour(
        DARK_TEAL,
        (texels.y > 1.1) & (texels.z > 0.15) & (texels.abs_x < 0.44 - 0.2 * (texels.y - 1.1)),
    )
    # A tapered stripe on top, because the chase camera cannot see the sides.
    spear_width = np.where(texels.z > 0.4, np.interp(texels.y, [-3.4, -1.0, 0.3], [0, 0.2, 0]), -1)
    texels.fill_colour(GOLD, texels.abs_x < spear_width * 1.4)
    texels.fill_colour(TURQUOISE, texels.abs_x < spear_width)
    texels.draw_side_text("Jaeger", 1.68, texels.z + 0.2, 0.13, WHITE)
    inlet_distance_m = np.hypot((texels.abs_x - 0.27) / 1.35, texels.z - 0.05)
    texels.fill_colour(POLISHED_METAL, (texels.y > 2.2) & (inlet_distance_m < 0.085))
    texels.fill_colour(BLACK, (texels.y > 2.2) & (inlet_distance_m < 0.073))
    texels.draw_hatch(texels.y - 0.29, texels.z - 0.1, (0.54, 0.59), texels.z < 0.15)
    for y_m in (-0.68, -1.48):  # the double cargo door
        texels.draw_hatch(texels.y - y_m, texels.z - 0.1, (0.4, 0.57), texels.x > 0)
        for z_m in (-0.22, -0.38):
            hinge_y_m = y_m + 0.4 * np.sign(y_m + 1.08)
            is_hinge = (abs(texels.y - hinge_y_m) < 0.04) & (abs(texels.z - z_m) < 0.015)
            texels.fill_colour(STEEL, is_hinge & (texels.x > 0))
    paint_metal_skin(texels, texels.y < -2.05, (-0.52,))
    texels.draw_lap_joint(texels.y - 1.3, texels.z - texels.abs_x)
    texels.draw_lap_joint(texels.z - 0.12, texels.y / 3, (texels.y > 1.3) & (texels.y < 2.15))
    texels.draw_lap_joint(texels.z - 0.3, texels.y, texels.y < -2.05)
    texels.draw_soot(1.5, -0.6, 1.6)
    texels.apply_shading(np.interp(texels.z, [-0.7, -0.3], [0.82, 1]))


def _paint_wing(texels: Texels) -> None:
    texels.fill_colour(WHITE)
    # A chevron on each wing points forward and inward.
    sweep_offset = texels.abs_x - 0.9 * abs(texels.y + 0.1)
    texels.fill_colour(GOLD, sweep_offset > 3.25)
    texels.fill_colour(DARK_TEAL, sweep_offset > 3.55)
    texels.fill_colour(TURQUOISE, (sweep_offset > 3.65) | (texels.y > 0.36))
    texels.fill_colour(TURQUOISE, (texels.y < WING.hinge_y_m) & (texels.abs_x > 0.6))
    paint_metal(texels, texels.abs_x, 0.1)


def _paint_tailplane(texels: Texels) -> None:
    texels.fill_colour(WHITE)
    sweep_offset = texels.abs_x - 0.9 * abs(texels.y + 4.95)
    texels.fill_colour(GOLD, sweep_offset > 0.85)
    texels.fill_colour(DARK_TEAL, sweep_offset > 1.03)
    texels.fill_colour(TURQUOISE, sweep_offset > 1.09)
    texels.draw_ribs(texels.abs_x, 0.12, 0.05)


def _paint_fin(texels: Texels) -> None:
    texels.fill_colour(WHITE)
    sweep_offset = texels.z + 0.62 * (texels.y + 4.6)
    texels.fill_colour(GOLD, sweep_offset < 0.74)
    texels.fill_colour(DARK_TEAL, sweep_offset < 0.625)
    texels.fill_colour(TURQUOISE, sweep_offset < 0.585)
    texels.draw_ribs(texels.z, 0.12, 0.04)


WING = LoftedSurface(
    [(0.53, 0.55, -1.08), (2.55, 0.55, -1.08), (5.36, 0.3, -0.8), (5.485, 0.18, -0.8)],
    hinge_y_m=-0.58,
    z_m=0.76,
    thickness=0.12,
    camber=0.022,
    dihedral_deg=1.75,
    scheme=_paint_wing,
    tint=WHITE,
    has_straight_edges=True,
)
TAILPLANE = LoftedSurface(
    [(0.03, -4.4, -5.15), (0.32, -4.44, -5.6), (1.9, -4.66, -5.42), (1.98, -4.76, -5.38)],
    hinge_y_m=-5.08,
    z_m=0.25,
    thickness=0.08,
    scheme=_paint_tailplane,
    tint=TURQUOISE,
    has_straight_edges=True,
)
FIN = LoftedSurface(
    [
        (0.0, -4.4, -5.56),
        (0.26, -2.8, -5.63),
        (0.5, -4.1, -5.69),
        (0.64, -4.42, -5.73),
        (1.49, -5.22, -5.95),
        (1.55, -5.36, -5.96),
    ],
    hinge_y_m=-5.1,
    z_m=0.2,
    thickness=0.05,
    dihedral_deg=90,
    hinge_sweep=0.36,
    scheme=_paint_fin,
    tint=TURQUOISE,
    has_straight_edges=True,
)
FUSELAGE_DECAL = Decal((-2.75, -0.17), 0.25, WHITE, -0.085)
WING_DECAL = Decal((4.55, -0.12), 0.34, WHITE)


def _make_leg() -> Mesh:
    """Return a tapered spring-steel blade, with a boarding step."""
    path = [(0.5, -0.42, -0.6), (0.8, -0.42, -0.72), (1.06, -0.42, -0.89), (1.14, -0.42, -1.02)]
    blade = make_tube(path, [0.024, 0.021, 0.018, 0.016], WHITE, 6, 3.6)
    step = make_ellipsoid((0.8, -0.31, -0.71), (0.05, 0.1, 0.012), BLACK, 4, 6)
    return blade + step + make_tube([(1.11, -0.42, -1.0), AXLE], 0.035, STEEL)


def _make_cargo_pod() -> Mesh:
    cos, sin = (values[:9] for values in sample_circle(16))
    # (y, half width, depth below z = -0.52)
    stations = [(1.3, 0.1, 0.05), (1.1, 0.34, 0.26), (0.6, 0.42, 0.38), (-0.9, 0.42, 0.38)]
    stations += [(-1.6, 0.34, 0.22), (-2.1, 0.15, -0.06)]
    return loft_rings(
        [
            np.column_stack(
                [half_width_m * cos, np.full(9, y_m), -0.52 - depth_m * abs(sin) ** 0.4]
            )
            for y_m, half_width_m, depth_m in stations
        ],
        WHITE,
    )


def _make_details() -> Mesh:
    exhaust = make_tube([(0.26, 1.6, -0.46), (0.28, 1.46, -0.66)], 0.034, SOOTY_METAL)
    aerial = make_tube([(0.25, -0.45, 0.87), (0.25, -0.72, 1.3)], [0.01, 0.004], WHITE, 4, 2)
    beacon = make_ellipsoid((0, -5.55, 1.76), (0.025, 0.04, 0.045), PORT_LIGHT, segments=6)
    skid_path = to_array([(0, -5.3, 0.0), (0, -5.62, -0.095), (0, -5.72, -0.09)])
    skid = make_tube(skid_path, 0.012, STEEL, 4)
    return join_meshes([(exhaust + aerial).add_mirror_image(), beacon, skid, _make_cargo_pod()])


def build_model() -> ModelSource:
    atlas = LiveryAtlas(px_per_m=150, paint=Paint(TURQUOISE, GOLD))
    fuselage = Fuselage(atlas, SECTIONS, WINDOWS, _paint_fuselage)
    strut = make_lift_strut(WING, (0.56, 0.72, -0.57), 2.55, 0.15, WHITE)
    parts = make_wings(atlas, WING, (0.62, 3.5, 5.3), strut, WING_DECAL)
    fixed_tail, tail_surfaces = make_tail(atlas, TAILPLANE, FIN)
    parts += make_main_gear(
        LEG_HINGE, AXLE, _make_leg(), make_wheel(atlas, AXLE, 0.37, 0.28, GOLD, 20)
    )
    parts.append(make_nose_gear(atlas, NOSE_AXLE, (0.28, 0.2), NOSE_MOUNT, GOLD))
    parts += make_propeller((0, 2.35, 0.05), 1.02, 3, (0.3, 0.165, POLISHED_METAL), GOLD)
    parts.append(make_power_upgrade((0, 1.8, 0.25), (0.48, 1.9, -0.28), 1.0))
    cabin_parts, images = CABIN.build_parts(fuselage, WING)
    images["registration"] = draw_registration(REGISTRATION)
    handles = fuselage.make_door_handle(-0.1, -0.18).mirror_to_side(-1) + fuselage.make_door_handle(
        -0.85, -0.18
    )
    body = Part(
        "body",
        fuselage.skin + fixed_tail + _make_details() + handles,
        children=[make_fuselage_decals(fuselage.skin, FUSELAGE_DECAL)],
    )
    return ModelSource([body, *parts, *tail_surfaces, *cabin_parts], atlas, images, REGISTRATION)
