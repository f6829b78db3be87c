"""The body of a packed file: a sequence of checksummed sections, usually zlib streams."""

import struct
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice

_SECTION_HEADER = struct.Struct("<II")  # a section's length, and its CRC-32


def join_sections(sections: Sequence[bytes | memoryview]) -> bytes:
    return b"".join(
        _SECTION_HEADER.pack(len(section), zlib.crc32(section)) + section for section in sections
    )


def iter_sections(body: memoryview) -> Iterator[memoryview]:
    number = 0
    while body:
        number += 1
        check_length(f"the header of section {number}", len(body), _SECTION_HEADER.size)
        size, checksum = _SECTION_HEADER.unpack_from(body)
        body = body[_SECTION_HEADER.size :]
        check_length(f"section {number}", len(body), size)
        section, body = body[:size], body[size:]
        if zlib.crc32(section) != checksum:
            raise ValueError(f"section {number} does not match its checksum, {checksum:08x}")
        yield section


def split_sections(body: memoryview, count: int) -> list[memoryview]:
    """Return the first `count` sections of `body`."""
    sections = list(islice(iter_sections(body), count))
    if len(sections) < count:
        raise ValueError(f"the data is truncated: expected {count} sections, found {len(sections)}")
    return sections


def decompress_section(section: memoryview, max_bytes: int, min_bytes: int = 0) -> bytes:
    decompressor = zlib.decompressobj()
    data = decompressor.decompress(section, max_bytes + 1)
    if len(data) > max_bytes:
        raise ValueError(f"a section decompresses to more than the limit of {max_bytes:,} bytes")
    if not decompressor.eof:
        raise ValueError(f"a zlib stream is truncated after {len(data)} decompressed bytes")
    check_length("a decompressed section", len(data), min_bytes)
    return data


def check_length(name: str, size_bytes: int, min_bytes: int) -> None:
    if size_bytes < min_bytes:
        raise ValueError(f"{name} is truncated: expected {min_bytes} bytes, found {size_bytes}")
