"""The landing gear: tundra tyres on hinged legs, and the tail or nose wheel."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from game.render.modelling.mesh import (
    WHITE,
    Colour,
    Mesh,
    X,
    Z,
    make_transform,
    make_tube,
    parse_colour,
    revolve_profile,
    to_array,
)
from game.render.modelling.palette import BLACK, POLISHED_METAL, RUBBER, SIDES, STEEL
from tools.models.glb import Part
from tools.models.livery import LiveryAtlas, Texels, wrap_offset

DUSTY_TREAD = parse_colour("47443f")
SIDEWALL_MARK = parse_colour("55575c")
HUB_RADIUS_FRACTION = 0.36
# Half of a wheel's cross-section, from axle to tread, as fractions of (half width, radius).
HALF_SECTION = [
    (0.7, 0),
    (0.55, 0.27),
    (0.76, HUB_RADIUS_FRACTION),
    (1, 0.58),
    (0.9, 0.8),
    (0.55, 0.955),
]


def make_wheel(
    atlas: LiveryAtlas,
    centre: Sequence[float],
    radius_m: float,
    width_m: float,
    hub_tint: Colour,
    segments: int,
) -> Mesh:
    def paint_wheel(texels: Texels) -> None:
        forward, up = texels.y - centre[1], texels.z - centre[2]
        radial, angle = np.hypot(forward, up) / radius_m, np.arctan2(up, forward)
        texels.fill_colour(RUBBER)
        texels.fill_colour(DUSTY_TREAD, radial > 0.86)
        texels.apply_shading(1 + 0.13 * (radial > 0.86) * np.sin(3 * angle) * np.sin(5 * angle + 1))
        lateral = (texels.x - centre[0]) / width_m
        texels.draw_seam(wrap_offset(lateral, 0.17) * width_m, radial > 0.9, 0.5)
        for ridge_fraction in (0.47, 0.78):
            texels.draw_seam((radial - ridge_fraction) * radius_m, darkening=0.35)
        # The left wheel is a mirror image, so the sidewall has moulded bars and no lettering.
        in_band = (abs(radial - 0.62) < 0.035) & (abs(wrap_offset(angle, np.pi)) < 0.45)
        texels.fill_colour(SIDEWALL_MARK, in_band & (angle % 0.15 < 0.1))
        texels.fill_colour(POLISHED_METAL, radial < HUB_RADIUS_FRACTION)
        texels.fill_colour(hub_tint, radial < HUB_RADIUS_FRACTION - 0.05)
        texels.fill_colour(BLACK, (abs(radial - 0.2) < 0.04) & (np.cos(5 * angle) > 0.4))
        texels.fill_colour(POLISHED_METAL, radial < 0.09)

    half_section = to_array(HALF_SECTION)
    section = np.vstack([half_section, (0, 1), half_section[::-1] * [-1, 1]])
    section *= [width_m / 2, radius_m]
    mesh = atlas.loft_painted(revolve_profile(centre, X, section, segments), paint_wheel)
    radii_m = np.linalg.norm((mesh.points - centre)[mesh.triangles, 1:], axis=-1)
    is_hub = radii_m.max(axis=1) < 1.01 * HUB_RADIUS_FRACTION * radius_m
    tyre = mesh.select_triangles(~is_hub).apply_material("rubber")
    return mesh.select_triangles(is_hub) + replace(tyre, colours=tyre.colours * [1, 1, 1, 0.15])


def make_main_gear(
    hinge: Sequence[float], axle: Sequence[float], leg: Mesh, tyre: Mesh
) -> list[Part]:
    """Return both legs with their wheels. The arguments describe the right side."""
    parts = []
    for name, side in SIDES.items():
        mirror = to_array([side, 1, 1])
        wheel = Part(f"wheel_{name}", tyre.mirror_to_side(side), make_transform(mirror * axle))
        parts.append(
            Part(f"leg_{name}", leg.mirror_to_side(side), make_transform(mirror * hinge), [wheel])
        )
    return parts


def make_tail_gear(
    atlas: LiveryAtlas,
    axle: Sequence[float],
    radius_m: float,
    mount: Sequence[float],
    hub_tint: Colour,
) -> tuple[Mesh, Part]:
    """Return the spring, attached to the fuselage at `mount`, and the steerable fork."""
    centre = to_array(axle)
    pivot = centre + to_array([0, 0.55, 1.35]) * radius_m
    spring = make_tube([to_array(mount), pivot], 0.16 * radius_m, BLACK, 5, 1.5)
    arm = to_array([(0, 0.55, 1.35), (0.48, 0.45, 1.0), (0.48, 0, -0.1)]) * radius_m + centre
    fork = make_tube(arm, 0.13 * radius_m, STEEL, 4).add_mirror_image()
    tyre = make_wheel(atlas, axle, radius_m, 0.75 * radius_m, hub_tint, 12)
    wheel = Part("wheel_tail", tyre, make_transform(centre))
    return spring, Part("tail_fork", fork, make_transform(pivot), [wheel])


def make_nose_gear(
    atlas: LiveryAtlas,
    axle: Sequence[float],
    tyre_size_m: tuple[float, float],
    mount: Sequence[float],
    hub_tint: Colour,
) -> Part:
    """Return an oleo strut below `mount`, at mid-travel. `tyre_size_m` is (radius, width)."""
    (radius_m, width_m), centre, top = tyre_size_m, to_array(axle), to_array(mount)
    crown = to_array([0, top[1], centre[2] + radius_m + 0.035])
    # The cylinder is inside the cowl, except for its end: the piston slides up into it.
    cylinder = make_tube([top + 0.15 * Z, crown + 0.13 * Z], 0.05, STEEL, 8)
    cylinder += make_tube([crown + 0.16 * Z, crown + 0.13 * Z], 0.06, BLACK, 8)
    arm_x_m = width_m / 2 + 0.025
    arm_path = [crown, crown + arm_x_m * 0.7 * X, crown + arm_x_m * X - 0.07 * Z]
    arm = make_tube([*arm_path, centre + arm_x_m * X - 0.04 * Z], 0.016, WHITE, 6, 2.4)
    fork = arm.add_mirror_image() + make_tube([crown, crown + 0.3 * Z], 0.032, POLISHED_METAL, 8)
    link_path = crown + to_array([(0, -0.03, 0.01), (0, -0.15, 0.08), (0, -0.04, 0.17)])
    fork += make_tube(link_path, 0.014, STEEL, 4)
    fork += make_tube([centre - arm_x_m * X, centre + arm_x_m * X], 0.02, STEEL)
    tyre = make_wheel(atlas, axle, radius_m, width_m, hub_tint, 16)
    wheel = Part("wheel_nose", tyre, make_transform(centre))
    fork_part = Part("nose_fork", fork, make_transform(crown), [wheel])
    return Part("leg_nose", cylinder, make_transform(top), [fork_part])
