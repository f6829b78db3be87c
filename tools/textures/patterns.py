"""The patterns that are seen from 20 to 500 m. On land, one texel is 12.5 cm.

Both land patterns have the same noise in red, which displaces the edges between land covers.
"""

import math

import numpy as np

from game.render.scenery.detail_textures import compute_relief, generate_fractal_noise
from game.world.grid import UInt8Array
from game.world.terrain import FloatArray
from tools.textures.canvas import Canvas, centre_channel, pack_channels


def build_turf_pattern() -> UInt8Array:
    """Return the edge noise, the brightness, the mats of dwarf shrubs, and the height."""
    tussocks = generate_fractal_noise(80, 16, 130, 1.0)
    hummocks = 0.55 * generate_fractal_noise(81, 8, 40, 1.3) + 0.06 * tussocks
    density = generate_fractal_noise(82, 4, 24, 1.0)
    canvas = Canvas(8, hummocks, 0.0)
    rng = canvas.rng
    for _ in range(16000):
        position = canvas.sample_position()
        if density[position] + 0.6 * rng.normal() > 0.75:
            radius = rng.uniform(1.5, 4.2)
            radii = radius, radius * 0.8, radius * 0.3
            canvas.draw_dome(position, radii, rng.uniform(0.5, 1), rng.random(), hummocks[position])
    brightness = canvas.compute_openness(0.5) + 0.05 * tussocks
    return _pack_land_pattern(canvas, brightness, canvas.colours[..., 0])


def build_stone_pattern() -> UInt8Array:
    """Return the edge noise, the brightness, the coarseness of the debris, and the height."""
    coarseness = generate_fractal_noise(83, 4, 18, 1.2)
    grain = generate_fractal_noise(84, 60, 260, 0.2)
    canvas = Canvas(9, 0.1 * grain, (1 + 0.05 * grain)[..., None])
    rng = canvas.rng
    for count, max_radius, threshold in ((240, 9.0, 0.6), (3000, 4.6, 0.3), (16000, 2.4, -0.2)):
        for _ in range(count):
            position, radius = canvas.sample_position(), max_radius * rng.uniform(0.55, 1.0)
            if coarseness[position] + 0.8 * rng.normal() > threshold:
                radii = radius, radius * rng.uniform(0.6, 0.9), radius * 0.6
                canvas.draw_block(position, radii, rng.uniform(0.85, 1.3), rng.uniform(0, math.tau))
    brightness = canvas.colours[..., 0] * canvas.compute_openness(0.35)
    return _pack_land_pattern(canvas, brightness, centre_channel(coarseness, 0.17))


def build_water_pattern() -> UInt8Array:
    """Return the ripples' east and north slopes, a lace of foam, and the height."""
    crests = -np.hypot(generate_fractal_noise(90, 7, 26, 1.2), 0.35)
    ripples = crests + generate_fractal_noise(91, 4, 50, 1.9)
    lace = -np.abs(generate_fractal_noise(92, 10, 34, 1.0)) + 0.3 * generate_fractal_noise(
        93, 20, 160, 0.7
    )
    return pack_channels(
        centre_channel(compute_relief(ripples, (1.0, 0.0, 0.0)), 0.17),
        centre_channel(compute_relief(ripples, (0.0, 1.0, 0.0)), 0.17),
        centre_channel(lace + 0.35 * ripples, 0.18),
        Canvas(10, ripples * 1.2, 0.0).normalize_heights(),
    )


def _pack_land_pattern(canvas: Canvas, brightness: FloatArray, blue: FloatArray) -> UInt8Array:
    edge_noise = centre_channel(generate_fractal_noise(85, 4, 150, 1.25), 0.16)
    return pack_channels(
        edge_noise, centre_channel(brightness, 0.16), blue, canvas.normalize_heights()
    )
