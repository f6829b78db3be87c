"""Paints antialiased shapes on a grid whose coordinates are in metres."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.render.aircraft.paint import Rgb
from game.render.modelling.mesh import Array

RIVET_RADIUS_M, RIVET_PITCH_M, SEAM_HALF_WIDTH_M = 0.006, 0.045, 0.003
PALE_CHANNEL_VALUE = 0.55  # A colour is pale if each of its sRGB channels exceeds this.


def wrap_distance(position_m: ArrayLike, period_m: float) -> Array:
    """Return the distance to the nearest multiple of `period_m`."""
    return np.asarray(abs((np.asarray(position_m) + period_m / 2) % period_m - period_m / 2))


def order_stripe_colours(base: Rgb, trim: Rgb) -> tuple[Rgb, Rgb]:
    """Return the main colour and the accent. A pale trim would not show on a float or on snow."""
    return (base, trim) if min(trim) > max(min(base), PALE_CHANNEL_VALUE) else (trim, base)


def compute_box_distance(
    along_m: Array, across_m: Array, half_size_m: tuple[float, float], radius_m: float
) -> Array:
    """Return the signed distance from a rounded rectangle that is centred on the origin."""
    along = np.maximum(abs(along_m) - half_size_m[0] + radius_m, 0)
    across = np.maximum(abs(across_m) - half_size_m[1] + radius_m, 0)
    return np.asarray(np.hypot(along, across) - radius_m)


class PaintCanvas:
    """`along_m` is one row and `across_m` one column, so shapes broadcast from them."""

    def __init__(self, along_m: Array, across_m: Array, colour: ArrayLike) -> None:
        self.along_m, self.across_m = along_m[None, :], across_m[:, None]
        self._texel_m = float(along_m[1] - along_m[0])
        self._channels = np.empty((3, len(across_m), len(along_m)), np.float32)
        self._channels[:] = np.reshape(colour, (-1, 1, 1))[:3]

    def fill_shape(self, distance_m: ArrayLike, colour: ArrayLike, opacity: float = 1.0) -> None:
        """Fill where `distance_m` is negative. `colour` is sRGB."""
        coverage = (0.5 - np.asarray(distance_m, np.float32) / self._texel_m).clip(0, 1) * opacity
        rgb = np.asarray(colour, np.float32)[:3, None, None]
        self._channels += coverage * (rgb - self._channels)

    def apply_shading(self, factor: ArrayLike) -> None:
        self._channels *= np.asarray(factor, np.float32)

    def draw_seam(self, offset_m: Array, opacity: float = 0.35) -> None:
        self.fill_shape(abs(offset_m) - SEAM_HALF_WIDTH_M, (0, 0, 0), opacity)

    def draw_rivets(self, offset_m: Array, position_m: Array) -> None:
        """Draw a row where `offset_m` is 0. `position_m` increases along the row."""
        distance_m = np.hypot(offset_m, wrap_distance(position_m, RIVET_PITCH_M))
        self.fill_shape(distance_m - RIVET_RADIUS_M, (0, 0, 0), 0.26)

    def fill_non_slip(self, distance_m: Array) -> None:
        self.fill_shape(distance_m, (0.2, 0.21, 0.22))
        grain = np.random.default_rng(0).random(self._channels.shape[1:], np.float32) - 0.5
        self.apply_shading(1 + 0.35 * grain * (distance_m < 0))

    def to_texels(self) -> NDArray[np.uint8]:
        return (self._channels.transpose(1, 2, 0) * 255 + 0.5).clip(0, 255).astype(np.uint8)
