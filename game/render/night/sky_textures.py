"""Generates the moon's face, the Milky Way and the aurora's rays."""

import numpy as np

from game.render.scenery.detail_textures import generate_fractal_noise
from game.render.scenery.terrain_lighting import quantize_to_bytes
from game.world.grid import UInt8Array

MOON_SIZE_PX = 128
# The seas, roughly as seen from the north: x, y and radius on a unit disc.
_MOON_SEAS = (
    (-0.27, 0.53, 0.26), (0.26, 0.46, 0.17), (0.46, 0.16, 0.2), (0.8, 0.3, 0.11),
    (0.72, -0.13, 0.14), (0.53, -0.27, 0.09), (-0.68, 0.28, 0.27), (-0.6, -0.03, 0.22),
    (-0.25, -0.33, 0.17), (-0.57, -0.41, 0.1), (0.03, 0.22, 0.1), (-0.05, 0.84, 0.08),
)  # fmt: skip
_BRIGHT_CRATERS = ((-0.13, -0.69, 0.07), (-0.33, 0.17, 0.045), (-0.6, 0.14, 0.03))


def generate_moon_face() -> UInt8Array:
    y, x = np.mgrid[-1 : 1 : MOON_SIZE_PX * 1j, -1 : 1 : MOON_SIZE_PX * 1j]
    noise = generate_fractal_noise(21, 5, 50, 1.0)
    noise = noise[:: len(noise) // MOON_SIZE_PX, :: len(noise) // MOON_SIZE_PX]
    seas, craters = (
        np.sum([np.exp(-((x - a) ** 2 + (y - b) ** 2) / r**2) for a, b, r in features], axis=0)
        for features in (_MOON_SEAS, _BRIGHT_CRATERS)
    )
    sea_cover = np.clip((seas + 0.07 * noise - 0.25) * 2.6, 0, 1)
    return quantize_to_bytes(0.9 - 0.32 * sea_cover + 0.2 * craters + 0.03 * noise)


def generate_milky_way() -> UInt8Array:
    """Rows run across the band, and columns once around the sky."""
    clouds, dust = (generate_fractal_noise(seed, 6, 170, 0.9)[:64] for seed in (22, 23))
    across = np.linspace(-1, 1, len(clouds))[:, None]
    core = np.cos(np.linspace(0, np.pi, clouds.shape[1], endpoint=False)) ** 4
    band = np.exp(-((across / (0.36 + 0.2 * core)) ** 2)) * (1 - across**2)
    rift = np.exp(-(((across - 0.08 + 0.09 * dust) / 0.13) ** 2)) * (0.35 + 0.45 * core)
    brightness = band * (0.55 + 0.3 * core) * (1 + 0.24 * clouds) * (1 - rift)
    warmth = core * band
    channels = 0.85 + 0.25 * warmth, 0.85 + 0 * warmth, 0.9 - 0.25 * warmth, 1 + 0 * warmth
    return quantize_to_bytes(np.dstack(channels) * brightness[..., None])


def generate_aurora_rays() -> UInt8Array:
    """One periodic row. Four channels, because the software renderer filters those fastest."""
    row = generate_fractal_noise(24, 6, 220, 0.9)[:1]
    return np.dstack([quantize_to_bytes(0.5 + 0.21 * row / row.std())] * 4)
