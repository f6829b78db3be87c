"""Render the cumulus atlas that cloud.frag samples: python -m tools.cloud_atlas

Each cell is a ray-marched density volume. Its channels are the light received from the left, from
the right and from above, and the cloud's thickness.
"""

import math

import numpy as np
from numpy.typing import NDArray

from game.render.scenery.clouds import CLOUD_ATLAS_NAME
from game.render.shader_constants import CLOUD_ATLAS_COLUMNS, CLOUD_ATLAS_ROWS
from game.render.texture_files import get_texture_path, save_texels

Volume = NDArray[np.float32]  # indexed by depth, row from the bottom, and column
Sphere = tuple[NDArray[np.float64], float]  # the centre (depth, height, across) and the radius

# Lengths are in texels of the atlas.
WIDTH, HEIGHT, SLICE_COUNT, SLICE_SPACING = 512, 256, 96, 2.5
BASE_ROW = 34
VIEW_SLOPE = 0.2  # The view is from below, so the flat base is visible.
EXTINCTION = 0.2
# Each cloud's tallest tower, from fair-weather cumulus to a towering one.
TOWER_HEIGHTS = (62, 80, 96, 110, 128, 146, 165, 184)
NOISE_SIZE = 64

_DEPTHS = (np.arange(SLICE_COUNT, dtype=np.float32) - SLICE_COUNT / 2) * SLICE_SPACING
_HEIGHTS = np.arange(HEIGHT, dtype=np.float32) - BASE_ROW + VIEW_SLOPE * _DEPTHS[:, None]
_ACROSS = np.arange(WIDTH, dtype=np.float32) - WIDTH / 2


def scatter_spheres(rng: np.random.Generator, tower_height: float) -> list[Sphere]:
    """Return columns of rising thermals, with billows on them."""
    peak = rng.uniform(-80, 80)
    thermals: list[Sphere] = []
    for across in np.linspace(-190, 190, 20) + rng.uniform(-10, 10, 20):
        envelope = math.exp(-(((across - peak) / 105) ** 2))
        top = 14 + tower_height * (0.12 + 0.88 * envelope) * rng.uniform(0.55, 1.0)
        radius = min(0.45 * top + 6, 50.0, 226 - abs(across))
        depth = rng.uniform(-1, 1) * (98 - radius) * math.sqrt(1 - (across / 215) ** 2)
        for height in np.arange(0.15 * radius, max(top - radius, radius / 2), 0.6 * radius):
            centre = np.array([depth, height, across + 0.15 * height]) + rng.normal(0, 5, 3)
            thermals.append((centre, radius * (1 - 0.3 * height / top)))
    return grow_billows(rng, thermals)


def grow_billows(rng: np.random.Generator, parents: list[Sphere]) -> list[Sphere]:
    """Return `parents` and two generations of smaller spheres on their surfaces."""
    spheres = list(parents)
    for child_count in (9, 6):
        children = []
        for centre, radius in parents:
            for direction in rng.normal((-0.2, 0.45, 0), 1, (child_count, 3)):
                offset = direction * (0.8 * radius / np.linalg.norm(direction))
                children.append((centre + offset, radius * rng.uniform(0.22, 0.48)))
        spheres += children
        parents = children
    return spheres


def generate_noise(rng: np.random.Generator) -> Volume:
    """Return tiling fractal noise with a standard deviation of 1."""
    frequencies = np.fft.fftfreq(NOISE_SIZE, 1 / NOISE_SIZE)
    grids = np.meshgrid(frequencies * 0.6, frequencies, frequencies, indexing="ij")
    spectrum = np.fft.fftn(rng.normal(size=grids[0].shape)) / (6 + sum(g**2 for g in grids)) ** 1.15
    noise = np.fft.ifftn(spectrum).real
    repeats = [math.ceil(size / NOISE_SIZE) for size in (SLICE_COUNT, HEIGHT, WIDTH)]
    return np.asarray(
        np.tile(np.clip(noise / noise.std(), -2.8, 2.8), repeats)[:SLICE_COUNT], np.float32
    )


