"""Portable random variates. numpy's samplers call libm, and may be compiled with FMA.

Each consumes the same random bits as the `Generator` method that it replaces.
"""

import math

import numpy as np
from numpy.typing import NDArray

from game.world import portable_math
from game.world.grid import Grid, Mask

UInt32Array = NDArray[np.uint32]

# The ziggurat of Marsaglia and Tsang: layers of equal area under exp(-x * x / 2).
_LAYER_COUNT = 256
_LAYER_AREA = 0.004928673233974655
_TAIL_START = 3.654152885361009
_MAGNITUDE_RANGE = 1 << 23
_BATCH_SIZE = 1 << 15


def draw_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return low + (high - low) * rng.random()


def draw_normal(rng: np.random.Generator, count: int) -> Grid:
    """`count` standard normal variates."""
    batches = []
    while count:
        # A variate consumes at least one word, so this never draws a word too many.
        batches.append(_draw_batch(rng, min(count, _BATCH_SIZE)))
        count -= len(batches[-1])
    return np.concatenate(batches)


def _compute_density(x: Grid | float) -> portable_math.Float64Array:
    return portable_math.exp(-0.5 * np.square(x, dtype=np.float64))


def _build_layers() -> tuple[Grid, NDArray[np.int32], Grid]:
    """Each layer's scale, the magnitude below which it always accepts, and its lowest density.

    Layer 0 is the base, which includes the tail. The others run from the top down.
    """
    edges = [_TAIL_START]
    while len(edges) < _LAYER_COUNT - 1:
        density = _LAYER_AREA / edges[-1] + _compute_density(edges[-1])
        edges.append(math.sqrt(-2 * portable_math.log(density)))
    inner = np.array([_TAIL_START, 0.0, *edges[:0:-1]])
    outer = np.array([_LAYER_AREA / _compute_density(_TAIL_START), *edges[::-1]])
    return (
        (outer / _MAGNITUDE_RANGE).astype(np.float32),
        np.rint(inner / outer * _MAGNITUDE_RANGE).astype(np.int32),
        np.append(1, _compute_density(outer[1:])).astype(np.float32),
    )


_SCALES, _CORE_LIMITS, _DENSITIES = _build_layers()


def _draw_words(rng: np.random.Generator, count: int) -> UInt32Array:
    return rng.integers(1 << 32, size=count, dtype=np.uint32)


def _convert_to_fractions(words: UInt32Array) -> Grid:
    return np.asarray((words >> 8).astype(np.float32) / np.float32(1 << 24))


def _draw_batch(rng: np.random.Generator, word_count: int) -> Grid:
    """The variates that start within the next `word_count` words.

    A word holds a layer (8 bits), a sign (1) and a magnitude (23). One that falls outside its
    layer's core consumes the following words for a rejection test.
    """
    words = _draw_words(rng, word_count)
    layers, magnitudes = (words & 255).astype(np.intp), (words >> 9).view(np.int32)
    values = magnitudes.astype(np.float32) * _SCALES[layers]
    values.view(np.uint32)[:] |= (words & 256) << 23
    accepted = magnitudes < _CORE_LIMITS[layers]

    def read_words(start: int, count: int) -> UInt32Array:
        nonlocal words
        if (missing_count := start + count - len(words)) > 0:
            words = np.append(words, _draw_words(rng, missing_count))
        accepted[start : start + count] = False
        return words[start : start + count]

    wedge_indices, next_index = [], 0
    for index in np.flatnonzero(~accepted).tolist():
        if index < next_index:
            continue
        if layers[index]:
            next_index = index + 2
            wedge_indices.append(index)
            continue
        next_index = index + 1
        while not accepted[index]:
            fractions = _convert_to_fractions(read_words(next_index, 2))
            next_index += 2
            x, y = (-portable_math.log(1 - fractions)).astype(np.float32)
            x *= np.float32(1 / _TAIL_START)
            values[index] = (np.float32(_TAIL_START) + x) * (-1 if magnitudes[index] & 256 else 1)
            accepted[index] = 2 * y > x * x
    wedges = np.array(wedge_indices, np.intp)
    read_words(next_index, 0)  # The last wedge test may need a word beyond the batch.
    accepted[wedges[wedges + 1 < word_count] + 1] = False
    accepted[wedges] = _is_under_curve(values[wedges], layers[wedges], words[wedges + 1])
    return np.asarray(values[accepted])


def _is_under_curve(x: Grid, layers: NDArray[np.intp], words: UInt32Array) -> Mask:
    lowest, highest = _DENSITIES[layers], _DENSITIES[layers - 1]
    density = (highest - lowest) * _convert_to_fractions(words) + lowest
    return np.asarray(density < _compute_density(x))
