"""Seats with their belts, built about the eye of the person who sits in them."""

import numpy as np

from game.render.modelling.mesh import (
    Colour,
    Mesh,
    X,
    join_meshes,
    make_box,
    make_strap,
    make_transform,
    make_tube,
    scale_colour,
    to_array,
)
from game.render.modelling.palette import BLACK, POLISHED_METAL, SIGNAL_RED, STEEL
from tools.models.tiles import Finish

EYE_HEIGHT_M = 1.08  # above the floor
CUSHION_CENTRE, CUSHION_HALF_SIZE = (0, 0.06, -0.85), (0.2, 0.23, 0.055)
BACK_HALF_SIZE = (0.2, 0.045, 0.28)
BACK_TRANSFORM = make_transform((0, -0.22, -0.57), X, (0, -0.2, 1))
SEAT_AXES = ((1, 0, 0), (0, 1, -1))


def make_plain_seat(tint: Colour) -> Mesh:
    """Return the backrest alone, which is all that is visible from outside."""
    return make_box((0, 0, 0), BACK_HALF_SIZE, tint, 0.04).apply_transform(BACK_TRANSFORM)


def make_seat(cover: Finish, bolster_tint: Colour, belt_tint: Colour, has_headrest: bool) -> Mesh:
    cushion = make_box(CUSHION_CENTRE, CUSHION_HALF_SIZE, cover.tint, 0.035)
    upholstery = cover.apply_to(cushion + make_plain_seat(cover.tint), SEAT_AXES)
    # One padded roll runs up the side of the backrest and across its top.
    roll_path = [(0.19, 0.015, -0.26), (0.195, 0.02, 0.1), (0.18, 0.01, 0.24), (0.12, 0, 0.285)]
    roll = to_array(roll_path)
    back = make_tube(np.vstack([roll, roll[::-1] * [-1, 1, 1]]), 0.036, bolster_tint, 6)
    harness_path = [(0.1, -0.05, 0.3), (0.1, 0, 0.328), (0.1, 0.05, 0.3), (0.085, 0.056, 0.2)]
    harness = make_strap([*harness_path, (0.05, 0.058, -0.1)], 0.022 * X, belt_tint)
    harness += make_box((0.075, 0.06, 0.1), (0.027, 0.004, 0.012), POLISHED_METAL)
    back += harness.add_mirror_image()
    back += make_box((0, -0.048, -0.02), (0.14, 0.008, 0.09), scale_colour(bolster_tint, 0.8))
    if has_headrest:
        back += make_box((0, 0, 0.41), (0.11, 0.04, 0.06), bolster_tint, 0.03)
        back += make_tube([(0.05, 0, 0.3), (0.05, 0, 0.38)], 0.006, STEEL, 4).add_mirror_image()

    side_path = [(0.19, -0.17, -0.82), (0.195, 0.2, -0.815), (0.17, 0.28, -0.83), (0, 0.3, -0.84)]
    leg_path = [(0.15, -0.18, -1.08), (0.15, -0.12, -0.9), (0.15, 0.2, -0.9), (0.15, 0.26, -1.08)]
    belt_path = [(0.235, -0.12, -0.86), (0.2, -0.07, -0.777), (0.14, 0, -0.787), (0, 0.1, -0.788)]
    half = make_tube(side_path, 0.035, bolster_tint, 6) + make_tube(leg_path, 0.011, BLACK, 4)
    half += make_strap(belt_path, (0.012, 0.02, 0), belt_tint)
    buckle = make_box((0, 0.1, -0.783), (0.036, 0.028, 0.006), POLISHED_METAL)
    buckle += make_box((0, 0.1, -0.777), (0.014, 0.014, 0.003), SIGNAL_RED)
    return join_meshes(
        [upholstery, back.apply_transform(BACK_TRANSFORM), half.add_mirror_image(), buckle]
    )
