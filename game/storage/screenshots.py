"""Encodes screenshots as PNG files in the player's data directory."""

import struct
import zlib
from datetime import datetime
from itertools import count
from pathlib import Path

import numpy as np

from game.common.image_markers import PNG_SIGNATURE, encode_png_chunk
from game.common.paths import get_user_data_directory
from game.storage.atomic import convert_save_errors
from game.world.grid import UInt8Array

_PNG_FILTER_UP = 2


def get_screenshot_directory() -> Path:
    return get_user_data_directory() / "screenshots"


def encode_png(pixels: UInt8Array) -> bytes:
    """`pixels` is indexed [row, column, RGB]. Unlike Panda3D's encoder, zlib releases the GIL."""
    height, width, _ = pixels.shape
    rows = pixels.reshape(height, -1)
    scanlines = np.full((height, 1 + 3 * width), _PNG_FILTER_UP, np.uint8)
    scanlines[:, 1:] = rows
    scanlines[1:, 1:] -= rows[:-1]
    return (
        PNG_SIGNATURE
        + encode_png_chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
        + encode_png_chunk(b"IDAT", zlib.compress(scanlines.data))
        + encode_png_chunk(b"IEND", b"")
    )


def write_screenshot(pixels: UInt8Array, time: datetime) -> Path:
    """Write a new file named after `time`. A failure raises InputError and leaves no file."""
    directory, stem = get_screenshot_directory(), f"gravelbar-{time:%Y-%m-%d-%H%M%S}"
    data = encode_png(pixels)
    with convert_save_errors(directory):
        directory.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            path = directory / (f"{stem}.png" if number == 1 else f"{stem}-{number}.png")
            try:
                path.touch(exist_ok=False)
                break
            except FileExistsError:
                continue
        try:
            path.write_bytes(data)
        except OSError:
            path.unlink()
            raise
    return path
