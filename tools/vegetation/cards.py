"""Paints the cells of the card atlas."""

import cmath
import math
from collections.abc import Callable
from functools import partial

import numpy as np

from game.render.scenery.vegetation_atlas import CARD_GRID_SIZE, AtlasCell
from game.render.scenery.vegetation_meshes import Float64Array
from tools.vegetation.canvas import CELL_SIZE_PX, Canvas, Points, make_curve, make_leaf_weights

type Painters = dict[AtlasCell, Callable[[Canvas], None]]

_TWIG = (0.0, 0.4, 0.0)
_CENTRE = 0.5 + 0.5j


def paint_card_atlas(painters: Painters) -> Float64Array:
    atlas = np.zeros((CARD_GRID_SIZE, CELL_SIZE_PX, CARD_GRID_SIZE, CELL_SIZE_PX, 4))
    for cell, paint_cell in painters.items():
        canvas = Canvas(cell)
        paint_cell(canvas)
        row, column = divmod(cell, CARD_GRID_SIZE)
        atlas[row, :, column] = canvas.read_texels()
    return atlas.reshape(CARD_GRID_SIZE * CELL_SIZE_PX, -1, 4)


def _paint_smooth_bark(canvas: Canvas, scar_count: int, lenticel_count: int) -> None:
    """Bark is in the leaf channel, because tree.vert gives wood its bark colour there."""
    rng = canvas.rng
    canvas.fill_polygon((0, 1, 1 + 1j, 1j), make_leaf_weights(0.95))
    marks = (  # count, length, aspect, brightness
        (40, (0.2, 0.5), 0.2, (0.82, 1.0)),
        (lenticel_count, (0.04, 0.16), 0.09, (0.35, 0.7)),
        (scar_count, (0.06, 0.2), 0.2, (0.2, 0.4)),
    )
    for count, lengths, aspect, brightness in marks:
        for index in range(count):
            base = complex(rng.uniform(0.15, 0.65), (index + rng.random()) / count)
            axis = cmath.rect(rng.uniform(*lengths), rng.normal(0.0, 0.07))
            canvas.draw_leaf(base, axis, aspect, rng.uniform(*brightness))


def _paint_rough_bark(canvas: Canvas) -> None:
    rng = canvas.rng
    canvas.fill_polygon((0, 1, 1 + 1j, 1j), make_leaf_weights(0.55))
    for _ in range(1100):
        axis = cmath.rect(rng.uniform(0.08, 0.22), rng.normal(math.pi / 2, 0.06))
        base = complex(rng.random(), rng.uniform(-0.2, 1.0))
        canvas.draw_leaf(base, axis, 0.17, rng.uniform(0.65, 1.0))


def _paint_leaf_cluster(
    canvas: Canvas, leaf_length: float, aspect: float, droop: float, leaf_count: int
) -> None:
    """Sprays of leaves radiate from the centre. Later leaves are in front, and brighter."""
    rng = canvas.rng
    sprays = []
    for index in range(17):
        step = cmath.rect(rng.uniform(0.33, 0.47), index * 2.4)
        sprays.append(make_curve(_CENTRE + 0.5j * droop, step, -1j * droop, 12))
        canvas.draw_stroke(sprays[-1], (0.004, 0.002), _TWIG)
    for index in range(leaf_count):
        point = sprays[index % len(sprays)][int(12 * rng.random() ** 0.62)]
        direction = (point - _CENTRE) * 2 - 5j * droop + complex(*rng.normal(0.0, 0.6, 2))
        axis = direction / abs(direction) * leaf_length * rng.uniform(0.75, 1.15)
        base = point + complex(*rng.normal(0.0, 0.022, 2)) - 0.2 * axis
        tip = base + axis - _CENTRE
        if max(abs(tip.real), abs(tip.imag)) < 0.48:
            brightness = 0.68 + 0.18 * index / leaf_count + 0.16 * (base.imag - 0.5)
            brightness += rng.uniform(0.0, 0.17)
            canvas.draw_leaf(
                base, axis, aspect * rng.uniform(0.7, 1.1), brightness, rng.random() ** 3
            )


def _draw_shoot(canvas: Canvas, path: Points, needle_length: float, brightness: float) -> None:
    """Needles line `path`, and take the accent colour toward its tip."""
    tangents = np.gradient(path)
    canvas.draw_stroke(path, (0.4 * needle_length,) * 2, make_leaf_weights(0.8 * brightness))
    for index, (point, tangent) in enumerate(zip(path, tangents, strict=True)):
        accent = 0.8 * (index / len(path)) ** 2
        for angle in (-0.75, 0.75, 0.0):
            axis = cmath.rect(needle_length, cmath.phase(tangent) + canvas.rng.normal(angle, 0.15))
            canvas.draw_leaf(point, axis, 0.3, brightness * canvas.rng.uniform(0.9, 1.08), accent)


