"""The ground materials as seen from a standing height. One texel is 1 cm."""

import math

import numpy as np

from game.render.scenery.detail_textures import TEXTURE_SIZE_PX, generate_fractal_noise
from game.world.grid import UInt8Array
from game.world.terrain import FloatArray
from tools.textures.canvas import Canvas

# Rows of (red, green, blue, weight). Only the ratios between a material's colours matter.
_RIVER_STONES = np.array(
    [
        (0.62, 0.61, 0.59, 5.0),
        (0.49, 0.52, 0.55, 2.5),
        (0.70, 0.64, 0.55, 2.5),
        (0.62, 0.50, 0.42, 0.8),
        (0.82, 0.80, 0.76, 0.8),
        (0.37, 0.38, 0.41, 0.8),
    ]
)
_BROKEN_STONES = np.array([(0.55, 0.55, 0.55, 5), (0.60, 0.56, 0.50, 2), (0.45, 0.47, 0.50, 2)])
_GRASS_BLADES = np.array([(0.42, 0.52, 0.26, 6), (0.52, 0.58, 0.28, 3), (0.66, 0.62, 0.36, 1)])
_HEATH_LEAVES = np.array(
    [(0.36, 0.42, 0.24), (0.52, 0.44, 0.26), (0.60, 0.46, 0.26), (0.62, 0.31, 0.21)]
)
_FALLEN_LEAVES = np.array([(0.66, 0.52, 0.20, 2), (0.54, 0.36, 0.18, 2), (0.40, 0.30, 0.20, 2)])


def build_cobbles() -> UInt8Array:
    canvas = _make_grain_canvas(1, (0.52, 0.49, 0.44))
    _pack_round_stones(canvas, ((22, 17.0), (260, 11.5), (2400, 7.0), (9000, 4.0), (14000, 2.2)))
    return canvas.to_material(0.3)


def build_gravel() -> UInt8Array:
    canvas = _make_grain_canvas(2, (0.60, 0.57, 0.52))
    _pack_round_stones(canvas, ((70, 7.0), (1500, 4.2), (14000, 2.4)))
    return canvas.to_material(0.34)


def build_scree() -> UInt8Array:
    canvas = _make_grain_canvas(3, (0.46, 0.44, 0.41))
    rng = canvas.rng
    for count, max_radius in ((16, 34.0), (140, 19.0), (1300, 10.0), (6000, 5.0)):
        for _ in range(count):
            position, radius = canvas.sample_position(), max_radius * rng.uniform(0.6, 1.0)
            if canvas.is_free(position, radius * 0.2):
                radii = radius, radius * rng.uniform(0.55, 0.9), radius * 0.55
                colour = canvas.sample_colour(_BROKEN_STONES, 0.1)
                canvas.draw_block(position, radii, colour, rng.uniform(0, math.tau))
    return canvas.to_material(0.3)


def build_sand() -> UInt8Array:
    """Wind ripples. Snow uses this material too."""
    rows, columns = np.indices((TEXTURE_SIZE_PX, TEXTURE_SIZE_PX)) / TEXTURE_SIZE_PX
    phase = math.tau * (21 * columns + 12 * rows) + 2.0 * generate_fractal_noise(40, 2, 14, 1.3)
    amplitude = np.clip(0.6 + 0.35 * generate_fractal_noise(41, 2, 8), 0.05, 1.2)
    ripples = np.sin(phase + 0.5 * np.sin(phase)) * amplitude
    grain = generate_fractal_noise(42, 30, 300, 0.4)
    heights = 0.75 * ripples + 0.7 * generate_fractal_noise(43, 3, 14, 1.5) + 0.05 * grain
    colours = (1 + 0.022 * grain + 0.022 * ripples)[..., None]
    return Canvas(4, heights, colours).to_material(0.1)


def build_grass() -> UInt8Array:
    tussocks = generate_fractal_noise(50, 7, 26, 1.0)
    dryness = generate_fractal_noise(51, 4, 30, 1.0)
    lean = 1.6 * generate_fractal_noise(52, 5, 20, 1.0)
    canvas = Canvas(5, tussocks * 0.9, (0.35, 0.41, 0.22))
    rng = canvas.rng
    for _ in range(2600):
        centre = canvas.sample_position()
        tint = 1 + dryness[centre] * np.array((0.075, 0.03, 0.04)) + 0.04 * tussocks[centre]
        length = rng.uniform(3.0, 6.0) + tussocks[centre].clip(-1, 2)
        for angle in (lean[centre] + rng.normal(0.0, 0.7, 12)).tolist():
            row, column = (centre + rng.integers(-4, 5, 2)).tolist()
            position = (
                row + round(length * math.sin(angle)),
                column + round(length * math.cos(angle)),
            )
            colour = canvas.sample_colour(_GRASS_BLADES, 0.06) * tint
            base = 0.9 * tussocks[centre] + rng.uniform(0.2, 1.0)
            canvas.draw_dome(position, (length, 0.95, 0.7), colour, angle, base)
    for _ in range(50):
        position = canvas.sample_position()
        flower = (0.85, 0.78, 0.30) if rng.random() < 0.5 else (0.85, 0.88, 0.7)
        canvas.draw_dome(position, (1.6, 1.6, 1.0), flower, 0.0, canvas.heights[position] + 0.5)
    return canvas.to_material(0.2)


