"""Registration decals: patches that follow the skin, with UVs from 0 to 1 across the text."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw

from game.render.modelling.mesh import Colour, Mesh, X, Y, Z, to_array
from game.render.modelling.palette import SIDES
from tools.models.glb import Part
from tools.models.livery import load_font
from tools.models.window_cutouts import split_mesh

IMAGE_SIZE_PX = (512, 128)
ASPECT_RATIO = IMAGE_SIZE_PX[0] / IMAGE_SIZE_PX[1]
SURFACE_OFFSET_M = 0.004


class Decal(NamedTuple):
    centre_m: tuple[float, float]  # (y, z) on a fuselage; (span, y) on a wing
    height_m: float
    tint: Colour
    slope: float = 0.0  # of a fuselage's baseline: z per metre of y


def draw_registration(text: str) -> Image.Image:
    """Return `text` in white on a transparent background."""
    coverage = Image.new("L", IMAGE_SIZE_PX)
    baseline = coverage.width / 2, 0.85 * coverage.height
    ImageDraw.Draw(coverage).text(baseline, text, 255, load_font(134, "BlackIt"), "ms")
    image = Image.new("RGBA", IMAGE_SIZE_PX, "white")
    image.putalpha(coverage)
    return image


def make_fuselage_decals(skin: Mesh, decal: Decal) -> Part:
    centre, up = (0, *decal.centre_m), Z - decal.slope * Y
    right, left = (_project_decal(skin, centre, side * Y, up, decal) for side in SIDES.values())
    return Part("registration_fuselage", right + left)


def make_wing_decal(wing: Mesh, decal: Decal, name: str) -> Part:
    """Return the decal on top of the right wing, or under the left one."""
    side, (span_m, y_m) = SIDES[name], decal.centre_m
    mesh = _project_decal(wing, (side * span_m, y_m, 0), side * X, Y, decal)
    return Part(f"registration_wing_{name}", mesh)


def _project_decal(
    skin: Mesh, centre: ArrayLike, right: ArrayLike, up: ArrayLike, decal: Decal
) -> Mesh:
    """Cut the decal out of the triangles of `skin` that face a reader of the text."""
    axes = np.stack([to_array(right), to_array(up)]) / [
        [ASPECT_RATIO * decal.height_m],
        [-decal.height_m],
    ]
    to_uv = np.column_stack([axes, 0.5 - axes @ to_array(centre)])
    facing = skin.normals[skin.triangles].mean(axis=1) @ np.cross(to_array(right), to_array(up))
    planes = np.vstack([-to_uv, to_uv - [0, 0, 0, 1]])
    patch = split_mesh(skin.select_triangles(facing > 0.3), planes)[1].apply_tint(decal.tint)
    return replace(
        patch.apply_material("registration"),
        points=patch.points + SURFACE_OFFSET_M * patch.normals,
        uvs=(patch.points @ axes.T + to_uv[:, 3]).clip(0, 1),
    )
