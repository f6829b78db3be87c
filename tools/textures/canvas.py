"""A tiling height field with colours, and the shapes that are drawn into it. Units are texels."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.render.scenery.ground_materials import HEIGHT_RANGE_PX
from game.world.grid import UInt8Array
from game.world.raster_filters import blur_grid
from game.world.terrain import FloatArray

Position = tuple[int, int]  # row and column


class Canvas:
    """A shape is visible where it is higher than everything drawn before it."""

    def __init__(self, seed: int, heights: FloatArray, colours: ArrayLike) -> None:
        self.rng = np.random.default_rng(seed)
        self.heights = np.array(heights, np.float32)
        self.colours = np.array(np.broadcast_to(colours, (*heights.shape, 3)), np.float32)
        self._occupied = np.zeros(heights.shape, np.bool_)

    def sample_position(self) -> Position:
        row, column = self.rng.integers(len(self.heights), size=2).tolist()
        return row, column

    def sample_colour(self, palette: FloatArray, deviation: float) -> FloatArray:
        """`palette` has rows of (red, green, blue, weight)."""
        weights = palette[:, 3].cumsum()
        colour = palette[weights.searchsorted(self.rng.random() * weights[-1]), :3]
        return np.asarray(colour * (1 + deviation * self.rng.normal()))

    def is_free(self, position: Position, radius: float) -> bool:
        """Return whether no shape covers the square of half-width `radius` around `position`."""
        return not self._occupied[self._get_window(position, radius)].any()

    def draw_dome(
        self,
        position: Position,
        radii: tuple[float, float, float],
        colour: ArrayLike,
        angle: float,
        base: float = 0.0,
    ) -> None:
        """Draw half an ellipsoid, with an irregular outline. `radii` are along, across and up."""
        offsets = _make_offsets(radii[0] * 1.15) * complex(math.cos(angle), -math.sin(angle))
        scaled = offsets.real / radii[0] + 1j * offsets.imag / radii[1]
        distances = np.abs(scaled) * (1 + 0.07 * np.cos(3 * np.angle(scaled) + 9 * angle))
        profile = np.sqrt(np.maximum(1 - distances**2.4, 0.0))
        heights = base + radii[2] * profile * (1 + 0.25 * scaled.real)
        self._draw_shape(position, heights, distances < 1, colour)

    def draw_block(
        self,
        position: Position,
        radii: tuple[float, float, float],
        colour: ArrayLike,
        angle: float,
        tilt: float = 0.33,
    ) -> None:
        """Draw a convex polyhedron: steep sides, cut by faces whose slopes scale with `tilt`."""
        rng = self.rng
        offsets = _make_offsets(max(radii[:2]) * 1.5) * complex(math.cos(angle), -math.sin(angle))
        scaled = offsets.real / radii[0] + 1j * offsets.imag / radii[1]
        side_count = int(rng.integers(4, 7))
        profile = np.full(scaled.shape, np.inf)
        for side in range(side_count):
            direction = np.exp(-2j * np.pi * (side + rng.uniform(-0.25, 0.25)) / side_count)
            plane = (rng.uniform(0.7, 1.0) - (scaled * direction).real) * rng.uniform(1.8, 6.0)
            profile = np.minimum(profile, plane)
        for _ in range(3):
            gradient = complex(*rng.normal(size=2)) * tilt
            profile = np.minimum(profile, rng.uniform(0.8, 1.0) + (scaled * gradient).real)
        self._draw_shape(position, radii[2] * profile, profile > 0, colour)

    def compute_openness(self, strength: float) -> FloatArray:
        """Return an ambient occlusion factor: below 1 in hollows, and above 1 on convex edges."""
        convexity = sum(
            (self.heights - blur_grid(self.heights, steps)) / radius
            for steps, radius in (((1, 1), 1.6), ((1, 2, 3), 3.5), ((1, 3, 7), 8.0))
        )
        return np.asarray(1 + strength * np.clip(convexity, -1.3, 0.35))

    def to_material(self, occlusion_strength: float, saturation: float = 1.0) -> UInt8Array:
        """Return colours with a mean of 0.5, which multiply the palette, and heights in alpha."""
        colours = self.colours * self.compute_openness(occlusion_strength)[..., None]
        colours *= 0.5 / colours.mean(axis=(0, 1))
        colours += (colours.mean(axis=2, keepdims=True) - colours) * (1 - saturation)
        return pack_channels(*colours.transpose(2, 0, 1), self.normalize_heights())

    def normalize_heights(self) -> FloatArray:
        return np.asarray((self.heights - self.heights.min()) / HEIGHT_RANGE_PX)

    def _draw_shape(
        self, position: Position, heights: FloatArray, mask: NDArray[np.bool_], colour: ArrayLike
    ) -> None:
        window = self._get_window(position, len(heights) // 2)
        visible = mask & (heights > self.heights[window])
        rows, columns = (np.broadcast_to(index, visible.shape)[visible] for index in window)
        self.heights[rows, columns] = heights[visible]
        self.colours[rows, columns] = colour
        self._occupied[rows, columns] = True

    def _get_window(
        self, position: Position, radius: float
    ) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        steps, size = np.arange(-int(radius), int(radius) + 1), len(self.heights)
        return (position[0] + steps[:, None]) % size, (position[1] + steps) % size


def _make_offsets(radius: float) -> NDArray[np.complex128]:
    steps = np.arange(-math.ceil(radius), math.ceil(radius) + 1)
    return np.asarray(steps + 1j * steps[:, None])


def pack_channels(*channels: FloatArray) -> UInt8Array:
    """Quantize `channels`, from 0 to 1, to even bytes, which compress better."""
    levels = np.rint(np.stack(channels, axis=-1) * 127.5).clip(0, 127)
    return np.asarray(levels * 2, np.uint8)


def centre_channel(values: FloatArray, deviation: float) -> FloatArray:
    """Scale `values` to a mean of 0.5, so that coarse mip levels are neutral."""
    return np.asarray((values - values.mean()) * (deviation / values.std()) + 0.5)
