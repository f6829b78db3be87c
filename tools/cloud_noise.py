"""Generate the tiling 3D noise of the volumetric clouds: python -m tools.cloud_noise

Red is billow noise: round bulges with sharp creases between them. Green is smooth fractal noise.
Both have a mean of 0.5.
"""

import itertools

import numpy as np
from numpy.typing import NDArray

from game.render.texture_files import get_texture_path, save_texels
from game.render.weather.cloud_noise import CLOUD_NOISE_NAME, CLOUD_NOISE_SIZE

Volume = NDArray[np.float32]

BILLOW_OCTAVES = ((6, 1.0), (13, 0.5), (27, 0.22))  # cells per tile, and amplitude
MIN_FREQUENCY, MAX_FREQUENCY = 3.0, 20.0  # of the fractal noise, in cycles per tile
DEVIATION_COUNT = 2.6  # standard deviations from the mean to either end of a byte's range


def generate_billows(rng: np.random.Generator, cell_count: int) -> Volume:
    """Return the negated squared distance, in cells, to the nearest of one point in each cell."""
    points = rng.random((3, cell_count, cell_count, cell_count), np.float32)
    coordinates = np.arange(CLOUD_NOISE_SIZE, dtype=np.float32) * (cell_count / CLOUD_NOISE_SIZE)
    cells = coordinates.astype(np.intp)
    nearest = np.full((CLOUD_NOISE_SIZE,) * 3, np.inf, np.float32)
    for offsets in itertools.product((-1, 0, 1), repeat=3):
        index = np.ix_(*((cells + offset) % cell_count for offset in offsets))
        corners = np.ix_(*(offset - coordinates % 1 for offset in offsets))
        squared_distance = sum((points[axis][index] + corners[axis]) ** 2 for axis in range(3))
        np.minimum(nearest, squared_distance, out=nearest)
    return -nearest


def generate_fractal_volume(rng: np.random.Generator) -> Volume:
    axis = np.fft.fftfreq(CLOUD_NOISE_SIZE, 1 / CLOUD_NOISE_SIZE)
    frequencies = np.sqrt(sum(a**2 for a in np.ix_(axis, axis, axis))) + 1e-3
    amplitudes = frequencies**-1.7 * np.exp(
        -((frequencies / MAX_FREQUENCY) ** 2) - (MIN_FREQUENCY / frequencies) ** 2
    )
    spectrum = np.fft.fftn(rng.standard_normal(frequencies.shape))
    return np.asarray(np.fft.ifftn(spectrum * amplitudes).real, np.float32)


def quantise_volume(volume: Volume) -> NDArray[np.uint8]:
    unit = (volume - volume.mean()) / (DEVIATION_COUNT * volume.std())
    return np.asarray(np.rint(127.5 + 127.5 * np.clip(unit, -1, 1)), np.uint8)


def main() -> None:
    rng = np.random.default_rng(3)
    octaves = [amplitude * generate_billows(rng, count) for count, amplitude in BILLOW_OCTAVES]
    channels = np.sum(octaves, axis=0), generate_fractal_volume(rng)
    texels = np.stack([quantise_volume(channel) for channel in channels], axis=-1)
    save_texels(CLOUD_NOISE_NAME, texels.reshape(-1, CLOUD_NOISE_SIZE, len(channels)))
    print(get_texture_path(CLOUD_NOISE_NAME))


if __name__ == "__main__":
    main()
