"""The particle sprites, in one atlas texture."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from game.world.raster_filters import blur_grid

SPRITE_SIZE_PX = 64


class Sprite(IntEnum):
    """The values must match particles.vert."""

    PUFF = 0
    SPECKS = 1
    SHARD = 2
    GLOW = 3
    SPRAY = 4  # drawn with its x axis along the velocity


def build_sprite_atlas() -> NDArray[np.uint8]:
    """Return coverage, 0..255, with a transparent border around each sprite."""
    y, x = np.mgrid[-1 : 1 : SPRITE_SIZE_PX * 1j, -1 : 1 : SPRITE_SIZE_PX * 1j]
    rng = np.random.default_rng(3)

    def draw_discs(
        count: int, max_offset: float, radii: tuple[float, float], blur: float
    ) -> NDArray[np.float64]:
        transparency = np.ones_like(x)
        for index in range(count):
            # Golden-angle steps distribute the discs evenly, with no visible pattern.
            centre = max_offset * np.sqrt((index + 0.5) / count) * np.exp(2.4j * index)
            inside = 1 - abs(x + 1j * y - centre) / rng.uniform(*radii)
            fraction = np.clip(inside / blur, 0, 1)
            transparency *= 1 - fraction * fraction * (3 - 2 * fraction)
        return np.asarray(1 - transparency)

    shard = np.minimum.reduce([0.8 - y, 0.5 + x + 0.35 * y, 0.35 - x + 0.2 * y, 0.7 + y - 0.6 * x])
    streaks = blur_grid(rng.random(x.shape), (1,)) + blur_grid(rng.random((len(x), 1)), (1,)) / 2
    streaks = (streaks - streaks.mean()) / streaks.std()
    spray = np.clip(1 - np.hypot(x, y) / 0.85, 0, 1) * (0.95 + 0.42 * streaks)
    images = {
        Sprite.PUFF: draw_discs(8, 0.52, (0.34, 0.48), 0.95),
        Sprite.SPECKS: draw_discs(13, 0.85, (0.04, 0.1), 0.5),
        Sprite.SHARD: np.clip(shard * 25, 0, 1),
        Sprite.GLOW: np.clip(1.3 - 1.35 * np.hypot(x, y), 0, 1) ** 2,
        Sprite.SPRAY: np.clip(spray, 0, 1),
    }
    coverage = np.asarray(np.hstack([images[sprite] for sprite in Sprite]) * 255, np.uint8)
    return np.dstack([coverage] * 4)  # The software renderer filters four channels fastest.
