"""Paints the cells of winter's card atlas, whose accent channel is snow."""

import cmath
import math
from functools import partial

import numpy as np

from game.render.scenery.vegetation_atlas import AtlasCell
from tools.vegetation.canvas import Canvas, Points, make_curve, make_leaf_weights
from tools.vegetation.cards import PAINTERS, Painters

_BARK_CELLS = AtlasCell.BIRCH_BARK, AtlasCell.ASPEN_BARK, AtlasCell.ROUGH_BARK
_CIRCLE = np.exp(2j * np.pi * np.arange(14) / 14)


def _draw_snow(canvas: Canvas, path: Points, radius: float) -> None:
    """Draw a row of lumps along `path`, thickest in the middle, with a shaded lower edge."""
    profile = 0.45 + 0.55 * np.sin(np.linspace(0.3, 2.9, len(path)))
    radii = radius * profile * canvas.rng.uniform(0.7, 1.2, len(path))
    for shift, scale, brightness in ((0.0, 1.0, 0.84), (0.25j, 0.8, 1.0)):
        for centre, size in zip(path, radii, strict=True):
            outline = centre + size * (shift + scale * _CIRCLE)
            canvas.fill_polygon(outline, make_leaf_weights(brightness, 1.0))


def _draw_twig(canvas: Canvas, start: complex, step: complex, droop: float, depth: int) -> None:
    rng = canvas.rng
    path = make_curve(start, step, abs(step) * complex(rng.normal(0.0, 0.12), -droop), 7)
    path = path[np.abs(path - (0.5 + 0.5j)) < 0.49]
    if len(path) < 3:
        return
    half_width = 0.0032 + 0.0022 * depth
    frost = 0.55 * rng.random() ** 2
    canvas.draw_stroke(path, (half_width, 0.003), make_leaf_weights(rng.uniform(0.7, 1.0), frost))
    for index in range(1, len(path) - 1, 1 if depth > 1 else 2) if depth else ():
        turn = cmath.rect(rng.uniform(0.4, 0.55), rng.choice((-1, 1)) * rng.uniform(0.3, 0.7))
        _draw_twig(canvas, path[index], step * turn, droop, depth - 1)


def _paint_twigs(canvas: Canvas, droop: float) -> None:
    """Twigs fan upward from below the centre."""
    for angle in np.linspace(-1.0, 1.0, 4):
        start = complex(0.5 + 0.04 * angle, 0.14 + 0.1 * abs(angle))
        step = cmath.rect(0.74 - 0.24 * abs(angle), math.pi / 2 - 0.85 * angle)
        _draw_twig(canvas, start, step, droop, 2)


def _paint_laden_bough(canvas: Canvas, cell: AtlasCell, radius: float) -> None:
    PAINTERS[cell](canvas)
    canvas.remove_accent()
    for index in range(8):
        along, side = 0.3 + 0.06 * index, (-1) ** index
        length = 0.3 * math.sin(math.pi * (0.1 + 0.88 * along)) * canvas.rng.uniform(0.6, 1.0)
        shoot = make_curve(0.5 + 1j * along, length * (side + 0.3j), 0.3j * length, 7)
        _draw_snow(canvas, shoot, 0.6 * radius)
    _draw_snow(canvas, make_curve(0.5 + 0.28j, 0.6j, 0.0, 14), radius)


def _paint_laden_whorl(canvas: Canvas) -> None:
    PAINTERS[AtlasCell.SPRUCE_WHORL](canvas)
    canvas.remove_accent()
    for index in range(9):
        fraction, spread = index / 9, (-1) ** index * canvas.rng.uniform(0.4, 1.0)
        length = 0.4 * (1 - fraction) ** 0.8
        start = complex(0.5, 0.36 + 0.48 * fraction)
        path = make_curve(start, length * (spread - 0.85j), 0.4j * length * abs(spread), 12)
        _draw_snow(canvas, path[3:], 0.042 - 0.018 * fraction)


WINTER_PAINTERS: Painters = {
    **{cell: PAINTERS[cell] for cell in _BARK_CELLS},
    AtlasCell.BIRCH_LEAVES: partial(_paint_twigs, droop=0.2),
    AtlasCell.ROUND_LEAVES: partial(_paint_twigs, droop=0.0),
    AtlasCell.WILLOW_LEAVES: partial(_paint_twigs, droop=-0.1),
    AtlasCell.SPRUCE_BOUGH: partial(_paint_laden_bough, cell=AtlasCell.SPRUCE_BOUGH, radius=0.11),
    AtlasCell.SPRUCE_WHORL: _paint_laden_whorl,
    AtlasCell.DEAD_BOUGH: partial(_paint_laden_bough, cell=AtlasCell.DEAD_BOUGH, radius=0.025),
    AtlasCell.TAMARACK_BOUGH: partial(_paint_laden_bough, cell=AtlasCell.DEAD_BOUGH, radius=0.035),
}
