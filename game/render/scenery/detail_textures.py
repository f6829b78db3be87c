"""Small tiling noise textures that add detail to the terrain and the sky."""

import math
from functools import cache

import numpy as np

from game.common.coordinates import Vector
from game.world.grid import Grid, UInt8Array
from game.world.terrain import FloatArray

TEXTURE_SIZE_PX = 512
_DOME_BATCH_SIZE = 300  # A single batch would use 30 MB.


def generate_fractal_noise(
    seed: int, min_frequency: float, max_frequency: float, falloff: float = 1.0
) -> Grid:
    """Return tiling noise of mean 0 and deviation 1. Frequencies are in cycles per tile."""
    frequencies = (
        np.hypot(np.fft.fftfreq(TEXTURE_SIZE_PX)[:, None], np.fft.rfftfreq(TEXTURE_SIZE_PX))
        * TEXTURE_SIZE_PX
    )
    frequencies = np.maximum(frequencies, 1e-3).astype(np.float32)
    amplitudes = frequencies**-falloff * np.exp(
        -((frequencies / max_frequency) ** 2) - (min_frequency / frequencies) ** 2
    )
    spectrum = np.random.default_rng(seed).standard_normal((*frequencies.shape, 2), np.float32)
    coefficients = amplitudes * spectrum.view(np.complex64)[..., 0]
    noise = np.fft.irfft2(coefficients)
    return np.asarray(noise / noise.std(), np.float32)


@cache
def generate_base_noise() -> Grid:
    """This noise alone is cached, because both the sky and the terrain use it."""
    return generate_fractal_noise(1, 5, 220, 1.15)


def scatter_domes(seed: int, *size_classes: tuple[int, float]) -> tuple[Grid, Grid]:
    """Scatter domes, with a (count, maximum radius) for each of `size_classes`.

    Return each texel's height in texels, and the random id (0..1) of the dome that covers it.
    """
    rng = np.random.default_rng(seed)
    # The height is packed above the 8-bit id, so the maximum selects the highest dome's id.
    packed = np.full(TEXTURE_SIZE_PX * TEXTURE_SIZE_PX, 128, np.int32)
    for count, max_radius in size_classes:
        steps = np.arange(-math.ceil(max_radius), math.ceil(max_radius) + 1)
        dx, dy = steps, steps[:, None]
        placements = rng.integers(TEXTURE_SIZE_PX, size=(3, count, 1, 1))
        shapes = rng.random((2, count, 1, 1), np.float32)
        for start in range(0, count, _DOME_BATCH_SIZE):
            batch = np.s_[:, start : start + _DOME_BATCH_SIZE]
            (x, y, dome_id), (size, skew) = placements[batch], shapes[batch]
            radius = max_radius * (0.55 + 0.45 * size)
            squared_height = radius**2 - 1.15 * (dx**2 + dy**2) + (skew - 0.5) * 1.4 * dx * dy
            covered = squared_height > 0
            quantized_height = (np.sqrt(squared_height * covered) * 64).astype(np.int32)
            packed_value = quantized_height << 8 | dome_id % 256
            texel = (y + dy) % TEXTURE_SIZE_PX * TEXTURE_SIZE_PX + (x + dx) % TEXTURE_SIZE_PX
            np.maximum.at(packed, texel[covered], packed_value.astype(np.int32)[covered])
    heights, dome_ids = np.array(
        np.divmod(packed.reshape(TEXTURE_SIZE_PX, TEXTURE_SIZE_PX), 256), np.float32
    )
    return heights / 64, dome_ids / 255


def compute_relief(heights: FloatArray, sun_direction: Vector) -> Grid:
    """Return each texel's downhill slope toward the sun."""
    east = np.roll(heights, 1, 1) - np.roll(heights, -1, 1)
    north = np.roll(heights, 1, 0) - np.roll(heights, -1, 0)
    return np.asarray(east * sun_direction[0] + north * sun_direction[1], np.float32)


def generate_broad_pattern(sun_direction: Vector) -> UInt8Array:
    """Return the large-scale channels: base noise, lit crags, lit tree crowns and crown id."""
    large_ridges = np.abs(generate_fractal_noise(2, 5, 60, 1.7))
    small_ridges = np.abs(generate_fractal_noise(3, 16, 170, 1.5))
    crags = -large_ridges - 0.45 * small_ridges
    _, facets = scatter_domes(10, (900, 15.0))
    crowns, dome_ids = scatter_domes(4, (9000, 3.6))
    return _normalize_channels(
        (generate_base_noise(), 0.16),
        (np.tanh(compute_relief(crags, sun_direction) * 2.5) + 2.2 * (facets - 0.5), 0.18),
        (compute_relief(crowns, sun_direction) + 0.9 * crowns, 0.22),
        (dome_ids, 0.24),
    )


def _normalize_channels(*channels: tuple[FloatArray, float]) -> UInt8Array:
    """Scale each (values, deviation) to a mean of 0.5, so that coarse mip levels are neutral."""
    texels = np.empty((TEXTURE_SIZE_PX, TEXTURE_SIZE_PX, len(channels)), np.uint8)
    for index, (values, deviation) in enumerate(channels):
        scaled = (values - values.mean()) * (deviation / values.std())
        texels[..., index] = np.clip(scaled * 255 + 128, 0, 255)
    return texels
