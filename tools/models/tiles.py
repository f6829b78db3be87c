"""Repeating greyscale textures for the cabin's surfaces. Vertex colours tint them."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from game.render.modelling.materials import MaterialName, TileName
from game.render.modelling.mesh import Array, Colour, Mesh, to_array

TILE_PX = 128


def _compute_grid_distance(coordinate: Array, count: int) -> Array:
    """Return the distance to the nearest of `count` lines per tile, from 0 to 0.5 spacings."""
    return to_array(abs((coordinate * count + 0.5) % 1 - 0.5))


def _make_noise(u_sigma: float, v_sigma: float) -> Array:
    """Return periodic noise of unit variance. Each sigma is a bandwidth in cycles per tile."""
    frequencies = np.fft.fftfreq(TILE_PX, 1 / TILE_PX)
    response = np.exp(-((frequencies / u_sigma) ** 2) - (frequencies[:, None] / v_sigma) ** 2)
    white_noise = np.random.default_rng(1).normal(size=response.shape)
    noise = np.fft.ifft2(np.fft.fft2(white_noise) * response).real
    return to_array((noise - noise.mean()) / noise.std())


def _draw_pleats(u: Array, v: Array) -> Array:
    distance = _compute_grid_distance(u, 2)
    stitches = (abs(distance - 0.07) < 0.012) & (_compute_grid_distance(v, 12) > 0.15)
    padding = np.sin(np.pi * distance) ** 0.4
    return to_array(0.5 + 0.46 * padding + 0.14 * stitches + 0.012 * _make_noise(30, 30))


def _draw_quilting(u: Array, v: Array) -> Array:
    padding = abs(np.sin(np.pi * (u + v)) * np.sin(np.pi * (u - v))) ** 0.3
    return to_array(0.64 + 0.34 * padding + 0.01 * _make_noise(25, 25))


def _draw_weave(u: Array, v: Array) -> Array:
    threads = _make_noise(60, 12) + _make_noise(12, 60)
    return to_array(0.95 + 0.011 * threads + 0.003 * _make_noise(4, 4))


def _draw_perforated(u: Array, v: Array) -> Array:
    distance = np.hypot(_compute_grid_distance(u + v, 4), _compute_grid_distance(u - v, 4))
    return to_array(np.interp(distance, [0.07, 0.14], [0.72, 0.97]) + 0.008 * _make_noise(5, 5))


def _draw_planks(u: Array, v: Array) -> Array:
    gaps = np.interp(_compute_grid_distance(v, 3), [0.015, 0.05], [0.5, 1])
    plank_shades = 0.04 * (np.floor(3 * v) - 1)
    return to_array(gaps * (0.87 + plank_shades + 0.04 * _make_noise(2.5, 40)))


def _draw_tread(u: Array, v: Array) -> Array:
    across, along = (u * 4) % 1 - 0.5, (v * 4) % 1 - 0.5
    sign = 1 - 2 * ((np.floor(u * 4) + np.floor(v * 4)) % 2)
    distance = np.hypot((across + sign * along) / 0.8, (across - sign * along) / 0.17)
    relief = np.interp(distance, [0.6, 0.9, 1.1, 1.5], [1, 0.9, 0.58, 0.78])
    return to_array(relief + 0.015 * _make_noise(5, 5))


def _draw_riveted(u: Array, v: Array) -> Array:
    shade = 0.94 + 0.008 * _make_noise(3, 3)
    for across, along in ((u, v), (v, u)):
        shade *= np.interp(_compute_grid_distance(across, 1), [0.003, 0.012], [0.72, 1])
        distance = np.hypot(
            _compute_grid_distance(across - 0.05, 1), _compute_grid_distance(along - 0.05, 8) / 8
        )
        shade *= np.interp(distance, [0.006, 0.016, 0.024], [1.08, 0.76, 1])
    return to_array(shade)


class _Tile(NamedTuple):
    size_m: float
    draw: Callable[[Array, Array], Array]


_TILES: dict[MaterialName, _Tile] = {
    "pleats": _Tile(0.13, _draw_pleats),
    "quilting": _Tile(0.11, _draw_quilting),
    "weave": _Tile(0.14, _draw_weave),
    "perforated": _Tile(0.08, _draw_perforated),
    "planks": _Tile(0.3, _draw_planks),
    "tread": _Tile(0.15, _draw_tread),
    "riveted": _Tile(0.26, _draw_riveted),
}


def draw_tile(name: MaterialName) -> Image.Image:
    v, u = (np.mgrid[:TILE_PX, :TILE_PX] + 0.5) / TILE_PX
    shade = _TILES[name].draw(u, v).clip(0, 1)
    return Image.fromarray((255 * shade).round().astype(np.uint8)).convert("RGB")


class Finish(NamedTuple):
    """A colour and the tile that it tints."""

    tint: Colour
    tile: TileName

    def apply_to(self, mesh: Mesh, axes: ArrayLike | None = None) -> Mesh:
        """Project the tile along the u and v `axes`, or by default onto the cabin's lining."""
        x, y, z = mesh.points.T
        # On the lining, v runs up each wall and then inward across the roof.
        uvs = np.column_stack([y, z - abs(x)]) if axes is None else mesh.points @ to_array(axes).T
        uvs = uvs / _TILES[self.tile].size_m
        return replace(mesh.apply_tint(self.tint), uvs=uvs).apply_material(self.tile)
