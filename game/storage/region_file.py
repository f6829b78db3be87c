"""Region encoding and decoding, for the region cache, careers and replays.

The format is described in docs/files.md.
"""

import math
import zlib
from pathlib import Path
from typing import Annotated
from weakref import WeakKeyDictionary

import msgspec
import numpy as np

from game.common.byte_shuffle import shuffle_bytes, unshuffle_bytes
from game.common.enums import MAX_SEED
from game.storage.container_format import decompress_section, join_sections, split_sections
from game.storage.file_format import FileFormat
from game.world.grid import GRID_SIZE, HALF_EXTENT_M, Float16Array, Grid, UInt8Array, split_rows
from game.world.land_cover import LandCover
from game.world.region import HEIGHT_STEP_M, SHORE_STEP_M, Prop, Region
from game.world.strip import Strip
from game.world.terrain import Terrain

REGION_FORMAT = FileFormat("region", 1, 32_000_000)
SECTION_COUNT = 4 + len(LandCover._fields) // 2

_MAX_HEADER_BYTES = 2_000_000
_MAX_RIVER_POINTS = 200_000
_MAX_NAME_LENGTH = 80
_MAX_STRIP_SLOPE_DEG = 45
_LAYER_BYTES = GRID_SIZE * GRID_SIZE

# CRC-32 of the bytes that each region was decoded from, or last encoded to.
_checksums: WeakKeyDictionary[Terrain, int] = WeakKeyDictionary()


class _RegionHeader(msgspec.Struct, forbid_unknown_fields=True):
    seed: Annotated[int, msgspec.Meta(ge=0, le=MAX_SEED)]
    generator_version: int
    name: Annotated[str, msgspec.Meta(max_length=_MAX_NAME_LENGTH)]
    strips: Annotated[tuple[Strip, ...], msgspec.Meta(min_length=1, max_length=200)]
    props: Annotated[tuple[Prop, ...], msgspec.Meta(max_length=10_000)]
    river_points: Annotated[
        list[Annotated[int, msgspec.Meta(ge=2)]], msgspec.Meta(max_length=2_000)
    ]


def encode_region(region: Terrain) -> bytes:
    assert region.id, "a terrain with no id cannot be encoded"
    header = _RegionHeader(
        region.id.seed,
        region.id.generator_version,
        region.name,
        tuple(region.strips),
        tuple(region.props),
        [len(river) for river in region.rivers],
    )
    heights, cover_pairs = region.copy_stored_layers()
    sections = [
        _compress_section(msgspec.json.encode(header)),
        _compress_section(b"".join(river.astype("<f4").tobytes() for river in region.rivers)),
        _compress_section(_pack_layer(heights, HEIGHT_STEP_M)),
        _compress_section(_pack_layer(region.shore, SHORE_STEP_M)),
        *(_compress_section(pair.data) for pair in cover_pairs),
    ]
    data = REGION_FORMAT.add_header(join_sections(sections))
    _checksums[region] = zlib.crc32(data)
    return data


def is_encoding_of(region: Terrain, data: bytes | memoryview) -> bool:
    return _checksums.get(region) == zlib.crc32(data)


def read_region(path: Path) -> Region:
    """Raises InputError, with the cause, unless `path` is a complete and valid region file."""
    return decode_region(REGION_FORMAT.read_bytes(path), path)


def decode_region(data: bytes | memoryview, source: Path | str) -> Region:
    with REGION_FORMAT.convert_decode_errors(source):
        region = _decode_body(REGION_FORMAT.extract_body(data, source))
    _checksums[region] = zlib.crc32(data)
    return region


