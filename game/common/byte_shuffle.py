"""Zigzag encoding and byte shuffling, which make arrays of small integers compress well."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_CHUNK_LENGTH = 100_000  # avoids a temporary copy of a whole region layer


def shuffle_bytes[Integer: (np.int16, np.int32)](values: NDArray[Integer]) -> memoryview:
    """Zigzag-encode `values`, and return their byte planes, least significant first."""
    bit_count = 8 * values.itemsize
    flat, planes = values.ravel(), np.empty((values.itemsize, values.size), np.uint8)
    for start in range(0, values.size, _CHUNK_LENGTH):
        chunk = np.s_[start : start + _CHUNK_LENGTH]
        # 0, -1, 1... become 0, 1, 2...
        zigzag = (flat[chunk] << 1) ^ (flat[chunk] >> (bit_count - 1))
        for index, plane in enumerate(planes):
            plane[chunk] = zigzag >> 8 * index
    return planes.ravel().data


def unshuffle_bytes[Integer: (np.int16, np.int32)](
    data: bytes | memoryview, dtype: type[Integer]
) -> NDArray[Integer]:
    """Invert `shuffle_bytes`, returning a flat array of `dtype`."""
    item_size = np.dtype(dtype).itemsize
    *lower_planes, top_plane = np.frombuffer(data, np.uint8).reshape(item_size, -1)
    zigzag: NDArray[Any] = top_plane.astype(f"u{item_size}")
    for plane in reversed(lower_planes):
        zigzag <<= 8
        zigzag |= plane
    values: NDArray[Integer] = ((zigzag >> 1) ^ -(zigzag & 1)).view(dtype)
    return values
