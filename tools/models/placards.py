"""Notices and a chart, which share one texture."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from game.render.modelling.mesh import Array, Mesh, make_polygon, parse_colour, to_array
from tools.models.instrument_textures import PX_PER_M, PanelCanvas

IMAGE_PX = 256
IMAGE_SIZE_M = IMAGE_PX / PX_PER_M
HALF_WIDTH_M = 0.088
# (centre, half height) of three notices and the chart
ROWS_M = ((-0.023, 0.02), (-0.067, 0.02), (-0.111, 0.02), (-0.165, 0.029))
PAPER = parse_colour("ffffff", 0.1)
NOTICE_COLOURS = (("#b8231a", "#fff6e4"), ("#1b1d21", "#f1ecdc"), ("#f2c230", "#17181b"))


def draw_placards(notices: Sequence[str]) -> Image.Image:
    """Each of the three `notices` has two lines."""
    canvas, x = PanelCanvas(0, 0, (IMAGE_PX, IMAGE_PX)), IMAGE_SIZE_M / 2
    for (z, half_m), notice, (paper, ink) in zip(ROWS_M[:3], notices, NOTICE_COLOURS, strict=True):
        for margin_m, tint in ((-0.002, paper), (0.002, ink), (0.003, paper)):
            canvas.draw_box((x, z), (HALF_WIDTH_M - margin_m, half_m - margin_m), tint, 0.002)
        for line, offset_m in zip(notice.split("\n"), (0.008, -0.008), strict=True):
            canvas.draw_text((x, z + offset_m), line, 0.0145, ink)

    z, half_m = ROWS_M[3]
    canvas.draw_box((x, z), (HALF_WIDTH_M + 0.002, half_m + 0.002), "#e9e4c6")
    offsets_m = np.linspace(-0.084, 0.084, 40)
    for index in range(9):
        heights_m = 0.0055 * (index - 4) + 0.005 * np.sin(offsets_m * (55 + 4 * index) + index / 2)
        width_m, tint = (0.0022, "#4b93c9") if index == 5 else (0.0008, "#a98a55")
        canvas.draw_line(list(zip(x + offsets_m, z + heights_m, strict=True)), width_m, tint)
    canvas.draw_line([(x - 0.06, z - 0.01), (x, z + 0.022), (x + 0.06, z)], 0.0012, "#c42a6b")
    return canvas.to_image()


def make_placard(index: int, centre: Array, half_width: Array, up: Array) -> Mesh:
    """Return row `index` of ROWS_M. `half_width` points to the reader's right."""
    z, half_height_m = ROWS_M[index]
    half_height = up * np.linalg.norm(half_width) * half_height_m / HALF_WIDTH_M
    corners = to_array([(-1, -1), (1, -1), (1, 1), (-1, 1), (0, 0)])
    outline = centre + corners[:4] @ to_array([half_width, half_height])
    texture_points = corners * (HALF_WIDTH_M, half_height_m) + (IMAGE_SIZE_M / 2, z)
    mesh = make_polygon(outline, np.cross(half_width, up), PAPER)
    return replace(mesh, uvs=texture_points * [1, -1] / IMAGE_SIZE_M).apply_material("placard")
