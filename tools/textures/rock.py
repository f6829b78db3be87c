"""The cliff face: faulted beds of fractured blocks. Rows run upward, and columns along the face."""

from functools import cache

import numpy as np

from game.render.scenery.detail_textures import compute_relief, generate_fractal_noise
from game.world.grid import UInt8Array
from game.world.raster_filters import blur_grid
from game.world.terrain import FloatArray
from tools.textures.canvas import Canvas, centre_channel, pack_channels

_SIZE_PX = 1024
_BED_COUNT = 17


@cache
def build_rock() -> UInt8Array:
    """Return the normal's components along and up the face, the brightness, and the warmth."""
    buttresses = _scatter_blocks(1, 95, (88.0, 140.0), 50.0, 0.8)
    slabs = _scatter_blocks(2, 750, (42.0, 34.0), 10.0, 0.75)
    chips = _scatter_blocks(3, 2600, (13.0, 12.0), 2.4, 0.6)
    ledges, bed_tones = _build_beds(buttresses.colours[..., 0], slabs.colours[..., 0])
    # Some buttresses are massive and others shattered, so that the face has no uniform grain.
    shattering = np.clip(
        0.5 + 0.3 * _generate_noise(4, 2, 7, 1.0) + 0.45 * buttresses.colours[..., 2], 0.08, 1.1
    )
    heights = buttresses.heights + ledges + slabs.heights * (0.35 + 0.6 * shattering)
    heights += chips.heights * shattering + 0.06 * _generate_noise(5, 30, 250, 0.8)

    along, up = (compute_relief(heights, axis) / 2 for axis in ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0)))
    lengths = np.sqrt(along * along + up * up + 1)
    # Water stains the rock below each ledge.
    stains = blur_grid(_generate_noise(6, 10, 120, 0.8), (1,))
    for step in (1, 2, 4, 8, 16):
        stains = (stains + np.roll(stains, -step, 0)) / 2
    tones = (
        0.13 * buttresses.colours[..., 1]
        + 0.07 * slabs.colours[..., 1]
        + 0.04 * chips.colours[..., 1] * shattering
        + 0.13 * bed_tones[0]
        + 0.1 * stains
    )
    recesses = np.clip((blur_grid(heights, (2, 5, 13, 29)) - heights) / 34, -0.15, 0.5)
    brightness = (1 + tones - recesses) * Canvas(0, heights, 0.0).compute_openness(0.2)
    brightness *= 1 - 0.42 * _compute_overhang_shade(heights)
    warmth = bed_tones[1] + 0.6 * buttresses.colours[..., 2] + 0.5 * slabs.colours[..., 2] + stains
    return pack_channels(
        0.5 + 0.5 * (along / lengths - np.mean(along / lengths)),
        0.5 + 0.5 * (up / lengths - np.mean(up / lengths)),
        brightness * (0.5 / brightness.mean()),
        centre_channel(warmth, 0.18),
    )


def build_small_rock() -> UInt8Array:
    quads = build_rock().reshape(_SIZE_PX // 2, 2, _SIZE_PX // 2, 2, 4)
    return pack_channels(*quads.mean(axis=(1, 3)).transpose(2, 0, 1) / 255)


def _compute_overhang_shade(heights: FloatArray) -> FloatArray:
    """Return how much the rock above each texel occludes it, from 0 to 1."""
    shadow_heights = heights
    for step in (1, 2, 4, 8, 16):
        shadow_heights = np.maximum(shadow_heights, np.roll(shadow_heights, -step, 0) - 0.55 * step)
    return np.asarray(np.minimum((shadow_heights - heights) / 3, 1.0))


def _scatter_blocks(
    seed: int, count: int, radii: tuple[float, float], relief: float, tilt: float
) -> Canvas:
    """Cover a canvas with overlapping blocks. Their colours are three variates from -1 to 1."""
    canvas = Canvas(seed, np.zeros((_SIZE_PX, _SIZE_PX)), 0.0)
    rng = canvas.rng
    for _ in range(count):
        scale = rng.uniform(0.4, 1.4)
        size = radii[0] * scale, radii[1] * scale * rng.uniform(0.7, 1.3), relief * scale
        variates, angle = rng.uniform(-1, 1, 3), rng.normal(0.12, 0.24)
        canvas.draw_block(canvas.sample_position(), size, variates, angle, tilt)
    return canvas


def _build_beds(
    fault_throws: FloatArray, joint_throws: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Return the beds' heights, and two variates from -1 to 1 for each texel's bed.

    On an inclined face, a bed's vertical riser protrudes most at its top, where its ledge starts.
    """
    rng = np.random.default_rng(7)
    edges = np.append(0.0, (0.13 + rng.random(_BED_COUNT) ** 2.5).cumsum())
    edges *= _SIZE_PX / edges[-1]
    warp = 9 * _generate_noise(8, 1, 4, 1.5) + 9 * fault_throws + 2.5 * joint_throws
    levels = (np.arange(_SIZE_PX)[:, None] + warp) % _SIZE_PX
    beds = np.minimum(edges.searchsorted(levels, side="right") - 1, _BED_COUNT - 1)
    thickness = np.diff(edges)[beds]
    fraction = (levels - edges[beds]) / thickness
    prominence = np.clip(0.75 + 0.35 * _generate_noise(9, 2, 6, 1.0), 0.1, 1.3)
    heights = np.minimum(fraction, 3.5 * (1 - fraction)) * thickness * 0.36 * prominence
    return heights, rng.uniform(-1, 1, (2, _BED_COUNT))[:, beds]


def _generate_noise(
    seed: int, min_frequency: float, max_frequency: float, falloff: float
) -> FloatArray:
    """Return `generate_fractal_noise` at twice its size."""
    noise = generate_fractal_noise(100 + seed, min_frequency, max_frequency, falloff)
    return blur_grid(noise.repeat(2, 0).repeat(2, 1), (1,))