def _paint_bough(canvas: Canvas, shoot_count: int, needle_length: float) -> None:
    """A bough runs from v = 0 to 1. With a `needle_length` of 0, it is bare."""
    rng = canvas.rng
    spine = make_curve(0.5 + 0.01j, 0.93j, 0.0, 40)
    canvas.draw_stroke(spine, (0.02, 0.006), (0.0, 0.8, 0.0))
    for index in range(2 * shoot_count):
        along, side = 0.06 + 0.8 * index / (2 * shoot_count), (-1) ** index
        length = 0.46 * math.sin(math.pi * (0.1 + 0.88 * along)) ** 0.8 * rng.uniform(0.7, 1.0)
        path = make_curve(0.5 + 1j * along, length * (side + 0.3j), 0.3j * length, 14)
        forks = [
            make_curve(path[start], length * 0.3 * (side * 0.7 + 1j * turn), 0.0, 5)
            for start, turn in ((4, 0.9), (6, -0.35), (8, 0.9))
        ]
        for shoot in (*forks, path):
            if needle_length:
                _draw_shoot(canvas, shoot, needle_length, rng.uniform(0.66, 1.0))
            else:
                canvas.draw_stroke(shoot, (0.011, 0.004), (0.0, rng.uniform(0.7, 1.0), 0.0))
    if needle_length:
        _draw_shoot(canvas, spine[14:], needle_length, 0.95)


def _paint_whorl(canvas: Canvas) -> None:
    """Boughs hang from a leader, as seen from the side."""
    rng = canvas.rng
    for index in range(64):
        fraction = index / 64
        spread = rng.uniform(-1, 1) if index % 3 == 0 else (-1) ** index * rng.uniform(0.7, 1.0)
        length = 0.43 * (1 - fraction) ** 0.8 + 0.02
        start = complex(0.5, 0.36 + 0.45 * fraction)
        path = make_curve(start, length * (spread - 0.85j), 0.4j * length * abs(spread), 14)
        for point in path[3:-1:2]:
            hanging = make_curve(point, length * complex(0.1 * spread, -0.2), 0.0, 4)
            _draw_shoot(canvas, hanging, 0.028, rng.uniform(0.6, 0.8))
        _draw_shoot(canvas, path, 0.03, rng.uniform(0.78, 1.0))
    _draw_shoot(canvas, make_curve(0.5 + 0.75j, 0.2j, 0.0), 0.028, 0.95)


def _paint_grass(canvas: Canvas, blade_count: int, seed_head_count: int) -> None:
    rng = canvas.rng
    for index in range(blade_count + seed_head_count):
        has_seed_head = index < seed_head_count
        offset = rng.uniform(-0.3, 0.3)
        height = rng.uniform(0.7, 0.84) if has_seed_head else rng.uniform(0.3, 0.9 - abs(offset))
        height *= 0.7 if seed_head_count and not has_seed_head else 1.0
        lean = float(np.clip(offset * 0.5 + rng.normal(0.0, 0.12), -0.46 - offset, 0.46 - offset))
        path = make_curve(
            complex(0.5 + 0.6 * offset, 0.02 + abs(offset) * 0.25),
            0.4 * offset + 1.15j * height,
            lean - 0.15j * height,
        )
        weights = make_leaf_weights(rng.uniform(0.8, 1.0), rng.random() ** 3)
        canvas.draw_stroke(path, (0.006 if has_seed_head else 0.014, 0.002), weights)
        if has_seed_head:
            axis = path[-1] - path[-2]
            canvas.draw_leaf(path[-2], 0.17 * axis / abs(axis), 0.2, 1.0, 1.0)


def _paint_cotton_grass(canvas: Canvas) -> None:
    rng = canvas.rng
    for index in range(34):
        offset, has_tuft = rng.uniform(-0.32, 0.32), index % 3 == 0
        height = rng.uniform(0.5, 0.84) if has_tuft else rng.uniform(0.25, 0.5)
        path = make_curve(0.5 + 0.6 * offset + 0.02j, 0.4 * offset + 1j * height, 0.15 * offset)
        canvas.draw_stroke(path, (0.013, 0.005), make_leaf_weights(rng.uniform(0.8, 1.0)))
        for _ in range(9 * has_tuft):
            axis = cmath.rect(rng.uniform(0.06, 0.095), rng.normal(1.0, 0.6))
            canvas.draw_leaf(path[-1], axis, 0.6, rng.uniform(0.9, 1.0), 1.0)


