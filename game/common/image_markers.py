"""Mark the images that the game writes, so that they can be told from a player's own.

The marker is a private PNG chunk flagged as unsafe to copy, which an editor must drop when it
changes the pixels. Other formats carry the same bytes after their data, where decoders ignore them.
"""

import os
import struct
import zlib
from typing import BinaryIO

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def encode_png_chunk(chunk_type: bytes, data: bytes) -> bytes:
    body = chunk_type + data
    return struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))


_END_CHUNK = encode_png_chunk(b"IEND", b"")


def add_image_marker(image: bytes, kind_name: str) -> bytes:
    return image.removesuffix(_END_CHUNK) + _encode_trailer(kind_name)


def has_image_marker(file: BinaryIO, kind_name: str) -> bool:
    trailer = _encode_trailer(kind_name)
    file.seek(max(file.seek(0, os.SEEK_END) - len(trailer), 0))
    return file.read() == trailer


def _encode_trailer(kind_name: str) -> bytes:
    return encode_png_chunk(b"grVB", f"Gravelbar {kind_name}".encode()) + _END_CHUNK