def build_tundra() -> UInt8Array:
    cushions = np.abs(generate_fractal_noise(60, 5, 16, 1.0)) * 2.6
    species = generate_fractal_noise(61, 5, 34, 1.1)
    canvas = Canvas(6, cushions, (0.43, 0.37, 0.25))
    rng = canvas.rng
    for _ in range(22000):
        position = canvas.sample_position()
        index = np.searchsorted((-1.1, -0.1, 0.8), species[position] + 0.45 * rng.normal())
        colour = _HEATH_LEAVES[index] * (1 + 0.08 * rng.normal())
        radius = rng.uniform(1.5, 3.2)
        radii = radius, radius * 0.7, 0.8
        canvas.draw_dome(position, radii, colour, rng.uniform(0, math.tau), cushions[position])
    _scatter_clusters(canvas, 110, 9, (2.4, 2.0, 1.0), np.array([(0.62, 0.60, 0.44, 1)]))
    return canvas.to_material(0.24, saturation=0.62)


def build_litter() -> UInt8Array:
    """Moss, bare needles, fallen leaves and twigs."""
    moss = generate_fractal_noise(70, 4, 40, 1.3)
    grain = generate_fractal_noise(71, 40, 200, 0.3)
    coverage = np.clip(moss * 1.2 + grain * 0.4 + 0.9, 0, 1)
    colours = _mix_colours((0.38, 0.33, 0.23), (0.34, 0.43, 0.22), coverage)
    heights = 1.2 * np.maximum(moss, -0.5) + 0.25 * grain
    canvas = Canvas(7, heights, colours * (1 + 0.07 * grain[..., None]))
    _scatter_clusters(canvas, 70, 16, (7.0, 1.3, 1.2), np.array([(0.36, 0.50, 0.24, 1)]))
    _scatter_clusters(canvas, 900, 2, (2.8, 1.9, 0.7), _FALLEN_LEAVES)
    _scatter_clusters(canvas, 34, 1, (26.0, 1.2, 2.2), np.array([(0.46, 0.41, 0.34, 1)]))
    return canvas.to_material(0.24, saturation=0.62)


def _make_grain_canvas(seed: int, colour: tuple[float, float, float]) -> Canvas:
    grain = generate_fractal_noise(seed, 30, 260, 0.3)
    return Canvas(seed, 0.12 * grain, np.multiply.outer(1 + 0.05 * grain, colour))


def _pack_round_stones(canvas: Canvas, size_classes: tuple[tuple[int, float], ...]) -> None:
    """Try to fit each (count, maximum radius) of `size_classes` between the earlier stones."""
    rng = canvas.rng
    for count, max_radius in size_classes:
        for _ in range(count):
            position, radius = canvas.sample_position(), max_radius * rng.uniform(0.65, 1.0)
            if canvas.is_free(position, radius * 0.42):
                radii = radius, radius * rng.uniform(0.62, 0.9), radius * rng.uniform(0.4, 0.6)
                colour = canvas.sample_colour(_RIVER_STONES, 0.05)
                canvas.draw_dome(position, radii, colour, rng.uniform(0, math.tau))


def _scatter_clusters(
    canvas: Canvas,
    cluster_count: int,
    shapes_per_cluster: int,
    radii: tuple[float, float, float],
    palette: FloatArray,
) -> None:
    rng, surface = canvas.rng, canvas.heights.copy()
    for _ in range(cluster_count):
        centre = canvas.sample_position()
        for offset in rng.normal(0.0, 6.0, (shapes_per_cluster, 2)):
            row, column = ((centre + offset).astype(int) % len(surface)).tolist()
            colour, angle = canvas.sample_colour(palette, 0.08), math.atan2(*offset)
            canvas.draw_dome((row, column), radii, colour, angle, surface[row, column] + 0.4)


def _mix_colours(
    start: tuple[float, float, float], end: tuple[float, float, float], fractions: FloatArray
) -> FloatArray:
    span = np.subtract(end, start)
    offsets = np.multiply.outer(fractions, span)
    return np.asarray(start + offsets)
