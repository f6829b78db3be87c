"""Mutators for a valid file. Each yields (description, mutated bytes) pairs."""

import random
import re
import struct
import zlib

from game.storage.container_format import join_sections, split_sections
from game.storage.region_file import SECTION_COUNT

NESTING_DEPTH = 100_000
EXTREME_VALUES = (
    *("nan", "NaN", "inf", "-inf", "1e999", "1e308", "-1e308", "1e-320", "0", "-1", "0.5", "9999"),
    *("1000000000", "1000000000000", "9" * 30, "9" * 400, "9" * 5000, "0x" + "f" * 5000),
    *("true", "null", "[]", "{}", "[1]", "[[1, 2, 3]]", "1979-05-27", "07:32:00"),
    *('""', '"x"', '"."', '"/"', '"\\u0000"', '"\\u0000.toml"', '"\\ud800"', '"{x} %s"'),
    *(f'"{character * count}{suffix}"'
      for character, count in (("x", 300), ("李", 150), ("x", 500_000))
      for suffix in ("", ".toml")),
    *("[" * 200 + "]" * 200, "[" * NESTING_DEPTH + "]" * NESTING_DEPTH),
    "{a=" * 200 + "1" + "}" * 200,
    "[" + "1," * NESTING_DEPTH + "1]",
)  # fmt: skip
_VALUE_PATTERN = re.compile(rb'(?<=[=:\[,]) ?("[^"\n]*"(?!:)|-?\d[\d.e-]*|true|false|null)')


def mutate_bytes(valid_data, rng):
    yield "empty", b""
    yield "noise", rng.randbytes(2000)
    yield "zeros", bytes(len(valid_data))
    yield "deep lists", b"a = " + b"[" * NESTING_DEPTH
    yield "deep objects", b'{"a":' * NESTING_DEPTH
    yield "deep keys", b"a." * NESTING_DEPTH + b"a = 1"
    yield "many keys", b"".join(b"k%d = 1\n" % n for n in range(20_000))
    yield "duplicated", valid_data * 2
    for _ in range(8):
        offset = int(len(valid_data) * rng.random() ** 3)
        yield f"truncated at {offset}", valid_data[:offset]
        yield (
            f"byte {offset} changed",
            valid_data[:offset] + rng.randbytes(1) + valid_data[offset + 1 :],
        )


def mutate_text(valid_data, rng, count):
    """Replace one value at a time with one of `EXTREME_VALUES`."""
    candidates = [
        (match, value) for match in _VALUE_PATTERN.finditer(valid_data) for value in EXTREME_VALUES
    ]
    for match, value in rng.sample(candidates, min(count, len(candidates))):
        before, after = valid_data[: match.start(1)], valid_data[match.end(1) :]
        yield f"{before[-30:]!r} then {value[:30]}", before + value.encode() + after


def mutate_replay(valid_data, rng, count):
    """Mutate the sections but keep the checksums valid, so that the contents are validated."""
    format_line, _, body = valid_data.partition(b"\n")
    label, setup, *other_sections = map(bytes, split_sections(memoryview(body), 5))
    oversized_section = zlib.compress(bytes(70_000_000), 1)
    for name, text in mutate_text(label, rng, count // 4):
        yield name, format_line + b"\n" + join_sections([text, setup, *other_sections])
    for name, text in mutate_text(zlib.decompress(setup), rng, count):
        yield (
            name,
            format_line + b"\n" + join_sections([label, zlib.compress(text), *other_sections]),
        )
    for index in range(1, 5):
        sections = [label, setup, *other_sections]
        sections[index] = oversized_section
        yield f"section {index} unpacks to 70 MB", format_line + b"\n" + join_sections(sections)


def mutate_region(valid_data, rng, count):
    format_line, _, body = valid_data.partition(b"\n")
    header, *other_sections = map(bytes, split_sections(memoryview(body), SECTION_COUNT))
    header_json = zlib.decompress(header)
    for name, text in mutate_text(header_json[:1500], rng, count):
        sections = [zlib.compress(text + header_json[1500:], 1), *other_sections]
        yield name, format_line + b"\n" + join_sections(sections)


def mutate_model(valid_data, rng, count):
    json_end = 20 + struct.unpack_from("<I", valid_data, 12)[0]
    for name, text in mutate_text(valid_data[20:json_end], rng, count):
        text += b" " * (-len(text) % 4)
        size = 20 + len(text) + len(valid_data) - json_end
        header = struct.pack("<4sIII4s", b"glTF", 2, size, len(text), b"JSON")
        yield name, header + text + valid_data[json_end:]


def mutate_nothing(valid_data, rng, count):
    return ()


def iter_mutations(valid_data, mutate, seed, count):
    rng = random.Random(seed)
    yield from mutate_bytes(valid_data, rng)
    yield from mutate(valid_data, rng, count)
