"""Loose equipment and cargo. Each mesh stands on the origin, unless it takes a position."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from game.render.modelling.mesh import (
    Colour,
    Mesh,
    X,
    Y,
    Z,
    join_meshes,
    make_box,
    make_ellipsoid,
    make_revolved_mesh,
    make_tube,
    parse_colour,
    revolve_profile,
    to_array,
)
from game.render.modelling.palette import BLACK, POLISHED_METAL, SIGNAL_RED, STEEL
from tools.models.tiles import Finish

PINE = Finish(parse_colour("dcb277", 0.05), "planks")
BATTEN = parse_colour("a87c48", 0.05)
WEBBING = parse_colour("33363a", 0.0)
LABEL_WHITE = parse_colour("f2efe4", 0.1)
EARCUP = parse_colour("7fb59a", 0.4)


def make_crate(half_size: tuple[float, float, float]) -> Mesh:
    x, y, z = half_size
    meshes = [PINE.apply_to(make_box((0, 0, z), half_size, PINE.tint), ((1, 1, 0), (0, 0.9, 1)))]
    for side in (-1, 1):
        meshes.append(make_box((side * (x - 0.02), 0, z), (0.03, y + 0.012, z + 0.012), BATTEN))
    meshes.append(make_box((0, y, 1.25 * z), (0.07, 0.003, 0.04), LABEL_WHITE))
    meshes.append(make_box((0, y, 1.25 * z + 0.02), (0.06, 0.005, 0.01), SIGNAL_RED))
    return join_meshes(meshes)


def make_duffel(half_length_m: float, radius_m: float, tint: Colour) -> Mesh:
    """Return a bag that lies along x, with two straps."""
    profile = to_array([(-1, 0), (-0.97, 0.7), (-0.8, 1), (-0.5, 0.93), (0, 1.03)])
    profile = np.vstack([profile, profile[-2::-1] * [-1, 1]]) * [half_length_m, radius_m]
    bag = make_revolved_mesh(radius_m * Z, X, profile, tint, 10)
    strap = [(half_length_m / 2 + offset_m, 0.98 * radius_m) for offset_m in (-0.018, 0.018)]
    straps = make_revolved_mesh(radius_m * Z, X, strap, WEBBING, 10).add_mirror_image()
    return Finish(tint, "weave").apply_to(bag, ((1, 0, 0), (0, 1, 1))) + straps


def make_drum(tint: Colour) -> Mesh:
    radius_m, height_m = 0.21, 0.66
    profile = [(0.0, radius_m)]
    for hoop_m in (0.22, 0.44):
        profile += [(hoop_m - 0.02, radius_m), (hoop_m, 0.222), (hoop_m + 0.02, radius_m)]
    rim = [(height_m - 0.02, radius_m), (height_m, 0.218), (height_m - 0.015, 0.2)]
    drum = make_revolved_mesh((0, 0, 0), Z, [*profile, *rim], tint, 14)
    lid = make_revolved_mesh((0, 0, 0), Z, [(0.64, 0.205), (0.648, 0)], LABEL_WHITE, 14)
    band = make_revolved_mesh((0, 0, 0), Z, [(0.49, 0.213), (0.58, 0.213)], LABEL_WHITE, 14)
    return drum + lid + band + make_box((0.11, 0.05, 0.65), (0.022, 0.022, 0.012), STEEL)


def make_jerry_can(tint: Colour) -> Mesh:
    can = make_box((0, 0, 0.2), (0.16, 0.075, 0.2), tint, 0.03)
    handle = [(-0.12, 0, 0.39), (-0.1, 0, 0.45), (0.03, 0, 0.45), (0.05, 0, 0.39)]
    can += make_tube(handle, 0.012, tint, 5)
    can += make_ellipsoid((0.11, 0, 0.41), (0.028, 0.028, 0.03), BLACK, 4, 6)
    brace = make_tube([(-0.1, 0.073, 0.08), (0.1, 0.073, 0.32)], 0.01, tint, 4)
    return can + brace.add_mirror_image()


def make_extinguisher() -> Mesh:
    profile = [(0, 0), (0.005, 0.042), (0.22, 0.042), (0.26, 0.028), (0.275, 0.012)]
    bottle = make_revolved_mesh((0, 0, 0), Z, profile, SIGNAL_RED, 8)
    label = make_revolved_mesh((0, 0, 0), Z, [(0.1, 0.044), (0.18, 0.044)], LABEL_WHITE, 8)
    valve = make_box((0, 0, 0.29), (0.011, 0.014, 0.02), POLISHED_METAL)
    return bottle + label + valve + make_box((0, 0.025, 0.315), (0.008, 0.045, 0.006), BLACK)


def make_first_aid_kit() -> Mesh:
    """Return a case that faces forward, with a white cross on green."""
    case = make_box((0, 0, 0), (0.11, 0.035, 0.08), parse_colour("1f9d55", 0.3), 0.012)
    for half_size in ((0.05, 0.002, 0.016), (0.016, 0.002, 0.05)):
        case += make_box((0, 0.036, 0), half_size, LABEL_WHITE)
    return case


def make_rope_coil(tint: Colour) -> Mesh:
    """Return a coil that hangs from the origin, in the xz plane."""
    angles = np.linspace(0, 6 * np.pi, 31)
    radii_m = 0.085 + 0.0018 * angles
    path = np.column_stack(
        [radii_m * np.sin(angles), 0.002 * angles, 1.5 * radii_m * (np.cos(angles) - 1)]
    )
    return make_tube(path, 0.01, tint, 4)


def make_headset() -> Mesh:
    """Return a headset that hangs from the origin, in the xz plane."""
    angles = np.linspace(-1.9, 1.9, 11)
    path = np.column_stack([0.078 * np.sin(angles), 0 * angles, 0.085 * (np.cos(angles) - 1)])
    cup_profile = [(-0.012, 0.04), (0.012, 0.042), (0.026, 0.03), (0.031, 0)]
    cup = make_revolved_mesh((0.052, 0, -0.135), X, cup_profile, EARCUP)
    pad_profile = [(-0.02, 0), (-0.03, 0.03), (-0.024, 0.043), (-0.01, 0.041)]
    cup += make_revolved_mesh((0.052, 0, -0.135), X, pad_profile, BLACK)
    return make_tube(path, 0.006, BLACK, 4, 2.2) + cup.add_mirror_image()


def make_paddle(start: ArrayLike, end: ArrayLike) -> Mesh:
    """Return a canoe paddle whose blade is at `end`."""
    axis = to_array(end) - to_array(start)
    path = to_array(start) + np.outer([0, 0.02, 0.06, 0.6, 0.7, 0.97, 1], axis)
    shaft = make_tube(path[:5], [0.002, 0.026, 0.014, 0.014, 0.012], PINE.tint)
    return shaft + make_tube(path[3:], [0.002, 0.01, 0.012, 0.003], SIGNAL_RED, 6, 6.5)


def make_cargo_net(corners: Sequence[ArrayLike], tint: Colour) -> Mesh:
    """Return a net that bulges forward. `corners` are bottom left, bottom right, then the top."""
    left, right, top_left, top_right = (to_array(corner) for corner in corners)
    up, across = np.mgrid[0:1:7j, 0:1:7j][..., None]
    grid = (left + across * (right - left)) * (1 - up)
    grid += (top_left + across * (top_right - top_left)) * up
    grid += np.sin(np.pi * across) * (0.07 * np.sin(np.pi * up) * Y - 0.06 * up * Z)
    cords = [make_tube(line[::2], 0.006, tint, 3) for line in (*grid, *grid.swapaxes(0, 1))]
    hooks = [make_box(corner, [0.014] * 3, STEEL) for corner in (top_left, top_right)]
    return join_meshes(cords + hooks)


def make_lever(pivot: ArrayLike, end: ArrayLike, knob_tint: Colour) -> Mesh:
    shaft = make_tube([to_array(pivot), to_array(end)], 0.005, POLISHED_METAL, 4)
    return shaft + make_ellipsoid(end, [0.015] * 3, knob_tint)


def make_trim_wheel(centre: ArrayLike, radius_m: float) -> Mesh:
    rim = make_tube(revolve_profile(centre, X, [(0, radius_m)], 12)[0], 0.011, BLACK, 4)
    disc = [(-0.012, 0), (-0.003, radius_m), (0.003, radius_m), (0.012, 0)]
    return rim + make_revolved_mesh(centre, X, disc, STEEL, 8)
