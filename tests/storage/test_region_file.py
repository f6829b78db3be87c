import json
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.common.errors import InputError
from game.storage.container_format import join_sections, split_sections
from game.storage.region_file import (
    REGION_FORMAT,
    SECTION_COUNT,
    decode_region,
    encode_region,
    is_encoding_of,
    read_region,
)
from tests.region_helpers import get_shared_region

SAMPLE = Path(__file__).parents[1] / "samples" / "v1.region"


@pytest.fixture(scope="module")
def data():
    return SAMPLE.read_bytes()


def replace_section(data, index, transform):
    sections = [
        bytes(s) for s in split_sections(REGION_FORMAT.extract_body(data, "test"), SECTION_COUNT)
    ]
    sections[index] = zlib.compress(transform(zlib.decompress(sections[index])))
    return REGION_FORMAT.add_header(join_sections(sections))


def test_the_sample_of_version_1_opens():
    region = read_region(SAMPLE)
    (strip,) = region.strips
    assert (region.name, strip.name, strip.length_m) == ("Sample Island", "Test", 300)
    assert (region.get_elevation_m(0, 0), region.get_elevation_m(5000, 0)) == (12.5, 0)
    assert (region.get_surface(100, 0).name, region.get_surface(5000, 0).name) == (
        "gravel",
        "water",
    )


def test_a_region_comes_back_exactly():
    region = get_shared_region()
    data = encode_region(region)
    decoded = decode_region(data, "test")
    assert is_encoding_of(decoded, data) and not is_encoding_of(decoded, SAMPLE.read_bytes())
    for name in ("seed", "generator_version", "name", "strips", "props"):
        assert getattr(decoded, name) == getattr(region, name)
    arrays = [(r.heights, r.shore, *r.cover_pairs, *r.rivers) for r in (region, decoded)]
    assert all(np.array_equal(a, b) for a, b in zip(*arrays, strict=True))
    assert len(data) < 8_000_000


def test_refusals_name_the_file_and_the_cause(tmp_path, data):
    path = tmp_path / "some.region"
    with pytest.raises(InputError, match=r"some\.region: No such file"):
        read_region(path)
    for contents, cause in (
        (b"", "not a Gravelbar region"),
        (b"\x89PNG" + data, "not a Gravelbar region"),
        (data.replace(b"region 1", b"region 9"), "a newer Gravelbar"),
        (data[:-1], "section 8 is truncated"),
        (REGION_FORMAT.add_header(b""), "truncated: expected 8 sections, found 0"),
        (data + bytes(REGION_FORMAT.max_bytes), "larger than the limit of 32 MB"),
        (replace_section(data, 0, lambda _: b" " * 3_000_000), "more than the limit"),
        (
            replace_section(data, 2, lambda heights: heights[:-2]),
            "a decompressed section is truncated",
        ),
        (replace_section(data, 0, lambda _: b"[" * 100_000), "damaged"),
    ):
        path.write_bytes(contents)
        with pytest.raises(InputError, match=rf"some\.region: .*{cause}"):
            read_region(path)


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("length_m", -5, "invalid size, slope or corridor: length_m=-5,"),
        ("corridors", [], "invalid size, slope or corridor: .* corridor count 0"),
        ("east_m", 1e30, "outside the region"),
        ("kind", "motorway", "kind"),
        ("name", "x" * 500, "name"),
    ],
)
def test_an_impossible_strip_is_refused(data, key, value, cause):
    def mutate_header(text):
        header = json.loads(text)
        header["strips"][0][key] = value
        return json.dumps(header).encode()

    with pytest.raises(InputError, match=cause):
        decode_region(replace_section(data, 0, mutate_header), "test")


@given(st.floats(0, 0.999), st.integers(1, 255))
def test_a_changed_byte_is_noticed(data, fraction, xor_mask):
    changed = bytearray(data)
    changed[int(fraction**4 * len(data))] ^= xor_mask
    with pytest.raises(InputError):
        decode_region(bytes(changed), "test")
