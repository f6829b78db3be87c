"""Render the textures of the clouds that are not ray-marched: python -m tools.puff_atlas

The atlas has eight round clusters of billows in four sizes, with the channels of cloud_atlas.py.
The pattern tiles over the sheets: the billows' east and north slopes and height, and fractal noise.
"""

import numpy as np

from game.render.scenery.detail_textures import generate_fractal_noise, scatter_domes
from game.render.texture_files import get_texture_path, save_texels
from game.render.weather.cloud_renderer import PUFF_ATLAS_NAME, SHEET_PATTERN_NAME
from game.render.weather.keyframes import halve_resolution
from game.render.weather.puff_outlines import CELL_SIZE, COLUMN_COUNT, ROW_COUNT
from game.world.grid import Grid
from game.world.raster_filters import blur_grid
from tools.cloud_atlas import (
    SLICE_COUNT,
    SLICE_SPACING,
    Sphere,
    Volume,
    generate_noise,
    grow_billows,
    render_cell,
)

OUTER_RADIUS = 102  # in texels
LEVEL_COUNT = 4
CORE_THICKNESS, CORE_RADIUS = 0.8, 0.52  # The radius is a fraction of OUTER_RADIUS.
_AXES = (
    (np.arange(SLICE_COUNT, dtype=np.float32) - SLICE_COUNT / 2) * SLICE_SPACING,
    *[np.arange(CELL_SIZE, dtype=np.float32) - CELL_SIZE / 2] * 2,
)


def scatter_spheres(rng: np.random.Generator) -> list[Sphere]:
    lobes: list[Sphere] = []
    for direction in rng.normal((-0.2, 0.15, 0), (0.8, 1, 1.2), (16, 3)):
        radius = rng.uniform(22, 40)
        lobes.append((direction * ((84 - radius) / np.linalg.norm(direction)), radius))
    return [(np.zeros(3), 56.0), *grow_billows(rng, lobes)]


def build_density(rng: np.random.Generator) -> Volume:
    margin = 14
    inside = np.full((SLICE_COUNT, CELL_SIZE, CELL_SIZE), -margin, np.float32)
    for centre, radius in scatter_spheres(rng):
        reach = radius + margin
        window = tuple(
            slice(*axis.searchsorted([c - reach, c + reach]))
            for axis, c in zip(_AXES, centre, strict=True)
        )
        offsets = np.ix_(*(a[s] - c for a, s, c in zip(_AXES, window, centre, strict=True)))
        distances = np.sqrt(sum(offset**2 for offset in offsets), dtype=np.float32)
        np.maximum(inside[window], radius - distances, out=inside[window])
    heights = _AXES[1][:, None]
    # The crown has a sharp outline. The underside dissolves into the puffs behind it.
    raggedness = np.clip((25 - heights) / 90, 0, 1)
    inside += generate_noise(rng)[:, :CELL_SIZE, :CELL_SIZE] * (1.4 + 3.5 * raggedness)
    density = np.clip(inside / (4.0 + 40 * raggedness), 0, 1) * (1 - 0.86 * raggedness)
    border = np.clip((OUTER_RADIUS - np.hypot(heights, _AXES[2])) / 6, 0, 1)
    return np.asarray(density * border, np.float32)


def render_puff(rng: np.random.Generator) -> Grid:
    """The core is made opaque, because the renderer draws nothing behind it."""
    texels = render_cell(build_density(rng))
    radii = np.hypot(_AXES[1][:, None], _AXES[2]) / OUTER_RADIUS
    core = np.clip(1 - (radii - CORE_RADIUS) / 0.3, 0, 1) ** 3
    texels[..., 3] += np.maximum(CORE_THICKNESS - texels[..., 3], 0) * core
    return texels


def render_atlas() -> Grid:
    rng = np.random.default_rng(11)
    rows = [np.hstack([render_puff(rng) for _ in range(COLUMN_COUNT)]) for _ in range(ROW_COUNT)]
    atlas = np.zeros((COLUMN_COUNT * CELL_SIZE,) * 2 + (4,), np.float32)
    level = np.vstack(rows)
    for _ in range(LEVEL_COUNT):  # Each level ends at twice its own height.
        height, width, _ = level.shape
        atlas[height : 2 * height, :width] = level
        level = halve_resolution(level)
    return atlas


def render_pattern() -> Grid:
    noise = generate_fractal_noise(21, 4, 120, 1.45)
    heights = 2.5 * noise
    for seed, count, radius in ((22, 330, 32.0), (23, 2200, 13.0), (24, 12_000, 5.5)):
        heights = heights + scatter_domes(seed, (count, radius))[0]
    heights = blur_grid(heights, (1,))
    north, east = (np.roll(heights, 1, axis) - np.roll(heights, -1, axis) for axis in (0, 1))
    channels = [np.tanh(east / 2.5), np.tanh(north / 2.5), heights, noise]
    return np.dstack([0.5 + 0.17 * (values - values.mean()) / values.std() for values in channels])


def main() -> None:
    for name, texels in ((PUFF_ATLAS_NAME, render_atlas()), (SHEET_PATTERN_NAME, render_pattern())):
        save_texels(name, np.rint(np.clip(texels, 0, 1) * 255).astype(np.uint8))
        print(get_texture_path(name))


if __name__ == "__main__":
    main()