def build_density(rng: np.random.Generator, tower_height: float) -> Volume:
    margin = 14
    inside = np.full((SLICE_COUNT, HEIGHT, WIDTH), -margin, np.float32)
    for (depth, height, across), radius in scatter_spheres(rng, tower_height):
        reach = radius + margin
        row = height + BASE_ROW - VIEW_SLOPE * depth
        slices = slice(*_DEPTHS.searchsorted([depth - reach, depth + reach]))
        rows = slice(max(int(row - reach), 0), max(int(row + reach), 0))
        columns = slice(*_ACROSS.searchsorted([across - reach, across + reach]))
        squares = (_DEPTHS[slices, None] - depth) ** 2 + (_HEIGHTS[slices, rows] - height) ** 2
        distances = np.sqrt(squares[..., None] + (_ACROSS[columns] - across) ** 2, dtype=np.float32)
        window = inside[slices, rows, columns]
        np.maximum(window, radius - distances, out=window)
    noise, heights = generate_noise(rng), _HEIGHTS[..., None]
    # The rising top has a sharp outline. The sides near the base evaporate into wisps.
    raggedness = np.exp(-np.maximum(heights, 0) / 26)
    inside += noise * (1.3 + 3.2 * raggedness)
    density = np.clip(inside / (2.5 + 15 * raggedness), 0, 1)
    return np.asarray(density * np.clip((heights + 1.1 * noise) / 6, 0, 1), np.float32)


def compute_light(density: Volume, axis: int, direction: int, drift: tuple[float, float]) -> Volume:
    """Propagate light along `axis`, moving `drift` cells along the other two axes in each step."""
    layers = np.moveaxis(density, axis, 0)[::direction]
    optical_depths = np.empty_like(layers)
    optical_depth = np.zeros_like(layers[0])
    for index, layer in enumerate(layers):
        optical_depths[index] = optical_depth
        optical_depth = optical_depth + EXTINCTION * layer
        for other_axis, shift in enumerate(drift):  # The spread softens shadows with distance.
            forward, backward = (np.roll(optical_depth, step, other_axis) for step in (1, -1))
            optical_depth += (0.25 + shift / 2) * (forward - optical_depth) + (0.25 - shift / 2) * (
                backward - optical_depth
            )
        optical_depth[[0, -1]] = optical_depth[:, [0, -1]] = 0  # np.roll wraps around
    # The slower falloff approximates multiple scattering.
    light = 0.55 * np.exp(-0.55 * optical_depths) + 0.45 * np.exp(-0.075 * optical_depths)
    return np.asarray(np.moveaxis(light[::direction], 0, axis), np.float32)


def render_cell(density: Volume) -> NDArray[np.float32]:
    optical_depths = np.cumsum(density, axis=0) * np.float32(EXTINCTION * SLICE_SPACING)
    weights = -np.diff(np.exp(-optical_depths), axis=0, prepend=np.float32(1))
    opacity = weights.sum(axis=0)
    channels = [
        # The offset gives empty texels the light of a thin edge, which filtering blends with.
        ((weights * compute_light(density, *light)).sum(axis=0) + 0.006) / (opacity + 0.01)
        for light in ((2, 1, (0.14, -0.4)), (2, -1, (0.14, -0.4)), (1, -1, (0.12, 0.0)))
    ]
    return np.dstack([*channels, 1 - np.exp(-optical_depths[-1] / 8)])


def main() -> None:
    rng = np.random.default_rng(5)
    cells = [render_cell(build_density(rng, height)) for height in TOWER_HEIGHTS]
    rows = np.reshape(cells, (CLOUD_ATLAS_ROWS, CLOUD_ATLAS_COLUMNS, HEIGHT, WIDTH, 4))
    atlas = np.vstack([np.hstack(list(row)) for row in rows])
    save_texels(CLOUD_ATLAS_NAME, np.rint(atlas * 255).astype(np.uint8))
    print(get_texture_path(CLOUD_ATLAS_NAME))


if __name__ == "__main__":
    main()
