"""Paints one atlas cell. A point is a complex number in the unit square, with v upward."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageDraw

from game.render.scenery.vegetation_meshes import Float64Array

CELL_SIZE_PX = 256
SUPERSAMPLING = 3
_SIZE_PX = CELL_SIZE_PX * SUPERSAMPLING

Weights = tuple[float, float, float]  # of the leaf, bark and accent colours
Points = NDArray[np.complex128]


def make_leaf_weights(brightness: float, accent: float = 0.0) -> Weights:
    return brightness * (1 - accent), 0.0, brightness * accent


def make_curve(start: complex, step: complex, bend: complex, point_count: int = 10) -> Points:
    """Return a parabola that leaves `start` along `step`, and ends at their sum plus `bend`."""
    along = np.linspace(0.0, 1.0, point_count)
    return np.asarray(start + step * along + bend * along**2, np.complex128)


def downsample_texels(texels: Float64Array, factor: int) -> Float64Array:
    height, width, _ = texels.shape
    blocks = texels.reshape(height // factor, factor, width // factor, factor, -1)
    return np.asarray(blocks.mean(axis=(1, 3)))


class Canvas:
    def __init__(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self._image = Image.new("RGBA", (_SIZE_PX, _SIZE_PX))
        self._draw = ImageDraw.Draw(self._image)

    def fill_polygon(self, points: Iterable[complex], weights: Weights) -> None:
        fill = (*(min(round(255 * weight), 255) for weight in weights), 255)
        self._draw.polygon([(p.real * _SIZE_PX, p.imag * _SIZE_PX) for p in points], fill)

    def draw_stroke(self, path: Points, half_widths: tuple[float, float], weights: Weights) -> None:
        """`half_widths` apply at the start and the end of `path`."""
        tangents = np.gradient(path)
        across = 1j * tangents / np.abs(tangents) * np.linspace(*half_widths, len(path))
        self.fill_polygon([*(path + across), *(path - across)[::-1]], weights)

    def draw_leaf(
        self, base: complex, axis: complex, aspect: float, brightness: float, accent: float = 0.0
    ) -> None:
        """Draw a pointed leaf whose halves differ in brightness. `aspect` is width / length."""
        along = np.linspace(0.0, 1.0, 8)
        half_widths = 0.5 * aspect * np.sin(np.pi * along**0.75)
        for side, factor in ((1j, 1.0), (-1j, 0.93)):
            outline = base + axis * (along + side * half_widths)
            self.fill_polygon(outline, make_leaf_weights(brightness * factor, accent))

    def remove_accent(self) -> None:
        """Give the accent's weight to the leaf colour."""
        leaf, bark, accent, alpha = self._image.split()
        bands = ImageChops.add(leaf, accent), bark, Image.new("L", alpha.size), alpha
        self._image.paste(Image.merge("RGBA", bands))

    def read_texels(self) -> Float64Array:
        """Return the premultiplied texels, indexed [v, u, channel]."""
        return downsample_texels(np.asarray(self._image) / 255, SUPERSAMPLING)