def _paint_fern(canvas: Canvas) -> None:
    rng = canvas.rng
    for spread in (0.1, -0.35, 0.45, -0.7, 0.75, -1.0, 1.0, -0.2):
        height = (1.35 - 0.6 * abs(spread)) * rng.uniform(0.8, 1.0)
        frond = make_curve(0.5 + 0.03j, 0.25 * spread + 1j * height, 0.2 * spread - 0.45j, 22)
        brightness, accent = rng.uniform(0.72, 1.0), rng.random()
        canvas.draw_stroke(frond, (0.005, 0.002), make_leaf_weights(0.6))
        for index, tangent in list(enumerate(np.gradient(frond)))[3:]:
            length = 0.11 * math.sin(math.pi * (index / 23) ** 0.8)
            for angle in (-1.2, 1.2):
                axis = cmath.rect(length, cmath.phase(tangent) + angle)
                canvas.draw_leaf(frond[index], axis, 0.3, brightness, accent * index / 22)


def _paint_fireweed(canvas: Canvas) -> None:
    rng = canvas.rng
    for offset, height in ((-0.27, 0.72), (0.29, 0.82), (0.0, 0.95)):
        stem = make_curve(0.5 + 0.7 * offset + 0.02j, 1j * height, 0.4 * offset, 44)
        canvas.draw_stroke(stem, (0.008, 0.004), make_leaf_weights(0.65))
        for index, point in enumerate(stem[4:], 4):
            is_flower = index > 26
            length = 0.012 + 0.0032 * (44 - index) if is_flower else 0.17 - 0.003 * index
            for side in (-1, 1) if is_flower else ((-1) ** index,):
                axis = length * complex(side, rng.normal(0.3, 0.3))
                aspect = 0.6 if is_flower else 0.15
                canvas.draw_leaf(point, axis, aspect, rng.uniform(0.75, 1.0), float(is_flower))


def _paint_berry_shrub(canvas: Canvas) -> None:
    rng = canvas.rng
    for index in range(26):
        spread = rng.uniform(-1, 1)
        height = (0.85 - 0.45 * spread**2) * (1.0 - 0.022 * index)
        stem = make_curve(0.5 + 0.12 * spread + 0.02j, 0.28 * spread + 1j * height, 0.0, 14)
        canvas.draw_stroke(stem, (0.006, 0.003), (0.0, 0.9, 0.0))
        for point in stem[3:].repeat(2):
            axis = cmath.rect(rng.uniform(0.05, 0.075), rng.normal(math.pi / 2, 1.2))
            brightness = 0.62 + 0.3 * (point.imag - 0.02) / height + rng.uniform(0.0, 0.1)
            canvas.draw_leaf(point, axis, 0.6, brightness, rng.random() ** 2)


PAINTERS: Painters = {
    AtlasCell.BIRCH_BARK: partial(_paint_smooth_bark, scar_count=12, lenticel_count=70),
    AtlasCell.ASPEN_BARK: partial(_paint_smooth_bark, scar_count=4, lenticel_count=14),
    AtlasCell.ROUGH_BARK: _paint_rough_bark,
    AtlasCell.BIRCH_LEAVES: lambda canvas: _paint_leaf_cluster(canvas, 0.085, 0.72, 0.09, 400),
    AtlasCell.ROUND_LEAVES: lambda canvas: _paint_leaf_cluster(canvas, 0.085, 0.95, 0.02, 320),
    AtlasCell.WILLOW_LEAVES: lambda canvas: _paint_leaf_cluster(canvas, 0.13, 0.27, -0.04, 460),
    AtlasCell.SPRUCE_BOUGH: partial(_paint_bough, shoot_count=7, needle_length=0.045),
    AtlasCell.SPRUCE_WHORL: _paint_whorl,
    AtlasCell.DEAD_BOUGH: partial(_paint_bough, shoot_count=5, needle_length=0.0),
    AtlasCell.TAMARACK_BOUGH: partial(_paint_bough, shoot_count=6, needle_length=0.04),
    AtlasCell.GRASS: partial(_paint_grass, blade_count=64, seed_head_count=0),
    AtlasCell.SEEDING_GRASS: partial(_paint_grass, blade_count=44, seed_head_count=8),
    AtlasCell.COTTON_GRASS: _paint_cotton_grass,
    AtlasCell.FERN: _paint_fern,
    AtlasCell.FIREWEED: _paint_fireweed,
    AtlasCell.BERRY_SHRUB: _paint_berry_shrub,
}