def _decode_body(body: memoryview) -> Region:
    packed_header, rivers, heights, shore, *cover = split_sections(body, SECTION_COUNT)
    header = msgspec.json.decode(
        decompress_section(packed_header, _MAX_HEADER_BYTES), type=_RegionHeader
    )
    _validate_header(header)
    river_bytes = _decompress_exact(rivers, 8 * sum(header.river_points))
    points = np.frombuffer(river_bytes, "<f4").reshape(-1, 2)
    if not (np.abs(points) <= HALF_EXTENT_M).all():
        raise ValueError(f"a river point is outside the region (±{HALF_EXTENT_M:g} m)")
    return Region(
        seed=header.seed,
        generator_version=header.generator_version,
        name=header.name,
        heights=_unpack_layer(heights, HEIGHT_STEP_M),
        shore=_unpack_layer(shore, SHORE_STEP_M),
        cover_pairs=[_unpack_bytes(pair) for pair in cover],
        strips=header.strips,
        props=header.props,
        rivers=np.split(points, np.cumsum(header.river_points, dtype=int))[:-1],
    )


def _validate_header(header: _RegionHeader) -> None:
    if (point_count := sum(header.river_points)) > _MAX_RIVER_POINTS:
        raise ValueError(f"{point_count:,} river points exceed the limit of {_MAX_RIVER_POINTS:,}")
    positions = [prop.position for prop in header.props]
    for strip in header.strips:
        if len(strip.name) > _MAX_NAME_LENGTH:
            raise ValueError(f"a strip name exceeds the limit of {_MAX_NAME_LENGTH} characters")
        has_valid_size = 0 < strip.width_m <= strip.length_m <= HALF_EXTENT_M
        has_corridors = strip.corridors and all(len(c.points) > 1 for c in strip.corridors)
        if not (has_valid_size and has_corridors and abs(strip.slope_deg) < _MAX_STRIP_SLOPE_DEG):
            raise ValueError(
                f"strip {strip.name!r} has an invalid size, slope or corridor: "
                f"length_m={strip.length_m:g}, width_m={strip.width_m:g}, "
                f"slope_deg={strip.slope_deg:g}, corridor count {len(strip.corridors)}"
            )
        positions += [
            strip.get_position(0),
            *(point for c in strip.corridors for point in c.points),
        ]
    if any(math.hypot(*position) > 2 * HALF_EXTENT_M for position in positions):
        raise ValueError("a strip, corridor or prop position is outside the region")
    if any(not 0 <= prop.strip < len(header.strips) for prop in header.props):
        raise ValueError(f"a prop's strip index is not in the range 0 to {len(header.strips) - 1}")


def _compress_section(data: bytes | memoryview) -> bytes:
    return zlib.compress(data, 1)


def _decompress_exact(section: memoryview, size_bytes: int) -> bytes:
    return decompress_section(section, size_bytes, size_bytes)


def _pack_layer(layer: Grid | Float16Array, step: float) -> memoryview:
    """Quantize by `step` and delta-encode on both axes; smooth terrain gives small deltas."""
    deltas = np.empty(layer.shape, np.int16)
    previous_row = np.zeros((1, GRID_SIZE), np.int32)
    for rows in split_rows(GRID_SIZE):
        quantized = np.rint(layer[rows].astype(np.float32) / step).astype(np.int32)
        deltas[rows] = np.diff(np.diff(quantized, axis=0, prepend=previous_row), axis=1, prepend=0)
        previous_row = quantized[-1:]
    return shuffle_bytes(deltas)


def _unpack_layer(section: memoryview, step: float) -> Grid:
    data = _decompress_exact(section, 2 * _LAYER_BYTES)
    deltas = unshuffle_bytes(data, np.int16).reshape(GRID_SIZE, GRID_SIZE)
    # Integers below 2**24 add exactly in single precision.
    layer: Grid = deltas.cumsum(axis=1, dtype=np.int32).astype(np.float32)
    for row in range(1, GRID_SIZE):  # several times as fast as cumsum down the columns
        layer[row] += layer[row - 1]
    layer *= step
    return layer


def _unpack_bytes(section: memoryview) -> UInt8Array:
    data = _decompress_exact(section, _LAYER_BYTES)
    return np.frombuffer(data, np.uint8).reshape(GRID_SIZE, GRID_SIZE).copy()  # Region writes to it
